#include "core/physics/rigid/hull.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/qhull.hpp"
#include "core/shape/rough.hpp"

namespace scree {
namespace {

using Points = std::vector<Eigen::Vector3d>;

/// As a share of the hull's length.
constexpr double least_thickness = 0.002;

Qhull hull_of(Points& points, std::string options) {
  return {{points[0].data(), 3 * points.size()}, std::move(options)};
}

/// Indices of points, three for each triangle. Empty if it failed.
std::vector<int32_t> hull_triangles(Points& points, std::string options) {
  const Qhull hull = hull_of(points, std::move(options));
  std::vector<int32_t> corners;
  for (facetT* facet : hull.facets()) {
    if (qh_setsize(hull.state(), facet->vertices) != 3 || facet->normal == nullptr) return {};
    std::array<int32_t, 3> at{};
    for (int i = 0; i < 3; ++i) at[i] = hull.index_of(SETelemt_(facet->vertices, i, vertexT));
    const Eigen::Vector3d normal = (points[at[1]] - points[at[0]]).cross(points[at[2]] - points[at[0]]);
    if (normal.dot(Eigen::Vector3d(facet->normal)) < 0) std::swap(at[1], at[2]);
    corners.insert(corners.end(), at.begin(), at.end());
  }
  return corners;
}

void thicken(Points& points) {
  const Eigen::Vector3d mean =
      std::accumulate(points.begin(), points.end(), Eigen::Vector3d(0, 0, 0)) / double(points.size());
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  for (const Eigen::Vector3d& point : points) spread += (point - mean) * (point - mean).transpose();
  const Eigen::Matrix3d axes =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(spread).eigenvectors();
  Eigen::AlignedBox3d bounds;
  for (const Eigen::Vector3d& point : points) bounds.extend(axes.transpose() * (point - mean));

  // Far from the origin, less would be lost in rounding to floats.
  const double grain = 8 * double(std::numeric_limits<float>::epsilon()) * mean.cwiseAbs().maxCoeff();
  const double thickness = std::max(least_thickness * bounds.sizes().maxCoeff(), grain);
  if (least_thickness * bounds.sizes().maxCoeff() < 1e-12)
    throw Error("the hull's points are all at one place", "use sphere_shape for a point");
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.sizes()[axis] >= thickness / 2) continue;
    const Eigen::Vector3d half = axes.col(axis) * (thickness / 2);
    for (size_t i = 0, count = points.size(); i < count; ++i) {
      points.emplace_back(points[i] + half);
      points[i] -= half;
    }
  }
}

/// Leaves the corners of the hull that is reached by always adding the farthest point.
void keep_corners(Points& points) {
  const std::string limit = fmt::format(" Q9 TA{}", most_hull_corners - 4);
  std::vector<int32_t> corners = hull_of(points, "qhull" + limit).corners();
  if (corners.empty()) corners = hull_of(points, "qhull QJ" + limit).corners();
  if (corners.empty()) fail("the hull of these points cannot be built");
  corners.resize(std::min(corners.size(), most_hull_corners));
  for (size_t i = 0; i < corners.size(); ++i) points[i] = points[corners[i]];
  points.resize(corners.size());
}

std::vector<Vector> finite_positions(const Component& component) {
  const Array positions = read(component.points(), builtin::position);
  std::vector<Vector> points(positions.size());
  for (size_t i = 0; i < points.size(); ++i) {
    points[i] = positions.view<Vector>()[i];
    if (!is_finite(points[i])) fail("the position of point {} is not finite", i);
  }
  return points;
}

struct InstanceHulls {
  std::mutex mutex;
  std::map<std::weak_ptr<const Object>, ShapePtr, std::owner_less<>> hulls;
  size_t purge_at = 16;
};

}  // namespace

Shape::Part hull_part(std::span<const Vector> given) {
  if (given.empty())
    throw Error("a hull needs points, and the geometry has none", "give it a mesh or points");
  Points points;
  for (const Vector point : given) points.emplace_back(point.x, point.y, point.z);
  thicken(points);
  // The faces must be those of the corners as they are kept, and Qhull's tolerance grows with the
  // coordinates.
  const Eigen::Vector3d origin = points[0].cast<float>().cast<double>();
  for (Eigen::Vector3d& point : points) point = point.cast<float>().cast<double>() - origin;
  keep_corners(points);
  std::vector<int32_t> triangles = hull_triangles(points, "qhull Qt");
  if (triangles.empty()) triangles = hull_triangles(points, "qhull QJ");
  if (triangles.empty()) fail("the hull of these points cannot be built");

  std::vector<Vector> corners;
  for (Eigen::Vector3d& point : points) {
    point += origin;
    corners.push_back({float(point.x()), float(point.y()), float(point.z())});
  }
  return {.kind = Shape::Kind::Hull, .points = Array::of(corners), .triangles = Array::of(triangles)};
}

Shape::Part hull_part(const Component& component) { return hull_part(finite_positions(component)); }

Shape::Part mesh_part(const Component& mesh) {
  const std::vector<Vector> positions = finite_positions(mesh);
  // Engines smooth over the seam between two triangles only if these share their points.
  const auto place = [&](int32_t i) { return std::tie(positions[i].x, positions[i].y, positions[i].z); };
  std::vector<int32_t> order(positions.size()), merged(positions.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int32_t a, int32_t b) { return place(a) < place(b); });
  std::vector<Vector> points;
  for (const int32_t i : order) {
    if (points.empty() || points.back() != positions[i]) points.push_back(positions[i]);
    merged[i] = static_cast<int32_t>(points.size() - 1);
  }

  std::vector<int32_t> corners;
  for (const Triangle& triangle : triangulate(mesh)) {
    const auto [a, b, c] = triangle.points;
    if (cross(positions[b] - positions[a], positions[c] - positions[a]) == Vector{}) continue;
    corners.insert(corners.end(), {merged[a], merged[b], merged[c]});
  }
  if (corners.empty()) {
    throw Error("a mesh shape needs faces with an area, and the geometry has none",
                "for points alone, use convex_hull_shape");
  }
  return {.kind = Shape::Kind::Mesh,
          .points = Array::of(points),
          .triangles = Array::of(corners),
          .places = Array::of(merged)};
}

ShapePtr hull_of_instance(const ObjectPtr& prototype) {
  InstanceHulls& known = Execution::current().shared<InstanceHulls>();
  const std::lock_guard lock(known.mutex);
  if (known.hulls.size() >= known.purge_at) {
    std::erase_if(known.hulls, [](const auto& entry) { return entry.first.expired(); });
    known.purge_at = 2 * known.hulls.size() + 16;
  }
  ShapePtr& hull = known.hulls[prototype];
  if (!hull)
    hull = std::make_shared<const Shape>(
        std::vector{hull_part(flattened(static_cast<const Prototype&>(*prototype).mesh))});
  return hull;
}

}  // namespace scree
