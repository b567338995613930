// scree run --watch
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <thread>

#include "tools/cli/session.hpp"

namespace scree::cli {
namespace {

/// Changes when a file is saved, also by an editor that replaces it. Zeros for a missing file.
std::array<int64_t, 4> stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, static_cast<int64_t>(status.st_ino)};
}

}  // namespace

Status watch(const Arguments& arguments) {
  // Polling works on network and container mounts, where change notifications do not arrive.
  constexpr std::chrono::milliseconds interval(100);
  std::mutex mutex;
  std::map<std::string, std::array<int64_t, 4>> files;
  Arguments watched = arguments;
  watched.run.resolver = [&](const std::string& path) {
    const std::lock_guard lock(mutex);
    files.try_emplace(path, stamp_of(path));
    return std::nullopt;
  };

  while (!was_interrupted()) {
    files.clear();
    if (report_faults([&] { run(watched); }) == interrupted) break;
    if (files.empty()) return invalid;
    std::fflush(stdout);
    print_to_errors(
        fmt::format("watching {} file{}; Ctrl-C stops\n", files.size(), files.size() == 1 ? "" : "s"));
    // Waits until the saving has stopped, so as not to read half a file.
    for (bool changed = false, changing = false; !was_interrupted() && (!changed || changing);) {
      std::this_thread::sleep_for(interval);
      changing = false;
      for (auto& [path, stamp] : files) {
        const auto now = stamp_of(path);
        changing = std::exchange(stamp, now) != now || changing;
      }
      changed = changed || changing;
    }
  }
  return interrupted;
}

}  // namespace scree::cli
