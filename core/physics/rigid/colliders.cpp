#include "core/physics/rigid/colliders.hpp"

#include <Eigen/Dense>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/eigen.hpp"

namespace scree::physics {
namespace {

using Kind = Shape::Kind;

constexpr float least_size = 1e-5F, most_size = 1e6F;
constexpr size_t bytes_per_part = 500, bytes_per_triangle = 200;

bool nearly_equal(float a, float b) { return std::abs(a - b) <= 1e-5F * std::max(a, b); }

/// Whether a primitive is still one after stretching it along its own axes.
bool keeps_its_kind(Kind kind, Vector stretch) {
  if (kind == Kind::Hull || kind == Kind::Mesh) return false;
  if (kind == Kind::Box) return true;
  return nearly_equal(stretch.x, stretch.y) && (kind == Kind::Cylinder || nearly_equal(stretch.x, stretch.z));
}

std::shared_ptr<const Surface> reshaped(const Surface& surface, Rotation turn, Vector scale) {
  auto result = std::make_shared<Surface>(Surface{surface.points, surface.triangles});
  for (Vector& point : result->points) point = (turn * point) * scale;
  ++Execution::current().counters.shapes_built;
  return result;
}

/// The part in the body's own axes.
Collider::Piece scaled_piece(const PreparedShape& shape, size_t index, Vector scale) {
  const Shape::Part& part = shape.shape->parts[index];
  Collider::Piece piece{part.kind, scale, nullptr, {part.translation * scale, Rotation{}}};
  if (part.kind == Kind::Plane) {
    const Eigen::Vector3f normal = to_eigen(part.rotation * Vector{0, 0, 1}).cwiseQuotient(to_eigen(scale));
    piece.pose.rotation = rotation_from_z(from_eigen(normal.stableNormalized()));
    return piece;
  }

  const Kind general = part.kind == Kind::Mesh ? Kind::Mesh : Kind::Hull;
  bool mirrors = false;
  if (part.rotation != Rotation{} || scale.x < 0 || scale.y < 0 || scale.z < 0) {
    const Eigen::Matrix3f map = to_eigen(scale).asDiagonal() * to_eigen(part.rotation).toRotationMatrix();
    const Eigen::Vector3f stretch = map.colwise().norm();
    Eigen::Matrix3f turn = map * stretch.cwiseInverse().asDiagonal();
    if (!(turn.transpose() * turn).isIdentity(1e-4F))
      return {general, {1, 1, 1}, reshaped(*shape.surfaces[index], part.rotation, scale), piece.pose};
    mirrors = turn.determinant() < 0;
    if (mirrors) turn.col(0) *= -1;
    piece.size = from_eigen(stretch);
    piece.pose.rotation = from_eigen(Eigen::Quaternionf(turn).normalized());
  }
  if (keeps_its_kind(part.kind, piece.size)) return {part.kind, part.size * piece.size, nullptr, piece.pose};
  if (mirrors && !shape.mirrored[index])
    shape.mirrored[index] = reshaped(*shape.surfaces[index], {}, {-1, 1, 1});
  return {general, piece.size, (mirrors ? shape.mirrored : shape.surfaces)[index], piece.pose};
}

Eigen::Vector3f extent_of(const Collider::Piece& piece) {
  if (!piece.surface) return to_eigen(piece.size);
  Eigen::AlignedBox3f bounds;
  for (const Vector point : piece.surface->points)
    bounds.extend(to_eigen(piece.pose.rotation * (point * piece.size)));
  return bounds.sizes();
}

Collider make_collider(const PreparedShape& shape, Vector scale, const Pose& frame) {
  Collider collider{.inner_radius = most_size};
  const Rotation back = inverse(frame.rotation);
  for (size_t i = 0; i < shape.surfaces.size(); ++i) {
    Collider::Piece piece = scaled_piece(shape, i, scale);
    piece.pose = {back * (piece.pose.position - frame.position), normalize(back * piece.pose.rotation)};
    if (!(length(piece.pose.position) <= most_size))
      fail("lies more than {:.0f} m from its center of mass", most_size);
    if (piece.kind != Kind::Plane) {
      const Eigen::Vector3f extent = extent_of(piece);
      const float longest = extent.maxCoeff(),
                  thinnest = piece.kind == Kind::Mesh ? longest : extent.minCoeff();
      // A small flat hull is as thin as it was made, through no choice of the graph's.
      const bool is_flake = piece.kind == Kind::Hull && longest >= least_size && thinnest >= longest / 2000;
      if (!(thinnest >= least_size) && !is_flake)
        fail("is {:.3g} m thick, and the least is {} m", thinnest, least_size);
      if (!(longest <= most_size)) fail("is {:.3g} m long, and the most is {:.0f} m", longest, most_size);
      collider.inner_radius = std::min(collider.inner_radius, thinnest / 2);
    }
    collider.pieces.push_back(std::move(piece));
  }
  return collider;
}

}  // namespace

PreparedShape::PreparedShape(ShapePtr given)
    : shape(std::move(given)), solid(*shape), mirrored(shape->parts.size()) {
  for (const Shape::Part& part : shape->parts) {
    Surface surface{part_points(part)};
    if (part.kind == Kind::Mesh)
      surface.triangles.assign(part.triangles.ints().begin(), part.triangles.ints().end());
    surfaces.push_back(std::make_shared<const Surface>(std::move(surface)));
  }
  ++Execution::current().counters.shapes_built;
}

template <class T>
std::shared_ptr<const T> Colliders::counted(T value, size_t bytes) {
  *bytes_ += bytes;
  return {new T(std::move(value)), [total = bytes_, bytes](const T* gone) {
            *total -= bytes;
            delete gone;
          }};
}

std::shared_ptr<const PreparedShape> Colliders::prepare(const ShapePtr& shape) {
  return shapes_.get(shape->digest, [&] {
    size_t bytes = 0;
    for (const Shape::Part& part : shape->parts)
      bytes += bytes_per_part + bytes_per_triangle * (part.triangles.size() / 3);
    return counted(PreparedShape(shape), bytes);
  });
}

std::shared_ptr<const Collider> Colliders::collider(const PreparedShape& shape, Vector scale,
                                                    const Pose& frame) {
  uint64_t key = shape.shape->digest;
  for (const Words& words : {to_words(scale), to_words(frame.position), to_words(frame.rotation)}) {
    for (const Word word : words) key = hash_combine(key, word);
  }
  return colliders_.get(key, [&] {
    return counted(make_collider(shape, scale, frame), bytes_per_part * shape.surfaces.size());
  });
}

}  // namespace scree::physics
