#include "core/physics/matter/relief.hpp"

#include "core/mesh/mesh.hpp"

namespace scree::matter {
namespace {

using Kind = Shape::Kind;

std::vector<Corners> in_threes(std::span<const int32_t> points) {
  std::vector<Corners> triangles;
  for (size_t i = 0; i + 2 < points.size(); i += 3)
    triangles.push_back({points[i], points[i + 1], points[i + 2]});
  return triangles;
}

/// Over its `part_points`.
std::vector<Corners> triangles_of(const Shape::Part& part) {
  if (part.kind == Kind::Hull) return in_threes(part.triangles.ints());
  std::vector<Corners> triangles;
  for (const Triangle& triangle : triangulate(shape_mesh(Shape({{part.kind, part.size}}))))
    triangles.push_back(triangle.points);
  return triangles;
}

/// `beyond` is how far the place lies outside each pair of faces, and `sides` the normals on its side of
/// those.
Quad over_slabs(Quad beyond, const std::array<Quad, 3>& sides) {
  const Quad outside = greater(beyond, Quad{});
  if (const float height = length(outside); height > 1e-12F)
    return with_fourth((sides[0] * outside[0] + sides[1] * outside[1] + sides[2] * outside[2]) / height,
                       height);
  const int axis = beyond[2] >= std::max(beyond[0], beyond[1]) ? 2 : beyond[0] >= beyond[1] ? 0 : 1;
  return with_fourth(sides[axis], beyond[axis]);
}

}  // namespace

Span bounds_of(const physics::Collider::Piece& piece) {
  constexpr float reach = plane_reach;
  if (piece.kind == Kind::Plane) return {Quad{-reach, -reach, -reach}, Quad{reach, reach, 0}};
  if (!piece.surface) {
    const Quad half = quad({piece.size.x, piece.size.y,
                            std::max(piece.size.z, piece.kind == Kind::Capsule ? piece.size.x : 0)}) /
                      2;
    return {-half, half};
  }
  Span bounds;
  for (const Vector point : piece.surface->points) bounds.add(quad(point * piece.size));
  return bounds;
}

Relief::Relief(const physics::Collider::Piece& piece, const Shape::Part& part)
    : kind(piece.kind), half(quad(piece.size / 2)) {
  for (const Vector point : piece.surface ? piece.surface->points : std::span<const Vector>())
    points.push_back(point * piece.size);
  if (kind == Kind::Mesh) {
    facets = facets_of(in_threes(piece.surface->triangles), {}, points.size(), points);
  } else if (kind == Kind::Hull) {
    add_hull(triangles_of(part));
  } else if (kind == Kind::Box || kind == Kind::Cylinder) {
    points = part_points({kind, piece.size});
    add_hull(triangles_of({kind, piece.size}));
    planes.clear();
  } else if (kind != Kind::Plane) {
    radius = half[0];
    half[2] = kind == Kind::Capsule ? std::max(half[2] - radius, 0.0F) : 0;
    points = {{0, 0, -half[2]}, {0, 0, half[2]}};
    facets = {half[2] > 0 ? Facet{{0, 1, 1}, 2, 3, 1} : Facet{{0, 0, 0}, 1, 1, 0}};
  }
  build_tree();
}

Relief::Relief(const physics::MovingMesh& mesh)
    : kind(Kind::Mesh),
      points(mesh.from),
      ends(mesh.to),
      facets(facets_of(in_threes(mesh.triangles), {}, points.size())) {
  for (size_t i = 0; i < points.size(); ++i)
    farthest_move = std::max(farthest_move, length(ends[i] - points[i]));
  build_tree();
}

void Relief::add_hull(std::span<const Corners> triangles) {
  Vector middle;
  for (const Vector point : points) middle = middle + point / float(points.size());
  for (const auto [a, b, c] : triangles) {
    Vector normal = normalize(cross(points[b] - points[a], points[c] - points[a]));
    if (dot(normal, points[a] - middle) < 0) normal = -normal;
    const auto is_parallel = [&](Quad known) { return dot(known, quad(normal)) > 0.999999F; };
    if (normal == Vector{} || std::ranges::any_of(planes, is_parallel)) continue;
    float offset = -INFINITY;
    for (const Vector point : points) offset = std::max(offset, dot(normal, point));
    planes.push_back(quad(normal, offset));
  }
  std::vector<IndexPair> creases;
  for (const Facet& facet : facets_of(triangles, {}, points.size(), points)) {
    for (size_t corner = 0; corner < 3; ++corner) {
      if (facet.owns_side(corner)) creases.push_back(facet.side(corner));
    }
  }
  facets = facets_of({}, creases, points.size());
}

void Relief::build_tree() {
  std::vector<Box> boxes;
  for (const Facet& facet : facets) {
    Box box;
    for (const int32_t point : facet.points) {
      box.add(points[point]);
      if (!ends.empty()) box.add(ends[point]);
    }
    boxes.push_back(box.widened(radius));
  }
  tree = OverlapTree(boxes);
}

Quad Relief::elevation(Quad place, std::span<const Quad> among) const {
  const auto side = [&](int axis) { return std::copysign(1.0F, place[axis]); };
  switch (kind) {
    case Kind::Plane: return Quad{0, 0, 1, place[2]};
    case Kind::Box:
      return over_slabs(greater(place, -place) - half,
                        {Quad{side(0), 0, 0}, Quad{0, side(1), 0}, Quad{0, 0, side(2)}});
    case Kind::Cylinder: {
      const Quad flat{place[0], place[1]};
      const float size = length(flat);
      return over_slabs(Quad{size - half[0], -1e30F, std::abs(place[2]) - half[2]},
                        {size > 1e-12F ? flat / size : Quad{1}, Quad{}, Quad{0, 0, side(2)}});
    }
    case Kind::Hull: {
      Quad highest{0, 0, 1, -INFINITY};
      for (const Quad plane : among) {
        if (const float height = dot(plane, place) - plane[3]; height > highest[3])
          highest = with_fourth(plane, height);
      }
      return highest;
    }
    default: {
      const Quad outwards = place - Quad{0, 0, std::clamp(place[2], -half[2], half[2])};
      const float size = length(outwards);
      return with_fourth(size > 1e-12F ? outwards * (1 / size) : Quad{1}, size - radius);
    }
  }
}

}  // namespace scree::matter
