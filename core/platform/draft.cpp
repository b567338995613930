#include "core/platform/draft.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <ctime>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>

#include "core/platform/file.hpp"

namespace scree::platform {
namespace {

namespace fs = std::filesystem;

/// The file that the path leads to, which need not exist.
fs::path target_of(const std::string& path) {
  // The system follows the links first, so that it refuses a loop, and a link that it does not trust.
  if (struct stat status{}; stat(path.c_str(), &status) != 0 && errno != ENOENT) throw_last_error();
  constexpr int most_links = 40;
  fs::path target = fs::path(".") / path;
  for (int i = 0; i < most_links && fs::is_symlink(target); ++i)
    target = target.parent_path() / fs::read_symlink(target);
  return target;
}

std::string next_name(const fs::path& folder) {
  static std::atomic<uint64_t> count = 0;
  return folder / (draft_prefix() + std::to_string(getpid()) + '-' + std::to_string(++count) + ".tmp");
}

std::string link_to(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

/// As far as this user and this file system allow.
void copy_permissions(const fs::path& from, int to) {
  struct stat status{};
  if (stat(from.c_str(), &status) != 0) return;
  if (fchown(to, status.st_uid, status.st_gid) != 0) std::ignore = fchown(to, uid_t(-1), status.st_gid);
  fchmod(to, status.st_mode & 0777U);
  constexpr const char* key = "system.posix_acl_access";
  std::array<char, 4096> list;
  if (const ssize_t size = getxattr(from.c_str(), key, list.data(), list.size()); size > 0) {
    fsetxattr(to, key, list.data(), size, 0);
  } else if (errno == ENODATA) {
    fremovexattr(to, key);
  }
}

/// So that a file for each of many frames does not list its folder each time.
bool is_first_visit(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> visited;
  const std::lock_guard lock(mutex);
  if (visited.size() > 4096) visited.clear();
  return visited.insert(fs::absolute(folder)).second;
}

File open_named(const fs::path& folder, std::string& name) {
  while (true) {
    const std::string tried = next_name(folder);
    File file(open(tried.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file.is_open() && errno == EEXIST) continue;
    if (!file.is_open()) throw_last_error();
    flock(file.descriptor(), LOCK_EX);
    // Until it was locked, another process could take it for abandoned.
    if (access(tried.c_str(), F_OK) != 0 && errno == ENOENT) continue;
    name = tried;
    return file;
  }
}

}  // namespace

const std::string& draft_prefix() {
  static const std::string prefix = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return ".scree-at" + std::to_string(std::hash<std::string_view>()(host.data())) + '-';
  }();
  return prefix;
}

void remove_abandoned_drafts(const std::string& folder) {
  // Another machine's lock may not show here, and Scree 0.1 takes none, so those drafts must also be old.
  constexpr time_t week = 7 * 24 * 3600;
  std::error_code problem;
  for (fs::directory_iterator at(folder, problem); !problem && at != fs::directory_iterator();
       at.increment(problem)) {
    const std::string name = at->path().filename();
    if (!name.starts_with(".scree-") || !name.ends_with(".tmp")) continue;
    const File file(open(at->path().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
    struct stat status{};
    if (!file.is_open() || fstat(file.descriptor(), &status) != 0) continue;
    const bool is_free = flock(file.descriptor(), LOCK_SH | LOCK_NB) == 0;
    const bool is_held = !is_free && errno == EWOULDBLOCK;
    const bool is_old = std::time(nullptr) - status.st_mtime > week;
    if ((is_free && name.starts_with(draft_prefix())) || (!is_held && is_old)) unlink(at->path().c_str());
  }
}

std::FILE* open_draft(const std::string& path, std::string& name) {
  const fs::path target = target_of(path), folder = target.parent_path();
  if (is_first_visit(folder)) remove_abandoned_drafts(folder);
  File file(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  if (file.is_open() && access(link_to(file.descriptor()).c_str(), F_OK) == 0) {
    flock(file.descriptor(), LOCK_EX);
  } else {
    file = open_named(folder, name);
    copy_permissions(target, file.descriptor());
  }
  std::FILE* stream = fdopen(file.descriptor(), "wb");
  if (stream == nullptr) throw_last_error();
  file.release();
  return stream;
}

void publish_draft(std::FILE* stream, const std::string& path, std::string& name) {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> owner(stream, std::fclose);
  // Closing reports what could not be written. The copy keeps the file and its lock beyond that.
  const File file(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0));
  if (!file.is_open() || std::fclose(owner.release()) != 0) throw_last_error();
  const fs::path target = target_of(path);
  const std::string link = link_to(file.descriptor());
  while (name.empty()) {
    const std::string tried = next_name(target.parent_path());
    if (linkat(AT_FDCWD, link.c_str(), AT_FDCWD, tried.c_str(), AT_SYMLINK_FOLLOW) == 0) name = tried;
    if (name.empty() && errno != EEXIST) throw_last_error();
  }
  copy_permissions(target, file.descriptor());
  fs::rename(name, target);
  name.clear();
}

}  // namespace scree::platform
