#include "core/platform/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace scree::platform {
namespace {

File opened(int descriptor) {
  if (descriptor < 0) throw_last_error();
  return File(descriptor);
}

}  // namespace

void throw_last_error() { throw std::system_error(errno, std::generic_category()); }

File::~File() {
  if (is_open()) close(descriptor_);
}

File File::open_to_read(const std::string& path) {
  return opened(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

File File::open_to_lock(const std::string& path) {
  return opened(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
}

File File::open_unnamed(const std::string& folder) {
  std::string name = std::filesystem::path(folder) / ".scree-XXXXXX.tmp";
  File file = opened(mkostemps(name.data(), 4, O_CLOEXEC));
  unlink(name.c_str());
  return file;
}

File::Status File::status() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_last_error();
  return {S_ISREG(status.st_mode), S_ISDIR(status.st_mode), size_t(status.st_size)};
}

bool File::read_at(uint64_t offset, std::span<char> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(descriptor_, bytes.data() + done, bytes.size() - done, off_t(offset + done));
    if (count == 0) return false;
    if (count < 0 && errno != EINTR) throw_last_error();
    if (count > 0) done += count;
  }
  return true;
}

void File::write_at(uint64_t offset, std::string_view bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, bytes.data() + done, bytes.size() - done, off_t(offset + done));
    if (count < 0 && errno != EINTR) throw_last_error();
    if (count > 0) done += count;
  }
}

// Boost.Interprocess locks with fcntl. Such a lock belongs to the process, so it lets a second instance in
// the same host through, and it does not meet the flock that Scree 0.1 takes on a bake.
bool File::try_lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) throw_last_error();
  return false;
}

FileStamp stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, static_cast<int64_t>(status.st_ino)};
}

std::FILE* stream_into(std::span<char> text) {
  std::FILE* stream = fmemopen(text.data(), text.size(), "w");
  if (stream == nullptr) throw std::bad_alloc();
  return stream;
}

}  // namespace scree::platform
