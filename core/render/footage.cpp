#include "core/render/footage.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

constexpr int largest_side = 8192;
/// The places and values from which the camera and the color range are found, over all frames.
constexpr size_t survey_samples = 400000;

void check_pose(const std::array<double, 12>& pose) {
  const Vector x = pose_column(pose, 0), y = pose_column(pose, 1), z = pose_column(pose, 2);
  const auto is_near = [](Vector a, Vector b) { return length(a - b) < 1e-3F; };
  if (!is_near(x, normalize(cross(y, z))) || !is_near(y, normalize(cross(z, x))) ||
      !is_near(z, normalize(cross(x, y))) || !(length(x) > 0.5F)) {
    throw Error("a camera's pose may only turn and move it, and this one scales, shears or mirrors",
                "its columns are the directions right, down and ahead, and then its position");
  }
  if (!(length(pose_column(pose, 3)) < 1e12F)) fail("the camera must be within 1e12 m of the origin");
}

void check_intrinsics(const std::array<double, 4>& intrinsics) {
  const auto [fx, fy, cx, cy] = intrinsics;
  if (!(fx >= 1e-3 && fx <= 1e9 && fy >= 1e-3 && fy <= 1e9))
    fail("the focal lengths must be from 0.001 to 1e9 pixels, not {} and {}", fx, fy);
  if (!(std::abs(cx) <= 1e6 && std::abs(cy) <= 1e6))
    fail("the principal point must be within 1e6 pixels of the picture, not at {}, {}", cx, cy);
}

}  // namespace

PreviewOptions checked(PreviewOptions options, int default_width) {
  if (options.width == 0 && options.height == 0) options.width = default_width;
  if (options.height == 0) options.height = int(std::max<int64_t>(1, int64_t(options.width) * 9 / 16));
  if (options.width == 0) options.width = int(std::min<int64_t>(INT32_MAX, int64_t(options.height) * 16 / 9));
  if (std::min(options.width, options.height) < 1 || std::max(options.width, options.height) > largest_side) {
    fail("a picture's sides must be from 1 to {} pixels, not {}x{}", largest_side, options.width,
         options.height);
  }
  if (!(options.fov >= 1 && options.fov <= 170))
    fail("the field of view must be from 1 to 170 degrees, not {}", options.fov);
  for (const std::optional<Vector>& place : {options.camera, options.look_at}) {
    if (place && !(length(*place) < 1e12F))
      fail("the camera and what it looks at must be within 1e12 m of the origin");
  }
  if (options.camera && options.camera == options.look_at)
    fail("the camera cannot look at the place where it stands");
  if (options.pose && (options.camera || options.look_at))
    fail("a camera has either a pose, or a place and something to look at");
  if (options.pose) check_pose(*options.pose);
  if (options.intrinsics) check_intrinsics(*options.intrinsics);
  const std::vector<std::string> layers{"color", "depth", "normals", "ids"};
  if (!options.layer.empty() && std::ranges::count(layers, options.layer) == 0)
    fail("the layer must be {}, not '{}'", listed(layers, "or"), options.layer);
  options.id_by = split_spelling(options.id_by).first;
  return options;
}

void Footage::add(const Geometry& geometry, int frame) {
  coloring.note_attributes(geometry);
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    for (const Attributes& attributes : geometry.find(kind)->domains)
      has_ids_ = has_ids_ || find_typed(attributes, id_by_, Type::Int) != nullptr;
  }
  recording.add(geometry, frame, [&](ComponentKind, Domain, const std::string& name) {
    constexpr std::string_view shown[] = {"position", "rotation", "scale",  "radius", "color",
                                          "alpha",    "normal",   "id",     "motion", "trigger",
                                          "enabled",  "point1",   "point2", "kind",   "inside"};
    const bool is_uv_set = name.starts_with(uv_attribute) &&
                           name.find_first_not_of("0123456789", uv_attribute.size()) == std::string::npos;
    return is_private(name) || name == coloring.name() || name == id_by_ || is_uv_set ||
           std::ranges::count(shown, name) > 0;
  });
}

Camera Footage::survey(const PreviewOptions& options, Export& output) {
  Framing framing;
  const size_t budget = std::max<size_t>(64, survey_samples / recording.size());
  for (size_t i = 0; i < recording.size(); ++i) {
    const Geometry frame = recording.load(i);
    framing.survey(frame, output.appearance, budget);
    coloring.survey(frame, budget);
  }
  coloring.finish();
  if (framing.is_empty()) {
    output.warn("there is nothing to see");
  } else if (!has_ids_ && id_by_ != builtin::id.name) {
    fail("there is no int attribute '{}' to take the ids from", id_by_);
  }
  return framing.camera(options);
}

}  // namespace scree::io
