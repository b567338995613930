// Repeat and simulation zones.
#include <algorithm>

#include "runtime/compile/lowering.hpp"

namespace scree {

using namespace ir;

void Lowering::check_nesting(Place place) {
  // Nodes written in place nest anew in each group, so their total needs a bound of its own.
  if (nesting_ <= limits::nesting && recursion_ <= 2 * limits::nesting) return;
  build_.report.stop(place,
                     fmt::format("{} nests zones, groups and nodes deeper than the limit of {} levels",
                                 program_.path, limits::nesting),
                     "give inner nodes names, and link to them");
}

Outputs Lowering::lower_zone(const Yaml& node, bool simulation, Place place) {
  graph_.entries[build_.entry].kind = simulation ? Entry::Kind::Simulation : Entry::Kind::Repeat;
  const std::string passes = simulation ? "substeps" : "iterations";
  const size_t errors = build_.report.size();
  check_keys(
      node,
      {"type", "description", "state", "nodes", "next", "outputs", passes, simulation ? "skip" : "until"},
      "socket");
  if (simulation && build_.zone != none) {
    build_.error(place, "a simulation cannot be inside another zone", "use a repeat zone here");
    return {};
  }
  const Setting nesting(nesting_, nesting_ + 1);
  check_nesting(place);

  Op op{.kind = Op::Kind::Zone, .place = place, .operands = {{none, place}, {build_.constant(false), place}}};
  if (const Yaml* count = node.find(passes)) {
    op.operands[Zone::passes] = {lower_as(*count, {Type::Int}, passes), count->place};
    const Value* known = graph_.constant(op.operands[Zone::passes].value);
    if (simulation && known != nullptr && known->as<int32_t>() < 1) {
      build_.error(count->place, "'substeps' must be at least 1", "`skip: true` holds the state");
    }
  } else if (simulation) {
    op.operands[Zone::passes].value = build_.constant(1);
  } else if (build_.report.size() == errors) {
    build_.error(place, "repeat needs 'iterations'", "with `until`, it is the most passes to make");
  }
  if (const Yaml* skip = simulation ? node.find("skip") : nullptr) {
    op.operands[Zone::stop] = {lower_as(*skip, {Type::Bool}, "skip"), skip->place};
  }

  std::vector<Type>& types = state_types_[graph_.label(build_.entry) + '@' + std::to_string(place.offset)];
  std::vector<Operand> initials;
  if (const Yaml* state = section(node, "state")) {
    types.resize(state->entries.size(), Type::Bool);
    for (const Yaml::Entry& item : state->entries) {
      const Place at = item.value->place;
      const ValueId value =
          build_.require_single(lower_value(*item.value, std::nullopt, item.name()), at, "a state item");
      Type& type = types[initials.size()];
      if (value != none && !widens_to(graph_.type(value).type, type)) type = graph_.type(value).type;
      if (type == Type::Graph) build_.error(at, "a graph is chosen when compiling, so it cannot be state");
      initials.push_back({value, at});
    }
  }

  // The body is lowered again for as long as a next value widens its item.
  const std::optional<ValueId> probed_before = probed_;
  const size_t nodes_before = nodes_;
  while (true) {
    const size_t first_op = graph_.ops.size(), first_error = build_.report.size(),
                 first_link = graph_.links.size();
    op.operands.resize(2);
    for (size_t i = 0; i < initials.size(); ++i) {
      const Operand initial{build_.convert(initials[i].value, types[i], initials[i].place, "the state item"),
                            initials[i].place};
      op.operands.insert(op.operands.end(), {initial, initial});
    }
    if (lower_body(node, simulation, op, types)) break;
    for (size_t i = first_op; i < graph_.ops.size(); ++i)
      graph_.ops[i].discarded |= graph_.is_within(graph_.ops[i].zone, op.index);
    graph_.links.resize(first_link);
    build_.report.truncate(first_error);
    probed_ = probed_before;
    nodes_ = nodes_before;
  }

  Zone& zone = graph_.zones[op.index];
  const size_t named_items = zone.items.size();
  const bool probed_inside = probed_ != probed_before && *probed_ != none;
  if (probed_inside) {
    zone.items.push_back({"<probe>"});
    op.operands.push_back({build_.constant(Value::zero(graph_.type(*probed_).type)), place});
    op.operands.push_back({*probed_});
  }
  std::vector<ValueInfo> results;
  std::vector<bool> known;
  for (size_t i = 0; i < zone.items.size(); ++i) {
    const ValueId value = op.operands[Zone::next(i)].value;
    known.push_back(value != none);
    results.push_back(value != none ? graph_.values[value] : ValueInfo{});
  }
  results.push_back({.type = {Type::Int}});
  op.faulty =
      std::any_of(op.operands.begin(), op.operands.end(), [](const Operand& o) { return o.value == none; });
  zone.op = static_cast<OpId>(graph_.ops.size());
  const ValueId first = build_.add(std::move(op), results);
  if (probed_inside) probed_ = first + static_cast<ValueId>(named_items);

  Outputs outputs;
  for (ValueId i = 0; i < named_items; ++i)
    outputs.named.emplace_back(zone.items[i].name, known[i] ? first + i : none);
  outputs.choose_main(named_items);
  if (!simulation) outputs.named.emplace_back("iterations", first + static_cast<ValueId>(zone.items.size()));
  if (named_items == 0 && simulation)
    build_.error(place, "the simulation has no state", "write `state: {name: value}`");
  return outputs;
}

/// Fills in the zone's operands that its body gives. Where one is wider than its item, widens `types`
/// and returns false.
bool Lowering::lower_body(const Yaml& node, bool simulation, Op& op, std::vector<Type>& types) {
  Zone zone{.simulation = simulation,
            .parent = build_.zone,
            .depth = build_.zone == none ? 0 : graph_.zones[build_.zone].depth + 1};
  op.index = static_cast<ZoneId>(graph_.zones.size());
  Scope scope{.outer = scope_, .entry = build_.entry};
  const Setting in_zone(build_.zone, op.index);
  const Setting in_scope(scope_, &scope);
  const auto parameter = [&](Type type, Place place) {
    const ValueId value = build_.add(Op::Kind::Parameter, {type}, place);
    graph_.ops.back().index = static_cast<uint32_t>(zone.items.size());
    return value;
  };
  const auto check_item_name = [&](const Yaml& key) {
    if (!simulation && key.text == "iterations")
      build_.error(key.place, "'iterations' is the zone's own output", "choose another name");
  };

  declare(scope, section(node, "state"), Scope::Name::Kind::State);
  for (Scope::Name& item : scope.names) {
    const size_t i = zone.items.size();
    const Setting entry(build_.entry,
                        add_entry(item.written.name(), Entry::Kind::State, item.written.key->place));
    const ValueId value = parameter(types[i], item.written.key->place);
    check_item_name(*item.written.key);
    zone.items.push_back({item.written.name(), value});
    item.entry = build_.entry;
    item.progress = Scope::Name::Progress::Done;
    item.outputs = Outputs(op.operands[Zone::initial(i)].value != none ? value : none);
    op.operands[Zone::next(i)] = {item.outputs.named[0].second, item.written.key->place};
  }
  zone.clock = parameter(simulation ? Type::Float : Type::Int, op.place);
  graph_.zones.push_back(zone);
  declare(scope, section(node, "nodes"), Scope::Name::Kind::Node);
  lower_names(scope);

  bool settled = true;
  const Setting results(build_.entry, add_entry("next", Entry::Kind::Next, op.place));
  graph_.mentions.push_back({scope.entry, build_.entry});
  if (const Yaml* next = section(node, "next")) {
    std::vector<std::string> names;
    for (const Zone::Item& item : zone.items) names.push_back(item.name);
    for (const Yaml::Entry& entry : next->entries) {
      const size_t i = std::find(names.begin(), names.end(), entry.name()) - names.begin();
      const Place at = entry.value->place;
      if (i == names.size()) {
        const std::string near = suggest(entry.name(), names);
        build_.error(
            entry.key->place, fmt::format("'{}' is not a state item", entry.name()),
            near.empty() ? "give it an initial value under `state`, or list it under `outputs`" : near);
        continue;
      }
      const bool reads_lists = types[i] == Type::Rotation || types[i] == Type::Color;
      ValueId value =
          lower_value(*entry.value, reads_lists ? std::optional(types[i]) : std::nullopt, entry.name());
      if (op.operands[Zone::initial(i)].value == none) value = none;
      if (value != none && graph_.type(value).type != types[i] &&
          widens_to(types[i], graph_.type(value).type)) {
        types[i] = graph_.type(value).type;
        settled = false;
      }
      value = build_.convert(value, types[i], at, fmt::format("the state item '{}'", entry.name()));
      op.operands[Zone::next(i)] = {build_.require_single(value, at, "a state item"), at};
    }
  }
  if (const Yaml* until = simulation ? nullptr : node.find("until")) {
    op.operands[Zone::stop] = {lower_as(*until, {Type::Bool}, "until"), until->place};
  }
  if (const Yaml* outputs = section(node, "outputs")) {
    for (const Yaml::Entry& entry : outputs->entries) {
      check_name(*entry.key);
      check_item_name(*entry.key);
      if (const Scope::Name* taken = scope.find(entry.name());
          taken != nullptr && taken->kind == Scope::Name::Kind::State) {
        build_.error(entry.key->place,
                     fmt::format("'{}' is already a state item, and so an output", entry.name()));
      }
      ValueId value = lower_value(*entry.value, std::nullopt, entry.name());
      if (value != none && graph_.type(value).type == Type::Graph)
        value =
            build_.error(entry.value->place, "a graph is chosen when compiling, so a zone cannot give one");
      const ValueId zero = value != none ? build_.constant(Value::zero(graph_.type(value).type)) : none;
      op.operands.insert(op.operands.end(), {{zero, entry.key->place}, {value, entry.value->place}});
      graph_.zones[op.index].items.push_back({entry.name()});
    }
  }
  return settled;
}

}  // namespace scree
