#include <set>

#include "core/base/execution.hpp"
#include "core/geometry/topology.hpp"
#include "core/physics/rigid/bodies.hpp"
#include "core/physics/rigid/glue/meetings.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/bonds.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

using physics::Meeting;

/// Leaves out the pairs that glue holds already.
void drop_known(std::vector<Meeting>& meetings, const Attributes& edges) {
  const Array first = read(edges, builtin::point1), second = read(edges, builtin::point2),
              kinds = read(edges, builtin::kind), enabled = read(edges, builtin::enabled);
  std::set<std::pair<int32_t, int32_t>> known;
  for (size_t i = 0; i < edges.size(); ++i) {
    if (kinds.text(i) == bond::kind && enabled.view<bool>()[i])
      known.insert(std::minmax(first.ints()[i], second.ints()[i]));
  }
  std::erase_if(meetings,
                [&](const Meeting& meeting) { return known.contains({meeting.first, meeting.second}); });
}

Attributes bonds_of(std::span<const Meeting> meetings, const Attributes& bodies) {
  const Array positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              scales = read(bodies, builtin::scale);
  Attributes edges(meetings.size());
  const auto column = [&](const Builtin& attribute, const auto& value_of) {
    std::vector<std::decay_t<decltype(value_of(meetings[0]))>> values;
    for (const Meeting& meeting : meetings) values.push_back(value_of(meeting));
    edges.set(attribute.name, Array::of(values));
  };
  for (const bool first : {true, false}) {
    const auto end = [&](const Meeting& meeting) { return first ? meeting.first : meeting.second; };
    const auto back = [&](const Meeting& meeting) {
      return inverse(normalize(rotations.view<Rotation>()[end(meeting)]));
    };
    column(first ? builtin::point1 : builtin::point2, end);
    column(first ? builtin::frame1 : builtin::frame2,
           [&](const Meeting& meeting) { return back(meeting) * meeting.frame; });
    column(first ? builtin::anchor1 : builtin::anchor2, [&](const Meeting& meeting) {
      const Vector arm = back(meeting) * (meeting.center - positions.view<Vector>()[end(meeting)]),
                   scale = scales.view<Vector>()[end(meeting)];
      if (scale.x * scale.y * scale.z == 0)
        fail("the scale of {} is zero", physics::body_label(bodies, end(meeting)));
      return Vector{arm.x / scale.x, arm.y / scale.y, arm.z / scale.z};
    });
  }
  edges.set(builtin::kind.name,
            Array::filled(Type::String, edges.size(), std::make_shared<const Text>(std::string(bond::kind))));
  column(bond::area, [](const Meeting& meeting) { return meeting.area; });
  column(bond::outline, [](const Meeting& meeting) { return meeting.outline; });
  edges.set(bond::stress.name, Array::filled(edges.size(), 0.0F));
  return edges;
}

struct Glue final : Node {
  Glue() : Node("glue", "Bonds bodies whose faces meet, so that they move as one until the bonds break.") {
    details =
        "Each bond is a constraint of the kind `glue`, with `f@area` and `f@strength`. A step stores its "
        "`applied_force`, `applied_torque` and `f@stress`, and breaks it if the stress is above the "
        "strength. "
        "Glue to a static or kinematic body anchors. Bodies that are sunk into each other are glued too, and "
        "triggers never are.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies."};
  Input<Field<float>> strength{this, "strength", ".inf",
                               "In pascals, evaluated on the new edges. Pressing counts a tenth."};
  Input<float> gap{this, "gap", "0.001", "How far apart two faces may be, in meters."};
  Input<Field<bool>> selection{this, "selection", "true", "The bodies to glue to each other."};
  Output<Geometry> result{this, "geometry", "The same, with the bonds after the other constraints."};

  void run(Call& call) const override {
    if (!(call.get(gap) >= 0 && call.get(gap) <= 1e9F))
      fail("'gap' is {}, and must be finite and not negative", call.get(gap));
    Geometry edited = call.take(geometry);
    if (!has_bodies(edited)) return call.set(result, std::move(edited));
    Component made = *edited.find(ComponentKind::Physics);
    const Array triggers = read(made.points(), builtin::trigger);
    std::vector<int32_t> selected;
    for (const int32_t body :
         indices_where(field::evaluate(made, Domain::Point, call.get(selection)), true)) {
      if (!triggers.view<bool>()[body]) selected.push_back(body);
    }
    std::vector<Meeting> meetings = physics::find_meetings(made.points(), selected, call.get(gap));
    if (meetings.empty() && selected.size() > 1)
      warn("no two of the bodies have faces that meet, so nothing is glued",
           "move them together, or widen `gap`");
    drop_known(meetings, made.edges());
    if (meetings.empty()) return call.set(result, std::move(edited));

    made.edges() = bonds_of(meetings, made.points());
    Array strengths = field::evaluate(made, Domain::Edge, call.get(strength));
    for (size_t i = 0; i < meetings.size(); ++i) {
      if (strengths.view<float>()[i] >= 0) continue;
      fail("the strength between {} and {} is {}, and must not be negative",
           physics::body_label(made.points(), meetings[i].first),
           physics::body_label(made.points(), meetings[i].second), strengths.view<float>()[i]);
    }
    made.edges().set(bond::strength.name, std::move(strengths));
    append(edited.edit(ComponentKind::Physics).edges(), made.edges());
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_glue(Registry& registry) { registry.add<Glue>(); }

}  // namespace scree::body_nodes
