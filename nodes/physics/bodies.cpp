#include <algorithm>
#include <map>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/topology.hpp"
#include "core/node/elements.hpp"
#include "core/physics/rigid/bodies.hpp"
#include "core/physics/rigid/concave.hpp"
#include "core/physics/rigid/hull.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/deforming.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

constexpr const char* pick_description =
    "Which of the shapes each body gets. It wraps around, so `index` takes each in turn.";

/// Gives the selected bodies the shapes that they pick.
void assign_shapes(Attributes& bodies, const std::vector<ShapePtr>& shapes, const Array& picks,
                   const Array* selected) {
  if (shapes.empty() || std::count(shapes.begin(), shapes.end(), nullptr) > 0) fail("the shape is empty");
  const Array before = read(bodies, builtin::shape);
  Array after(Type::Shape, bodies.size());
  Word* out = after.edit_plane();
  TableBuilder rows(Type::Shape);
  const auto count = static_cast<int64_t>(shapes.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    const bool keeps = selected != nullptr && selected->ints()[i] == 0;
    out[i] = rows.row_of(keeps ? before.table()[before.plane()[i]]
                               : shapes[(picks.ints()[i] % count + count) % count]);
  }
  after.set_table(rows.table());
  bodies.set(builtin::shape.name, std::move(after));
}

/// Says whose instance it was that gave no shape.
Error without_shape(const Attributes& bodies, size_t body, const Error& cause) {
  return Error(
      fmt::format("the instance of {} gives no shape: {}", physics::body_label(bodies, body), cause.what()),
      cause.hint());
}

/// Gives each body that has an instance and no shape the convex parts of that instance.
void assign_concave_shapes(Attributes& bodies) {
  const Array before = read(bodies, builtin::shape), instances = read(bodies, builtin::instance);
  const auto instance_of = [&](size_t body) { return instances.table()[instances.plane()[body]]; };
  // The first body with each distinct mesh, and for each row of instances its place among those.
  std::vector<size_t> firsts;
  std::vector<std::optional<size_t>> places(instances.table().size());
  std::map<uint64_t, size_t> by_digest;
  for (size_t i = 0; i < bodies.size(); ++i) {
    std::optional<size_t>& place = places[instances.plane()[i]];
    if (place || before.object(i) != nullptr || !instance_of(i)) continue;
    place = by_digest.try_emplace(digest_of_instance(instance_of(i)), firsts.size()).first->second;
    if (place == firsts.size()) firsts.push_back(i);
  }
  std::vector<ConcaveShape> made(firsts.size());
  parallel_for(firsts.size(), 1, [&](size_t i, size_t /*end*/) {
    try {
      made[i] = concave_shape_of_instance(instance_of(firsts[i]));
    } catch (const Error& error) {
      check_canceled();
      throw without_shape(bodies, firsts[i], error);
    }
  });
  const auto worst = std::ranges::max_element(made, {}, &ConcaveShape::error);
  if (const ConcaveLimits limits; worst != made.end() && limits.are_missed_by(*worst)) {
    warn(fmt::format("the instance of {} needs more than {} convex parts, so its shape is off by {:.1f}% of "
                     "its diagonal",
                     physics::body_label(bodies, firsts[worst - made.begin()]), limits.max_parts,
                     100 * worst->error),
         worst->has_shells
             ? "it is open and counts as a thin shell; if it is meant to be solid, close it with fill_holes"
             : "for a closer fit, give it a concave_shape with a higher `max_parts`");
  }
  Array after(Type::Shape, bodies.size());
  Word* out = after.edit_plane();
  TableBuilder rows(Type::Shape);
  for (size_t i = 0; i < bodies.size(); ++i) {
    const ObjectPtr& own = before.table()[before.plane()[i]];
    const std::optional<size_t> place = places[instances.plane()[i]];
    out[i] = rows.row_of(own || !place ? own : made[*place].shape);
  }
  after.set_table(rows.table());
  bodies.set(builtin::shape.name, std::move(after));
}

