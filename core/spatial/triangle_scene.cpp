#include "core/spatial/triangle_scene.hpp"

#include <embree3/rtcore.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/eigen.hpp"
#include "core/geometry/mesh.hpp"

namespace scree {
namespace {

using Precise = Eigen::Vector3d;
Precise precise(Vector v) { return {v.x, v.y, v.z}; }
Vector rounded(const Precise& v) { return {float(v.x()), float(v.y()), float(v.z())}; }

struct Device {
  std::shared_ptr<RTCDeviceTy> handle{rtcNewDevice(nullptr), [](RTCDevice device) {
                                        if (device != nullptr) rtcReleaseDevice(device);
                                      }};
};

/// Embree's arithmetic overflows past this.
bool in_reach(Vector v) { return std::abs(v.x) < 1e18F && std::abs(v.y) < 1e18F && std::abs(v.z) < 1e18F; }

/// A search goes on a little past its best distance, so that rounding in the tree's boxes hides no tie.
float with_margin(float distance, Vector origin) {
  return distance * 1.0001F + 1e-6F * (std::abs(origin.x) + std::abs(origin.y) + std::abs(origin.z)) + 1e-18F;
}

std::optional<RTCRay> make_ray(Vector origin, Vector direction, float from, float to) {
  if (!in_reach(origin) || !in_reach(direction) || direction == Vector{} || !(from >= 0 && from <= to)) {
    return std::nullopt;
  }
  return RTCRay{origin.x, origin.y, origin.z, from, direction.x, direction.y, direction.z, 0, to, ~0U, 0, 0};
}

struct Cast {
  RTCIntersectContext context;
  Vector origin;
  float limit;
  std::optional<SurfaceHit> best;
};

void keep_first_hit(const RTCFilterFunctionNArguments* arguments) {
  auto& cast = *reinterpret_cast<Cast*>(arguments->context);
  const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, 0);
  float& distance = RTCRayN_tfar(arguments->ray, arguments->N, 0);
  const auto triangle = static_cast<int32_t>(hit.primID);
  if (!cast.best || std::pair(distance, triangle) < std::pair(cast.best->distance, cast.best->triangle)) {
    cast.best = {.triangle = triangle, .distance = distance, .u = hit.u, .v = hit.v};
  }
  distance = cast.limit = std::min(cast.limit, with_margin(cast.best->distance, cast.origin));
}

/// The weights of the sides `ab` and `ac` at the triangle's point nearest to `p`, all measured from a.
std::array<double, 2> nearest_weights(const Precise& ab, const Precise& ac, const Precise& p) {
  const Precise normal = ab.cross(ac);
  const double u = p.cross(ac).dot(normal) / normal.squaredNorm();
  const double v = ab.cross(p).dot(normal) / normal.squaredNorm();
  if (u >= 0 && v >= 0 && u + v <= 1) return {u, v};
  const auto along = [](const Precise& side, const Precise& point) {
    return std::clamp(point.dot(side) / side.squaredNorm(), 0.0, 1.0);
  };
  const double across = along(ac - ab, p - ab);
  const auto gap = [&](const std::array<double, 2>& w) { return (ab * w[0] + ac * w[1] - p).squaredNorm(); };
  return std::min<std::array<double, 2>>({{along(ab, p), 0}, {0, along(ac, p)}, {1 - across, across}},
                                         [&](const auto& a, const auto& b) { return gap(a) < gap(b); });
}

struct Search {
  const TriangleScene& scene;
  Vector origin;
  double distance = 0;
  std::optional<SurfaceHit> best;
};

bool keep_nearest_point(RTCPointQueryFunctionArguments* arguments) {
  auto& search = *static_cast<Search*>(arguments->userPtr);
  const auto triangle = static_cast<int32_t>(arguments->primID);
  const auto [a, b, c] = search.scene.corners(triangle);
  const Precise ab = precise(b) - precise(a), ac = precise(c) - precise(a);
  const Precise p = precise(search.origin) - precise(a);
  const auto [u, v] = nearest_weights(ab, ac, p);
  const Precise found = ab * u + ac * v;
  const double distance = (found - p).norm();
  if (std::pair(distance, triangle) >=
      std::pair(search.distance, search.best ? search.best->triangle : INT32_MAX)) {
    return false;
  }
  search.distance = distance;
  search.best = {triangle, float(distance), rounded(precise(a) + found), {}, float(u), float(v)};
  arguments->query->radius = with_margin(float(distance), search.origin);
  return true;
}

}  // namespace

