// A node with its sockets.
#include <algorithm>
#include <unordered_set>

#include "core/geometry/builtin.hpp"
#include "runtime/compile/lowering.hpp"

namespace scree {

using namespace ir;

namespace {

/// Lets a node's declaration see and settle one use of it.
class NodeCheck final : public Check {
 public:
  NodeCheck(Builder& build, Op& op, const CallSite& site, const Yaml& written,
            std::vector<ValueInfo>& outputs)
      : build_(build), op_(op), site_(site), written_(written), outputs_(outputs) {}

  bool given(const InputSocket& input) const override { return written_.find(name(input)) != nullptr; }

  std::vector<StaticType> types(const InputSocket& input) const override {
    std::vector<StaticType> result;
    for (const Operand& operand : operands(input)) result.push_back(build_.graph.type(operand.value));
    return result;
  }

  std::optional<Value> literal(const InputSocket& input) const override {
    if (operands(input).size() != 1) return std::nullopt;
    const Value* known = build_.graph.constant(operands(input)[0].value);
    return known != nullptr && !known->is_field() ? std::optional(*known) : std::nullopt;
  }

  void convert(const InputSocket& input, Type type) override {
    for (Operand& operand : operands(input)) {
      // A list of three was read as a vector before its type was known.
      const bool from_list = operand.is_list && build_.graph.type(operand.value).type == Type::Vector;
      ValueId value = operand.value;
      if (from_list && type == Type::Rotation) value = build_.call("euler", {value}, operand.place);
      if (from_list && type == Type::Color) value = build_.call("rgb", {value}, operand.place);
      value = build_.convert(value, type, operand.place, "'" + name(input) + "'");
      if (!op_.node->inputs[input.index].field)
        value = build_.require_single(value, operand.place, "'" + name(input) + "'");
      failed = failed || value == none;
      if (value != none) operand.value = value;
    }
  }

  void set_type(const OutputSocket& output, StaticType type) override { outputs_[output.index].type = type; }

  void error(const InputSocket* input, std::string message, std::string hint) override {
    const Yaml* socket = input != nullptr ? written_.find(name(*input)) : nullptr;
    build_.error(socket != nullptr ? socket->place : op_.place, std::move(message), std::move(hint));
    failed = true;
  }

  bool is_made_by(const InputSocket& input, std::initializer_list<std::string_view> nodes) const override {
    return !operands(input).empty() && std::ranges::all_of(operands(input), [&](const Operand& operand) {
      const Node* maker = build_.graph.producer(operand.value).node;
      return maker != nullptr && std::ranges::count(nodes, maker->name) > 0;
    });
  }

  bool comes_from(const InputSocket& input, std::initializer_list<std::string_view> nodes) const override {
    return !operands(input).empty() &&
           std::ranges::all_of(operands(input), [&](const Operand& o) { return comes_from(o.value, nodes); });
  }

  void error_at_step(const InputSocket& input, std::string attribute, std::string message,
                     std::string hint) override {
    const Yaml* socket = written_.find(name(input));
    foreseen.push_back({none,
                        std::move(attribute),
                        {socket != nullptr ? socket->place : op_.place, std::move(message), std::move(hint),
                         build_.graph.uses_of_groups(build_.entry)}});
  }

  void ignore(const InputSocket& input) override {
    for (Operand& operand : operands(input))
      operand.value = build_.constant(Value::zero(build_.graph.type(operand.value).type));
  }

  bool failed = false;
  std::vector<Foreseen> foreseen;

 private:
  bool comes_from(ValueId value, std::initializer_list<std::string_view> nodes) const {
    const Graph& graph = build_.graph;
    std::unordered_set<ValueId> seen;
    for (std::vector<ValueId> pending{value}; !pending.empty();) {
      const Op& op = graph.producer(pending.back());
      pending.pop_back();
      if (op.kind != Op::Kind::Node || !op.node->variant.empty()) continue;
      if (std::ranges::count(nodes, op.node->name) > 0) return true;
      for (const Operand& operand : op.operands) {
        if (graph.type(operand.value) == graph.type(value) && seen.insert(operand.value).second)
          pending.push_back(operand.value);
      }
    }
    return false;
  }

  const std::string& name(const InputSocket& input) const { return op_.node->inputs[input.index].name; }
  std::span<Operand> operands(const InputSocket& input) const {
    return std::span(op_.operands)
        .subspan(site_.first[input.index], site_.first[input.index + 1] - site_.first[input.index]);
  }

