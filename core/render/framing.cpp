#include "core/render/framing.hpp"

#include <numbers>

#include "core/base/hash.hpp"
#include "core/geometry/builtin.hpp"
#include "core/render/coloring.hpp"
#include "core/shape/shape.hpp"

namespace scree::io {
namespace {

/// Farther out, squares overflow.
bool in_reach(Vector v) { return std::abs(v.x) < 1e12F && std::abs(v.y) < 1e12F && std::abs(v.z) < 1e12F; }

Bounds bounds_of(std::span<const Vector> places) {
  Bounds bounds;
  for (const Vector place : places) bounds.add(place);
  return bounds;
}

std::array<Vector, 8> corners_of(const Bounds& box, const Transform& transform) {
  std::array<Vector, 8> corners;
  for (unsigned i = 0; i < 8; ++i) {
    corners[i] = transform * Vector{(i & 1U ? box.high : box.low).x, (i & 2U ? box.high : box.low).y,
                                    (i & 4U ? box.high : box.low).z};
  }
  return corners;
}

/// Drops the places that lie well outside the box around nearly all of them.
void drop_strays(std::vector<Vector>& places) {
  if (places.empty()) return;
  std::array<float, 3> low, high;
  float largest = 0;
  std::vector<float> values(places.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(places, values.begin(), [&](Vector place) { return place[axis]; });
    const auto ranked = [&](size_t rank) {
      std::nth_element(values.begin(), values.begin() + ptrdiff_t(rank), values.end());
      return values[rank];
    };
    low[axis] = ranked(values.size() / 40);
    high[axis] = ranked(values.size() - 1 - values.size() / 40);
    largest = std::max(largest, high[axis] - low[axis]);
  }
  std::erase_if(places, [&](Vector place) {
    const auto is_far = [&](int axis) {
      return place[axis] < low[axis] - largest / 4 || place[axis] > high[axis] + largest / 4;
    };
    return largest > 0 && (is_far(0) || is_far(1) || is_far(2));
  });
}

void aim(Camera& camera, Vector direction) {
  camera.forward = normalize(direction);
  const Vector level = cross(camera.forward, {0, 0, 1});
  camera.right = length(level) > 1e-5F ? normalize(level) : Vector{1, 0, 0};
  camera.up = cross(camera.right, camera.forward);
}

}  // namespace

std::vector<Plane> planes_of(const Geometry& frame) {
  std::vector<Plane> planes;
  if (frame.size(ComponentKind::Physics) == 0) return planes;
  const Attributes& bodies = frame.find(ComponentKind::Physics)->points();
  const Array shapes = read(bodies, builtin::shape), instances = read(bodies, builtin::instance),
              triggers = read(bodies, builtin::trigger);
  const Array positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              scales = read(bodies, builtin::scale);
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (shapes.plane()[i] == 0 || instances.plane()[i] != 0 || triggers.view<bool>()[i]) continue;
    for (const Shape::Part& part : shapes.object<Shape>(i)->parts) {
      if (part.kind != Shape::Kind::Plane) continue;
      const Transform pose{positions.view<Vector>()[i], rotations.view<Rotation>()[i],
                           scales.view<Vector>()[i]};
      const Vector own = part.rotation * Vector{0, 0, 1};
      const Plane plane{
          pose * part.translation,
          normalize(pose.rotation * Vector{own.x / pose.scale.x, own.y / pose.scale.y, own.z / pose.scale.z}),
          i};
      if (in_reach(plane.origin) && length(plane.normal) > 0.5F) planes.push_back(plane);
    }
  }
  return planes;
}

void for_each_placed(const Component& component, Appearance& appearance,
                     FunctionRef<void(const Placed&)> visit) {
  const Attributes& points = component.points();
  const Array shapes = read(points, builtin::shape), instances = read(points, builtin::instance),
              triggers = read(points, builtin::trigger);
  const Array positions = read(points, builtin::position), rotations = read(points, builtin::rotation),
              scales = read(points, builtin::scale);
  for (size_t i = 0; i < points.size(); ++i) {
    auto prototype = std::static_pointer_cast<const Prototype>(instances.table()[instances.plane()[i]]);
    const auto* shape =
        prototype || component.kind != ComponentKind::Physics ? nullptr : shapes.object<Shape>(i);
    if (shape != nullptr &&
        std::ranges::count(shape->parts, Shape::Kind::Plane, &Shape::Part::kind) < std::ssize(shape->parts)) {
      prototype = appearance.mesh_of(*shape, false);
    }
    const Transform transform{positions.view<Vector>()[i], rotations.view<Rotation>()[i],
                              scales.view<Vector>()[i]};
    if (!prototype || !in_reach(transform.translation) || !in_reach(transform * Vector{1, 1, 1})) continue;
    visit({i, prototype, transform, shape, shape != nullptr && triggers.view<bool>()[i]});
  }
}