RTCDeviceTy* embree_device() {
  RTCDevice device = Execution::current().shared<Device>().handle.get();
  if (device == nullptr) fail("Embree could not start on this processor");
  return device;
}

void check_embree() {
  const RTCError error = rtcGetDeviceError(embree_device());
  if (error == RTC_ERROR_OUT_OF_MEMORY) fail("out of memory while indexing a mesh");
  if (error != RTC_ERROR_NONE) fail("Embree failed with error {}", int(error));
}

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
  constexpr size_t tree_bytes_per_triangle = 128;
  require_memory(triangles_.size() * tree_bytes_per_triangle);
  normals_.resize(triangles_.size());
  scene_ = {rtcNewScene(embree_device()), rtcReleaseScene};
  const std::shared_ptr<RTCGeometryTy> geometry(rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE),
                                                rtcReleaseGeometry);
  auto* points = static_cast<Vector*>(rtcSetNewGeometryBuffer(
      geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vector), points_.size()));
  auto* indices = static_cast<Indices*>(rtcSetNewGeometryBuffer(
      geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Indices), triangles_.size()));
  check_embree();
  std::copy(points_.begin(), points_.end(), points);
  parallel_for(triangles_.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto [a, b, c] = corners(static_cast<int32_t>(i));
      const Precise area = (precise(b) - precise(a)).cross(precise(c) - precise(a));
      normals_[i] = rounded(area.normalized());
      // Embree leaves out a triangle whose points are out of range.
      indices[i] = area.squaredNorm() > 0 ? triangles_[i] : Indices{-1, -1, -1};
    }
  });
  rtcCommitGeometry(geometry.get());
  rtcAttachGeometry(scene_.get(), geometry.get());
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
  rtcCommitScene(scene_.get());
  check_embree();
}

std::optional<SurfaceHit> TriangleScene::cast(Vector origin, Vector direction, float from, float to) const {
  const std::optional<RTCRay> ray = make_ray(origin, direction, from, to);
  if (!scene_ || !ray) return std::nullopt;
  Cast cast{.origin = origin, .limit = to};
  rtcInitIntersectContext(&cast.context);
  cast.context.filter = keep_first_hit;
  RTCRayHit query{.ray = *ray, .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  rtcIntersect1(scene_.get(), &cast.context, &query);
  if (!cast.best) return std::nullopt;
  // Embree divides by an approximate reciprocal, whose last bits depend on the processor's maker.
  SurfaceHit hit = *cast.best;
  const auto [a, b, c] = corners(hit.triangle);
  const Precise area = (precise(b) - precise(a)).cross(precise(c) - precise(a));
  const double exact = area.dot(precise(a) - precise(origin)) / area.dot(precise(direction));
  const double distance = std::isfinite(exact) ? std::clamp<double>(exact, from, to) : hit.distance;
  hit.distance = float(distance);
  hit.position = rounded(precise(origin) + precise(direction) * distance);
  hit.normal = normals_[hit.triangle];
  return hit;
}

bool TriangleScene::blocked(Vector origin, Vector direction, float from, float to) const {
  std::optional<RTCRay> ray = make_ray(origin, direction, from, to);
  if (!scene_ || !ray) return false;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene_.get(), &context, &*ray);
  return ray->tfar < 0;
}

std::optional<SurfaceHit> TriangleScene::nearest(Vector origin, float within) const {
  if (!scene_ || !in_reach(origin)) return std::nullopt;
  RTCPointQuery query{origin.x, origin.y, origin.z, 0, with_margin(within, origin)};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  Search search{*this, origin, within};
  rtcPointQuery(scene_.get(), &query, &context, keep_nearest_point, &search);
  if (search.best) search.best->normal = normals_[search.best->triangle];
  return search.best;
}

}  // namespace scree
