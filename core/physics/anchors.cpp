#include "core/physics/anchors.hpp"

namespace scree {

void transform_anchors(Component& physics, const Transform& transform) {
  Attributes& constraints = physics.edges();
  if (constraints.size() == 0) return;
  const Array second = read(constraints, builtin::point2), kinds = read(constraints, builtin::kind);
  const EditView<Vector> anchors = materialize(constraints, builtin::anchor2).edit<Vector>();
  const EditView<Rotation> frames = materialize(constraints, builtin::frame2).edit<Rotation>();
  for (size_t i = 0; i < constraints.size(); ++i) {
    if (second.ints()[i] >= 0) continue;
    anchors.set(i, transform * anchors[i]);
    frames.set(i, transform.rotation * frames[i]);
  }

  const float growth = std::cbrt(std::abs(transform.scale.x * transform.scale.y * transform.scale.z));
  if (growth == 1 || growth == 0) return;
  for (const Builtin* limit : {&builtin::min_limit, &builtin::max_limit}) {
    Array* stored = constraints.find(limit->name);
    if (stored == nullptr) continue;
    auto* lengths = stored->edit_plane<float>();
    for (size_t i = 0; i < constraints.size(); ++i) {
      if (kinds.text(i) == "slider" || kinds.text(i) == "distance") lengths[i] *= growth;
    }
  }
}

}  // namespace scree
