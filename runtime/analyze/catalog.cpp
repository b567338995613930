#include "runtime/analyze/catalog.hpp"

#include <algorithm>

#include "core/node/literal_text.hpp"
#include "runtime/compile/program.hpp"

namespace scree {
namespace {

std::vector<NodeType> language_types() {
  const auto socket = [](const char* name, std::optional<Type> type, Default fallback,
                         const char* description) {
    return Socket{.name = name, .type = type, .fallback = std::move(fallback), .description = description};
  };
  std::vector<NodeType> types;
  for (const ZoneKind& kind : zone_kinds())
    types.push_back({kind.name, "Flow", kind.summary, kind.details, kind.keys, kind.outputs});
  Socket condition = socket("condition", Type::Bool, required(), "A single value runs only the chosen side.");
  condition.field = true;
  types.push_back(
      {"switch",
       "Flow",
       "Chooses between two values.",
       "",
       {condition, socket("then", std::nullopt, required(), "The value where the condition is true."),
        socket("else", std::nullopt, required(), "The value where it is false.")},
       {socket("value", std::nullopt, required(), "The chosen value.")}});
  return types;
}

NodeType type_of_graph(const std::string& name, const Program& program) {
  std::string text = program.description;
  text.erase(text.find_last_not_of(" \n") + 1);
  const size_t stop = std::min(text.find(". "), text.find(".\n"));
  NodeType type{name, "Library groups", text.substr(0, stop == std::string::npos ? stop : stop + 1),
                stop == std::string::npos ? "" : text.substr(stop + 2)};
  for (const InputInfo& input : program.inputs) {
    type.inputs.push_back({.name = input.name,
                           .type = input.type,
                           .field = input.field,
                           .fallback = input.required ? required() : Default(input.default_text),
                           .description = input.description,
                           .choices = input.choices});
  }
  for (const OutputInfo& output : program.outputs) {
    const auto at = output.name == "geometry" ? type.outputs.begin() : type.outputs.end();
    type.outputs.insert(at, {.name = output.name, .type = output.type.type, .field = output.type.field});
  }
  return type;
}

}  // namespace

std::vector<NodeType> node_types(const std::shared_ptr<const Registry>& registry) {
  std::vector<NodeType> types = language_types();
  std::erase_if(types, [&](const NodeType& type) { return registry->find_node(type.name) != nullptr; });
  for (const std::string& category : registry->categories()) {
    for (const auto& [name, node] : registry->nodes()) {
      if (node->category != category) continue;
      NodeType& type = types.emplace_back(
          NodeType{name, category, node->summary, node->details, node->inputs, node->outputs});
      std::erase_if(type.inputs,
                    [](const Socket& socket) { return socket.fallback.kind == Default::Kind::Hidden; });
    }
  }
  for (const auto& [name, text] : registry->groups()) {
    if (registry->find_node(name) != nullptr) continue;
    types.push_back(type_of_graph(name, *compile_text(text, name, registry, {.interface_only = true})));
  }
  return types;
}

NodeType group_type(const std::string& path, const std::shared_ptr<const Registry>& registry) {
  return type_of_graph(path, *compile_file(path, registry, {.interface_only = true}));
}

std::string type_text(const Socket& socket) {
  if (socket.form == Socket::Form::Pairs) return "index pairs";
  if (socket.form == Socket::Form::Attributes || socket.form == Socket::Form::Keys) return "mapping";
  const std::string type = !socket.choices.empty() ? "choice"
                           : socket.type           ? std::string(name_of(*socket.type))
                                                   : "any";
  return (socket.form == Socket::Form::Many ? "many " : "") + type + (socket.field ? " field" : "");
}

std::string signature_of(const Function& function) {
  std::string parameters;
  for (const Function::Parameter& parameter : function.parameters) {
    parameters +=
        fmt::format("{}{} {}", parameters.empty() ? "" : ", ", name_of(parameter.type), parameter.name);
  }
  return fmt::format("{}({}) → {}", function.name, parameters, name_of(function.result));
}

std::string default_text(const Builtin& attribute) {
  if (attribute.is(Builtin::DefaultsToIndex)) return "index";
  if (!is_plain(attribute.type)) return attribute.choices.empty() ? "''" : choices_of(attribute).front();
  return literal_text(attribute.type, attribute.default_words);
}

std::string description_of(const std::vector<Function>& overloads) {
  std::string text;
  for (const Function& function : overloads) {
    if (!function.description.empty()) text += (text.empty() ? "" : " ") + function.description;
  }
  return text;
}

}  // namespace scree
