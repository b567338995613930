// The shapes of some bodies where their attributes put them, to be asked about without a physics world.
#pragma once

#include <unordered_map>

#include "core/spatial/shape_index.hpp"

namespace scree {

/// Null for a geometry that is empty. One that has other things and no bodies is an error.
const Component* find_bodies(const Geometry& geometry);

/// Immutable, so any number of threads may ask at once. Triggers are left out.
class BodyScene {
 public:
  struct Contents {
    /// Either may be null. The mesh counts as one more body, which is static.
    const Component *bodies = nullptr, *mesh = nullptr;
    /// The bodies are also found along the way that they came over this many seconds.
    float history = 0;

    uint64_t version() const;
  };

  /// Takes over the shapes' indices from an earlier scene, which may be null.
  BodyScene(const Contents& contents, const BodyScene* earlier);
  uint64_t version() const { return version_; }

  struct Body {
    Precise velocity_at(Precise place) const { return velocity + cross(spin, place - center); }
    /// Several times what rounding may add to a path of this length at this place.
    double error_at(Precise place, double distance = 0) const;

    const ShapeIndex* shape;
    LocalAxes axes;
    /// Among the component's points.
    int32_t index;
    Word groups;
    bool is_static = true;
    /// Its center of mass with that one's velocity, and its angular velocity.
    Precise center, velocity, spin;
  };

  /// Visits the bodies that the ray may meet within `reach`, which a visit may lower, in no fixed order.
  void along(const Ray& ray, const double& reach, FunctionRef<void(const Body&)> visit) const;

  struct Hit {
    int32_t body;
    double distance;
    Precise normal;
  };
  /// Among the bodies in one of the mask's groups, but for those that the ray starts inside. Of two at one
  /// distance, the first wins. The direction is of unit length. A ray that is not finite meets nothing.
  std::optional<Hit> cast(const Ray& ray, double reach, Word mask) const;

 private:
  template <class Make>
  const ShapeIndex* index_for(uint64_t key, const BodyScene* earlier, const Make& make);
  void add_bodies(const Attributes& attributes, float history, const BodyScene* earlier);

  uint64_t version_;
  std::unordered_map<uint64_t, std::shared_ptr<const ShapeIndex>> shapes_;
  /// Those that the tree holds, and those that have no bounds.
  std::vector<Body> bounded_, unbounded_;
  BoxTree tree_;
};

}  // namespace scree
