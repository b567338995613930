// The nodes that write, remove and sum up attributes.
#include <algorithm>

#include "core/base/execution.hpp"
#include "core/field/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/statistics.hpp"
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

struct Statistic final : Node {
  Statistic() : Node("statistic", "Counts the selected elements, and sums up a value over them.") {
    details =
        "Vectors and colors are taken component by component, so `min` and `max` of `position` are the "
        "bounds. A bool counts as 0 or 1. Everything is zero when nothing is selected. Sums are made in "
        "double precision and in a fixed order.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to read."};
  Input<AnyField> value{this, "value", "0", "A bool, int, float, vector or color."};
  ElementSockets elements{this};
  Output<int32_t> count{this, "count", "How many elements are selected."};
  Output<Value> sum{this, "sum", "The sum of the values."};
  Output<Value> mean{this, "mean", "Their mean, which for ints is a float."};
  Output<Value> min{this, "min", "The smallest."};
  Output<Value> max{this, "max", "The largest."};

  void check(Check& check) const override {
    const std::vector<StaticType> types = check.types(value);
    Type type = types.empty() ? Type::Float : std::max(types[0].type, Type::Int);
    if (type > Type::Vector && type != Type::Color) {
      check.error(&value, fmt::format("a {} cannot be summed", name_of(type)),
                  "give a bool, int, float, vector or color");
      type = Type::Float;
    }
    for (const Output<Value>* output : {&sum, &min, &max}) check.set_type(*output, {type});
    check.set_type(mean, {std::max(type, Type::Float)});
  }

  void run(Call& call) const override {
    const AnyField field = call.get(value);
    const Type type = std::max(field.type, Type::Int);
    const Statistics found = measure(call, field);
    if (type == Type::Int && call.wants(sum) && (found.sum[0] > INT32_MAX || found.sum[0] < INT32_MIN)) {
      throw Error(fmt::format("the sum, {:.0f}, does not fit in an int", found.sum[0]),
                  "sum float(value) instead");
    }
    call.set(count, static_cast<int32_t>(found.count));
    if (call.wants(sum)) call.set(sum, rounded(found.sum, type));
    call.set(mean, rounded(found.sum, std::max(type, Type::Float), std::max<size_t>(found.count, 1)));
    call.set(min, rounded(found.min, type));
    call.set(max, rounded(found.max, type));
  }

  Statistics measure(const Call& call, const AnyField& field) const {
    const Geometry source = call.get(geometry);
    const Component* component = elements.to_read(call, source);
    if (component == nullptr) return {};
    const Domain domain = elements.domain(call);
    const Field<bool> selection = call.get(elements.selection);
    if (selection.constant() != true) {
      const auto arrays = evaluate_selected(*component, domain, {field}, selection);
      return statistics_of(arrays[0], &arrays[1]);
    }
    if (field.constant_words() == Words{}) return {(*component)[domain].size()};
    return statistics_of(field::evaluate(*component, domain, field));
  }

  static Value rounded(const std::array<double, 4>& planes, Type type, size_t divisor = 1) {
    if (type == Type::Int) return static_cast<int32_t>(planes[0]);
    Words words{};
    for (int p = 0; p < plane_count(type); ++p) words[p] = to_words(float(planes[p] / double(divisor)))[0];
    return {type, words};
  }
};

}  // namespace

void add_attribute_nodes(Registry& registry) {
  registry.add<SetAttributes>();
  registry.add<RemoveAttributes>();
  registry.add<Statistic>();
}

}  // namespace scree
