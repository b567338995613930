#include "tools/view/server/export.hpp"

#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/frame_paths.hpp"
#include "core/render/headway.hpp"
#include "runtime/api/destinations.hpp"
#include "tools/view/scene/html.hpp"

namespace scree::view {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_of(const Export& job) {
  if (!is_numbered(job.path)) return {job.path};
  constexpr int most_files = 100'000;
  if (int64_t{job.last} - job.first >= most_files)
    throw Error(fmt::format("the viewer writes at most {} files at a time", most_files), "use scree run");
  std::vector<std::string> paths;
  for (int64_t frame = job.first; frame <= job.last; ++frame)
    paths.push_back(numbered(job.path, static_cast<int>(frame)));
  return paths;
}

bool is_under_working_folder(const std::string& path) {
  std::error_code ignored;
  const fs::path way = fs::path(Files::full_name(path)).lexically_relative(fs::current_path());
  return !way.empty() && *way.begin() != ".." && !fs::is_symlink(path, ignored);
}

std::optional<Vector> place_in(const Json& request, const char* key) {
  if (!request.contains(key)) return std::nullopt;
  const auto [x, y, z] = request[key].get<std::array<float, 3>>();
  return Vector{x, y, z};
}

}  // namespace

Export export_from(const Json& request, const Options& options, const Files& files) {
  Export job{request.at("path"),
             {.node = request.value("node", ""), .output = request.value("output", ""), .is_bare = true},
             request.at("first"),
             request.at("last"),
             {request.value("width", 0), request.value("height", 0), place_in(request, "position"),
              place_in(request, "look_at"), request.value("fov", io::PreviewOptions().fov),
              request.value("color_by", "")}};
  if (job.last < job.first) fail("the last frame, {}, is before the first, {}", job.last, job.first);
  const bool was_given =
      std::ranges::any_of(options.destinations, [&](const auto& given) { return given.second == job.path; });
  for (const std::string& path : files_of(job)) {
    if (!was_given && !is_under_working_folder(path)) {
      throw Error(
          fmt::format("the page cannot write '{}', which leads out of {}", path, fs::current_path().string()),
          "name it with -o when you start the viewer");
    }
    if (files.is_read(path)) fail("'{}' is a file that the graph reads", path);
  }
  return job;
}

std::string first_replaced(const Export& job) {
  std::error_code ignored;
  for (const std::string& path : files_of(job)) {
    if (fs::exists(path, ignored)) return path;
  }
  return {};
}

Faults write(const Export& job, LiveGraph& live, std::atomic<float>& progress) {
  live.lose_aim();
  const std::string output = live.aim(job.view);
  Instance& instance = live.instance();
  Destinations destinations(instance.program(), job.preview, program_formats());
  destinations.add(output, job.path);

  // Pictures are drawn once all frames are known, which mostly takes longer than computing those.
  const bool draws =
      std::ranges::count(io::picture_formats, extension_of(job.path), &io::OtherFormat::extension) > 0;
  const float share = draws ? 0.2F : 1, start = float(instance.program().frames.start);
  instance.on_frame = [&progress, share, start, last = float(job.last)](int frame) {
    progress = share * (float(frame) - start + 1) / (last - start + 1);
  };
  instance.execution().shared<io::Headway>().report = [&progress, share](float part) {
    progress = std::lerp(share, 1.0F, part);
  };
  instance.execution().restart_clock();
  live.lose_aim();
  destinations.write(instance, job.first, job.last);
  return instance.warnings();
}

}  // namespace scree::view
