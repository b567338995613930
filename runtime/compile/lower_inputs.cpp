// The inputs of the program and of groups.
#include "core/base/files.hpp"
#include "runtime/compile/lowering.hpp"

namespace scree {

using namespace ir;

namespace {

std::string as_written(const Yaml& yaml) {
  if (!yaml.is_list()) return yaml.is_map() ? "{...}" : yaml.text;
  std::string text;
  for (const Yaml* item : yaml.items) text += (text.empty() ? "" : ", ") + as_written(*item);
  return "[" + text + "]";
}

bool names_a_file(const Yaml& yaml) {
  return yaml.is_scalar() && yaml.text != "empty" && !yaml.text.starts_with('$');
}

/// Holds a value that is computed while running to a group's declared range.
struct RangeCheck : Node {
  explicit RangeCheck(InputInfo declared) : Node("input", ""), input(std::move(declared)) {
    variant =
        fmt::format("{} {} {}", input.name, input.min.value_or(-HUGE_VAL), input.max.value_or(HUGE_VAL));
    for (const std::string& choice : input.choices) variant += '\0' + choice;
  }
  Input<Value> value{this, "value", required(), ""};
  Output<Value> checked{this, "value", ""};
  InputInfo input;

  void run(Call& call) const override { call.set(checked, input.admit(call.get(value))); }
};

}  // namespace

std::vector<std::string> input_types() {
  std::vector<std::string> names;
  for (const TypeTraits& row : type_table) {
    if (can_be_socket(row.type)) names.emplace_back(row.name);
  }
  return names;
}

InputInfo Lowering::read_input(const Yaml::Entry& written) {
  const Yaml& declaration = *written.value;
  InputInfo input{.name = written.name(), .place = written.key->place};
  const Yaml* type_name = declaration.find("type");
  const std::optional<Type> type = type_name != nullptr ? type_named(type_name->text) : std::nullopt;
  // No input has this type, so it marks one whose declaration is wrong.
  input.type = type.value_or(Type::Material);
  if (type_name == nullptr) {
    build_.error(input.place, fmt::format("the input '{}' has no type", input.name),
                 fmt::format("write it as `{}: {{type: float, default: 1}}`", input.name));
    return input;
  }
  if (!type) {
    const std::vector<std::string> names = input_types();
    const std::string hint = suggest(type_name->text, names);
    build_.error(type_name->place, fmt::format("unknown type '{}'", type_name->text),
                 hint.empty() ? "the types are " + listed(names) : hint);
    return input;
  }

  std::vector<std::string> keys{"type", "default", "description"};
  if (can_be_field(*type)) keys.emplace_back("field");
  if (is_plain(*type) && *type != Type::Bool && *type != Type::Rotation)
    keys.insert(keys.end(), {"min", "max"});
  if (*type == Type::String) keys.emplace_back("choices");
  if (*type == Type::Geometry) keys.insert(keys.end(), reading_keys.begin(), reading_keys.end());
  check_keys(declaration, keys, "key");

  const auto literal = [&](std::string_view key, bool is_flag) -> std::optional<double> {
    const Yaml* yaml = declaration.find(key);
    if (yaml == nullptr) return std::nullopt;
    const std::optional<Term> term = parse_literal(yaml->text);
    if (term && (term->type == Type::Bool) == is_flag) {
      return term->type == Type::Float ? double(from_words<float>(term->words))
                                       : from_words<int32_t>(term->words);
    }
    build_.error(yaml->place, fmt::format("'{}' must be {}", key, is_flag ? "true or false" : "a number"));
    return std::nullopt;
  };
  input.field = literal("field", true).value_or(0) != 0;
  input.min = literal("min", false);
  input.max = literal("max", false);
  if (input.min && input.max && *input.min > *input.max) build_.error(input.place, "'min' is above 'max'");
  if (const Yaml* description = declaration.find("description")) input.description = description->text;
  if (const Yaml* choices = declaration.find("choices")) {
    if (choices->items.empty()) build_.error(choices->place, "'choices' must be a list of texts");
    for (const Yaml* choice : choices->items) input.choices.push_back(choice->text);
  }
  if (const Yaml* pieces = declaration.find("pieces")) {
    const std::optional<Term> term = parse_literal(pieces->text);
    input.pieces = term && term->type == Type::Bool && term->words[0] != 0;
  }
  const Yaml* fallback = declaration.find("default");
  input.required = fallback == nullptr;
  if (fallback != nullptr) input.default_text = as_written(*fallback);
  return input;
}

ValueId Lowering::lower_input(const Yaml::Entry& written) {
  const size_t index = scope_->index.at(written.name());
  const InputInfo& input = caller_.file->inputs[index];
  if (input.type == Type::Material) return none;
  if (caller_.arguments == nullptr) return lower_program_input(index, *written.value);
  if (const std::optional<ValueId> given = (*caller_.arguments)[index]) return *given;
  if (input.required) return none;
  const ValueId value = lower_default(input, *written.value);
  return value != none && graph_.type(value).type != input.type ? read_file_input(value, *written.value)
                                                                : value;
}

/// For a geometry it may give a path.
ValueId Lowering::lower_default(const InputInfo& input, const Yaml& declaration) {
  const Yaml& fallback = *declaration.find("default");
  if (input.type == Type::Geometry && names_a_file(fallback))
    return lower_as(fallback, {Type::Path}, "default");
  return lower_argument(input, fallback);
}

ValueId Lowering::lower_program_input(size_t index, const Yaml& declaration) {
  InputInfo& input = program_.inputs[index];
  ValueId fallback = input.required ? none : lower_default(input, declaration);
  if (input.type == Type::Graph) {
    const auto given = options_.graph_inputs.find(input.name);
    if (given == options_.graph_inputs.end()) {
      complete_ = complete_ && !input.required;
      return fallback;
    }
    input.required = false;
    return lower_graph_name({.kind = Yaml::Kind::Scalar, .text = given->second}, input.name);
  }
  if (!input.required && fallback == none) return none;
  if (const Value* known = graph_.constant(fallback); known != nullptr && !known->is_field())
    input.default_value = *known;

  const auto part = [&](InputPart::Role role, Type type) {
    const ValueId value = build_.add(Op::Kind::Input, {type}, input.place);
    graph_.ops.back().index = static_cast<uint32_t>(graph_.input_parts.size());
    graph_.input_parts.push_back({static_cast<uint32_t>(index), role});
    return Operand{value, input.place};
  };
  Operand value = part(InputPart::Role::Value, input.type);
  const bool computed = !input.required && !input.default_value;
  if (computed) {
    if (graph_.type(fallback).type != input.type) fallback = read_file_input(fallback, declaration);
    value.value =
        build_.choose(part(InputPart::Role::IsSet, Type::Bool), value, {fallback, input.place}, input.place);
  }
  if (input.type != Type::Geometry || build_.registry.find_built_in("read_geometry") == nullptr)
    return value.value;
  const Operand file{read_file_input(part(InputPart::Role::File, Type::Path).value, declaration),
                     input.place};
  return build_.choose(part(InputPart::Role::IsFile, Type::Bool), file, value, input.place);
}

ValueId Lowering::lower_argument(const InputInfo& input, const Yaml& yaml) {
  if (input.type == Type::Material) return none;
  const ValueId value = lower_as(yaml, {input.type, input.field}, input.name);
  if (value == none || graph_.type(value).field || (!input.min && !input.max && input.choices.empty()))
    return value;
  if (const Value* known = graph_.constant(value)) {
    try {
      input.admit(*known);
      return value;
    } catch (const Error& problem) {
      return build_.error(yaml.place, problem.what(), problem.hint());
    }
  }
  const Node& check = *graph_.own_nodes.emplace_back(std::make_unique<RangeCheck>(input));
  return build_.call(check, {value}, graph_.type(value), yaml.place);
}

ValueId Lowering::read_file_input(ValueId path, const Yaml& declaration) {
  const Place place = graph_.entries[build_.entry].place;
  const Node* reader = build_.registry.find_built_in("read_geometry");
  if (reader == nullptr)
    return build_.error(place, "a geometry cannot be read without the node read_geometry");
  Yaml sockets{.kind = Yaml::Kind::Map, .place = place};
  for (const Yaml::Entry& entry : declaration.entries) {
    if (std::count(reading_keys.begin(), reading_keys.end(), entry.name()) > 0)
      sockets.entries.push_back(entry);
  }
  const Preset preset{"path", path};
  return main_output(lower_call(*reader, sockets, place, {&preset, 1}), "", place);
}

ValueId Lowering::lower_literal(const Yaml& yaml, const InputInfo& input) {
  build_.entry = add_entry(input.name, Entry::Kind::Input, yaml.place);
  return lower_argument(input, yaml);
}

}  // namespace scree
