#include "core/io/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"

namespace scree::io {

Spool::~Spool() {
  if (descriptor_ >= 0) close(descriptor_);
}

Spool::Extent Spool::append(const void* bytes, size_t size) {
  if (descriptor_ < 0) {
    std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    // A folder for each frame does not exist yet.
    for (std::error_code ignored; folder.has_relative_path() && !exists(folder, ignored);)
      folder = folder.parent_path();
    std::string name = (folder / ".scree-XXXXXX").string();
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) report();
    unlink(name.c_str());
  }
  for (size_t done = 0; done < size;) {
    const ssize_t count =
        pwrite(descriptor_, static_cast<const char*>(bytes) + done, size - done, off_t(size_ + done));
    if (count < 0 && errno != EINTR) report();
    if (count > 0) done += count;
  }
  size_ += size;
  return {size_ - size, size};
}

void Spool::read(Extent extent, void* bytes) const {
  for (size_t done = 0; done < extent.size;) {
    const ssize_t count =
        pread(descriptor_, static_cast<char*>(bytes) + done, extent.size - done, off_t(extent.offset + done));
    if (count == 0 || (count < 0 && errno != EINTR)) report();
    if (count > 0) done += count;
  }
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

void Spool::report() const { fail("cannot write '{}': {}", path_, std::generic_category().message(errno)); }

}  // namespace scree::io
