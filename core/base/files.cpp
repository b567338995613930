#include "core/base/files.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/platform/draft.hpp"
#include "core/platform/file.hpp"

namespace scree {
namespace {

/// The system would stop reading the path at the zero, and so reach another file.
void check_path(const std::string& path) {
  if (path.find('\0') != std::string::npos) fail("a path cannot hold a zero byte");
}

void check_size(const std::string& path, size_t size, size_t limit) {
  if (size > limit) fail("cannot read '{}': it is larger than the limit of {} MiB", path, limit >> 20U);
}

FileContents read_from_disk(const std::string& path, size_t size_limit) try {
  const platform::File file = platform::File::open_to_read(path);
  const auto [is_regular, is_folder, size] = file.status();
  if (!is_regular) throw Unreadable(path, is_folder ? "it is a folder" : "it is not a regular file");
  check_size(path, size, size_limit);
  try {
    require_memory(size);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read '{}': {}", path, error.what()), error.hint());
  }

  FileContents contents(size);
  parallel_for(size, size_t{8} << 20U, [&](size_t begin, size_t end) {
    if (!file.read_at(begin, {contents.data() + begin, end - begin}))
      throw Unreadable(path, "it became shorter while it was read");
  });
  return contents;
} catch (const std::system_error& problem) {
  throw Unreadable(path, problem.code().message());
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
  const std::filesystem::file_status status = std::filesystem::status(path_, problem);
  if (is_directory(status)) fail("cannot write '{}': it is a folder", path_);
  if (is_other(status)) fail("cannot write '{}': it is not a regular file", path_);
  try {
    if (!folder.empty()) std::filesystem::create_directories(folder);
    stream_ = platform::open_draft(path_, temporary_path_);
  } catch (const std::system_error& failure) {
    fail("cannot write '{}': {}", path_, failure.code().message());
  }
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_path_.empty()) std::remove(temporary_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) report();
}

void OutputFile::commit() {
  try {
    platform::publish_draft(std::exchange(stream_, nullptr), path_, temporary_path_);
  } catch (const std::system_error& failure) {
    fail("cannot write '{}': {}", path_, failure.code().message());
  }
}

void OutputFile::report() const {
  fail("cannot write '{}': {}", path_, std::generic_category().message(errno));
}

}  // namespace scree
