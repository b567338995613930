#include <algorithm>

#include "core/geometry/topology.hpp"
#include "core/node/links.hpp"
#include "core/physics/rigid/constraints.hpp"
#include "core/shape/anchors.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

using physics::ConstraintKind;

/// Drops the constraints that join the same bodies as one of the new ones.
void drop_replaced(Component& bodies, const Attributes& added) {
  const auto pairs_of = [](const Attributes& edges) {
    const Array first = read(edges, builtin::point1), second = read(edges, builtin::point2);
    std::vector<std::pair<int32_t, int32_t>> pairs;
    for (size_t i = 0; i < edges.size(); ++i)
      pairs.emplace_back(std::minmax(first.ints()[i], second.ints()[i]));
    return pairs;
  };
  auto replacing = pairs_of(added);
  std::sort(replacing.begin(), replacing.end());
  std::vector<bool> replaced;
  for (const auto& pair : pairs_of(bodies.edges()))
    replaced.push_back(std::binary_search(replacing.begin(), replacing.end(), pair));
  remove_elements(bodies, Domain::Edge, Array::of(replaced));
}

struct CreateConstraints final : Node {
  CreateConstraints() : Node("create_constraints", "Joins bodies to each other or to the world.") {
    details =
        "Each constraint is an edge, and the sockets from `pivot` on are evaluated on the new edges. Limits "
        "and motors measure the first body against the second or the world, from where they are now, and "
        "turns are right-handed about `axis`. A `distance` holds its present length unless a limit is "
        "given. With `motor_speed` and no `motor_force`, the motor's force is unlimited.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies."};
  Input<ConstraintKind> kind{
      this, "kind", "fixed",
      "What the constraints allow. For a spring, use `distance` with `spring_frequency`.",
      choices_of(builtin::kind)};
  LinkSockets links{this, LinkSockets::Ends::BodiesOrWorld};
  Input<bool> replace{this, "replace", "false",
                      "Drops what already joins those bodies, which is how a kind is changed."};
  Input<Field<Vector>> pivot{
      this, "pivot", omissible(),
      "In world space. By default midway between the bodies, or at the one body. For a "
      "`distance` it is the second end, by default at the second body."};
  Input<Field<Vector>> first_pivot{
      this, "first_pivot", omissible(),
      "For a `distance`: its first end, in world space. By default at the first body."};
  Input<Field<Vector>> axis{this, "axis", "[0, 0, 1]",
                            "In world space: what it turns about or slides along."};
  AttributeSockets attributes{
      this,
      {&builtin::min_limit, &builtin::max_limit, &builtin::swing_limit, &builtin::twist_limit,
       &builtin::min_linear_limit, &builtin::max_linear_limit, &builtin::min_angular_limit,
       &builtin::max_angular_limit, &builtin::spring_frequency, &builtin::spring_damping,
       &builtin::motor_speed, &builtin::motor_force, &builtin::enabled, &builtin::collide,
       &builtin::break_force, &builtin::break_torque}};
  Output<Geometry> result{this, "geometry", "The same, with the new constraints after the old."};

  void check(Check& check) const override {
    links.check(check);
    const std::optional<Value> chosen = check.literal(kind);
    if (!chosen || chosen->type() != Type::String) return;
    const auto only_for = [&](const InputSocket& socket, const std::vector<std::string>& kinds) {
      const std::vector<std::string>& all = inputs[kind.index].choices;
      const auto among = [&](const auto& list) {
        return std::count(list.begin(), list.end(), chosen->text()) > 0;
      };
      if (!check.given(socket) || among(kinds) || !among(all)) return;
      check.error(&socket,
                  fmt::format("a {} constraint has no '{}'", chosen->text(), inputs[socket.index].name),
                  fmt::format("it is for `kind: {}`", listed(kinds, "or")));
    };
    only_for(first_pivot, {"distance"});
    for (const Builtin* limit : {&builtin::min_limit, &builtin::max_limit})
      only_for(attributes[*limit], {"hinge", "slider", "distance"});
    for (const Builtin* motor : {&builtin::motor_speed, &builtin::motor_force})
      only_for(attributes[*motor], {"ball", "hinge", "slider", "cone_twist", "distance", "six_dof"});
    for (const Builtin* limit : {&builtin::swing_limit, &builtin::twist_limit})
      only_for(attributes[*limit], {"cone_twist"});
    for (const Builtin* limit : {&builtin::min_linear_limit, &builtin::max_linear_limit,
                                 &builtin::min_angular_limit, &builtin::max_angular_limit}) {
      only_for(attributes[*limit], {"six_dof"});
    }
  }