float largest_ball(const Attributes& points, float subject_size) {
  if (points.find(builtin::radius.name) != nullptr) return 1e12F;
  return subject_size / std::max(20.0F, 2 * std::sqrt(float(points.size())));
}

void Framing::survey_placed(const Component& component, Appearance& appearance, size_t sample_budget) {
  const std::vector<bool> is_static = static_flags(component);
  std::vector<Vector>& moving = component.kind == ComponentKind::Physics ? on_bodies_ : on_points_;
  const size_t step = 1 + 8 * is_static.size() / sample_budget;
  for_each_placed(component, appearance, [&](const Placed& placed) {
    const bool is_scenery = is_static[placed.index] || placed.is_outline;
    if (!is_scenery && (mix_bits(placed.index) % step != 0)) return;
    const auto [entry, is_new] = prototype_bounds_.try_emplace(identity_of(*placed.prototype));
    if (is_new) entry->second = Bounds(read(placed.prototype->mesh.points(), builtin::position));
    const std::array<Vector, 8> corners = corners_of(entry->second, placed.transform);
    if (!std::ranges::all_of(corners, in_reach)) return;
    if (!is_scenery) {
      moving.insert(moving.end(), corners.begin(), corners.end());
    } else if (scenery_.size() < 100000) {
      scenery_[std::hash<std::string_view>()({reinterpret_cast<const char*>(&corners), sizeof corners})] =
          corners;
    }
  });
}

void Framing::survey(const Geometry& frame, Appearance& appearance, size_t sample_budget) {
  if (planes_.empty()) planes_ = planes_of(frame);
  for (const ComponentKind kind : all_components) {
    if (frame.size(kind) == 0) continue;
    const Attributes& points = frame.find(kind)->points();
    if (kind != ComponentKind::Mesh) survey_placed(*frame.find(kind), appearance, sample_budget);
    const Array positions = read(points, builtin::position);
    if (kind == ComponentKind::Physics ||
        (kind == ComponentKind::Mesh &&
         std::exchange(mesh_version_, positions.version()) == positions.version()))
      continue;
    const Array instances = read(points, builtin::instance), radii = read(points, builtin::radius);
    const size_t step =
        1 + points.size() / (kind == ComponentKind::Mesh && on_mesh_.empty() ? 100000 : sample_budget);
    for (size_t i = 0; i < points.size(); ++i) {
      const Vector place = positions.view<Vector>()[i];
      if (!in_reach(place) || instances.plane()[i] != 0) continue;
      if (mix_bits(i) % step != 0 && i > 0) continue;
      // Among many particles, the size of one does not matter.
      const float radius = kind == ComponentKind::Points && points.size() <= 100 ? radii.view<float>()[i] : 0;
      if (radius > 0 && radius < 1e12F) {
        std::ranges::copy(corners_of(
                              [&] {
                                Bounds box;
                                box.add(place, radius);
                                return box;
                              }(),
                              {}),
                          std::back_inserter(on_points_));
      } else {
        (kind == ComponentKind::Mesh ? on_mesh_ : on_points_).push_back(place);
      }
    }
  }
}

