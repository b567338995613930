#include "core/render/footage.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

constexpr int largest_side = 8192;
/// The places and values from which the camera and the color range are found, over all frames.
constexpr size_t survey_samples = 400000;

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
  return options;
}

void Footage::add(const Geometry& geometry, int frame) {
  coloring.note_attributes(geometry);
  recording.add(geometry, frame, [&](ComponentKind, Domain, const std::string& name) {
    constexpr std::string_view shown[] = {"position", "rotation", "scale",  "radius", "color",
                                          "alpha",    "normal",   "id",     "motion", "trigger",
                                          "enabled",  "point1",   "point2", "kind"};
    const bool is_uv_set = name.starts_with(uv_attribute) &&
                           name.find_first_not_of("0123456789", uv_attribute.size()) == std::string::npos;
    return is_private(name) || name == coloring.name() || is_uv_set || std::ranges::count(shown, name) > 0;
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
  if (framing.is_empty()) output.warn("there is nothing to see");
  return framing.camera(options);
}

}  // namespace scree::io
