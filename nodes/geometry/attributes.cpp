// The nodes that write and remove attributes.
#include <algorithm>

#include "core/base/execution.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/node/elements.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

/// Stored on another domain, these would have no effect, and nothing would say why.
void check_domain(std::string_view name, Domain domain) {
  const Builtin* known = find_builtin(name);
  if (known == nullptr || known->domain == domain) return;
  if (!known->is(Builtin::Physics) && known != &builtin::position && known != &builtin::id) return;
  throw Error(fmt::format("'{}' belongs on the {} domain, not the {} domain", name, name_of(known->domain),
                          name_of(domain)),
              fmt::format("set it with `domain: {}`", name_of(known->domain)));
}

struct SetAttributes final : Node {
  SetAttributes() : Node("set_attributes", "Writes attributes.") {
    details =
        "All values see the attributes as they were before. Elements that are not selected keep their "
        "value, or get the default if the attribute is new.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to edit."};
  Input<Named> values{this, "values", required(),
                      "A value for each attribute, spelled as in expressions: `{mass: 2, f@heat: age * 3}`."};
  ElementSockets elements{this};
  Output<Geometry> result{this, "geometry", "The geometry with the new values."};

  void run(Call& call) const override {
    const Domain domain = elements.domain(call);
    const Field<bool> selection = call.get(elements.selection);
    std::vector<field::Assignment> assignments;
    bool renumbers = false;
    for (const std::string& name : call.labels(values)) {
      check_domain(name, domain);
      renumbers = renumbers || (name == builtin::id.name && selection.constant() == true);
      assignments.push_back({name, call.values(values)[assignments.size()].field()});
    }
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : elements.to_edit(call, edited)) {
      Component& component = edited.edit(kind);
      if (kind == ComponentKind::Curves && domain != Domain::Curve &&
          std::ranges::count(call.labels(values), closed_attribute) > 0)
        warn("`b@closed` on points does not close a curve", "set it with `domain: curve`");
      field::assign(component, domain, assignments, selection);
      if (renumbers) component.next_id = 0;
    }
    call.set(result, std::move(edited));
  }
};

struct RemoveAttributes final : Node {
  RemoveAttributes() : Node("remove_attributes", "Removes attributes from every domain.") {
    details =
        "A built-in attribute then reads as its default. A custom one that is not there gets a warning.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to edit."};
  Input<std::vector<std::string>> names{
      this, "names", required(), "The attributes, with or without their prefix: `[velocity, f@heat]`."};
  Input<ComponentKind> component = component_socket(this, omissible(), "The only component to edit.");
  Output<Geometry> result{this, "geometry", "The geometry without them."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    const std::vector<ComponentKind> kinds = chosen_components(call, component, edited);
    std::vector<std::string> present;
    for (const ComponentKind kind : kinds) {
      for (const Attributes& elements : edited.find(kind)->domains) {
        for (const auto& entry : elements) {
          if (!is_private(entry.name)) present.push_back(entry.name);
        }
      }
    }
    for (const std::string& spelling : call.get(names)) {
      const std::string name = split_spelling(spelling).first;
      const Builtin* known = find_builtin(name);
      if (is_private(name) || (known != nullptr && known->is(Builtin::ReadOnly))) {
        fail("'{}' is read-only, so it cannot be removed", name);
      }
      if (known == nullptr && !kinds.empty() &&
          std::find(present.begin(), present.end(), name) == present.end()) {
        warn(fmt::format("there is no attribute '{}' to remove", name), suggest(name, present));
      }
      for (const ComponentKind kind : kinds) {
        for (Attributes& elements : edited.edit(kind).domains) elements.remove(name);
      }
    }
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_attribute_nodes(Registry& registry) {
  registry.add<SetAttributes>();
  registry.add<RemoveAttributes>();
}

}  // namespace scree
