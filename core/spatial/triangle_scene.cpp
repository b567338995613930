#include "core/spatial/triangle_scene.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/eigen.hpp"
#include "core/mesh/mesh.hpp"
#include "core/spatial/embree.hpp"

namespace scree {
namespace {

using Eigen::Vector3d;
Vector3d precise(Vector v) { return {v.x, v.y, v.z}; }
Vector rounded(const Vector3d& v) { return {float(v.x()), float(v.y()), float(v.z())}; }

/// The weights of the sides `ab` and `ac` at the triangle's point nearest to `p`, all measured from a.
std::array<double, 2> nearest_weights(const Vector3d& ab, const Vector3d& ac, const Vector3d& p) {
  const Vector3d normal = ab.cross(ac);
  const double u = p.cross(ac).dot(normal) / normal.squaredNorm();
  const double v = ab.cross(p).dot(normal) / normal.squaredNorm();
  if (u >= 0 && v >= 0 && u + v <= 1) return {u, v};
  const auto along = [](const Vector3d& side, const Vector3d& point) {
    return std::clamp(point.dot(side) / side.squaredNorm(), 0.0, 1.0);
  };
  const double across = along(ac - ab, p - ab);
  const auto gap = [&](const std::array<double, 2>& w) { return (ab * w[0] + ac * w[1] - p).squaredNorm(); };
  return std::min<std::array<double, 2>>({{along(ab, p), 0}, {0, along(ac, p)}, {1 - across, across}},
                                         [&](const auto& a, const auto& b) { return gap(a) < gap(b); });
}

struct NearestSearch {
  const TriangleScene& scene;
  Vector origin;
  double distance = 0;
  std::optional<SurfaceHit> best;
};

bool keep_nearest_point(RTCPointQueryFunctionArguments* arguments) {
  auto& search = *static_cast<NearestSearch*>(arguments->userPtr);
  const auto triangle = static_cast<int32_t>(arguments->primID);
  const auto [a, b, c] = search.scene.corners(triangle);
  const Vector3d ab = precise(b) - precise(a), ac = precise(c) - precise(a);
  const Vector3d p = precise(search.origin) - precise(a);
  const auto [u, v] = nearest_weights(ab, ac, p);
  const Vector3d found = ab * u + ac * v;
  const double distance = (found - p).norm();
  if (std::pair(distance, triangle) >=
      std::pair(search.distance, search.best ? search.best->triangle : INT32_MAX)) {
    return false;
  }
  search.distance = distance;
  search.best = {triangle, float(distance), rounded(precise(a) + found)};
  arguments->query->radius = embree::with_margin(float(distance), search.origin);
  return true;
}

}  // namespace

TriangleScene::TriangleScene(std::vector<Vector> points, std::vector<Indices> triangles)
    : points_(std::move(points)), triangles_(std::move(triangles)) {
  build();
}

TriangleScene::TriangleScene(const Component& mesh) {
  const Array positions = read(mesh.points(), builtin::position);
  for (size_t i = 0; i < positions.size(); ++i) points_.push_back(positions.view<Vector>()[i]);
  for (const Triangle& triangle : triangulate(mesh)) triangles_.push_back(triangle.points);
  build();
}

void TriangleScene::build() {
  if (triangles_.empty()) return;
  const embree::Triangles mesh(points_.size(), triangles_.size());
  normals_.resize(triangles_.size());
  std::copy(points_.begin(), points_.end(), mesh.points);
  parallel_for(triangles_.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto [a, b, c] = corners(static_cast<int32_t>(i));
      const Vector3d area = (precise(b) - precise(a)).cross(precise(c) - precise(a));
      normals_[i] = rounded(area.normalized());
      // Embree leaves out a triangle whose points are out of range.
      mesh.indices[i] = area.squaredNorm() > 0 ? triangles_[i] : Indices{-1, -1, -1};
    }
  });
  scene_ = embree::make_scene(RTC_SCENE_FLAG_ROBUST);
  embree::attach(scene_.get(), mesh.geometry);
  embree::commit(scene_.get());
}

std::optional<SurfaceHit> TriangleScene::cast(Vector origin, Vector direction, float from, float to) const {
  if (!scene_) return std::nullopt;
  const std::optional<embree::Hit> first = embree::first_hit(scene_.get(), origin, direction, from, to);
  if (!first) return std::nullopt;
  // Embree divides by an approximate reciprocal, whose last bits depend on the processor's maker.
  SurfaceHit hit{int32_t(first->element), first->distance};
  const auto [a, b, c] = corners(hit.triangle);
  const Vector3d area = (precise(b) - precise(a)).cross(precise(c) - precise(a));
  const double exact = area.dot(precise(a) - precise(origin)) / area.dot(precise(direction));
  const double distance = std::isfinite(exact) ? std::clamp<double>(exact, from, to) : hit.distance;
  hit.distance = float(distance);
  hit.position = rounded(precise(origin) + precise(direction) * distance);
  hit.normal = normals_[hit.triangle];
  return hit;
}

std::optional<SurfaceHit> TriangleScene::nearest(Vector origin, float within) const {
  if (!scene_ || !embree::in_reach(origin)) return std::nullopt;
  RTCPointQuery query{origin.x, origin.y, origin.z, 0, embree::with_margin(within, origin)};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  NearestSearch search{*this, origin, within};
  rtcPointQuery(scene_.get(), &query, &context, keep_nearest_point, &search);
  if (search.best) search.best->normal = normals_[search.best->triangle];
  return search.best;
}

}  // namespace scree
