// The nodes that make and apply transforms.
#include "core/geometry/component_type.hpp"
#include "core/geometry/transform.hpp"
#include "core/io/kept.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct TransformSockets {
  explicit TransformSockets(Node* node)
      : translation(node, "translation", "0", "How far it moves, last."),
        rotation(node, "rotation", "[0, 0, 0]", "How it turns about the origin, after scaling."),
        scale(node, "scale", "1", "The factor along each axis. A negative one mirrors.") {}

  Transform get(const Call& call) const {
    const Rotation turn = call.get(rotation);
    if (!is_finite(call.get(translation))) fail("the translation is not finite");
    if (!is_finite({turn.x, turn.y, turn.z}) || !std::isfinite(turn.w)) fail("the rotation is not finite");
    if (!is_finite(call.get(scale))) fail("the scale is not finite");
    return {call.get(translation), turn, call.get(scale)};
  }

  Input<Vector> translation;
  Input<Rotation> rotation;
  Input<Vector> scale;
};

struct MakeTransform final : Node {
  MakeTransform() : Node("transform", "Makes a transform, which scales, then turns, then moves.") {}

  TransformSockets parts{this};
  Output<Transform> result{this, "transform", "The transform."};

  void run(Call& call) const override { call.set(result, parts.get(call)); }
};

void center_on_median(Geometry& geometry) {
  const auto median = io::median_place(geometry);
  const Transform move{-Vector{float(median[0]), float(median[1]), float(median[2])}};
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    if (const auto move_own = type_of_component(kind).transform) move_own(geometry.edit(kind), move);
    io::move_to_origin(geometry.edit(kind), median);
  }
}

struct TransformGeometry final : Node {
  TransformGeometry() : Node("transform_geometry", "Scales, then turns, then moves a whole geometry.") {
    details =
        "Normals, velocities, forces, radii and the anchors of constraints follow, and points and bodies get "
        "the `rotation` and `scale` as well. Masses and custom attributes stay as they are. A mirrored mesh "
        "keeps facing outwards. An uneven scale cannot shear a turned instance or body, and stretches it "
        "along its own axes instead.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to move."};
  TransformSockets parts{this};
  Input<Transform> transform{this, "transform", omissible(), "In place of the three above."};
  Input<bool> recenter{
      this, "recenter", "false",
      "First moves the median of the points to the origin, with the digits that reading with "
      "`exact` kept."};
  Output<Geometry> result{this, "geometry", "The moved geometry."};

  void check(Check& check) const override {
    check.forbid_both(*this, transform, parts.translation);
    check.forbid_both(*this, transform, parts.rotation);
    check.forbid_both(*this, transform, parts.scale);
  }

  void run(Call& call) const override {
    const Transform applied = call.has(transform) ? call.get(transform) : parts.get(call);
    Geometry edited = call.take(geometry);
    if (call.get(recenter)) center_on_median(edited);
    for (const ComponentKind kind : all_components) {
      if (edited.size(kind) == 0) continue;
      transform_component(edited.edit(kind), applied);
    }
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_transform_nodes(Registry& registry) {
  registry.add<MakeTransform>();
  registry.add<TransformGeometry>();
}

}  // namespace scree