std::vector<Vector> Framing::subject() const {
  Bounds ground = bounds_of(on_mesh_);
  for (const auto& [key, corners] : scenery_) ground.add(bounds_of(corners));
  const bool is_terrain = !ground.empty() && std::min(ground.size().x, ground.size().y) > 2 * ground.size().z;
  std::vector<Vector> places;
  for (std::vector<Vector> moving : {on_bodies_, on_points_}) {
    std::vector<Vector> in_world = moving;
    std::erase_if(in_world, [&](Vector place) {
      const auto hides = [&](const Plane& plane) { return dot(place - plane.origin, plane.normal) < -0.01F; };
      return std::ranges::any_of(planes_, hides) ||
             (is_terrain && place.z < ground.low.z - 0.1F * length(ground.size()));
    });
    // Where most of it lies below, it has not fallen off: it hangs there.
    if (in_world.size() > moving.size() / 4) moving = std::move(in_world);
    drop_strays(moving);
    places.insert(places.end(), moving.begin(), moving.end());
  }
  const Bounds action = bounds_of(places);
  const auto add_if_near = [&](std::span<const Vector> scenery) {
    const Bounds own = bounds_of(scenery);
    Bounds both = action;
    both.add(own);
    const float extent = length(action.size());
    if (action.empty() || (length(own.size()) <= 3 * extent && length(both.size()) <= 5 * extent))
      places.insert(places.end(), scenery.begin(), scenery.end());
  };
  add_if_near(on_mesh_);
  for (const auto& [key, corners] : scenery_) add_if_near(corners);
  // The floor beneath a thing shows how high it is.
  for (const Plane& plane : planes_) {
    const Vector center = bounds_of(places).center();
    if (plane.normal.z > 0.7F && !action.empty())
      add_if_near(std::array{center - plane.normal * dot(center - plane.origin, plane.normal)});
  }
  if (const Bounds all = bounds_of(places); length(all.size()) <= 1e-6F * length(all.center())) {
    const float reach = std::max(1.0F, 1e-4F * length(all.center()));
    places = {all.center() - Vector{reach, reach, reach}, all.center() + Vector{reach, reach, reach}};
  }
  return places;
}

Camera Framing::camera(const PreviewOptions& options) const {
  const std::vector<Vector> places = subject();
  Camera camera{.slope = std::tan(options.fov * std::numbers::pi_v<float> / 360),
                .subject = bounds_of(places)};
  Bounds all = camera.subject;
  all.add(bounds_of(on_mesh_));
  for (const auto& [key, corners] : scenery_) all.add(bounds_of(corners));
  camera.bottom = all.low.z;
  camera.has_only_mesh = on_bodies_.empty() && on_points_.empty();
  if (options.intrinsics) {
    const auto [fx, fy, cx, cy] = *options.intrinsics;
    camera.slope = float(options.height / (2 * fy));
    camera.pixel_aspect = float(fy / fx);
    camera.shift_x = float(cx - (options.width - 1) / 2.0);
    camera.shift_y = float(cy - (options.height - 1) / 2.0);
  }
  if (options.pose) {
    camera.right = pose_column(*options.pose, 0);
    camera.up = -pose_column(*options.pose, 1);
    camera.forward = pose_column(*options.pose, 2);
    camera.position = pose_column(*options.pose, 3);
    return camera;
  }
  const Vector target = options.look_at.value_or(camera.subject.center()), size = camera.subject.size();
  if (options.camera) {
    camera.position = *options.camera;
    aim(camera, target != camera.position ? target - camera.position : Vector{0, 1, 0});
    return camera;
  }
  // From the long side, and from higher up the flatter it is.
  const float drop = size.z < 0.15F * std::min(size.x, size.y) ? 0.72F : 0.46F;
  aim(camera, size.y > 1.5F * size.x ? Vector{-1, 0.5F, -drop} : Vector{-0.5F, 1, -drop});

  // Each side of the view is a plane of known slope, which is pushed in until it touches.
  constexpr float fill = 0.9F;
  const Vector axes[] = {camera.right, camera.up};
  const float slopes[] = {
      fill * camera.slope * float(options.width) / float(options.height) * camera.pixel_aspect,
      fill * camera.slope};
  camera.position = target;
  float back = 0.1F * length(size);
  for (int axis = 0; axis < 2; ++axis) {
    float ahead = -Bounds::far, behind = -Bounds::far;
    for (const Vector place : places) {
      const float across = dot(place - target, axes[axis]),
                  allowed = slopes[axis] * dot(place - target, camera.forward);
      ahead = std::max(ahead, across - allowed);
      behind = std::max(behind, -across - allowed);
    }
    if (!options.look_at) camera.position = camera.position + axes[axis] * ((ahead - behind) / 2);
    back = std::max(back, (options.look_at ? std::max(ahead, behind) : (ahead + behind) / 2) / slopes[axis]);
  }
  camera.position = camera.position - camera.forward * back;
  return camera;
}

}  // namespace scree::io