/// Gives each body that has no shape the hull of its instance.
void assign_hulls(Attributes& bodies) {
  const Array before = read(bodies, builtin::shape), instances = read(bodies, builtin::instance);
  Array after(Type::Shape, bodies.size());
  Word* out = after.edit_plane();
  TableBuilder rows(Type::Shape);
  for (size_t i = 0; i < bodies.size(); ++i) {
    ObjectPtr shape = before.table()[before.plane()[i]];
    const ObjectPtr& instance = instances.table()[instances.plane()[i]];
    if (!shape && !instance) {
      throw Error(physics::body_label(bodies, i) + " has no shape, and no instance to take a hull of",
                  "give `shape`, as in `shape: {type: box_shape}`");
    }
    try {
      if (!shape) shape = hull_of_instance(instance);
    } catch (const Error& error) {
      throw without_shape(bodies, i, error);
    }
    out[i] = rows.row_of(shape);
  }
  after.set_table(rows.table());
  bodies.set(builtin::shape.name, std::move(after));
}

/// A plane or a mesh has no volume, and keeps its mass.
void assign_masses(Attributes& bodies, const Array& densities) {
  const Array shapes = read(bodies, builtin::shape), scales = read(bodies, builtin::scale);
  const std::vector<physics::Solid> solids = physics::solids_of(shapes);
  auto* masses = materialize(bodies, builtin::mass).edit_plane<float>();
  for (size_t i = 0; i < bodies.size(); ++i) {
    const float density = densities.view<float>()[i];
    if (!(density > 0) || !std::isfinite(density))
      fail("the density of {} is {}, and must be finite and above zero", physics::body_label(bodies, i),
           density);
    const Vector scale = scales.view<Vector>()[i];
    const double volume = solids[shapes.plane()[i]].volume * std::abs(double(scale.x) * scale.y * scale.z);
    if (volume > 0) masses[i] = float(density * volume);
  }
}

void check_finite(const Attributes& bodies, std::span<const field::Assignment> given) {
  for (const field::Assignment& assignment : given) {
    const Array& array = *bodies.find(assignment.attribute);
    for (int p = 0; has_float_planes(array.type()) && p < plane_count(array.type()); ++p) {
      const auto* values = array.plane<float>(p);
      const float* bad =
          std::find_if(values, values + array.size(), [](float x) { return !std::isfinite(x); });
      if (bad != values + array.size())
        fail("the {} of {} is not finite", assignment.attribute, physics::body_label(bodies, bad - values));
    }
  }
}

struct RigidBodies final : Node {
  RigidBodies() : Node("rigid_bodies", "Makes a rigid body of each point.") {
    details =
        "The points' attributes carry over, and a socket that is given replaces the attribute of its name. "
        "Without `shape`, a point that shows an instance gets the convex hull of that mesh, or with "
        "`concave` its convex parts. Either way it "
        "keeps the instance to be seen. The bodies move once they are in a `physics_world`.";
  }
  Input<Geometry> points{this, "points", omissible(), "Where the bodies are. By default one, at the origin."};
  Input<ComponentKind> component = component_socket(this);
  Input<std::vector<ShapePtr>> shape{this, "shape", omissible(),
                                     "The collision shape, or several to pick from."};
  Input<Field<int32_t>> pick{this, "pick", "0", pick_description};
  Input<Field<float>> density{this, "density", omissible(),
                              "In kg/m³. Sets `mass` from the volume of the scaled shape."};
  AttributeSockets attributes{this,
                              {&builtin::position,
                               &builtin::rotation,
                               &builtin::scale,
                               &builtin::velocity,
                               &builtin::angular_velocity,
                               &builtin::mass,
                               &builtin::force,
                               &builtin::torque,
                               &builtin::name,
                               &builtin::color,
                               &builtin::motion,
                               &builtin::inertia,
                               &builtin::center_of_mass,
                               &builtin::friction,
                               &builtin::restitution,
                               &builtin::rolling_friction,
                               &builtin::spinning_friction,
                               &builtin::linear_damping,
                               &builtin::angular_damping,
                               &builtin::asleep,
                               &builtin::can_sleep,
                               &builtin::linear_sleep_threshold,
                               &builtin::angular_sleep_threshold,
                               &builtin::continuous,
                               &builtin::trigger,
                               &builtin::collision_group,
                               &builtin::collision_mask}};
  Input<bool> concave{
      this, "concave", "false",
      "Without `shape`: each instance collides as `concave_shape` makes it, and not as its hull."};
  Output<Geometry> result{this, "geometry", "The bodies."};

