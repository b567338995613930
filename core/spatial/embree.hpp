// What the users of Embree share: the run's device, builds that can be canceled, and rays whose answers do
// not depend on how a tree was built, or on how many threads built it.
#pragma once

#include <embree3/rtcore.h>

#include <array>
#include <cmath>
#include <memory>
#include <optional>

#include "core/geometry/math.hpp"

namespace scree::embree {

using ScenePtr = std::shared_ptr<RTCSceneTy>;
using GeometryPtr = std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)>;

ScenePtr make_scene(RTCSceneFlags flags = RTC_SCENE_FLAG_NONE);
GeometryPtr make_geometry(RTCGeometryType type);
/// Raises an Error if a call to Embree failed on this thread.
void check();

/// Triangles with room for their points and three indices each, which the caller fills in.
struct Triangles {
  /// Also requires the memory that their tree will take.
  Triangles(size_t point_count, size_t count);

  GeometryPtr geometry;
  Vector* points;
  std::array<int32_t, 3>* indices;
};

void attach(RTCScene scene, const GeometryPtr& geometry, unsigned id = 0);
/// Builds the tree. Throws if the run is canceled or out of time meanwhile.
void commit(RTCScene scene);

/// Embree's arithmetic overflows past this.
inline bool in_reach(Vector v) {
  return std::abs(v.x) < 1e18F && std::abs(v.y) < 1e18F && std::abs(v.z) < 1e18F;
}

/// A search goes on a little past its best distance, so that rounding in the tree's boxes hides no tie.
inline float with_margin(float distance, Vector origin) {
  return distance * 1.0001F + 1e-6F * (std::abs(origin.x) + std::abs(origin.y) + std::abs(origin.z)) + 1e-18F;
}

struct Hit {
  float distance;
  /// Of the geometry or instance in the scene, and of the element in that.
  unsigned id, element;
  /// The weights of a triangle's second and third points.
  float u, v;
};

/// The least by distance, then id, then element. A ray that is not finite meets nothing.
std::optional<Hit> first_hit(RTCScene scene, Vector origin, Vector direction, float from, float to);
/// Whether there is any hit, which is quicker to find.
bool is_blocked(RTCScene scene, Vector origin, Vector direction, float from, float to);

}  // namespace scree::embree
