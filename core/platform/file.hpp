// Open files, as the system gives them. Every failure is a std::system_error.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace scree::platform {

/// Throws what the last failed call of the system reported.
[[noreturn]] void throw_last_error();

class File {
 public:
  File() = default;
  /// Takes over the descriptor. A negative one gives a file that is not open.
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(other.release()) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  /// Does not wait, even for a pipe that nobody writes.
  static File open_to_read(const std::string& path);
  /// Makes it if it is missing.
  static File open_to_lock(const std::string& path);
  /// A file in this folder without a name, so that nothing is left of it however the process ends.
  static File open_unnamed(const std::string& folder);

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }

  struct Status {
    bool is_regular, is_folder;
    size_t size;
  };
  Status status() const;

  /// False if the file ends too soon. Safe on several threads at once.
  [[nodiscard]] bool read_at(uint64_t offset, std::span<char> bytes) const;
  void write_at(uint64_t offset, std::string_view bytes) const;

  /// Holds until the file is closed. False if another has the lock, in this process or any other.
  [[nodiscard]] bool try_lock() const;

 private:
  int descriptor_ = -1;
};

/// Changes when a file is saved, also by an editor that replaces it. Zeros for a missing file.
using FileStamp = std::array<int64_t, 4>;
FileStamp stamp_of(const std::string& path);

/// For a C library that writes its messages to a stream. The caller closes it.
std::FILE* stream_into(std::span<char> text);

}  // namespace scree::platform
