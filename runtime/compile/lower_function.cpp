// The functions that a graph defines, and `sample`.
#include <algorithm>

#include "runtime/compile/lowering.hpp"

namespace scree {

using namespace ir;

/// Its types are known only at a call, but its syntax and its links can be checked now.
void Lowering::check_function(const Scope::Name& function) {
  const Signature signature = *parse_signature(function.written.name());
  const Place place = function.written.key->place;
  for (auto name = signature.parameters.begin(); name != signature.parameters.end(); ++name) {
    if (std::find(signature.parameters.begin(), name, *name) != name)
      build_.error(place, fmt::format("'{}' has two parameters named '{}'", signature.name, *name));
  }
  const Yaml& body = *function.written.value;
  if (body.is_map() || body.is_null()) {
    build_.error(place, fmt::format("the function '{}' must be an expression", signature.name),
                 "nodes that are used several times make a group");
    return;
  }
  for (std::vector<const Yaml*> pending{&body}; !pending.empty();) {
    const Yaml& part = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), part.items.begin(), part.items.end());
    for (const Term& term : part.is_scalar() ? parse_expression(part, build_.report) : Expression()) {
      const bool links = term.kind == Term::Kind::Link || term.kind == Term::Kind::Apply;
      if (links && std::ranges::count(signature.parameters, term.name) == 0) resolve(term);
    }
  }
}

ValueId Lowering::lower_application(const Term& call, const std::vector<ValueId>& arguments,
                                    const std::string& socket) {
  const Scope::Name* function = resolve(call);
  if (function == nullptr) return none;
  if (function->kind != Scope::Name::Kind::Function) {
    return build_.error(call.place, fmt::format("'{}' is not a function", call.name),
                        fmt::format("one is defined under `nodes`, as in `{}(x): $x * 2`", call.name));
  }
  const Signature signature = *parse_signature(function->written.name());
  if (signature.parameters.size() != arguments.size()) {
    return build_.error(
        call.place,
        fmt::format("'{}' takes {} argument{}, not {}", call.name, signature.parameters.size(),
                    signature.parameters.size() == 1 ? "" : "s", arguments.size()),
        "it is " + function->written.name());
  }
  if (function->outputs.named.empty()) return none;
  graph_.mentions.push_back({build_.entry, function->entry});
  if (options_.keep_links) graph_.links.push_back({function->entry, build_.entry, "", socket});

  Scope* home = scope_;
  while (home->find(call.name) != function) home = home->outer;
  Scope scope{.outer = home, .entry = function->entry, .zone = home->zone};
  for (size_t i = 0; i < arguments.size(); ++i) {
    scope.index[signature.parameters[i]] = static_cast<uint32_t>(i);
    scope.names.push_back({function->written, Scope::Name::Kind::Parameter, Scope::Name::Progress::Done,
                           function->entry, Outputs(arguments[i])});
  }
  const Setting in_scope(scope_, &scope);
  const Setting entry(build_.entry, function->entry);
  const Setting recursion(recursion_, recursion_ + 1);
  check_nesting(call.place);
  build_.count_operations(1, call.place);
  const size_t errors = build_.report.size();
  const ValueId value = lower_value(*function->written.value, std::nullopt, "");
  build_.report.add_note(errors, {call.place, fmt::format("in this call of '{}'", call.name)});
  return value;
}

ValueId Lowering::lower_sample(const std::vector<ValueId>& arguments, Place place) {
  const Node* node = build_.registry.find_built_in("sample_index");
  if (node == nullptr || arguments.size() != 3)
    return build_.error(place, "'sample' takes three arguments", "write sample($geometry, value, index)");
  ValueId value = arguments[1];
  if (value != none && !can_be_field(graph_.type(value).type))
    value = build_.convert(value, Type::Float, place, "the value of 'sample'");
  const Preset presets[] = {
      {"geometry", build_.convert(arguments[0], Type::Geometry, place, "the first argument of 'sample'")},
      {"value", value},
      {"index", build_.convert(arguments[2], Type::Int, place, "the index of 'sample'")}};
  return main_output(lower_call(*node, {.kind = Yaml::Kind::Map, .place = place}, place, presets), "", place);
}

}  // namespace scree
