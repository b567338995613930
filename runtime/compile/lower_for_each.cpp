// The for_each zone.
#include <algorithm>

#include "runtime/compile/for_each.hpp"
#include "runtime/compile/lowering.hpp"

namespace scree {

using namespace ir;

Outputs Lowering::lower_for_each(const ZoneKind& kind, const Yaml& node, Place place) {
  const ForEachNodes& nodes = for_each_nodes();
  Yaml sockets{.kind = Yaml::Kind::Map, .place = node.place};
  std::copy_if(node.entries.begin(), node.entries.end(), std::back_inserter(sockets.entries),
               [&](const Yaml::Entry& entry) {
                 return std::ranges::count(nodes.plan.inputs, entry.name(), &Socket::name) > 0;
               });
  const Outputs planned = lower_call(nodes.plan, sockets, place);
  const ValueId plan = *planned.find("plan"), count = *planned.find("count");
  const ValueId source = build_.call(nodes.source, {plan}, {for_each_table}, place);

  std::vector<std::pair<ValueId, Type>> columns;
  const Yaml* values = section(node, kind.names_key);
  for (const Yaml::Entry& entry : values != nullptr ? values->entries : std::vector<Yaml::Entry>()) {
    const Place at = entry.value->place;
    ValueId value = lower_value(*entry.value, std::nullopt, entry.name());
    if (value != none && graph_.type(value).type == Type::SoftVolume)
      value = build_.convert(value, Type::Float, at, "");
    if (value != none && !can_be_field(graph_.type(value).type)) {
      value = build_.error(
          at, fmt::format("an item of 'values' is a field, and cannot be {}", described(graph_.type(value))),
          "the body sees the names outside the zone, so link to it there");
    } else if (value != none && graph_.values[value].per_pair) {
      value = build_.error(at, "this reads `other`, which has a value only inside a neighbor function");
    }
    columns.emplace_back(build_.call(nodes.values, {plan, value}, {for_each_table}, at),
                         value != none ? graph_.type(value).type : Type::Float);
  }

  Op op{
      .kind = Op::Kind::Zone, .place = place, .operands = {{count, place}, {build_.constant(false), place}}};
  const Probed probed_before = probed_;
  {
    Scope scope;
    const Body body = open_body(kind, op, scope);
    const ValueId iteration = graph_.zones[op.index].clock;
    const Yaml& own_name = program_.documents[0]->nodes.emplace_back(
        Yaml{.kind = Yaml::Kind::Scalar, .place = place, .text = kind.own_name});
    declare(scope, {&own_name, &own_name}, Scope::Name::Kind::Element);
    declare(scope, values, Scope::Name::Kind::Value);
    for (Scope::Name& name : scope.names) {
      const Place at = name.written.key->place;
      give_value(name, [&] {
        if (name.kind == Scope::Name::Kind::Element)
          return build_.call(nodes.element, {plan, source, iteration}, {Type::Geometry}, at);
        const auto written = std::ranges::find(values->entries, name.written.key, &Yaml::Entry::key);
        const auto [column, type] = columns[written - values->entries.begin()];
        return build_.call(nodes.value, {column, iteration}, {type}, at);
      });
    }
    declare(scope, section(node, "nodes"), Scope::Name::Kind::Node);
    lower_names(scope);
    const Setting results(build_.entry, add_results_entry(scope, place));
    lower_zone_outputs(node, op, scope);
  }

  std::vector<StaticType> types;
  for (size_t i = 0; i < graph_.zones[op.index].items.size(); ++i) {
    Operand& result = op.operands[Zone::next(i)];
    result.value = build_.require_single(result.value, result.place, "an output of for_each");
    types.push_back(result.value != none ? graph_.type(result.value) : StaticType{});
    if (can_be_field(types[i].type) || types[i].type == Type::Geometry) continue;
    result.value = build_.error(result.place, fmt::format("for_each cannot give {}", described(types[i])),
                                "it joins geometries, and makes fields of single numbers, vectors and texts");
  }
  if (types.empty()) build_.error(place, "for_each has no outputs", "write `outputs: {geometry: $name}`");

  Outputs outputs = close_zone(std::move(op), probed_before);
  for (size_t i = 0; i < types.size(); ++i) {
    ValueId& value = outputs.named[i].second;
    if (value == none || types[i].type == Type::Geometry) continue;
    graph_.values[value].type = {for_each_table};
    value = build_.call(nodes.spread, {plan, value}, {types[i].type, true}, place);
  }
  return outputs;
}

}  // namespace scree
