#include "tools/view/scene/builder.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/mesh_parts.hpp"

namespace scree::view {
namespace {

constexpr size_t framing_samples = 4096;

/// The spellings of those that can be colored by.
Json attributes_of(std::span<const Drawn> all) {
  std::map<std::string, std::string> spellings;
  for (const Drawn& drawn : all) {
    if (drawn.component.kind != ComponentKind::Mesh) spellings.emplace(builtin::id.name, builtin::id.name);
    for (const Attributes& attributes : drawn.component.domains) {
      for (const auto& [name, array] : attributes) {
        if (!is_private(name) && can_be_field(array.type()) && array.size() > 0)
          spellings.emplace(name, spelling_of(name, array.type()));
      }
    }
  }
  Json list = Json::array();
  for (const auto& [name, spelling] : spellings) list.push_back(spelling);
  return list;
}

/// Those that have ended are left out.
Json contacts_of(const Geometry& geometry, Needs& needs) {
  const Component none(ComponentKind::Points);
  const Attributes& points =
      (geometry.find(none.kind) != nullptr ? *geometry.find(none.kind) : none).points();
  const Array* phases = io::find_typed(points, "phase", Type::String);
  std::vector<int32_t> touching, begins;
  for (size_t i = 0; i < points.size(); ++i) {
    if (phases != nullptr && phases->text(i) == "end") continue;
    touching.push_back(int32_t(i));
    begins.push_back(phases != nullptr && phases->text(i) == "begin" ? 1 : 0);
  }
  return {{"position", needs(block_of(gather(read(points, builtin::position), touching)))},
          {"normal", needs(block_of(gather(read(points, builtin::normal), touching)))},
          {"begins", needs(block_of(begins))}};
}

}  // namespace

BlockPtr SceneBuilder::build(const Shown& shown, const Look& look, const io::Camera* given_camera) {
  models_.turn_over();
  const std::vector<Drawn> all =
      shown.geometry != nullptr ? drawn_apart(*shown.geometry) : std::vector<Drawn>();
  Needs needs;
  Json scene{{"layers", Json::array()},
             {"planes", Json::array()},
             {"notes", Json::array()},
             {"attributes", attributes_of(all)}};

  std::vector<Geometry> geometries;
  io::Framing framing;
  for (const Drawn& drawn : all) {
    const Geometry& geometry = geometries.emplace_back(drawn.component);
    if (given_camera == nullptr) framing.survey(geometry, models_.appearance(), framing_samples);
    for (const io::Plane& plane : io::planes_of(geometry))
      scene["planes"].push_back({{"origin", json_of(plane.origin)}, {"normal", json_of(plane.normal)}});
  }
  const io::Camera camera =
      given_camera != nullptr ? *given_camera : framing.camera({.width = 16, .height = 9});
  io::Bounds subject = given_camera != nullptr || !framing.is_empty() ? camera.subject : io::Bounds();
  const float size = length(camera.subject.size());
  if (!(size > 0.7F * subject_size_ && size < 1.4F * subject_size_)) subject_size_ = size;

  io::Coloring coloring(shown.field != nullptr ? "" : look.color_by);
  if (is_private(coloring.name())) fail("there is no attribute '{}' to color by", coloring.name());
  if (shown.field == nullptr) scene["legend"] = legend_.fit(coloring, geometries, look);
  scene["recolored"] = !coloring.name().empty();
  const LayerWriter writer{needs, models_, coloring, subject_size_, camera.has_only_mesh, look.shapes};
  if (shown.field != nullptr) {
    subject = field_.write(*shown.field, {scene, writer, look, all, subject});
  } else {
    for (const Drawn& drawn : all) scene["layers"].push_back(writer.write(drawn));
  }
  if (shown.contacts != nullptr) scene["contacts"] = contacts_of(*shown.contacts, needs);
  if (!subject.empty()) {
    scene["subject"] = {{"low", json_of(subject.low)},
                        {"high", json_of(subject.high)},
                        {"bottom", camera.bottom},
                        {"forward", json_of(camera.forward)}};
  }
  return needs.finish(scene);
}

}  // namespace scree::view