  void check(Check& check) const override {
    check.forbid_both(*this, attributes[builtin::mass], density);
    // Points may bring a `motion` of their own.
    const std::optional<Value> motion = check.literal(attributes[builtin::motion]);
    const bool is_dynamic = check.given(attributes[builtin::motion])
                                ? motion && motion->text() == "dynamic"
                                : !check.given(points) || check.is_made_by(points, {"points", "grid_points"});
    if (is_dynamic && check.comes_from(shape, {"mesh_shape", "plane_shape"})) {
      check.error_at_step(shape, "motion", "these bodies are dynamic, but a mesh shape or a plane cannot be",
                          "use convex_hull_shape or concave_shape, or set `motion: static`");
    }
  }

  Component source(const Call& call) const {
    if (!call.has(points)) return Component(ComponentKind::Points, 1);
    const Geometry given = call.take(points);
    const Component* found =
        call.has(component) ? given.find(call.get(component)) : only_component(given, Domain::Point);
    if (found == nullptr) return Component(ComponentKind::Points);
    if (found->kind == ComponentKind::Physics && found->edges().size() > 0)
      warn("the points are bodies already, and their constraints are left out",
           "change bodies with set_attributes or set_shape");
    return *found;
  }

  void run(Call& call) const override {
    Component from = source(call);
    Component made(ComponentKind::Physics);
    if (from.points().size() == 0) return call.set(result, Geometry(std::move(made)));
    const std::vector<Array> chosen = field::evaluate(
        from, Domain::Point, std::array<AnyField, 2>{call.get(pick), call.find(density).value_or(0.0F)});
    const std::vector<field::Assignment> given = attributes.given(call);
    field::assign(from, Domain::Point, given);
    Attributes& bodies = made.points() = std::move(from.points());
    made.next_id = from.next_id;
    made.order = from.order;
    bodies.remove(builtin::body_handle.name);
    check_finite(bodies, given);

    if (call.has(shape)) {
      assign_shapes(bodies, call.get(shape), chosen[0], nullptr);
    } else {
      if (call.get(concave)) assign_concave_shapes(bodies);
      assign_hulls(bodies);
    }
    if (call.has(density)) assign_masses(bodies, chosen[1]);
    // A center that is given counts as overridden even where it is zero.
    const Array* center = bodies.find(builtin::center_of_mass.name);
    const bool own_center = center != nullptr && (call.has(attributes[builtin::center_of_mass]) ||
                                                  bodies.find(builtin::shape_center.name) == nullptr);
    const Array kept = own_center ? *center : Array();
    physics::update_inertia(bodies);
    if (own_center) bodies.set(builtin::center_of_mass.name, kept);
    materialize(bodies, builtin::position);
    call.set(result, Geometry(std::move(made)));
  }
};

void mark_deforming(Attributes& bodies, const Array& old_shapes, std::span<const int32_t> selected,
                    bool deforms) {
  const Array shapes = read(bodies, builtin::shape), motions = read(bodies, builtin::motion);
  const EditView<bool> marks = materialize(bodies, builtin::deforms).edit<bool>();
  for (const int32_t body : selected) {
    marks.set(body, deforms);
    if (!deforms) continue;
    if (motions.text(body) != "kinematic") {
      throw Error(
          fmt::format("{} cannot deform, as it is {}", physics::body_label(bodies, body), motions.text(body)),
          "give it `motion: kinematic`, or leave it out with `selection`");
    }
    const auto* old = old_shapes.object<Shape>(body);
    if (const auto obstacle = old != nullptr ? obstacle_to_deforming(*old, *shapes.object<Shape>(body))
                                             : "it has no shape yet") {
      throw Error(fmt::format("{} cannot deform: {}", physics::body_label(bodies, body), *obstacle),
                  "both shapes must be a mesh_shape, of meshes that differ only in where their points are");
    }
  }
}

