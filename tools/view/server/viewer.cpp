#include "tools/view/server/viewer.hpp"

#include <filesystem>

#include "tools/view/server/gallery.hpp"
#include "tools/view/server/tab.hpp"

namespace scree::view {
namespace {

/// What the page takes from the command line.
Json greeting_for(const Options& options) {
  const io::PreviewOptions& preview = options.preview;
  Json greeting{
      {"server", std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1)},
      {"folder", std::filesystem::current_path().string()},
      {"program", options.program},
      {"flags", options.flags},
      {"destinations", Json::array()},
      {"width", preview.width},
      {"height", preview.height},
      {"color_by", preview.color_by},
      {"camera", {{"fov", preview.fov}}}};
  for (const auto& [output, path] : options.destinations)
    greeting["destinations"].push_back({{"output", output}, {"path", path}});
  if (const auto at = preview.camera) greeting["camera"]["position"] = {at->x, at->y, at->z};
  if (const auto at = preview.look_at) greeting["camera"]["look_at"] = {at->x, at->y, at->z};
  if (options.frame) greeting["frame"] = *options.frame;
  if (options.first_frame) greeting["first"] = *options.first_frame;
  if (options.last_frame) greeting["last"] = *options.last_frame;
  if (options.graph.empty()) greeting["gallery"] = gallery();
  return greeting;
}

}  // namespace

struct Viewer::Private {
  explicit Private(Options given) : options(std::move(given)) {}

  Options options;
  Board board;
  std::optional<Director> director;
};

Viewer::Viewer(Options options) : private_(std::make_unique<Private>(std::move(options))) {
  auto& [kept, board, director] = *private_;
  board.post("hello", greeting_for(kept));
  director.emplace(kept, board);
  if (!kept.graph.empty()) director->open([&path = kept.graph] { return path; });
}

Viewer::~Viewer() = default;

Receive Viewer::connect(Send send) {
  const auto tab =
      std::make_shared<Tab>(private_->options, private_->board, *private_->director, std::move(send));
  return [tab](const std::string& message) { tab->receive(message); };
}

}  // namespace scree::view
