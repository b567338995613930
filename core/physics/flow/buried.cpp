#include "core/physics/flow/buried.hpp"

#include "core/base/execution.hpp"
#include "core/matter/matter.hpp"
#include "core/physics/rigid/bodies.hpp"
#include "core/spatial/convex_solid.hpp"

namespace scree::matter {
namespace {

std::vector<Vector> sample_of_particles(const Attributes& matter) {
  constexpr size_t most = 64;
  const Array stuffs = column(matter, stuff), places = read(matter, builtin::position);
  std::vector<size_t> rows;
  for (size_t row = 0; row < stuffs.size(); ++row) {
    if (is_particle(Stuff(stuffs.ints()[row]))) rows.push_back(row);
  }
  std::vector<Vector> sample(std::min(rows.size(), most));
  for (size_t i = 0; i < sample.size(); ++i)
    sample[i] = places.view<Vector>()[rows[i * rows.size() / sample.size()]];
  return sample;
}

}  // namespace

void warn_of_filled_vessels(const Attributes& bodies, const Attributes& matter) {
  const std::vector<Vector> sample = sample_of_particles(matter);
  if (sample.empty()) return;
  const Array shapes = read(bodies, builtin::shape), positions = read(bodies, builtin::position),
              rotations = read(bodies, builtin::rotation), scales = read(bodies, builtin::scale),
              triggers = read(bodies, builtin::trigger);
  std::vector<std::optional<ConvexSolid>> solids(shapes.table().size());
  for (size_t body = 0; body < bodies.size(); ++body) {
    const auto* shape = shapes.object<Shape>(body);
    if (shape == nullptr || shape->parts.size() != 1 || !shape->has(Shape::Kind::Hull) ||
        triggers.view<bool>()[body])
      continue;
    const Shape::Part& hull = shape->parts[0];
    std::optional<ConvexSolid>& solid = solids[shapes.plane()[body]];
    if (!solid) solid.emplace(hull);
    const LocalAxes axes = LocalAxes(positions.view<Vector>()[body], rotations.view<Rotation>()[body],
                                     scales.view<Vector>()[body])
                               .then(LocalAxes(hull.translation, hull.rotation));
    const auto inside = size_t(std::ranges::count_if(
        sample, [&](Vector place) { return solid->elevation(axes, place, 0).has_value(); }));
    if (2 * inside <= sample.size()) continue;
    return warn(
        fmt::format(
            "most of the particles start inside {}, whose shape is a convex hull, and will be pushed out",
            physics::body_label(bodies, body)),
        "a hull fills every hollow: give a vessel a mesh_shape, or a concave_shape if it is to move");
  }
}

}  // namespace scree::matter