struct SetShape final : Node {
  SetShape() : Node("set_shape", "Changes the collision shape of bodies, also in a running world.") {
    details =
        "A body keeps its mass. Its `inertia` and `center_of_mass` follow the new shape, unless they were "
        "set.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies."};
  Input<std::vector<ShapePtr>> shape{this, "shape", required(), "The new shape, or several to pick from."};
  Input<Field<int32_t>> pick{this, "pick", "0", pick_description};
  Input<Field<bool>> selection{this, "selection", "true", "The bodies to change."};
  Input<bool> deform{
      this, "deform", "false",
      "For kinematic bodies whose `mesh_shape` is replaced by another form of the same mesh: the next step "
      "takes each there gradually, and its surface pushes with its own speed."};
  Output<Geometry> result{this, "geometry", "The same, with the new shapes."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    if (has_bodies(edited)) {
      const std::vector<Array> chosen =
          field::evaluate(*edited.find(ComponentKind::Physics), Domain::Point,
                          std::array<AnyField, 2>{call.get(pick), call.get(selection)});
      if (indices_where(chosen[1], true).size() > 0) {
        Attributes& bodies = edited.edit(ComponentKind::Physics).points();
        const Array before = read(bodies, builtin::shape);
        assign_shapes(bodies, call.get(shape), chosen[0], &chosen[1]);
        if (call.get(deform) || bodies.find(builtin::deforms.name) != nullptr)
          mark_deforming(bodies, before, indices_where(chosen[1], true), call.get(deform));
        physics::update_inertia(bodies);
      }
    }
    call.set(result, std::move(edited));
  }
};

struct BodiesToPoints final : Node {
  BodiesToPoints() : Node("bodies_to_points", "Gives bodies as plain points, with their instances.") {
    details = "A body that shows no instance gets one of its shape. The attributes and ids carry over.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies."};
  Input<Field<bool>> selection{this, "selection", "true", "The bodies to give."};
  Output<Geometry> result{this, "points", "A point for each."};

  using Shown = std::map<uint64_t, ObjectPtr>;

  /// The same shape gives the same instance on every frame, so that files store its mesh once.
  static void show_shapes(const Call& call, Attributes& points) {
    const Array shapes = read(points, builtin::shape), before = read(points, builtin::instance);
    const Shared<Shown> known = call.memo<Shown>(0, [] { return std::make_shared<const Shown>(); });
    Shown shown;
    Array after(Type::Geometry, points.size());
    Word* out = after.edit_plane();
    TableBuilder rows(Type::Geometry);
    for (size_t i = 0; i < points.size(); ++i) {
      const auto* shape = shapes.object<Shape>(i);
      if (before.plane()[i] != 0 || shape == nullptr) {
        out[i] = rows.row_of(before.table()[before.plane()[i]]);
        continue;
      }
      ObjectPtr& instance = shown[shape->digest];
      if (!instance && known->contains(shape->digest)) instance = known->at(shape->digest);
      if (!instance) instance = std::make_shared<const Prototype>("shape", shape_mesh(*shape));
      out[i] = rows.row_of(instance);
    }
    after.set_table(rows.table());
    points.set(builtin::instance.name, std::move(after));
    call.replace_memo(std::make_shared<const Shown>(std::move(shown)));
  }

  void run(Call& call) const override {
    const Geometry given = call.get(geometry);
    if (!has_bodies(given)) return call.set(result, Geometry());
    Component points = *given.find(ComponentKind::Physics);
    const Scratch<int32_t> selected =
        indices_where(field::evaluate(points, Domain::Point, call.get(selection)), true);
    points.kind = ComponentKind::Points;
    points.edges() = Attributes();
    points.points().remove(builtin::body_handle.name);
    if (selected.size() < points.points().size()) keep_points(points, selected);
    show_shapes(call, points.points());
    points.points().remove(builtin::shape.name);
    call.set(result, Geometry(std::move(points)));
  }
};

}  // namespace

void add_bodies(Registry& registry) {
  registry.add<RigidBodies>();
  registry.add<SetShape>();
  registry.add<BodiesToPoints>();
}

}  // namespace scree::body_nodes
