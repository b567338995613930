#include "tools/view/server/gallery.hpp"

#include <filesystem>
#include <set>

#include "core/base/files.hpp"
#include "core/platform/library.hpp"
#include "runtime/compile/program.hpp"

namespace scree::view {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view new_graph = R"(scree: 1
frames: {end: 96}

inputs:
  layers: {type: int, default: 4, min: 1, max: 20}

nodes:
  places: {type: grid_points, counts: [3, 3, $layers], spacing: 1.5, origin: [0, 0, 2]}
  boxes: {type: rigid_bodies, points: $places, shape: {type: box_shape}, rotation: random_rotation(1)}
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $boxes]}
    next:
      world: {type: time_step, geometry: $world}

outputs:
  scene: $sim.world
)";

fs::path shipped_folder() {
  return platform::own_binary().parent_path().parent_path() / "share/scree/graphs";
}

std::set<std::string> shipped_names() {
  std::set<std::string> names;
  for (const std::string kind : {"examples", "tools"}) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(shipped_folder() / kind, ignored)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".yaml") names.insert(kind + "/" + file.stem().string());
    }
  }
  return names;
}

/// By their paths in the copy. A data file brings those of its stem, such as its materials.
std::map<fs::path, std::string> files_for(const fs::path& graph,
                                          const std::shared_ptr<const Registry>& registry) {
  std::map<fs::path, std::string> files;
  const std::shared_ptr<const Program> program = compile_file(graph, registry);
  for (const auto& document : program->documents) {
    const fs::path path = document->source.path;
    if (!path.is_absolute()) continue;
    std::string text = document->source.text;
    constexpr std::string_view data = "../data/";
    for (size_t at = 0; (at = text.find(data, at)) != std::string::npos; text.erase(at, 1)) {
      const size_t start = at + data.size();
      const std::string stem = text.substr(start, text.find('.', start) - start);
      for (const auto& entry : fs::directory_iterator(shipped_folder() / "data")) {
        const fs::path& file = entry.path();
        if (file.stem() == stem) files["data" / file.filename()] = read_file(file).view();
      }
    }
    files[path.lexically_relative(graph.parent_path())] = std::move(text);
  }
  return files;
}

fs::path make_folder(const std::string& name) {
  for (int number = 1;; ++number) {
    fs::path folder = number == 1 ? name : fmt::format("{}-{}", name, number);
    std::error_code problem;
    if (fs::create_directory(folder, problem)) return folder;
    if (problem && problem != std::errc::file_exists) {
      throw Error(
          fmt::format("cannot make the folder '{}': {}", fs::absolute(folder).string(), problem.message()),
          "start scree view in a folder that you may write to");
    }
  }
}

}  // namespace

Json gallery() {
  Json list = Json::array();
  for (const std::string& name : shipped_names()) {
    Report ignored;
    const std::string path = shipped_folder() / (name + ".yaml");
    const std::unique_ptr<Document> document = parse_yaml(path, read_file(path).view(), ignored);
    const Yaml* description = document->root != nullptr ? document->root->find("description") : nullptr;
    list.push_back({{"name", name}, {"description", description != nullptr ? description->text : ""}});
  }
  return list;
}

std::string copy_from_gallery(const std::string& name, const std::shared_ptr<const Registry>& registry) {
  if (!name.empty() && !shipped_names().contains(name)) fail("there is no example '{}'", name);
  const fs::path graph = shipped_folder() / (name.empty() ? "untitled.yaml" : name + ".yaml");
  std::map<fs::path, std::string> files{{graph.filename(), std::string(new_graph)}};
  if (!name.empty()) files = files_for(graph, registry);
  const fs::path folder = make_folder(graph.stem());
  try {
    for (const auto& [path, bytes] : files) {
      OutputFile file(folder / path);
      file.write(bytes);
      file.commit();
    }
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    throw;
  }
  return folder / graph.filename();
}

}  // namespace scree::view
