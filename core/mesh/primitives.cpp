#include "core/mesh/primitives.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/pool.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/edges.hpp"
#include "core/mesh/mesh.hpp"

namespace scree {
namespace {

using std::numbers::pi;

void check_size(std::string_view name, float size) {
  if (!std::isfinite(size) || size < 0) fail("the {} must be finite and not negative, but is {}", name, size);
}

void check_at_least(std::string_view name, int count, int least) {
  if (count < least) fail("the number of {} must be at least {}, but is {}", name, least, count);
}

void check_face_count(double count) {
  constexpr size_t bytes_per_face = 256;
  check_element_count(4 * count);
  require_memory(static_cast<size_t>(count) * bytes_per_face);
}

struct MeshBuilder {
  void add_corner(int32_t point, float u, float v) {
    corner_points.push_back(point);
    uvs.push_back({u, v, 0});
  }
  void end_face() {
    corner_counts.push_back(static_cast<int32_t>(corner_points.size() - face_start));
    face_start = corner_points.size();
  }
  Component finish() const {
    Component mesh = make_mesh(Array::of(positions), Array::of(corner_counts), Array::of(corner_points));
    mesh[Domain::Corner].set(uv_attribute, Array::of(uvs));
    return mesh;
  }

  std::vector<Vector> positions, uvs;
  std::vector<int32_t> corner_counts, corner_points;
  size_t face_start = 0;
};

/// A circle of points about the axis, or at a pole one point.
struct ProfileRing {
  double radius, z;
  bool is_pole = false;
};

Vector around(int segment, int segments, double radius, double z) {
  const double angle = 2 * pi * segment / segments;
  return {float(radius * std::cos(angle)), float(radius * std::sin(angle)), float(z)};
}

/// Joins the rings, which run from the bottom up. With `is_loop`, the last is the first one again.
MeshBuilder revolve(const std::vector<ProfileRing>& rings, int segments, bool is_loop = false) {
  MeshBuilder mesh;
  std::vector<int32_t> firsts;
  std::vector<double> along{0};
  for (size_t r = 0; r < rings.size(); ++r) {
    const ProfileRing& ring = rings[r];
    const bool repeats = is_loop && r + 1 == rings.size();
    firsts.push_back(repeats ? 0 : static_cast<int32_t>(mesh.positions.size()));
    for (int s = 0; s < (ring.is_pole ? 1 : segments) && !repeats; ++s) {
      mesh.positions.push_back(around(s, segments, ring.radius, ring.z));
    }
    if (r == 0) continue;
    along.push_back(along.back() + std::hypot(ring.radius - rings[r - 1].radius, ring.z - rings[r - 1].z));
  }
  const auto add_side = [&](size_t r, int from, int to) {
    const float v = along.back() > 0 ? float(along[r] / along.back()) : 0;
    if (rings[r].is_pole) return mesh.add_corner(firsts[r], float(from + to) / float(2 * segments), v);
    for (const int s : {from, to}) mesh.add_corner(firsts[r] + s % segments, float(s) / float(segments), v);
  };
  for (size_t r = 0; r + 1 < rings.size(); ++r) {
    check_canceled();
    for (int s = 0; s < segments; ++s) {
      add_side(r, s, s + 1);
      add_side(r + 1, s + 1, s);
      mesh.end_face();
    }
  }
  return mesh;
}

/// Closes the first or the last ring with one face.
void add_end(MeshBuilder& mesh, int segments, bool top) {
  const auto last_ring = static_cast<int32_t>(mesh.positions.size()) - segments;
  for (int s = 0; s < segments; ++s) {
    const Vector uv = around(s, segments, 0.5, 0);
    mesh.add_corner(top ? last_ring + s : (segments - s) % segments, 0.5F + uv.x, 0.5F + uv.y);
  }
  mesh.end_face();
}

/// Of radius 1, with a point at each pole. It has only positions and the points of its corners.
MeshBuilder icosahedron() {
  MeshBuilder mesh;
  const double height = 1 / std::sqrt(5.0);
  for (int i = 0; i < 10; ++i)
    mesh.positions.push_back(around(i, 10, 2 * height, i % 2 == 0 ? height : -height));
  mesh.positions.insert(mesh.positions.end(), {{0, 0, 1}, {0, 0, -1}});
  for (int32_t a = 0; a < 10; a += 2) {
    const int32_t b = a + 1, c = (a + 2) % 10, d = (a + 3) % 10;
    mesh.corner_points.insert(mesh.corner_points.end(), {10, a, c, a, b, c, c, b, d, 11, d, b});
  }
  return mesh;
}

void quarter_on_sphere(MeshBuilder& mesh) {
  const std::vector<int32_t> old = std::exchange(mesh.corner_points, {});
  std::vector<IndexPair> sides;
  for (size_t c = 0; c < old.size(); ++c)
    sides.push_back(IndexPair::unordered(old[c], old[c % 3 < 2 ? c + 1 : c - 2]));
  const List<int32_t> middles = first_equal(sides, mesh.positions.size());
  for (int32_t side = 0; side < middles.count(); ++side) {
    if (middles[side] != side) {
      middles[side] = middles[middles[side]];
      continue;
    }
    middles[side] = static_cast<int32_t>(mesh.positions.size());
    mesh.positions.push_back(
        normalize(mesh.positions[sides[side].first] + mesh.positions[sides[side].second]));
  }
  for (size_t c = 0; c < old.size(); c += 3) {
    const int32_t ab = middles[c], bc = middles[c + 1], ca = middles[c + 2];
    mesh.corner_points.insert(mesh.corner_points.end(),
                              {old[c], ab, ca, old[c + 1], bc, ab, old[c + 2], ca, bc, ab, bc, ca});
  }
}

/// With longitude and latitude as its texture coordinates, as make_sphere has them. A triangle that lies
/// across the seam reaches a little past 0 or 1.
void add_globe_triangle(MeshBuilder& mesh, std::span<const int32_t> points) {
  const auto longitude = [](Vector p) { return std::atan2(double(p.y), double(p.x)) / (2 * pi); };
  double middle =
      longitude(mesh.positions[points[0]] + mesh.positions[points[1]] + mesh.positions[points[2]]);
  middle -= std::floor(middle);
  for (const int32_t point : points) {
    const Vector p = mesh.positions[point];
    const double u = p.x == 0 && p.y == 0 ? middle : longitude(p);
    mesh.add_corner(point, float(u + std::round(middle - u)),
                    float(0.5 + std::asin(std::clamp(double(p.z), -1.0, 1.0)) / pi));
  }
  mesh.end_face();
}

/// The ring that is `step` of `steps` from the lower pole of a sphere to the upper.
ProfileRing latitude(int step, int steps, double radius, double center) {
  const bool is_pole = step == 0 || step == steps;
  const double angle = pi * (double(step) / steps - 0.5);
  return {is_pole ? 0 : radius * std::cos(angle), center + radius * std::sin(angle), is_pole};
}

void check_round(float radius, int segments, double rings) {
  check_size("radius", radius);
  check_at_least("segments", segments, 3);
  check_face_count(segments * rings);
}

/// All of a box but its positions, in the pool of the process so that it counts against no run.
Component box_faces() {
  struct OutsideTheRun {
    Pool* pool = use_pool(nullptr);
    ~OutsideTheRun() { use_pool(pool); }
  } const outside;
  MeshBuilder mesh;
  mesh.positions.resize(8);
  constexpr int32_t faces[6][4] = {{2, 0, 4, 6}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                   {3, 2, 6, 7}, {2, 3, 1, 0}, {4, 5, 7, 6}};
  for (const auto& face : faces) {
    for (int c = 0; c < 4; ++c) mesh.add_corner(face[c], c == 1 || c == 2 ? 1 : 0, c >= 2 ? 1 : 0);
    mesh.end_face();
  }
  return mesh.finish();
}

}  // namespace

Component make_box(Vector size) {
  for (int axis = 0; axis < 3; ++axis) check_size("size", size[axis]);
  // Boxes are made by the hundred thousand, and share their faces. Threads would fight over one set's counts.
  thread_local const Component faces = box_faces();
  Component box = faces;
  const EditView<Vector> positions =
      (*box.points().find(builtin::position.name) = Array(Type::Vector, 8)).edit<Vector>();
  for (unsigned i = 0; i < 8; ++i) {
    const auto side = [&](unsigned bit) { return (i & bit) != 0 ? 0.5F : -0.5F; };
    positions.set(i, size * Vector{side(1), side(2), side(4)});
  }
  return box;
}

Component make_sphere(float radius, int segments, int rings) {
  check_at_least("rings", rings, 2);
  check_round(radius, segments, rings);
  std::vector<ProfileRing> profile;
  for (int r = 0; r <= rings; ++r) profile.push_back(latitude(r, rings, radius, 0));
  return revolve(profile, segments).finish();
}

Component make_cylinder(float radius, float height, int segments) {
  check_size("height", height);
  check_round(radius, segments, 2);
  MeshBuilder mesh = revolve({{radius, -height / 2.0}, {radius, height / 2.0}}, segments);
  add_end(mesh, segments, false);
  add_end(mesh, segments, true);
  return mesh.finish();
}

Component make_cone(float radius, float top_radius, float height, int segments) {
  check_size("height", height);
  check_size("top radius", top_radius);
  check_round(radius, segments, 2);
  const bool has_tip = top_radius == 0, stands_on_tip = radius == 0 && !has_tip;
  MeshBuilder mesh =
      revolve({{radius, -height / 2.0, stands_on_tip}, {top_radius, height / 2.0, has_tip}}, segments);
  if (!stands_on_tip) add_end(mesh, segments, false);
  if (!has_tip) add_end(mesh, segments, true);
  return mesh.finish();
}

Component make_torus(float radius, float tube_radius, int segments, int rings) {
  check_size("tube radius", tube_radius);
  check_at_least("rings", rings, 3);
  check_round(radius, segments, rings);
  std::vector<ProfileRing> profile;
  for (int r = 0; r <= rings; ++r) {
    const double angle = 2 * pi * r / rings;
    profile.push_back({radius + tube_radius * std::cos(angle), tube_radius * std::sin(angle)});
  }
  return revolve(profile, segments, true).finish();
}

Component make_ico_sphere(float radius, int levels) {
  check_size("radius", radius);
  check_at_least("levels", levels, 0);
  require_room_for_levels(levels, 60, 64);
  MeshBuilder mesh = icosahedron();
  for (int level = 0; level < levels; ++level) quarter_on_sphere(mesh);
  const std::vector<int32_t> points = std::exchange(mesh.corner_points, {});
  for (size_t first = 0; first < points.size(); first += 3) {
    if (first % 4096 == 0) check_canceled();
    add_globe_triangle(mesh, std::span(points).subspan(first, 3));
  }
  for (Vector& position : mesh.positions) position = position * radius;
  return mesh.finish();
}

Component make_grid(float width, float depth, int columns, int rows) {
  check_size("size", width);
  check_size("size", depth);
  check_at_least("columns", columns, 1);
  check_at_least("rows", rows, 1);
  check_face_count(double(columns) * rows);
  MeshBuilder mesh;
  const auto add_corner = [&](int x, int y) {
    mesh.add_corner(y * (columns + 1) + x, float(x) / float(columns), float(y) / float(rows));
  };
  for (int y = 0; y <= rows; ++y) {
    check_canceled();
    for (int x = 0; x <= columns; ++x) {
      mesh.positions.push_back(
          {float(width * (double(x) / columns - 0.5)), float(depth * (double(y) / rows - 0.5)), 0});
      if (x == columns || y == rows) continue;
      add_corner(x, y);
      add_corner(x + 1, y);
      add_corner(x + 1, y + 1);
      add_corner(x, y + 1);
      mesh.end_face();
    }
  }
  return mesh.finish();
}

}  // namespace scree
