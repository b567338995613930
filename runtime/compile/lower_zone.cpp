// What all zones share, and those that have state.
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

Outputs Lowering::lower_zone(const ZoneKind& kind, const Yaml& node, Place place) {
  graph_.entries[build_.entry].kind = Entry::Kind::Zone;
  std::vector<std::string> keys{"type", "description"};
  for (const Socket& key : kind.keys) keys.push_back(key.name);
  check_keys(node, keys, "socket");
  if (kind.spans_frames() && build_.zone != none) {
    build_.error(place, "a simulation cannot be inside another zone", "use a repeat zone here");
    return {};
  }
  const Setting nesting(nesting_, nesting_ + 1);
  check_nesting(place);
  return kind.is_independent() ? lower_for_each(kind, node, place) : lower_zone_with_state(kind, node, place);
}

Operand Lowering::lower_pass_count(const ZoneKind& kind, const Yaml& node, Place place) {
  if (const Yaml* count = node.find(kind.passes_key)) {
    const ValueId value = lower_as(*count, {Type::Int}, kind.passes_key);
    const Value* known = graph_.constant(value);
    if (kind.spans_frames() && known != nullptr && known->as<int32_t>() < 1)
      build_.error(count->place, "'substeps' must be at least 1", "`skip: true` holds the state");
    return {value, count->place};
  }
  const Socket& key = *std::ranges::find(kind.keys, kind.passes_key, &Socket::name);
  if (key.fallback.kind != Default::Kind::Required) return {lower_socket_default(key, place), place};
  const bool misspelled = std::ranges::any_of(node.entries, [&](const Yaml::Entry& entry) {
    return entry.name() != "type" && entry.name() != "description" &&
           std::ranges::count(kind.keys, entry.name(), &Socket::name) == 0;
  });
  if (!misspelled) {
    build_.error(place, fmt::format("{} needs '{}'", kind.name, key.name),
                 fmt::format("with `{}`, it is the most passes to make", kind.stop_key));
  }
  return {none, place};
}

