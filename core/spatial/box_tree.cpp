#include "core/spatial/box_tree.hpp"

#include "core/spatial/embree.hpp"

namespace scree {
namespace {

AlignedBox widened(const AlignedBox& box) {
  return box.grown(1e-3 * largest_coordinate(box.high - box.low) + 4e-6 * box.farthest());
}

struct Walk {
  RTCIntersectContext context;
  const double* reach;
  /// How far along the ray Embree's own one starts.
  double start;
  const FunctionRef<void(size_t)>* visit;

  float far() const { return float(std::clamp((*reach - start) * 1.0001, 0.0, 1e30)); }
};

void bound(const RTCBoundsFunctionArguments* arguments) {
  // Wider again than the boxes that decide, since Embree rounds the ray.
  const AlignedBox box =
      widened(static_cast<const AlignedBox*>(arguments->geometryUserPtr)[arguments->primID]);
  const Vector low = box.low.rounded(), high = box.high.rounded();
  *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

void meet(const RTCIntersectFunctionNArguments* arguments) {
  const auto& walk = *reinterpret_cast<const Walk*>(arguments->context);
  (*walk.visit)(arguments->primID);
  reinterpret_cast<RTCRayHit*>(arguments->rayhit)->ray.tfar = walk.far();
}

}  // namespace

void AlignedBox::add(Precise p) {
  low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
  high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
}

AlignedBox AlignedBox::within(const AlignedBox& other) const {
  return {{std::max(low.x, other.low.x), std::max(low.y, other.low.y), std::max(low.z, other.low.z)},
          {std::min(high.x, other.high.x), std::min(high.y, other.high.y), std::min(high.z, other.high.z)}};
}

std::optional<double> AlignedBox::entry(const Ray& ray, double reach) const {
  double from = 0;
  const auto clip = [&](double least, double most, double origin, double direction) {
    if (direction == 0) return origin >= least && origin <= most;
    const double a = (least - origin) / direction, b = (most - origin) / direction;
    from = std::max(from, std::min(a, b));
    reach = std::min(reach, std::max(a, b));
    return from <= reach;
  };
  const bool meets = clip(low.x, high.x, ray.origin.x, ray.direction.x) &&
                     clip(low.y, high.y, ray.origin.y, ray.direction.y) &&
                     clip(low.z, high.z, ray.origin.z, ray.direction.z);
  return meets ? std::optional(from) : std::nullopt;
}

BoxTree::BoxTree(std::vector<AlignedBox> boxes) : boxes_(std::move(boxes)) {
  for (AlignedBox& box : boxes_) {
    box = widened(box);
    all_.add(box.low);
    all_.add(box.high);
  }
  constexpr size_t few = 8;
  if (boxes_.size() <= few) return;
  const embree::GeometryPtr geometry = embree::make_geometry(RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry.get(), unsigned(boxes_.size()));
  rtcSetGeometryUserData(geometry.get(), boxes_.data());
  rtcSetGeometryBoundsFunction(geometry.get(), bound, nullptr);
  rtcSetGeometryIntersectFunction(geometry.get(), meet);
  scene_ = embree::make_scene(RTC_SCENE_FLAG_ROBUST);
  embree::attach(scene_.get(), geometry);
  embree::commit(scene_.get());
}

void BoxTree::along(const Ray& ray, const double& reach, FunctionRef<void(size_t)> visit) const {
  roughly_along(ray, reach, [&](size_t box) {
    if (!scene_ || boxes_[box].entry(ray, reach)) visit(box);
  });
}

void BoxTree::roughly_along(const Ray& ray, const double& reach, FunctionRef<void(size_t)> visit) const {
  if (!scene_) {
    for (size_t i = 0; i < boxes_.size(); ++i) {
      if (boxes_[i].entry(ray, reach)) visit(i);
    }
    return;
  }
  // From far away, a ray of floats would stray by more than the boxes are widened.
  const std::optional<double> start = all_.entry(ray, reach);
  if (!start) return;
  const Vector origin = ray.at(*start).rounded(), direction = ray.direction.rounded();
  if (!embree::in_reach(origin) || !embree::in_reach(direction)) return;
  Walk walk{{}, &reach, *start, &visit};
  rtcInitIntersectContext(&walk.context);
  RTCRayHit query{.ray = {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0,
                          walk.far(), ~0U, 0, 0},
                  .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  rtcIntersect1(scene_.get(), &walk.context, &query);
}

}  // namespace scree
