#include "core/spatial/segment_scene.hpp"

#include "core/spatial/embree.hpp"

namespace scree {
namespace {

int32_t end_of_segment(const Curve& curve, int32_t point) {
  return point < curve.last() || curve.closed ? curve.next(point) : point;
}

}  // namespace

SegmentScene::SegmentScene(const CurvesView& curves) : curves_(curves), owners_(curves.point_count()) {
  if (owners_.empty()) return;
  // Embree keeps a triangle without an area in its tree, and leaves the test to us.
  const embree::Triangles segments(owners_.size(), owners_.size());
  curves.for_each([&](int32_t index, const Curve& curve) {
    for (int32_t point = curve.first; point < curve.end(); ++point) {
      owners_[point] = index;
      segments.points[point] = curves.position(point);
      segments.indices[point] = {point, point, end_of_segment(curve, point)};
    }
  });
  scene_ = embree::make_scene(RTC_SCENE_FLAG_ROBUST);
  embree::attach(scene_.get(), segments.geometry);
  embree::commit(scene_.get());
}

std::optional<SegmentScene::Hit> SegmentScene::nearest(Vector origin) const {
  if (!scene_ || !embree::in_reach(origin)) return std::nullopt;
  struct Search {
    const SegmentScene& scene;
    Vector origin;
    std::optional<Hit> best;
  } search{*this, origin};
  const auto keep_nearer = [](RTCPointQueryFunctionArguments* arguments) {
    auto& [scene, from, best] = *static_cast<Search*>(arguments->userPtr);
    const auto point = static_cast<int32_t>(arguments->primID);
    const int32_t curve = scene.owners_[point], next = end_of_segment(scene.curves_[curve], point);
    const Precise start = scene.curves_.position(point), step = Precise(scene.curves_.position(next)) - start,
                  way = Precise(from) - start;
    const double share = dot(step, step) > 0 ? std::clamp(dot(way, step) / dot(step, step), 0.0, 1.0) : 0;
    const double distance = length(way - step * share);
    if (best && std::pair(distance, point) >= std::pair(best->distance, best->spot.from)) return false;
    best = {curve, {point, next, share}, distance};
    arguments->query->radius = embree::with_margin(float(distance), from);
    return true;
  };
  RTCPointQuery query{origin.x, origin.y, origin.z, 0, INFINITY};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(scene_.get(), &query, &context, keep_nearer, &search);
  return search.best;
}

}  // namespace scree
