// All reading and writing of files goes through here, so that a host's resolver sees every read and
// no write leaves half a file.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "core/base/buffer.hpp"
#include "core/base/error.hpp"

namespace scree {

/// A file's bytes. A zero byte follows them, outside the view.
class FileContents {
 public:
  explicit FileContents(size_t size);
  explicit FileContents(std::string_view bytes);

  char* data() { return buffer_.data<char>(); }
  std::string_view view() const { return {buffer_.data<char>(), size_}; }

 private:
  Buffer buffer_;
  size_t size_;
};

/// The fault is the file's, and no limit of the run.
class Unreadable : public Error {
 public:
  Unreadable(const std::string& path, const std::string& reason)
      : Error(fmt::format("cannot read '{}': {}", path, reason)) {}
};

/// Reads through the current run's resolver, else from the disk. Errors name the path.
FileContents read_file(const std::string& path, size_t size_limit = SIZE_MAX);

/// `path` as seen from the folder of `file`.
std::string path_beside(const std::string& file, const std::string& path);

/// From the root, and without `.` or `..`. Links are not followed.
std::string whole_path(const std::string& path);

/// The extension without its dot, in lower case.
std::string extension_of(const std::string& path);

/// A file that appears under its name only once it is whole. Dropped unless committed.
class OutputFile {
 public:
  /// Makes the folders on the way.
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void write(const void* bytes, size_t size) { write({static_cast<const char*>(bytes), size}); }
  void commit();

 private:
  [[noreturn]] void report() const;

  std::string path_;
  std::string temporary_path_;
  std::FILE* stream_ = nullptr;
};

}  // namespace scree
