#include "core/shape/shape.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/hash.hpp"
#include "core/geometry/footprint.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

uint64_t digest_of(const std::vector<Shape::Part>& parts) {
  uint64_t digest = parts.size();
  for (const Shape::Part& part : parts) {
    digest = hash_combine(digest, static_cast<uint64_t>(part.kind));
    for (const Words& words : {to_words(part.size), to_words(part.translation), to_words(part.rotation)}) {
      for (const Word word : words) digest = hash_combine(digest, word);
    }
    for (const Array* array : {&part.points, &part.triangles})
      digest = hash_words(hash_combine(digest, array->size()), *array);
    for (const int32_t place : part.places.ints()) digest = hash_combine(digest, place);
    if (!part.filling) continue;
    const auto [volume, center, squares, products] = *part.filling;
    for (const Words& words : {to_words(volume), to_words(center), to_words(squares), to_words(products)}) {
      for (const Word word : words) digest = hash_combine(digest, word);
    }
  }
  return digest;
}

struct Surface {
  void add_face(std::initializer_list<int32_t> face) {
    counts.push_back(static_cast<int32_t>(face.size()));
    corners.insert(corners.end(), face);
  }

  std::vector<Vector> points;
  std::vector<int32_t> counts, corners;
};

Surface box_surface(Vector size) {
  Surface box{.counts = std::vector<int32_t>(6, 4),
              .corners = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5}};
  for (const float z : {-0.5F, 0.5F}) {
    for (const float y : {-0.5F, 0.5F}) {
      for (const float x : {-0.5F, 0.5F}) box.points.push_back(Vector{x, y, z} * size);
    }
  }
  return box;
}

/// Rings of (radius, z) from the bottom up, closed at both poles. With a multiple of four segments the
/// surface reaches its whole size along every axis.
Surface revolve(const std::vector<std::pair<float, float>>& rings, int32_t segments, float half_height) {
  Surface surface;
  for (const auto& [radius, z] : rings) {
    for (int32_t s = 0; s < segments; ++s) {
      const double angle = 2 * std::numbers::pi * s / segments;
      surface.points.push_back({float(radius * std::cos(angle)), float(radius * std::sin(angle)), z});
    }
  }
  const auto bottom = static_cast<int32_t>(surface.points.size());
  const int32_t top = bottom + 1, last_ring = bottom - segments;
  surface.points.push_back({0, 0, -half_height});
  surface.points.push_back({0, 0, half_height});
  for (int32_t s = 0; s < segments; ++s) {
    const int32_t next = (s + 1) % segments;
    surface.add_face({bottom, next, s});
    surface.add_face({top, last_ring + s, last_ring + next});
    for (int32_t ring = 0; ring < last_ring; ring += segments)
      surface.add_face({ring + s, ring + next, ring + segments + next, ring + segments + s});
  }
  return surface;
}

Surface capsule_surface(float radius, float half_height) {
  constexpr int bands = 6;
  const float half_shaft = half_height - radius;
  std::vector<std::pair<float, float>> rings;
  for (int band = 1 - bands; band < bands; ++band) {
    const double latitude = std::numbers::pi / 2 * band / bands;
    const auto ring_radius = float(radius * std::cos(latitude)), z = float(radius * std::sin(latitude));
    if (band <= 0) rings.emplace_back(ring_radius, z - half_shaft);
    if (band > 0 || (band == 0 && half_shaft > 0)) rings.emplace_back(ring_radius, z + half_shaft);
  }
  return revolve(rings, 20, half_height);
}

Surface surface_of(const Shape::Part& part, float plane_size) {
  const float radius = part.size.x / 2, half_height = part.size.z / 2, side = plane_size / 2;
  switch (part.kind) {
    case Shape::Kind::Box: return box_surface(part.size);
    case Shape::Kind::Sphere:
    case Shape::Kind::Capsule: return capsule_surface(radius, half_height);
    case Shape::Kind::Cylinder:
      return revolve({{radius, -half_height}, {radius, half_height}}, 32, half_height);
    case Shape::Kind::Plane:
      return {{{-side, -side, 0}, {side, -side, 0}, {side, side, 0}, {-side, side, 0}}, {4}, {0, 1, 2, 3}};
    case Shape::Kind::Hull:
    case Shape::Kind::Mesh: break;
  }
  Surface surface{.counts = std::vector<int32_t>(part.triangles.size() / 3, 3),
                  .corners = {part.triangles.ints().begin(), part.triangles.ints().end()}};
  for (size_t i = 0; i < part.points.size(); ++i) surface.points.push_back(part.points.view<Vector>()[i]);
  return surface;
}

}  // namespace

bool Shape::Filling::is_sound() const {
  if (!std::isfinite(volume) || !is_finite(center) || !is_finite(squares) || !is_finite(products))
    return false;
  const Precise x(squares.x, products.z, products.y), y(products.z, squares.y, products.x),
      z(products.y, products.x, squares.z);
  return volume == 0 || (volume > 0 && x.x > 0 && cross(x, y).z > 0 && dot(cross(x, y), z) > 0);
}

Shape::Shape(std::vector<Part> parts) : parts(std::move(parts)), digest(digest_of(this->parts)) {}

size_t Shape::add_to(Footprint& footprint) const {
  for (const Part& part : parts) {
    footprint.add(part.points);
    footprint.add(part.triangles);
    footprint.add(part.places);
  }
  return sizeof(*this) + parts.size() * sizeof(Part);
}

bool Shape::has(Kind kind) const {
  return std::any_of(parts.begin(), parts.end(), [&](const Part& part) { return part.kind == kind; });
}

Component shape_mesh(const Shape& shape, float plane_size) {
  Surface all;
  for (const Shape::Part& part : shape.parts) {
    const Surface surface = surface_of(part, plane_size);
    const auto first = static_cast<int32_t>(all.points.size());
    for (const Vector point : surface.points) all.points.push_back(part.rotation * point + part.translation);
    all.counts.insert(all.counts.end(), surface.counts.begin(), surface.counts.end());
    for (const int32_t corner : surface.corners) all.corners.push_back(first + corner);
  }
  return make_mesh(Array::of(all.points), Array::of(all.counts), Array::of(all.corners));
}

std::vector<Vector> part_points(const Shape::Part& part) { return surface_of(part, 1).points; }

Rotation rotation_from_z(Vector direction) {
  const auto [x, y, z] = direction;
  // Near -Z, 1 + z would lose its digits.
  const float w = z >= 0 ? 1 + z : (x * x + y * y) / (1 - z);
  return w < 1e-20F ? Rotation{1, 0, 0, 0} : normalize(Rotation{-y, x, 0, w});
}

}  // namespace scree
