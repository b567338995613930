// Bytes put aside on the disk until a file can be assembled.
#pragma once

#include <string>
#include <string_view>

#include "core/base/files.hpp"
#include "core/platform/file.hpp"

namespace scree::io {

/// A file without a name, so that nothing is left of it however the process ends. It lies beside the output,
/// since the folder for temporary files is often in memory.
class Spool {
 public:
  struct Extent {
    size_t offset = 0, size = 0;
    bool operator==(const Extent&) const = default;
  };

  explicit Spool(std::string output_path) : path_(std::move(output_path)) {}

  Extent append(const void* bytes, size_t size);
  Extent append(std::string_view bytes) { return append(bytes.data(), bytes.size()); }
  size_t size() const { return size_; }

  void read(Extent extent, void* bytes) const;
  void copy(Extent extent, OutputFile& file) const;

 private:
  std::string path_;
  platform::File file_;
  size_t size_ = 0;
};

}  // namespace scree::io
