#include "core/io/spool.hpp"

#include <filesystem>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"

namespace scree::io {

Spool::Extent Spool::append(const void* bytes, size_t size) try {
  if (!file_.is_open()) {
    std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    // A folder for each frame does not exist yet.
    for (std::error_code ignored; folder.has_relative_path() && !exists(folder, ignored);)
      folder = folder.parent_path();
    file_ = platform::File::open_unnamed(folder);
  }
  file_.write_at(size_, {static_cast<const char*>(bytes), size});
  size_ += size;
  return {size_ - size, size};
} catch (const std::system_error& problem) {
  fail("cannot write '{}': {}", path_, problem.code().message());
}

void Spool::read(Extent extent, void* bytes) const try {
  if (!file_.read_at(extent.offset, {static_cast<char*>(bytes), extent.size}))
    fail("cannot write '{}': the frames that were put aside for it are cut short", path_);
} catch (const std::system_error& problem) {
  fail("cannot write '{}': {}", path_, problem.code().message());
}

void Spool::copy(Extent extent, OutputFile& file) const {
  const Scratch<char> block(std::min(extent.size, size_t{1} << 20U));
  for (size_t done = 0; done < extent.size; done += block.size()) {
    check_canceled();
    const size_t size = std::min(block.size(), extent.size - done);
    read({extent.offset + done, size}, block.data());
    file.write(block.data(), size);
  }
}

}  // namespace scree::io
