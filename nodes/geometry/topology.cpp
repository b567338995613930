// The nodes that add, remove and reorder elements.
#include "core/geometry/topology.hpp"

#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/references.hpp"
#include "core/node/elements.hpp"
#include "core/node/links.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct AddEdges final : Node {
  AddEdges() : Node("add_edges", "Joins points by new edges, given by `pairs`, `to` or `neighbors`.") {}

  Input<Geometry> geometry{this, "geometry", required(),
                           "Points or a mesh. For bodies, use create_constraints."};
  LinkSockets links{this, LinkSockets::Ends::Points};
  Input<ComponentKind> component =
      component_socket(this, omissible(), "The component to work on: by default the points, else the mesh.");
  Output<Geometry> result{this, "geometry", "The geometry, with the new edges after those it had."};

  void check(Check& check) const override { links.check(check); }

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    const std::vector<ComponentKind> kinds = chosen_components(call, component, edited);
    const ComponentKind kind =
        kinds.empty() ? call.find(component).value_or(ComponentKind::Points) : kinds[0];
    if (kind == ComponentKind::Physics) {
      throw Error("an edge between bodies is a constraint, which add_edges cannot make",
                  "use create_constraints");
    }
    if (!has_domain(kind, Domain::Edge)) {
      throw Error(fmt::format("the {} component has no edges", name_of(kind)), "use curves_to_points first");
    }
    Component& joined = edited.edit(kind);
    append(joined.edges(), links.new_edges(call, joined));
    call.set(result, std::move(edited));
  }
};

struct DuplicatePoints final : Node {
  DuplicatePoints() : Node("duplicate_points", "Puts several copies in place of each point or body.") {
    details =
        "`i@copy` numbers a point's copies from 0. Copy 0 is the point itself: it keeps the id and the "
        "edges. The others get new ids, so random fields tell them apart. A point that is not selected "
        "stays single. On a curve, the copies follow the point.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to edit."};
  Input<Field<int32_t>> count{this, "count", required(),
                              "How many there are of each afterwards; 0 removes it."};
  ElementSockets elements{this, false};
  Output<Geometry> result{this, "geometry", "The copies, those of each point together."};

  void run(Call& call) const override {
    const Field<int32_t> counts = field::select(call.get(elements.selection), call.get(count), 1);
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : elements.to_edit(call, edited)) {
      Component& component = edited.edit(kind);
      const Array wanted = field::evaluate(component, Domain::Point, counts);
      edit_points(edited, kind, [&] {
        Array copies = duplicate_points(component, wanted);
        component.points().set("copy", std::move(copies));
      });
    }
    call.set(result, std::move(edited));
  }
};

struct Delete final : Node {
  Delete() : Node("delete", "Removes the selected elements, and keeps the order of the rest.") {
    details =
        "An edge or a constraint goes when one of its ends does, and a face with any of its parts. A curve "
        "closes up over the points that it loses, and goes with its last.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to edit."};
  ElementSockets elements{this};
  Output<Geometry> result{this, "geometry", "What is left."};

  void run(Call& call) const override {
    const Domain domain = elements.domain(call);
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : elements.to_edit(call, edited)) {
      Component& component = edited.edit(kind);
      const Array flags = field::evaluate(component, domain, call.get(elements.selection));
      edit_points(edited, kind, [&] { remove_elements(component, domain, flags); });
    }
    call.set(result, std::move(edited));
  }
};

struct Reorder final : Node {
  Reorder() : Node("reorder", "Puts points or bodies in another order, with their ids, edges and faces.") {
    details = "`order: original_index` with `reverse: true` undoes the sorting of particle_collision.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to edit."};
  Input<Field<int32_t>> order{this, "order", required(), "Each index once. out[i] = in[order[i]]."};
  Input<bool> reverse{this, "reverse", "false",
                      "The order says where each point goes: out[order[i]] = in[i]."};
  Input<ComponentKind> component = component_socket(this, omissible(), "The only component to edit.");
  Output<Geometry> result{this, "geometry", "The geometry in its new order."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : chosen_components(call, component, edited)) {
      Component& sorted = edited.edit(kind);
      const Array places = field::evaluate(sorted, Domain::Point, call.get(order));
      edit_points(edited, kind, [&] { reorder_points(sorted, places, call.get(reverse)); });
    }
    call.set(result, std::move(edited));
  }
};

struct JoinGeometry final : Node {
  JoinGeometry() : Node("join_geometry", "Puts geometries together, each component in the order given.") {
    details =
        "An attribute that one side lacks gets its default, or zero. Types that differ widen, or are an "
        "error. Bodies that are joined to a world enter it at its next step.";
  }

  Input<std::vector<Geometry>> geometry{this, "geometry", required(), "The geometries."};
  Input<JoinIds> ids{this,
                     "ids",
                     "unique",
                     "With `unique`, the first geometry keeps its ids and the rest get new ones. With "
                     "`keep`, all keep theirs.",
                     {"unique", "keep"}};
  Output<Geometry> result{this, "geometry", "All of them."};

  void run(Call& call) const override {
    std::vector<Geometry> parts;
    parts.reserve(call.values(geometry).size());
    for (Value& part : call.values(geometry)) parts.push_back(std::move(part.edit_geometry()));
    call.set(result, join(std::move(parts), call.get(ids)));
  }
};

struct ExtractComponent final : Node {
  ExtractComponent() : Node("extract_component", "Keeps one component of a geometry and drops the others.") {}

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to take it from."};
  Input<ComponentKind> component = component_socket(this, required(), "The one to keep.");
  Output<Geometry> result{this, "geometry", "That component alone; empty if there is none."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : all_components) {
      if (kind != call.get(component)) edit_points(edited, kind, [&] { edited.remove(kind); });
    }
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_topology_nodes(Registry& registry) {
  registry.add<AddEdges>();
  registry.add<DuplicatePoints>();
  registry.add<Delete>();
  registry.add<Reorder>();
  registry.add<JoinGeometry>();
  registry.add<ExtractComponent>();
}

}  // namespace scree
