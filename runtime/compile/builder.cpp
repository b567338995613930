#include "runtime/compile/builder.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"
#include "core/base/option_names.hpp"

namespace scree {

using namespace ir;

namespace {

const Function& path_from_text() {
  static const Function function{
      "path", {{"file", Type::String}, {"text", Type::String}}, Type::Path, [](std::span<const Value> in) {
        return Value(Path{path_beside(in[0].text(), in[1].text())});
      }};
  return function;
}

const Function& text_from_path() {
  static const Function function{"text", {{"path", Type::Path}}, Type::String, [](std::span<const Value> in) {
                                   return Value(in[0].text());
                                 }};
  return function;
}

std::string conversion_hint(Type from, Type to) {
  if (from == Type::Float && to == Type::Int) return "round it with int(...), or divide with //";
  if (is_scalar(from) && to == Type::Bool) return "compare it, as in `x != 0`";
  if (from == Type::Vector && is_scalar(to)) return "take a component with .x, .y or .z, or its length(...)";
  if (widens_to(from, Type::Vector) && to == Type::Rotation)
    return "write [x, y, z] in degrees, or euler(...)";
  if (widens_to(from, Type::Vector) && to == Type::Color) return "write [r, g, b], or rgb(...)";
  if (is_plain(from) && to == Type::String) return "fill it into text with ${...}";
  if (from == Type::Geometry && to == Type::Shape)
    return "make a shape of it with convex_hull_shape or mesh_shape";
  if (from == Type::Geometry && to == Type::SoftVolume) return "make a volume of it with soft_volume";
  if (from == Type::Geometry && to == Type::Sdf)
    return "make a distance field of it with mesh_to_sdf or points_to_sdf";
  if (from == Type::Sdf && to == Type::Geometry) return "make a mesh of it with sdf_to_mesh";
  if (from == Type::Sdf && widens_to(to, Type::Vector)) return "read it with sample_sdf";
  if (from == Type::Geometry && to == Type::Neighbors) return "link to the list, as in $name.neighbors";
  if (from == Type::Geometry && widens_to(to, Type::Vector))
    return "measure it with statistic or sample_index";
  if (from == Type::Shape && to == Type::Geometry) return "make bodies of it with rigid_bodies";
  if ((from == Type::Path || from == Type::String) && to == Type::Geometry)
    return "read it with read_geometry";
  return {};
}

bool is_operator(std::string_view name) {
  return name == "neg" || name == "not" || name == "and" || name == "or" || name[0] < 'a';
}

}  // namespace

std::string reference_name(std::string_view subject) {
  return is_command_line() ? fmt::format("`scree nodes{}`", subject) : "the node reference";
}

std::string described(StaticType type) {
  if (type.type == Type::Neighbors) return "a neighbor list";
  return fmt::format("{} {}{}", type.type == Type::Int || type.type == Type::Sdf ? "an" : "a",
                     name_of(type.type), type.field ? " field" : "");
}

ValueId Builder::error(Place place, std::string message, std::string hint) {
  report.add({place, std::move(message), std::move(hint), graph.uses_of_groups(entry)});
  return none;
}

void Builder::count_operations(size_t count, Place place) {
  const size_t before = std::exchange(operations_, operations_ + count);
  if (before / 4096 != operations_ / 4096) {
    check_canceled();
    require_memory(graph.ops.size() * sizeof(Op) * 3);
  }
  if (operations_ <= limits::operations) return;
  report.stop(
      place.source != nullptr || entry == none ? place : graph.entries[entry].place,
      fmt::format("the graph is past the limit of {} operations once its groups and aliases are expanded",
                  limits::operations),
      "read large data from a file, and repeat work with a repeat zone");
}

ValueId Builder::add(Op op, std::span<const ValueInfo> outputs) {
  count_operations(1, op.place);
  if (op.runs() || op.kind == Op::Kind::Parameter) op.zone = zone;
  op.entry = entry;
  return graph.add(std::move(op), outputs);
}

ValueId Builder::add(Op::Kind kind, StaticType type, Place place, std::vector<Operand> operands) {
  const bool per_pair = std::any_of(operands.begin(), operands.end(), [&](const Operand& operand) {
    return graph.values[operand.value].per_pair;
  });
  const ValueInfo output{.type = type, .per_pair = per_pair};
  return add({.kind = kind, .place = place, .operands = std::move(operands)}, {&output, 1});
}

ValueId Builder::constant(Value value, Place place) {
  const ValueId id = add(Op::Kind::Constant, {value.type(), value.is_field()}, place);
  graph.ops.back().index = static_cast<uint32_t>(graph.constants.size());
  graph.constants.push_back(std::move(value));
  return id;
}

ValueId Builder::clock(Op::Kind kind) {
  ValueId& value = clocks_[static_cast<int>(kind) - static_cast<int>(Op::Kind::Frame)];
  if (value == none) value = add(kind, {kind == Op::Kind::Frame ? Type::Int : Type::Float}, {});
  return value;
}

ValueId Builder::call(std::string_view name, std::vector<ValueId> arguments, Place place) {
  const std::span<const Function> overloads = registry.overloads(name);
  if (overloads.empty()) return report_no_overload(name, {}, place);
  if (std::count(arguments.begin(), arguments.end(), none) > 0) return none;
  for (const Function& function : overloads) {
    const auto fits = [&](ValueId argument, const Function::Parameter& parameter) {
      const Type type = graph.type(argument).type;
      return converts(type, parameter.type) &&
             (name != "text" || type == parameter.type || type == Type::Path);
    };
    if (!std::equal(arguments.begin(), arguments.end(), function.parameters.begin(),
                    function.parameters.end(), fits)) {
      continue;
    }
    for (size_t i = 0; i < arguments.size(); ++i)
      arguments[i] = widen_to(arguments[i], function.parameters[i].type, place);
    return call(function, arguments, place);
  }
  return report_no_overload(name, arguments, place);
}

ValueId Builder::call(const Function& function, const std::vector<ValueId>& arguments, Place place) {
  ValueInfo result{.type = {function.result, function.reads != Function::Reads::Arguments}};
  std::vector<Value> known;
  for (const ValueId argument : arguments) {
    if (argument == none) return none;
    result.type.field |= graph.type(argument).field;
    result.per_pair |= graph.values[argument].per_pair;
    if (const Value* value = graph.constant(argument)) known.push_back(*value);
  }
  if (function.reads == Function::Reads::Neighbor) result.per_pair = true;
  if (function.reads == Function::Reads::Pairs) result.per_pair = false;

  // Joined texts can double with every node, which is the run's memory to limit.
  if (known.size() == arguments.size() && function.result != Type::String) {
    try {
      const ValueId folded = constant(function.call(known), place);
      graph.values[folded].type = result.type;
      graph.values[folded].per_pair = result.per_pair;
      if (graph.constants.back().is_field() ||
          (!is_plain(function.result) && function.result != Type::Path)) {
        graph.ops.back().function = &function;
        for (const ValueId argument : arguments) graph.ops.back().operands.push_back({argument, place});
      }
      return folded;
    } catch (const Error& problem) {
      return error(place, problem.what(), problem.hint());
    }
  }
  Op op{.kind = Op::Kind::Function, .place = place, .function = &function};
  for (const ValueId argument : arguments) op.operands.push_back({argument, place});
  return add(std::move(op), {&result, 1});
}

ValueId Builder::call(const Node& node, const std::vector<ValueId>& arguments, StaticType result,
                      Place place) {
  if (std::count(arguments.begin(), arguments.end(), none) > 0) return none;
  Op op{.kind = Op::Kind::Node,
        .index = static_cast<uint32_t>(graph.sites.size()),
        .place = place,
        .node = &node};
  CallSite& site = graph.sites.emplace_back(CallSite{.first = {0}});
  for (const ValueId argument : arguments) {
    op.operands.push_back({argument, place});
    site.first.push_back(static_cast<uint32_t>(op.operands.size()));
  }
  const ValueInfo output{.type = result};
  return add(std::move(op), {&output, 1});
}

ValueId Builder::report_no_overload(std::string_view name, const std::vector<ValueId>& arguments,
                                    Place place) {
  const std::span<const Function> overloads = registry.overloads(name);
  if (overloads.empty()) {
    if (registry.find_node(name) != nullptr) {
      return error(place, fmt::format("{} is a node, not a function", name),
                   fmt::format("add it under `nodes` as {{type: {}}}, and link to it with $", name));
    }
    constexpr std::pair<std::string_view, const char*> habits[] = {{"pow", "write x ^ y"},
                                                                   {"mod", "write x % y"},
                                                                   {"lerp", "write mix(a, b, t)"},
                                                                   {"fit", "write remap(...)"}};
    std::vector<std::string> names{"if", "sample"};
    for (const auto& [known, functions] : registry.functions()) {
      if (!is_operator(known) && !functions[0].description.empty()) names.push_back(known);
    }
    std::string hint = suggest(name, names);
    for (const auto& [habit, way] : habits) {
      if (habit == name) hint = way;
    }
    return error(place, fmt::format("unknown function '{}'", name),
                 hint.empty() ? reference_name(" functions") + " lists the functions" : hint);
  }
  std::vector<std::string> given, forms;
  for (const ValueId argument : arguments) given.push_back(described({graph.type(argument).type}));
  for (const Function& function : overloads) {
    std::string form;
    for (const Function::Parameter& parameter : function.parameters) {
      form += fmt::format("{}{}", form.empty() ? "" : ", ", name_of(parameter.type));
      if (!is_operator(name)) form += " " + parameter.name;
    }
    forms.push_back("(" + form + ")");
  }
  const std::string_view spelling = name == "neg" ? "-" : name == "text" ? "${...}" : name;
  return error(place,
               fmt::format("'{}' cannot take {}", spelling, given.empty() ? "no arguments" : listed(given)),
               "it takes " + listed(forms, "or"));
}

ValueId Builder::choose(Operand condition, Operand then, Operand otherwise, Place place) {
  if (condition.value == none || then.value == none || otherwise.value == none) return none;
  const Type a = graph.type(then.value).type, b = graph.type(otherwise.value).type;
  const bool per_element = graph.type(condition.value).field;
  std::optional<Type> type = common_type(a, b);
  if (!type) {
    return error(place, fmt::format("one side is {} and the other {}", described({a}), described({b})),
                 "both sides need one type; `empty` is no geometry");
  }
  if (*type == Type::Graph) return error(place, "a graph is chosen when compiling, so it cannot be switched");
  if (per_element && *type == Type::SoftVolume) type = Type::Float;
  if (per_element && !can_be_field(*type)) {
    return error(
        condition.place,
        fmt::format("the condition is a field, but choosing {} needs a single value", described({*type})),
        "reduce the field with statistic, or use it as a `selection`");
  }
  then.value = widen_to(then.value, *type, then.place);
  otherwise.value = widen_to(otherwise.value, *type, otherwise.place);
  if (per_element) return call("if", {condition.value, then.value, otherwise.value}, place);

  const StaticType result{*type, graph.type(then.value).field || graph.type(otherwise.value).field};
  // A constant choice of geometry stays a switch, so that ownership does not depend on the constant.
  if (const Value* known = graph.constant(condition.value); known != nullptr && *type != Type::Geometry) {
    const ValueId chosen = known->as<bool>() ? then.value : otherwise.value;
    if (graph.type(chosen) == result) return chosen;
  }
  return add(Op::Kind::Switch, result, place, {condition, then, otherwise});
}

bool Builder::converts(Type from, Type to) {
  if (from == Type::SoftVolume && widens_to(Type::Float, to)) return true;
  return widens_to(from, to) || (from == Type::Path && to == Type::String) ||
         (from == Type::String && to == Type::Path);
}

std::optional<Type> Builder::common_type(Type a, Type b) {
  for (const Type type : {a, b, Type::Float}) {
    if (converts(a, type) && converts(b, type)) return type;
  }
  return std::nullopt;
}

ValueId Builder::widen_to(ValueId value, Type type, Place place) {
  if (value == none || graph.type(value).type == type) return value;
  const StaticType from = graph.type(value);
  if (from.type == Type::SoftVolume) return widen_to(call("strength", {value}, place), type, place);
  if (type == Type::String) return call(text_from_path(), {value}, place);
  if (type == Type::Path) {
    const ValueId file = constant(Value(place.source != nullptr ? place.source->path : std::string()));
    return call(path_from_text(), {file, require_single(value, place, "a path")}, place);
  }
  if (const Value* known = graph.constant(value); known != nullptr && !from.field) {
    return constant(widen(*known, type), place);
  }
  return add(Op::Kind::Widen, {type, from.field}, place, {{value, place}});
}

ValueId Builder::convert(ValueId value, Type type, Place place, std::string_view subject) {
  if (value == none) return none;
  const StaticType from = graph.type(value);
  if (converts(from.type, type)) return widen_to(value, type, place);
  return error(place, fmt::format("{} takes {}, not {}", subject, described({type}), described(from)),
               conversion_hint(from.type, type));
}

ValueId Builder::require_single(ValueId value, Place place, std::string_view subject) {
  if (value == none || !graph.type(value).field) return value;
  const Node* node = entry != none ? registry.find_node(graph.entries[entry].type) : nullptr;
  const bool makes_shape = node != nullptr && !node->outputs.empty() && node->outputs[0].type == Type::Shape;
  return error(
      place, fmt::format("{} needs a single value, but this is a field, with a value per element", subject),
      makes_shape
          ? "bodies share a shape; give each its own size with `scale` on rigid_bodies"
          : "attributes, index and random are fields; statistic, sample_index and sample_soft_volume give "
            "single values");
}

}  // namespace scree
