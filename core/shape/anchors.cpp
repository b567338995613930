#include "core/shape/anchors.hpp"
#include "core/shape/bonds.hpp"

#include <numbers>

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
  if (Array* areas = constraints.find(bond::area.name); areas != nullptr && areas->type() == Type::Float) {
    for (size_t i = 0; i < constraints.size(); ++i) {
      if (kinds.text(i) == bond::kind) areas->edit_plane<float>()[i] *= growth * growth;
    }
  }
  for (const Builtin* limit : {&builtin::min_limit, &builtin::max_limit}) {
    Array* stored = constraints.find(limit->name);
    if (stored == nullptr) continue;
    auto* lengths = stored->edit_plane<float>();
    for (size_t i = 0; i < constraints.size(); ++i) {
      if (kinds.text(i) == "slider" || kinds.text(i) == "distance") lengths[i] *= growth;
    }
  }
}

ConstraintReadings read_constraints(const Component& physics) {
  const Attributes &bodies = physics.points(), &constraints = physics.edges();
  const Array positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              scales = read(bodies, builtin::scale), kinds = read(constraints, builtin::kind);
  const auto poses_of = [&](const Builtin& end, const Builtin& anchor, const Builtin& frame) {
    const Array ends = read(constraints, end), anchors = read(constraints, anchor),
                frames = read(constraints, frame);
    std::vector<Transform> poses;
    for (size_t i = 0; i < constraints.size(); ++i) {
      const int32_t at = ends.ints()[i];
      const Transform body =
          at < 0 ? Transform{}
                 : Transform{positions.view<Vector>()[at], normalize(rotations.view<Rotation>()[at]),
                             scales.view<Vector>()[at]};
      poses.push_back({body * anchors.view<Vector>()[i], body.rotation * frames.view<Rotation>()[i]});
    }
    return poses;
  };
  const std::vector<Transform> first = poses_of(builtin::point1, builtin::anchor1, builtin::frame1),
                               second = poses_of(builtin::point2, builtin::anchor2, builtin::frame2);
  ConstraintReadings readings;
  for (size_t i = 0; i < constraints.size(); ++i) {
    const Rotation back = inverse(second[i].rotation), turn = back * first[i].rotation;
    const Vector apart = back * (first[i].translation - second[i].translation);
    readings.angles.push_back(
        std::remainder(std::atan2(turn.z, turn.w) * 360 / std::numbers::pi_v<float>, 360.0F));
    readings.travels.push_back(kinds.text(i) == "distance" ? length(apart) : apart.z);
  }
  return readings;
}

}  // namespace scree
