#include "core/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace scree {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

/// The system would stop reading the path at the zero, and so reach another file.
void check_path(const std::string& path) {
  if (path.find('\0') != std::string::npos) fail("a path cannot hold a zero byte");
}

void check_size(const std::string& path, size_t size, size_t limit) {
  if (size > limit) fail("cannot read '{}': it is larger than the limit of {} MiB", path, limit >> 20U);
}

FileContents read_from_disk(const std::string& path, size_t size_limit) {
  // Without O_NONBLOCK, opening a pipe that nobody writes would wait for ever.
  const struct Descriptor {
    int number;
    ~Descriptor() {
      if (number >= 0) close(number);
    }
  } file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) throw Unreadable(path, last_error());
  if (S_ISDIR(status.st_mode)) throw Unreadable(path, "it is a folder");
  if (!S_ISREG(status.st_mode)) throw Unreadable(path, "it is not a regular file");
  const auto size = static_cast<size_t>(status.st_size);
  check_size(path, size, size_limit);
  try {
    require_memory(size);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read '{}': {}", path, error.what()), error.hint());
  }

  FileContents contents(size);
  parallel_for(size, size_t{8} << 20U, [&](size_t begin, size_t end) {
    while (begin < end) {
      const ssize_t count =
          pread(file.number, contents.data() + begin, end - begin, static_cast<off_t>(begin));
      if (count == 0) throw Unreadable(path, "it became shorter while it was read");
      if (count < 0 && errno != EINTR) throw Unreadable(path, last_error());
      if (count > 0) begin += count;
    }
  });
  return contents;
}

}  // namespace

FileContents::FileContents(size_t size) : buffer_(size + 1), size_(size) { data()[size] = 0; }

FileContents::FileContents(std::string_view bytes) : FileContents(bytes.size()) {
  bytes.copy(data(), bytes.size());
}

FileContents read_file(const std::string& path, size_t size_limit) {
  Execution& execution = Execution::current();
  check_path(path);
  std::optional<std::string> resolved;
  if (execution.options().resolver) resolved = execution.options().resolver(path);
  if (resolved) check_size(path, resolved->size(), size_limit);
  FileContents contents = resolved ? FileContents(*resolved) : read_from_disk(path, size_limit);
  if (execution.on_file_read) execution.on_file_read(path, contents.view());
  return contents;
}

std::string path_beside(const std::string& file, const std::string& path) {
  const std::filesystem::path joined = std::filesystem::path(file).parent_path() / path;
  // Dropping `folder/..` is wrong where the folder is a symbolic link, so that is left alone.
  std::error_code ignored;
  const std::filesystem::path tidy = joined.lexically_normal();
  const bool differs = std::filesystem::exists(joined, ignored) && !equivalent(joined, tidy, ignored);
  return (differs ? joined : tidy).string();
}

std::string whole_path(const std::string& path) {
  std::error_code ignored;
  return (std::filesystem::current_path(ignored) / path).lexically_normal();
}

std::string extension_of(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  return extension.empty() ? extension : extension.substr(1);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  check_path(path_);
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
  std::error_code problem;
  if (std::filesystem::is_directory(path_, problem)) fail("cannot write '{}': it is a folder", path_);
  problem.clear();
  if (!folder.empty()) std::filesystem::create_directories(folder, problem);
  if (problem) fail("cannot write '{}': {}", path_, problem.message());
  do {
    temporary_path_ = (folder / fmt::format(".scree-{}-{}.tmp", getpid(), unique_stamp())).string();
    stream_ = std::fopen(temporary_path_.c_str(), "wbxe");
  } while (stream_ == nullptr && errno == EEXIST);
  if (stream_ == nullptr) report();
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_path_.empty()) std::remove(temporary_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) report();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) report();
  if (std::rename(temporary_path_.c_str(), path_.c_str()) != 0) report();
  temporary_path_.clear();
}

void OutputFile::report() const { fail("cannot write '{}': {}", path_, last_error()); }

}  // namespace scree
