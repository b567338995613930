// Finds one camera that shows the action of all frames.
#pragma once

#include <map>
#include <unordered_map>

#include "core/base/function_ref.hpp"
#include "core/io/appearance.hpp"
#include "core/io/bounds.hpp"
#include "core/io/write.hpp"

namespace scree::io {

struct Camera {
  /// The size of a pixel at a place.
  float pixel_at(Vector place, int height) const {
    return 2 * slope * length(place - position) / float(height);
  }

  /// The direction through a place in the picture, in pixels from the top left corner.
  Vector through(float x, float y, int width, int height) const {
    const float pixel = 2 * slope / float(height);
    return normalize(forward + right * ((x - 0.5F * float(width) - shift_x) * (pixel * pixel_aspect)) +
                     up * ((0.5F * float(height) + shift_y - y) * pixel));
  }

  Vector position, forward, right, up;
  /// The tangent of half the vertical field of view.
  float slope = 0;
  /// A pixel's width over its height, and how many pixels the axis lies right of and below the middle.
  float pixel_aspect = 1, shift_x = 0, shift_y = 0;
  /// What it was made to show.
  Bounds subject;
  /// The height of the lowest thing, seen or not.
  float bottom = 0;
  /// Whether the mesh is the subject, and not scenery.
  bool has_only_mesh = false;
};

/// An axis of PreviewOptions::pose, or last its position.
inline Vector pose_column(const std::array<double, 12>& pose, int column) {
  return {float(pose[column]), float(pose[4 + column]), float(pose[8 + column])};
}

/// An endless plane, which is solid behind its normal.
struct Plane {
  Vector origin, normal;
  size_t body = 0;
};
/// The planes of the bodies that show their shape and are no triggers.
std::vector<Plane> planes_of(const Geometry& frame);

/// A body or a point, with the mesh that it shows.
struct Placed {
  size_t index;
  const std::shared_ptr<const Prototype>& prototype;
  Transform transform;
  /// Null if it shows an instance.
  const Shape* shape;
  /// A trigger that shows its shape.
  bool is_outline;
};
/// Visits those that have a mesh and a finite pose. Shapes that are only planes have no mesh.
void for_each_placed(const Component& component, Appearance& appearance,
                     FunctionRef<void(const Placed&)> visit);

/// The radius that points show at most. A scan has no radii, and may be of any size.
float largest_ball(const Attributes& points, float subject_size);

/// The action is what can move. Scenery counts as well where it is not much larger; endless planes, and the
/// few things that fly far off or fall out of the world, do not.
class Framing {
 public:
  void survey(const Geometry& frame, Appearance& appearance, size_t sample_budget);
  bool is_empty() const {
    return on_bodies_.empty() && on_points_.empty() && on_mesh_.empty() && scenery_.empty() &&
           planes_.empty();
  }
  Camera camera(const PreviewOptions& options) const;

 private:
  void survey_placed(const Component& component, Appearance& appearance, size_t sample_budget);
  std::vector<Vector> subject() const;

  /// Places on what moves: bodies apart from points, so that dust cannot outvote them.
  std::vector<Vector> on_bodies_, on_points_, on_mesh_;
  /// The corners of each static body, by a hash of them.
  std::map<uint64_t, std::array<Vector, 8>> scenery_;
  std::vector<Plane> planes_;
  std::unordered_map<uint64_t, Bounds> prototype_bounds_;
  uint64_t mesh_version_ = 0;
};

}  // namespace scree::io
