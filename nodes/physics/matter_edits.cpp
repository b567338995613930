// The nodes that hold matter, and that blow on it.
#include "core/base/execution.hpp"
#include "core/geometry/topology.hpp"
#include "core/physics/matter/joining.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

/// Warns if the geometry has only other things, which the node would ignore.
bool has_matter(const Geometry& geometry) {
  const auto has = [&](ComponentKind kind) { return geometry.size(kind) > 0; };
  if (geometry.find(matter_kind) == nullptr && std::ranges::any_of(all_components, has))
    warn("the geometry has no matter", "make some with cloth, rope, soft_body, grains or liquid");
  return has(matter_kind);
}

struct Attach final : Node {
  Attach() : Node("attach", "Ties points of matter to bodies.") {
    details =
        "Each point keeps the place on its body that it has now, and pulls on that body. The matter next to "
        "it does not collide with the body.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The matter and the bodies, joined."};
  Input<Field<bool>> selection{this, "selection", "true", "The points of the matter."};
  Input<Field<int32_t>> body{this, "body", required(),
                             "The index of each point's body. With -1 the point is let go."};
  Input<Field<float>> break_force{this, "break_force", ".inf",
                                  "In N. A point that is pulled harder comes off."};
  Output<Geometry> result{this, "geometry", "The same, with the points attached."};

  void run(Call& call) const override {
    Geometry tied = call.take(geometry);
    if (has_matter(tied)) {
      const Attributes bodies =
          tied.size(ComponentKind::Physics) > 0 ? tied.find(ComponentKind::Physics)->points() : Attributes();
      Component& own = tied.edit(matter_kind);
      const std::vector<Array> values = field::evaluate(
          own, Domain::Point,
          std::array<AnyField, 3>{call.get(selection), call.get(body), call.get(break_force)});
      matter::attach(own, bodies, indices_where(values[0], true), values[1], values[2]);
    }
    call.set(result, std::move(tied));
  }
};

struct Sew final : Node {
  Sew() : Node("sew", "Draws points of matter together, and holds them there.") {
    details = "They close in at 1 m/s. Each stitch is an edge, whose `enabled` becomes false when it breaks.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The matter."};
  Input<Field<bool>> selection{this, "selection", "true", "The points to sew."};
  Input<Field<int32_t>> to{this, "to", required(),
                           "The index of the point that each is sewn to, or -1 for none."};
  Input<Field<float>> break_force{this, "break_force", ".inf",
                                  "In N. A stitch that is pulled harder breaks."};
  Output<Geometry> result{this, "geometry", "The same, with the stitches."};

  void run(Call& call) const override {
    Geometry sewn = call.take(geometry);
    if (has_matter(sewn)) {
      Component& own = sewn.edit(matter_kind);
      const std::vector<Array> values =
          field::evaluate(own, Domain::Point,
                          std::array<AnyField, 3>{call.get(selection), call.get(to), call.get(break_force)});
      matter::sew(own, indices_where(values[0], true), values[1], values[2]);
    }
    call.set(result, std::move(sewn));
  }
};

struct ApplyWind final : Node {
  ApplyWind() : Node("apply_wind", "Puts matter into moving air for its next step.") {
    details =
        "The air presses on faces along their normals, and across ropes, with the square of its speed "
        "against them. With no velocity it is still "
        "air, in which cloth floats down. Winds add up. Bodies feel nothing.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The matter."};
  Input<Field<Vector>> velocity{this, "velocity", "[0, 0, 0]", "Of the air, in m/s."};
  Input<float> density{this, "density", "1.2", "Of the air, in kg/m³."};
  Input<Field<bool>> selection{this, "selection", "true", "The points that feel it."};
  Output<Geometry> result{this, "geometry", "The same, in the wind."};

  void run(Call& call) const override {
    const float air = call.get(density);
    if (!(air >= 0) || !std::isfinite(air)) fail("density is {}, and must be finite and not negative", air);
    Geometry blown = call.take(geometry);
    if (has_matter(blown)) {
      Component& own = blown.edit(matter_kind);
      const std::vector<Array> values = field::evaluate(
          own, Domain::Point, std::array<AnyField, 2>{call.get(selection), call.get(velocity)});
      const EditView<Vector> winds = matter::stored(own.points(), matter::wind).edit<Vector>();
      const EditView<float> densities = matter::stored(own.points(), matter::air_density).edit<float>();
      for (const int32_t point : indices_where(values[0], true)) {
        winds.set(point, winds[point] + values[1].view<Vector>()[point]);
        densities.set(point, air);
      }
    }
    call.set(result, std::move(blown));
  }
};

}  // namespace

void add_matter_edits(Registry& registry) {
  registry.add<Attach>();
  registry.add<Sew>();
  registry.add<ApplyWind>();
}

}  // namespace scree::body_nodes
