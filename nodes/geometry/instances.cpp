// The nodes that give points meshes to show, measure those, and turn them into plain meshes.
#include "core/geometry/instances.hpp"

#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/curves/curves.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/instance_set.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"
#include "core/node/elements.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct InstanceOnPoints final : Node {
  InstanceOnPoints()
      : Node("instance_on_points", "Gives each point or body a mesh to show, without copying it.") {
    details =
        "An instance follows its point's `position`, `rotation` and `scale`. Each mesh among `instances` is "
        "one choice, and so is each piece. A piece stands on the point as it stood on its own pivot, and "
        "brings its `name`, `color`, `radius` and custom attributes unless the points have their own.";
  }

  Input<Geometry> points{this, "points", required(),
                         "Points, bodies, or a mesh or curves whose points are used."};
  Input<std::vector<Geometry>> instances{this, "instances", required(), "Meshes, or the pieces of a file."};
  Input<Field<int32_t>> pick{
      this, "pick", "0", "Which of them each point shows. It wraps around, so `index` takes each in turn."};
  Input<Field<Rotation>> rotation{this, "rotation", omissible(), "Sets the points' `rotation`."};
  Input<Field<Vector>> scale{this, "scale", omissible(), "Sets the points' `scale`."};
  ElementSockets elements{this, false};
  Output<Geometry> result{this, "geometry", "The points or bodies with their instances."};

  void run(Call& call) const override {
    Geometry source = call.take(points);
    const Component* found = elements.to_read(call, source);
    if (found == nullptr) return call.set(result, source);
    Component placed = *found;
    source.remove(placed.kind);
    const Field<bool> selection = call.get(elements.selection);
    const auto chosen = evaluate_selected(placed, Domain::Point, {call.get(pick)}, selection);
    std::vector<field::Assignment> pose;
    if (call.has(rotation)) pose.push_back({std::string(builtin::rotation.name), call.get(rotation)});
    if (call.has(scale)) pose.push_back({std::string(builtin::scale.name), call.get(scale)});
    if (!pose.empty()) field::assign(placed, Domain::Point, pose, selection);
    if (placed.kind == ComponentKind::Curves) placed = curve_points(placed);
    if (!type_of_component(placed).posed) {
      placed.kind = ComponentKind::Points;
      for (const Domain domain : all_domains) {
        if (domain != Domain::Point) placed[domain] = Attributes();
      }
    }
    choices(call)->place(placed.points(), chosen[0], chosen[1]);
    if (source.size(placed.kind) > 0) {
      const std::array both{Geometry(*source.find(placed.kind)), Geometry(placed)};
      placed = *join(both).find(placed.kind);
    }
    source.set(std::move(placed));
    call.set(result, std::move(source));
  }

  /// Kept from run to run, so that hulls and files see the same meshes on every frame.
  Shared<InstanceSet> choices(const Call& call) const {
    const std::vector<Geometry> sources = call.get(instances);
    uint64_t key = 0;
    for (const Geometry& source : sources) {
      if (source.size(ComponentKind::Curves) > 0)
        warn("an instance is a mesh, so the curves among 'instances' are left out",
             "make a mesh of them with curves_to_mesh, or copy them to each point in a for_each");
      for (const ComponentKind kind : all_components) {
        if (const Component* component = source.find(kind)) key = hash_combine(key, component->version());
      }
    }
    Shared<InstanceSet> set =
        call.memo<InstanceSet>(key, [&] { return std::make_shared<const InstanceSet>(sources); });
    if (set->size() == 0) {
      throw Error("'instances' holds no mesh and no piece",
                  "give it a mesh, such as box_mesh or a file with faces");
    }
    return set;
  }
};

struct RealizeInstances final : Node {
  RealizeInstances() : Node("realize_instances", "Turns the instances of points and bodies into one mesh.") {
    details =
        "The copies follow any mesh that the geometry has, and replace the points and bodies that showed "
        "them. Each point's `name`, `color`, `velocity`, `age` and custom attributes go to the points of "
        "its copy.";
    world_role = WorldRole::Drops;
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry with instances."};
  Output<Geometry> result{this, "geometry", "The mesh, and the points and bodies that showed no instance."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    std::vector<Geometry> meshes;
    if (const Component* mesh = edited.find(ComponentKind::Mesh)) meshes.emplace_back(*mesh);
    for (const ComponentKind kind : all_components) {
      if (edited.size(kind) == 0 || !type_of_component(kind).posed || !has_instances(*edited.find(kind)))
        continue;
      Component& owners = edited.edit(kind);
      meshes.emplace_back(realize_instances(owners));
      edit_points(edited, kind, [&] {
        keep_points(owners, indices_where(read(owners.points(), builtin::instance), false));
      });
      owners.points().remove(builtin::instance.name);
    }
    if (!meshes.empty()) edited.set(*join(meshes).find(ComponentKind::Mesh));
    call.set(result, std::move(edited));
  }
};

struct InstanceBounds final : Node {
  InstanceBounds() : Node("instance_bounds", "Measures the instance of each point or body.") {
    details =
        "Writes `v@bounds_min` and `v@bounds_max`: the corners of the box round the instance, in its own "
        "axes and before the point's `scale`. Both are zero for a point that shows none.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry with instances."};
  Output<Geometry> result{this, "geometry", "The geometry with the two attributes."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : all_components) {
      if (edited.size(kind) == 0 || !type_of_component(kind).posed) continue;
      Attributes& owners = edited.edit(kind).points();
      auto [low, high] = instance_bounds(owners);
      owners.set("bounds_min", std::move(low));
      owners.set("bounds_max", std::move(high));
    }
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_instance_nodes(Registry& registry) {
  registry.add<InstanceOnPoints>();
  registry.add<RealizeInstances>();
  registry.add<InstanceBounds>();
}

}  // namespace scree