  /// Stores each end's anchor in its body's own axes, and returns the distances between the ends.
  Array anchor(const Call& call, Component& made) const {
    const std::vector<Array> values =
        field::evaluate(made, Domain::Edge,
                        std::array<AnyField, 3>{call.find(pivot).value_or(Vector{}),
                                                call.find(first_pivot).value_or(Vector{}), call.get(axis)});
    const Array positions = read(made.points(), builtin::position),
                rotations = read(made.points(), builtin::rotation),
                scales = read(made.points(), builtin::scale);
    Attributes& edges = made.edges();
    const Array ends[] = {read(edges, builtin::point1), read(edges, builtin::point2)};
    std::vector<Vector> anchors[2];
    std::vector<Rotation> frames[2];
    std::vector<float> lengths;
    const bool spans = call.get(kind) == ConstraintKind::Distance;
    for (size_t i = 0; i < edges.size(); ++i) {
      const int32_t first = ends[0].ints()[i], second = ends[1].ints()[i];
      const Vector own = positions.view<Vector>()[first],
                   other = positions.view<Vector>()[second < 0 ? first : second];
      const Vector last = call.has(pivot) ? values[0].view<Vector>()[i] : spans ? other : (own + other) / 2;
      const Vector places[] = {!spans                  ? last
                               : call.has(first_pivot) ? values[1].view<Vector>()[i]
                                                       : own,
                               last};
      const Vector direction = normalize(values[2].view<Vector>()[i]);
      if (direction == Vector{} || !is_finite(direction))
        fail("the axis of the constraint on {} is zero or not finite",
             physics::body_label(made.points(), first));
      lengths.push_back(length(places[1] - places[0]));
      for (int end = 0; end < 2; ++end) {
        const int32_t body = ends[end].ints()[i];
        const Rotation back = body < 0 ? Rotation{} : inverse(normalize(rotations.view<Rotation>()[body]));
        const Vector scale = body < 0 ? Vector{1, 1, 1} : scales.view<Vector>()[body];
        if (scale.x == 0 || scale.y == 0 || scale.z == 0)
          fail("the scale of {} is zero", physics::body_label(made.points(), body));
        const Vector arm = back * (places[end] - (body < 0 ? Vector{} : positions.view<Vector>()[body]));
        if (!is_finite(arm))
          fail("the pivot of the constraint on {} is not finite", physics::body_label(made.points(), first));
        anchors[end].push_back({arm.x / scale.x, arm.y / scale.y, arm.z / scale.z});
        frames[end].push_back(back * rotation_from_z(direction));
      }
    }
    edges.set(builtin::anchor1.name, Array::of(anchors[0]));
    edges.set(builtin::anchor2.name, Array::of(anchors[1]));
    edges.set(builtin::frame1.name, Array::of(frames[0]));
    edges.set(builtin::frame2.name, Array::of(frames[1]));
    return Array::of(lengths);
  }

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    has_bodies(edited);
    Component& bodies = edited.edit(ComponentKind::Physics);
    Component made = bodies;
    Attributes& edges = made.edges() = links.new_edges(call, bodies);
    if (edges.size() == 0) return call.set(result, std::move(edited));

    const auto kind_name = std::make_shared<const Text>(choices_of(builtin::kind)[size_t(call.get(kind))]);
    edges.set(builtin::kind.name, Array::filled(Type::String, edges.size(), kind_name));
    const Array lengths = anchor(call, made);
    field::assign(made, Domain::Edge, attributes.given(call));
    const auto given = [&](const Builtin& attribute) { return call.has(attributes[attribute]); };
    if (call.get(kind) == ConstraintKind::Distance && !given(builtin::min_limit) &&
        !given(builtin::max_limit)) {
      edges.set(builtin::min_limit.name, lengths);
      edges.set(builtin::max_limit.name, lengths);
    }
    if (given(builtin::motor_speed) && !given(builtin::motor_force))
      edges.set(builtin::motor_force.name, Array::filled(edges.size(), builtin::unlimited));

    if (call.get(replace)) drop_replaced(bodies, edges);
    append(bodies.edges(), edges);
    call.set(result, std::move(edited));
  }
};

struct MeasureConstraints final : Node {
  MeasureConstraints() : Node("measure_constraints", "Stores how far each constraint has turned and moved.") {
    details =
        "Writes two edge attributes, measured as limits are. `f@angle` is the turn about the axis, from -180 "
        "to 180 degrees. `f@travel` is the shift along the axis, or the length of a `distance`.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies and their constraints."};
  Output<Geometry> result{this, "geometry", "The same, with the two attributes."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    if (has_bodies(edited) && edited.size(ComponentKind::Physics, Domain::Edge) > 0) {
      Component& bodies = edited.edit(ComponentKind::Physics);
      const ConstraintReadings readings = read_constraints(bodies);
      bodies.edges().set("angle", Array::of(readings.angles));
      bodies.edges().set("travel", Array::of(readings.travels));
    }
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_constraints(Registry& registry) {
  registry.add<CreateConstraints>();
  registry.add<MeasureConstraints>();
}

}  // namespace scree::body_nodes