Outputs Lowering::lower_zone_with_state(const ZoneKind& kind, const Yaml& node, Place place) {
  Op op{.kind = Op::Kind::Zone,
        .place = place,
        .operands = {lower_pass_count(kind, node, place), {build_.constant(false), place}}};
  if (const Yaml* stop = kind.stops_from_body ? nullptr : node.find(kind.stop_key))
    op.operands[Zone::stop] = {lower_as(*stop, {Type::Bool}, kind.stop_key), stop->place};

  std::vector<Type>& types = state_types_[graph_.label(build_.entry) + '@' + std::to_string(place.offset)];
  std::vector<Operand> initials;
  if (const Yaml* state = section(node, kind.names_key)) {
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
  const Probed probed_before = probed_;
  const size_t nodes_before = nodes_;
  while (true) {
    const size_t first_op = graph_.ops.size(), first_error = build_.report.size(),
                 first_link = graph_.links.size(), first_entry = graph_.entries.size();
    op.operands.resize(2);
    for (size_t i = 0; i < initials.size(); ++i) {
      const Operand initial{build_.convert(initials[i].value, types[i], initials[i].place, "the state item"),
                            initials[i].place};
      op.operands.insert(op.operands.end(), {initial, initial});
    }
    if (lower_body(kind, node, op, types)) break;
    for (size_t i = first_op; i < graph_.ops.size(); ++i)
      graph_.ops[i].discarded |= graph_.is_within(graph_.ops[i].zone, op.index);
    for (EntryId i = first_entry; i < graph_.entries.size(); ++i) {
      const EntryId parent = graph_.entries[i].parent;
      graph_.entries[i].is_discarded = parent == build_.entry || (parent != none && parent >= first_entry &&
                                                                  graph_.entries[parent].is_discarded);
    }
    graph_.links.resize(first_link);
    build_.report.truncate(first_error);
    probed_ = probed_before;
    nodes_ = nodes_before;
  }
  if (graph_.zones[op.index].items.empty() && kind.spans_frames())
    build_.error(place, "the simulation has no state", "write `state: {name: value}`");
  return close_zone(std::move(op), probed_before);
}

Outputs Lowering::close_zone(Op op, const Probed& probed_before) {
  const Place place = op.place;
  Zone& zone = graph_.zones[op.index];
  const size_t named_items = zone.items.size();
  std::vector<ValueId*> probed_inside;
  for (size_t i = 0; i < probed_.size(); ++i) {
    std::optional<ValueId>& probed = probed_[i];
    if (!probed || probed == probed_before[i] || probed == none) continue;
    probed_inside.push_back(&*probed);
    zone.items.push_back({.name = "<probe>", .is_probe = true});
    op.operands.push_back({build_.constant(Value::zero(graph_.type(*probed).type)), place});
    op.operands.push_back({*probed});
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
  for (size_t i = 0; i < probed_inside.size(); ++i)
    *probed_inside[i] = first + static_cast<ValueId>(named_items + i);

  Outputs outputs;
  for (ValueId i = 0; i < named_items; ++i)
    outputs.named.emplace_back(zone.items[i].name, known[i] ? first + i : none);
  outputs.choose_main(named_items);
  for (const Socket& own : zone.kind->outputs)
    outputs.named.emplace_back(own.name, first + static_cast<ValueId>(zone.items.size()));
  return outputs;
}

Lowering::Body Lowering::open_body(const ZoneKind& kind, Op& op, Scope& scope) {
  op.index = static_cast<ZoneId>(graph_.zones.size());
  scope = {.outer = scope_, .entry = build_.entry, .zone = op.index};
  const ValueId clock =
      build_.add(Op::Kind::Parameter, {kind.spans_frames() ? Type::Float : Type::Int}, op.place);
  graph_.ops.back().zone = op.index;
  graph_.zones.push_back({.kind = &kind,
                          .parent = build_.zone,
                          .depth = build_.zone == none ? 0 : graph_.zones[build_.zone].depth + 1,
                          .clock = clock});
  return {{build_.zone, op.index}, {scope_, &scope}};
}

/// For a name that the zone itself gives its body.
void Lowering::give_value(Scope::Name& name, FunctionRef<ValueId()> make) {
  name.entry = add_entry(name.written.name(), Entry::Kind::State, name.written.key->place);
  if (name.kind != Scope::Name::Kind::State) graph_.entries[name.entry].type = "of the pass";
  const Setting entry(build_.entry, name.entry);
  name.outputs = Outputs(make());
  name.progress = Scope::Name::Progress::Done;
  note_results(name.outputs);
  if (name.kind != Scope::Name::Kind::State) offer_to_probe(name.outputs);
}

EntryId Lowering::add_results_entry(const Scope& scope, Place place) {
  const EntryId entry = add_entry("next", Entry::Kind::Next, place);
  graph_.mentions.push_back({scope.entry, entry});
  return entry;
}

void Lowering::check_item_name(const ZoneKind& kind, const Yaml& key) {
  if (std::ranges::count(kind.outputs, key.text, &Socket::name) > 0)
    build_.error(key.place, fmt::format("'{}' is the zone's own output", key.text), "choose another name");
}

/// Fills in the zone's operands that its body gives. Where one is wider than its item, widens `types`
/// and returns false.
bool Lowering::lower_body(const ZoneKind& kind, const Yaml& node, Op& op, std::vector<Type>& types) {
  Scope scope;
  const Body body = open_body(kind, op, scope);
  declare(scope, section(node, kind.names_key), Scope::Name::Kind::State);
  for (uint32_t i = 0; i < scope.names.size(); ++i) {
    const Yaml& key = *scope.names[i].written.key;
    give_value(scope.names[i], [&] {
      const ValueId value = build_.add(Op::Kind::Parameter, {types[i]}, key.place);
      graph_.ops.back().index = i;
      check_item_name(kind, key);
      graph_.zones[op.index].items.push_back({key.text, value});
      op.operands[Zone::next(i)] = {op.operands[Zone::initial(i)].value != none ? value : none, key.place};
      return op.operands[Zone::next(i)].value;
    });
  }
  declare(scope, section(node, "nodes"), Scope::Name::Kind::Node);
  lower_names(scope);

  const Setting results(build_.entry, add_results_entry(scope, op.place));
  const bool settled = lower_next(node, op, types);
  if (const Yaml* stop = kind.stops_from_body ? node.find(kind.stop_key) : nullptr)
    op.operands[Zone::stop] = {lower_as(*stop, {Type::Bool}, kind.stop_key), stop->place};
  lower_zone_outputs(node, op, scope);
  return settled;
}

bool Lowering::lower_next(const Yaml& node, Op& op, std::vector<Type>& types) {
  bool settled = true;
  if (const Yaml* next = section(node, "next")) {
    std::vector<std::string> names;
    for (const Zone::Item& item : graph_.zones[op.index].items) names.push_back(item.name);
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
  return settled;
}

void Lowering::lower_zone_outputs(const Yaml& node, Op& op, Scope& scope) {
  if (const Yaml* outputs = section(node, "outputs")) {
    for (const Yaml::Entry& entry : outputs->entries) {
      check_name(*entry.key);
      check_item_name(*graph_.zones[op.index].kind, *entry.key);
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
}

}  // namespace scree
