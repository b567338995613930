#include "core/spatial/embree.hpp"

#include <algorithm>
#include <tuple>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/handoff.hpp"
#include "core/base/tasks.hpp"

namespace scree::embree {
namespace {

struct Device {
  std::shared_ptr<RTCDeviceTy> handle{rtcNewDevice(nullptr), [](RTCDevice device) {
                                        if (device != nullptr) rtcReleaseDevice(device);
                                      }};
};

RTCDevice run_device() {
  RTCDevice device = Execution::current().shared<Device>().handle.get();
  if (device == nullptr) fail("Embree could not start on this processor");
  return device;
}

void report(RTCError error) {
  if (error == RTC_ERROR_OUT_OF_MEMORY) fail("out of memory while indexing a mesh");
  if (error != RTC_ERROR_NONE) fail("Embree failed with error {}", int(error));
}

struct Monitor {
  const Execution& execution;
  Handoff start, end;
};

/// Embree calls this on its own threads, and no exception may pass through it.
bool may_go_on(void* pointer, double /*progress*/) {
  auto& monitor = *static_cast<Monitor*>(pointer);
  monitor.start.take();
  bool goes_on = true;
  try {
    monitor.execution.check();
  } catch (...) {
    goes_on = false;
  }
  monitor.end.give();
  return goes_on;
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
  std::optional<Hit> best;
};

void keep_first_hit(const RTCFilterFunctionNArguments* arguments) {
  auto& cast = *reinterpret_cast<Cast*>(arguments->context);
  const RTCHit found = rtcGetHitFromHitN(arguments->hit, arguments->N, 0);
  float& distance = RTCRayN_tfar(arguments->ray, arguments->N, 0);
  const Hit hit{distance, found.instID[0] != RTC_INVALID_GEOMETRY_ID ? found.instID[0] : found.geomID,
                found.primID, found.u, found.v};
  const auto rank = [](const Hit& of) { return std::tuple(of.distance, of.id, of.element); };
  if (!cast.best || rank(hit) < rank(*cast.best)) cast.best = hit;
  distance = cast.limit = std::min(cast.limit, with_margin(cast.best->distance, cast.origin));
}

}  // namespace

ScenePtr make_scene(RTCSceneFlags flags) {
  ScenePtr scene(rtcNewScene(run_device()), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), flags | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
  return scene;
}

GeometryPtr make_geometry(RTCGeometryType type) {
  return {rtcNewGeometry(run_device(), type), rtcReleaseGeometry};
}

void check() { report(rtcGetDeviceError(run_device())); }

Triangles::Triangles(size_t point_count, size_t count) : geometry(make_geometry(RTC_GEOMETRY_TYPE_TRIANGLE)) {
  constexpr size_t tree_bytes_per_triangle = 128;
  require_memory(count * tree_bytes_per_triangle);
  points = static_cast<Vector*>(rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0,
                                                        RTC_FORMAT_FLOAT3, sizeof *points, point_count));
  indices = static_cast<std::array<int32_t, 3>*>(rtcSetNewGeometryBuffer(
      geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof *indices, count));
  check();
}

void attach(RTCScene scene, const GeometryPtr& geometry, unsigned id) {
  rtcCommitGeometry(geometry.get());
  rtcAttachGeometryByID(scene, geometry.get(), id);
}

void commit(RTCScene scene) {
  Monitor monitor{Execution::current()};
  rtcSetSceneProgressMonitorFunction(scene, may_go_on, &monitor);
  monitor.start.give();
  run_isolated([&] { rtcCommitScene(scene); });
  monitor.end.take();
  // Asking clears the error, which a build that was stopped must not leave for the next.
  const RTCError error = rtcGetDeviceError(run_device());
  check_canceled();
  report(error);
}

std::optional<Hit> first_hit(RTCScene scene, Vector origin, Vector direction, float from, float to) {
  const std::optional<RTCRay> ray = make_ray(origin, direction, from, to);
  if (!ray) return std::nullopt;
  Cast cast{.origin = origin, .limit = to};
  rtcInitIntersectContext(&cast.context);
  cast.context.filter = keep_first_hit;
  RTCRayHit query{.ray = *ray, .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  rtcIntersect1(scene, &cast.context, &query);
  return cast.best;
}

bool is_blocked(RTCScene scene, Vector origin, Vector direction, float from, float to) {
  std::optional<RTCRay> ray = make_ray(origin, direction, from, to);
  if (!ray) return false;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene, &context, &*ray);
  return ray->tfar < 0;
}

}  // namespace scree::embree