  Builder& build_;
  Op& op_;
  const CallSite& site_;
  const Yaml& written_;
  std::vector<ValueInfo>& outputs_;
};

bool is_visible(const Socket& socket) { return socket.fallback.kind != Default::Kind::Hidden; }

bool has_socket(const Node& node, const std::string& name) {
  return name == "type" || name == "description" ||
         std::any_of(node.inputs.begin(), node.inputs.end(),
                     [&](const Socket& socket) { return socket.name == name && is_visible(socket); });
}

/// A default as a tree: a scalar, or a list of them. Its parts point at no source.
const Yaml& parse_default(std::string_view text, std::deque<Yaml>& nodes) {
  Yaml& root = nodes.emplace_back(Yaml{.kind = Yaml::Kind::Scalar, .text = std::string(text)});
  if (text == "\"\"" || text == "''") root.text.clear();
  if (!text.starts_with('[')) return root;
  root.kind = Yaml::Kind::List;
  for (text = text.substr(1, text.size() - 2); !text.empty();) {
    const size_t end = std::min(text.find(','), text.size());
    root.items.push_back(&parse_default(text.substr(0, end), nodes));
    text.remove_prefix(std::min(text.find_first_not_of(", ", end), text.size()));
  }
  return root;
}

}  // namespace

Outputs Lowering::lower_node(const Yaml& node) {
  ++nodes_;
  const Setting recursion(recursion_, recursion_ + 1);
  check_nesting(node.place);
  const Yaml* type = node.find("type");
  if (type == nullptr || !type->is_scalar()) {
    build_.error(type != nullptr ? type->place : graph_.entries[build_.entry].place, "this node has no type",
                 "write its kind after `type:`; " + reference_name() + " lists them");
    return {};
  }
  graph_.entries[build_.entry].type = type->text;
  const ValueId resolved = lower_graph_name(*type, "type");
  graph_.entries[build_.entry].resolved_type = resolved;
  const Value* name = graph_.constant(resolved);
  return name != nullptr ? lower_by_type(std::string(name->text()), node, type->place) : Outputs{};
}

Outputs Lowering::lower_by_type(const std::string& type, const Yaml& node, Place place) {
  const bool in_library =
      place.source != nullptr && is_in_library(place.source->path) && node.find("type")->text == type;
  if (const Node* known = in_library ? build_.registry.find_built_in(type) : build_.registry.find_node(type))
    return lower_call(*known, node, place);
  if (const ZoneKind* kind = find_zone_kind(type)) return lower_zone(*kind, node, place);
  if (type == "switch") return lower_switch(node, place);
  if (type == "none" && node.find("type")->text != "none") {
    const Yaml* geometry = node.find("geometry");
    Outputs passed(geometry != nullptr ? lower_as(*geometry, {Type::Geometry}, "geometry")
                                       : build_.constant(Geometry()));
    passed.named[0].first = "geometry";
    return passed;
  }
  if (is_name(type) && !build_.registry.groups().contains(type)) {
    report_unknown_type(type, place);
    return {};
  }
  GraphFile* file = find_group(type, place);
  return file != nullptr ? lower_group(*file, node, place) : Outputs{};
}

void Lowering::report_unknown_type(const std::string& type, Place place) {
  std::vector<std::string> names{"switch"};
  for (const ZoneKind& kind : zone_kinds()) names.push_back(kind.name);
  for (const auto& node : build_.registry.nodes()) names.push_back(node.first);
  for (const auto& group : build_.registry.groups()) names.push_back(group.first);
  std::string hint = suggest(type, names);
  if (!build_.registry.overloads(type).empty())
    hint = fmt::format("it is a function: write {}(...) as an expression", type);
  build_.error(place, fmt::format("unknown node type '{}'", type),
               hint.empty() ? reference_name() + " lists them; a group's path ends in .yaml" : hint);
}

Outputs Lowering::lower_call(const Node& node, const Yaml& written, Place place,
                             std::span<const Preset> presets) {
  const bool misspelled =
      !std::all_of(written.entries.begin(), written.entries.end(),
                   [&](const Yaml::Entry& entry) { return has_socket(node, entry.name()); });
  if (misspelled || written.find("description") != nullptr) {
    std::vector<std::string> sockets{"type", "description"};
    for (const Socket& socket : node.inputs) {
      if (is_visible(socket)) sockets.push_back(socket.name);
    }
    check_keys(written, sockets, "socket");
  }

  Op op{.kind = Op::Kind::Node, .place = place, .node = &node};
  CallSite site;
  bool whole = !misspelled;
  for (const Socket& socket : node.inputs) {
    site.first.push_back(static_cast<uint32_t>(op.operands.size()));
    const Yaml* given = is_visible(socket) ? written.find(socket.name) : nullptr;
    if (const auto preset = std::ranges::find(presets, socket.name, &Preset::first);
        preset != presets.end()) {
      op.operands.push_back({preset->second, place});
    } else if (given != nullptr) {
      lower_socket(socket, *given, op.operands, site.labels);
    } else if (socket.fallback.kind == Default::Kind::Required) {
      whole = false;
      if (!misspelled)
        build_.error(place, fmt::format("{} needs '{}'", node.name, socket.name), socket.description);
    } else if (socket.fallback.kind != Default::Kind::Optional && socket.fallback.text != "[]") {
      op.operands.push_back({lower_socket_default(socket, place), place});
    }
  }
  site.first.push_back(static_cast<uint32_t>(op.operands.size()));
  if (!site.labels.empty()) site.labels.resize(op.operands.size());

  const bool gives_fields =
      std::all_of(node.outputs.begin(), node.outputs.end(), [](const Socket& s) { return s.field; });
  bool per_pair = false;
  for (const Operand& operand : op.operands) {
    whole = whole && operand.value != none;
    if (operand.value == none || !graph_.values[operand.value].per_pair) continue;
    per_pair = true;
    if (gives_fields) continue;
    whole = false;
    build_.error(operand.place, "this reads `other`, which has a value only inside a neighbor function",
                 "wrap it, as in neighbor_sum($hits.neighbors, other.mass)");
  }
  std::vector<ValueInfo> types;
  for (const Socket& socket : node.outputs) {
    types.push_back({.type = {socket.type.value_or(Type::Float), socket.field}, .per_pair = per_pair});
  }
  if (whole) {
    NodeCheck check(build_, op, site, written, types);
    node.check(check);
    whole = !check.failed;
    for (Foreseen& each : check.foreseen) {
      each.op = static_cast<OpId>(graph_.ops.size());
      graph_.foreseen.push_back(std::move(each));
    }
  }

  // A faulty node still gives the outputs whose types are certain, so that its readers are checked too.
  if (!whole) {
    op.faulty = true;
    op.operands.clear();
    std::fill(site.first.begin(), site.first.end(), 0);
  }
  op.index = static_cast<uint32_t>(graph_.sites.size());
  graph_.sites.push_back(std::move(site));
  const ValueId first = build_.add(std::move(op), types);
  Outputs outputs;
  outputs.main = 0;
  for (ValueId i = 0; i < node.outputs.size(); ++i) {
    const Socket& socket = node.outputs[i];
    outputs.named.emplace_back(socket.name, whole || (socket.type && !socket.field) ? first + i : none);
  }
  return outputs;
}

void Lowering::lower_socket(const Socket& socket, const Yaml& yaml, std::vector<Operand>& operands,
                            std::vector<std::string>& labels) {
  const auto fault = [&](Place place, const std::string& what, std::string hint) {
    operands.push_back(
        {build_.error(place, fmt::format("'{}' takes {}", socket.name, what), std::move(hint))});
  };
  switch (socket.form) {
    case Socket::Form::One: {
      ValueId value = socket.type ? lower_as(yaml, {*socket.type, socket.field}, socket.name)
                                  : lower_value(yaml, std::nullopt, socket.name);
      if (!socket.type && !socket.field)
        value = build_.require_single(value, yaml.place, "'" + socket.name + "'");
      if (!socket.type && socket.field && value != none && !can_be_field(graph_.type(value).type)) {
        value = build_.convert(value, Type::Float, yaml.place, "'" + socket.name + "'");
      }
      check_choice(value, socket.choices, yaml.place, socket.name, socket.description);
      return operands.push_back({.value = value, .place = yaml.place, .is_list = yaml.is_list()});
    }
    case Socket::Form::Many: return lower_many(socket, yaml, operands);
    case Socket::Form::Pairs:
      if (!yaml.is_list()) return fault(yaml.place, "a list of index pairs", "write it as [[0, 1], [1, 2]]");
      for (const Yaml* pair : yaml.items) {
        if (pair->items.size() != 2)
          return fault(pair->place, "pairs of indices", "write it as [[0, 1], [1, 2]]");
        for (const Yaml* end : pair->items)
          operands.push_back({lower_as(*end, {Type::Int}, socket.name), end->place});
      }
      return;
    case Socket::Form::Attributes:
    case Socket::Form::Keys: break;
  }
  const bool keyed = socket.form == Socket::Form::Keys;
  if (!yaml.is_map())
    return fault(yaml.place, "a mapping",
                 keyed ? "write it as {0: 1, 2.5: 3}" : "write it as {mass: 2, f@heat: 1}");
  const auto first = static_cast<long>(operands.size());
  labels.resize(first);
  for (const Yaml::Entry& entry : yaml.entries) {
    std::string label = entry.name();
    if (!keyed) {
      operands.push_back(lower_attribute(entry, label));
      if (std::find(labels.begin() + first, labels.end(), label) != labels.end()) {
        operands.back().value =
            build_.error(entry.key->place, fmt::format("the attribute '{}' is set twice", label));
      }
    } else if (const auto key = parse_literal(label); key && key->type != Type::Bool) {
      const float number = from_words<float>(widen(key->words, key->type, Type::Float));
      label = fmt::format("{}", number);
      const ValueId value = lower_value(*entry.value, std::nullopt, socket.name);
      operands.push_back({.value = build_.require_single(value, entry.value->place, "a key"),
                          .place = entry.value->place,
                          .is_list = entry.value->is_list()});
    } else {
      fault(entry.key->place, fmt::format("numbers as its keys, not '{}'", label), "");
    }
    labels.push_back(std::move(label));
  }
}

void Lowering::lower_many(const Socket& socket, const Yaml& yaml, std::vector<Operand>& operands) {
  const std::vector<const Yaml*> lone{&yaml};
  const std::vector<const Yaml*>& items = yaml.is_list() ? yaml.items : lone;
  if (socket.type != Type::Vector || items.size() != 3) {
    for (const Yaml* item : items) {
      const ValueId value = socket.type ? lower_as(*item, {*socket.type, socket.field}, socket.name)
                                        : lower_value(*item, std::nullopt, socket.name);
      check_choice(value, socket.choices, item->place, socket.name);
      operands.push_back({value, item->place});
    }
    return;
  }
  std::vector<ValueId> values;
  for (const Yaml* item : items) values.push_back(lower_value(*item, Type::Vector, socket.name));
  const bool scalars = std::all_of(values.begin(), values.end(), [&](ValueId value) {
    return value != none && Builder::converts(graph_.type(value).type, Type::Float);
  });
  if (scalars) values = {build_.call("vec", values, yaml.place)};
  const std::string subject = "'" + socket.name + "'";
  for (size_t i = 0; i < values.size(); ++i) {
    const Place place = scalars ? yaml.place : items[i]->place;
    const ValueId value = build_.convert(values[i], Type::Vector, place, subject);
    operands.push_back({socket.field ? value : build_.require_single(value, place, subject), place});
  }
}

Operand Lowering::lower_attribute(const Yaml::Entry& entry, std::string& name) {
  const Place place = entry.key->place;
  std::optional<Type> type;
  std::tie(name, type) = split_spelling(name);
  const Builtin* builtin = find_builtin(name);
  if (!is_name(name) || (!type && builtin == nullptr)) {
    std::vector<std::string> names;
    for (const Builtin* known : all_builtins()) names.emplace_back(known->name);
    const std::string near = suggest(name, names);
    return {build_.error(place, fmt::format("unknown attribute '{}'", entry.name()),
                         near + (near.empty() ? "a" : " A") +
                             " custom attribute carries its type, as in f@heat or v@direction")};
  }
  if (builtin != nullptr && builtin->is(Builtin::ReadOnly)) {
    return {build_.error(place, fmt::format("the attribute '{}' is read-only", name),
                         name == "kind" ? "use create_constraints with `replace: true`" : "")};
  }
  if (builtin != nullptr && type.value_or(builtin->type) != builtin->type) {
    return {build_.error(
        place, fmt::format("'{}' is a built-in attribute, and {}", name, described({builtin->type})),
        fmt::format("write it as {}, or choose another name", name))};
  }
  const ValueId value = lower_as(*entry.value, {type ? *type : builtin->type, true}, entry.name());
  if (builtin != nullptr) check_choice(value, choices_of(*builtin), entry.value->place, name);
  return {value, entry.value->place};
}

ValueId Lowering::lower_socket_default(const Socket& socket, Place place) {
  if (const auto known = defaults_.find(&socket); known != defaults_.end()) return known->second;
  std::deque<Yaml> nodes;
  const Yaml& yaml = parse_default(socket.fallback.text, nodes);
  const Setting<Scope*> no_names(scope_, nullptr);
  const ValueId value = socket.type ? lower_as(yaml, {*socket.type, socket.field}, socket.name)
                                    : lower_value(yaml, std::nullopt, socket.name);
  if (value == none) return build_.error(place, fmt::format("the default of '{}' is faulty", socket.name));
  if (!graph_.producer(value).runs() && graph_.producer(value).kind != Op::Kind::Parameter)
    defaults_[&socket] = value;
  return value;
}

Outputs Lowering::lower_switch(const Yaml& node, Place place) {
  const size_t errors = build_.report.size();
  check_keys(node, {"type", "description", "condition", "then", "else"}, "socket");
  const bool misspelled = build_.report.size() > errors;
  const auto side = [&](const std::string& socket) -> Operand {
    const Yaml* yaml = node.find(socket);
    if (yaml == nullptr)
      return {misspelled ? none : build_.error(place, fmt::format("switch needs '{}'", socket))};
    return {socket == "condition" ? lower_as(*yaml, {Type::Bool, true}, socket)
                                  : lower_value(*yaml, std::nullopt, socket),
            yaml->place};
  };
  const Operand condition = side("condition"), then = side("then"), otherwise = side("else");
  return Outputs(build_.choose(condition, then, otherwise, place));
}

}  // namespace scree
