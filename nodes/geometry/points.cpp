// The nodes that make points.
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/instances.hpp"
#include "core/mesh/scatter.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

size_t checked_count(int32_t count) {
  if (count < 0) fail("the count must not be negative, but is {}", count);
  return count;
}

Geometry points_at(Array positions) {
  Component points(ComponentKind::Points, positions.size());
  points.points().set(builtin::position.name, std::move(positions));
  return Geometry(std::move(points));
}

struct Points final : Node {
  Points() : Node("points", "Makes points, from a list of positions or from a count and a field.") {}

  Input<std::vector<Vector>> positions{this, "positions", "[0, 0, 0]",
                                       "A point at each of these, in place of `count` and `position`."};
  Input<int32_t> count{this, "count", "1", "How many points."};
  Input<Field<Vector>> position{
      this, "position", omissible(),
      "Where each lies, by default at the origin. It may read `index` or be random."};
  Output<Geometry> result{this, "geometry", "The points."};

  void check(Check& check) const override {
    check.forbid_both(*this, positions, count);
    check.forbid_both(*this, positions, position);
  }

  void run(Call& call) const override {
    const std::vector<Vector> listed = call.get(positions);
    if (listed.size() != 1) return call.set(result, points_at(Array::of(listed)));
    const Component blank(ComponentKind::Points, checked_count(call.get(count)));
    call.set(result,
             points_at(field::evaluate(blank, Domain::Point, call.find(position).value_or(listed[0]))));
  }
};

struct GridPoints final : Node {
  GridPoints() : Node("grid_points", "Makes a regular block of points. X runs fastest, then Y.") {}

  Input<Vector> counts{this, "counts", required(), "How many points along X, Y and Z."};
  Input<Vector> spacing{this, "spacing", "1", "The step from one point to the next along each axis."};
  Input<Vector> origin{this, "origin", "0", "Where the first point lies."};
  Output<Geometry> result{this, "geometry", "The points."};

  void run(Call& call) const override {
    const Vector n = call.get(counts), step = call.get(spacing), first = call.get(origin);
    for (int axis = 0; axis < 3; ++axis) {
      if (!std::isfinite(n[axis]) || n[axis] < 0 || n[axis] != std::floor(n[axis])) {
        fail("the counts must be whole numbers and not negative, but are [{}, {}, {}]", n.x, n.y, n.z);
      }
    }
    if (!is_finite(step) || !is_finite(first)) fail("the spacing and the origin must be finite");
    const double size = double(n.x) * n.y * n.z;
    check_element_count(size);
    Array positions(Type::Vector, static_cast<size_t>(size));
    const auto out = positions.edit<Vector>();
    parallel_for(positions.size(), light_grain, [&](size_t begin, size_t end) {
      const auto columns = static_cast<int64_t>(n.x), rows = static_cast<int64_t>(n.y);
      int64_t x = int64_t(begin) % columns, y = int64_t(begin) / columns % rows,
              z = int64_t(begin) / columns / rows;
      for (size_t i = begin; i < end; ++i) {
        out.set(i, first + step * Vector{float(x), float(y), float(z)});
        if (++x < columns) continue;
        x = 0;
        if (++y < rows) continue;
        y = 0;
        ++z;
      }
    });
    call.set(result, points_at(std::move(positions)));
  }
};

struct ScatterOnMesh final : Node {
  ScatterOnMesh() : Node("scatter_on_mesh", "Scatters points at random over a mesh's faces.") {
    details =
        "Each point gets its face's `normal`, and the mesh's other attributes as they are at its place. "
        "`density` is evaluated on the points, so `normal.z > 0.8` keeps to level ground and a pattern may "
        "be finer than the faces. A higher `count` adds points and moves none. A warning says when fewer "
        "fit: random places fill up at about 0.6 / `min_distance`² points per square meter.";
  }

  Input<Geometry> mesh{this, "mesh", required(), "The surface."};
  Input<int32_t> count{this, "count", required(), "How many points."};
  Input<float> min_distance{this, "min_distance", "0", "No two points lie nearer than this."};
  Input<Field<float>> density{this, "density", "1",
                              "Relative weights. No point lands where it is 0 or less."};
  Input<int32_t> seed{this, "seed", "0", "Another seed gives other points."};
  Output<Geometry> result{this, "geometry", "The points."};

  void run(Call& call) const override {
    ScatterOptions options{checked_count(call.get(count)), call.get(min_distance), call.get(seed)};
    if (!std::isfinite(options.min_distance) || options.min_distance < 0) {
      fail("min_distance must be finite and not negative, but is {}", options.min_distance);
    }
    const Field<float> weight = call.get(density);
    if (const float even = weight.constant().value_or(0); !std::isfinite(even) || even <= 0) {
      options.density = [&](const Component& points) {
        return field::evaluate(points, Domain::Point, weight);
      };
    }
    const Geometry source = call.get(mesh);
    const Component* surface = source.find(ComponentKind::Mesh);
    Component points =
        scatter_on_mesh(surface != nullptr ? *surface : Component(ComponentKind::Mesh), options);
    if (const size_t placed = points.points().size(); placed < options.count) {
      warn(fmt::format("only {} of {} points fit on the mesh", placed, options.count),
           advice(source, placed, options));
    }
    call.set(result, Geometry(std::move(points)));
  }

  static const char* advice(const Geometry& source, size_t placed, const ScatterOptions& options) {
    if (placed > 0 && options.min_distance > 0) return "lower min_distance or the count";
    if (source.size(ComponentKind::Mesh, Domain::Face) > 0)
      return "it has no area where the density is above 0";
    const Component* pieces = source.find(ComponentKind::Points);
    return pieces != nullptr && has_instances(*pieces)
               ? "turn its instances into faces with realize_instances"
               : "it has no faces";
  }
};

}  // namespace

void add_point_nodes(Registry& registry) {
  registry.add<Points>();
  registry.add<GridPoints>();
  registry.add<ScatterOnMesh>();
}

}  // namespace scree
