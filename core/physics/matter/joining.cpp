#include "core/physics/matter/joining.hpp"

#include <map>
#include <set>

#include "core/geometry/topology.hpp"
#include "core/physics/matter/fabric.hpp"
#include "core/spatial/convex_solid.hpp"

namespace scree::matter {
namespace {

float checked_break_force(const Attributes& points, int32_t point, const Array& forces) {
  const float force = forces.view<float>()[point];
  if (!(force >= 0))
    fail("the break_force of {} is {}, and must not be negative", point_label(points, point), force);
  return force;
}

/// One body, to ask which places are inside it.
class Interior {
 public:
  Interior(const Attributes& bodies, int32_t row)
      : axes(read(bodies, builtin::position).view<Vector>()[row],
             read(bodies, builtin::rotation).view<Rotation>()[row],
             read(bodies, builtin::scale).view<Vector>()[row]) {
    const Array shapes = read(bodies, builtin::shape);
    if (shapes.object(row) == nullptr) return;
    for (const Shape::Part& part : shapes.object<Shape>(row)->parts) {
      if (part.kind != Shape::Kind::Mesh)
        parts_.emplace_back(ConvexSolid(part), axes.then(LocalAxes(part.translation, part.rotation)));
    }
  }
  bool contains(Vector place) const {
    return std::ranges::any_of(parts_, [&](const auto& part) {
      return part.first.elevation(part.second, place, -1e-5).has_value();
    });
  }

  LocalAxes axes;

 private:
  std::vector<std::pair<ConvexSolid, LocalAxes>> parts_;
};

}  // namespace

void attach(Component& matter, const Attributes& bodies, std::span<const int32_t> points, const Array& to,
            const Array& break_forces) {
  if (points.empty()) return;
  const MeshView view(matter);
  Attributes& all = matter.points();
  std::map<int32_t, Interior> interiors;
  std::vector<int32_t> wave;
  for (const int32_t point : points) {
    const int32_t row = to.ints()[point];
    if (row < -1 || row >= int32_t(bodies.size())) {
      throw Error(fmt::format("{} is to be attached to body {}, and the geometry has {} bodies",
                              point_label(all, point), row, bodies.size()),
                  bodies.size() == 0 ? "join the bodies to the matter first, with join_geometry" : "");
    }
    stored(all, body).edit<int32_t>().set(point, row);
    if (row < 0) continue;
    const Vector place =
        interiors.try_emplace(row, bodies, row).first->second.axes.point(view.positions[point]).rounded();
    if (!is_finite(place)) fail("{} has no finite place on body {}", point_label(all, point), row);
    stored(all, anchor).edit<Vector>().set(point, place);
    stored(all, hold).edit<float>().set(point, checked_break_force(all, point, break_forces));
    stored(all, ignored).edit<int32_t>().set(point, row);
    wave.push_back(point);
  }
  // The neighbors ignore the body too, and so on for as long as they are inside it.
  const Adjacency neighbors = neighbors_of(view.point_count, links_in(matter));
  const EditView<int32_t> ignores = stored(all, ignored).edit<int32_t>();
  for (size_t i = 0; i < wave.size(); ++i) {
    const int32_t row = ignores[wave[i]];
    for (const int32_t other : neighbors.of(wave[i])) {
      if (ignores[other] >= 0) continue;
      ignores.set(other, row);
      if (interiors.at(row).contains(view.positions[other])) wave.push_back(other);
    }
  }
  stop_ignoring(all);
}

void stop_ignoring(Attributes& points) {
  const Array bodies = column(points, body);
  const std::set<int32_t> held(bodies.ints().begin(), bodies.ints().end());
  const EditView<int32_t> ignores = stored(points, ignored).edit<int32_t>();
  for (size_t point = 0; point < points.size(); ++point) {
    if (!held.contains(ignores[point])) ignores.set(point, -1);
  }
}

void sew(Component& matter, std::span<const int32_t> points, const Array& to, const Array& break_forces) {
  const MeshView view(matter);
  const Array stitches = column(matter.edges(), sewn), enabled = column(matter.edges(), builtin::enabled);
  std::set<std::pair<int32_t, int32_t>> known;
  for (int32_t edge = 0; edge < view.edge_count(); ++edge) {
    if (stitches.ints()[edge] != 0 && enabled.ints()[edge] != 0)
      known.insert(std::minmax(view.first_ends[edge], view.second_ends[edge]));
  }
  std::vector<int32_t> firsts, seconds;
  std::vector<float> forces;
  for (const int32_t point : points) {
    const int32_t other = to.ints()[point];
    if (other < -1 || other >= view.point_count)
      fail("{} is to be sewn to point {}, and the matter has {} points", point_label(matter.points(), point),
           other, view.point_count);
    if (other < 0 || other == point || !known.insert(std::minmax(point, other)).second) continue;
    firsts.push_back(point);
    seconds.push_back(other);
    forces.push_back(checked_break_force(matter.points(), point, break_forces));
  }
  if (firsts.empty()) return;
  Attributes added(firsts.size());
  added.set(builtin::point1.name, Array::of(firsts));
  added.set(builtin::point2.name, Array::of(seconds));
  added.set(builtin::break_force.name, Array::of(forces));
  for (const Builtin* flag : {&sewn, &builtin::enabled})
    added.set(flag->name, Array::filled(firsts.size(), true));
  append(matter.edges(), added);
}

}  // namespace scree::matter
