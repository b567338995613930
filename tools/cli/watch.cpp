// scree run --watch
#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <thread>

#include "core/platform/file.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {

Status watch(const Arguments& arguments) {
  // Polling works on network and container mounts, where change notifications do not arrive.
  constexpr std::chrono::milliseconds interval(100);
  std::mutex mutex;
  std::map<std::string, platform::FileStamp> files;
  Arguments watched = arguments;
  watched.run.resolver = [&](const std::string& path) {
    const std::lock_guard lock(mutex);
    files.try_emplace(path, platform::stamp_of(path));
    return std::nullopt;
  };

  std::unique_ptr<Instance> instance;
  while (!was_interrupted()) {
    files.clear();
    if (report_faults([&] { run_on(instance, watched); }) == interrupted) break;
    // Others may want to write the bake while this waits.
    if (!arguments.bake.empty()) instance.reset();
    if (files.empty()) return invalid;
    std::fflush(stdout);
    print_to_errors(
        fmt::format("watching {} file{}; Ctrl-C stops\n", files.size(), files.size() == 1 ? "" : "s"));
    // Waits until the saving has stopped, so as not to read half a file.
    for (bool changed = false, changing = false; !was_interrupted() && (!changed || changing);) {
      std::this_thread::sleep_for(interval);
      changing = false;
      for (auto& [path, stamp] : files) {
        const auto now = platform::stamp_of(path);
        changing = std::exchange(stamp, now) != now || changing;
      }
      changed = changed || changing;
    }
  }
  return interrupted;
}

}  // namespace scree::cli
