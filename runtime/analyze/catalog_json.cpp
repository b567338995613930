// The catalog for programs: as data, and as a JSON Schema for graphs.
#include <nlohmann/json.hpp>

#include "core/geometry/builtin.hpp"
#include "runtime/analyze/catalog.hpp"
#include "runtime/compile/program.hpp"

namespace scree {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json socket_data(const Socket& socket, bool is_input) {
  constexpr const char* forms[] = {"one", "many", "pairs", "attributes", "mapping"};
  Json data = {
      {"name", socket.name}, {"type", socket.type ? name_of(*socket.type) : "any"}, {"field", socket.field}};
  if (is_input) {
    data["form"] = forms[static_cast<size_t>(socket.form)];
    data["required"] = socket.fallback.kind == Default::Kind::Required;
    if (socket.fallback.kind == Default::Kind::Written) data["default"] = socket.fallback.text;
  }
  if (!socket.choices.empty()) data["choices"] = socket.choices;
  data["description"] = socket.description;
  return data;
}

Json node_data(const NodeType& type) {
  Json data = {{"name", type.name},       {"category", type.category}, {"description", type.summary},
               {"details", type.details}, {"inputs", Json::array()},   {"outputs", Json::array()}};
  for (const Socket& socket : type.inputs) data["inputs"].push_back(socket_data(socket, true));
  for (const Socket& socket : type.outputs) data["outputs"].push_back(socket_data(socket, false));
  return data;
}

Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Json mapping_of(const Json& values) {
  return {{"type", {"object", "null"}}, {"additionalProperties", values}};
}

Json closed_object(const Json& properties, const Json& needed = Json::array()) {
  return {
      {"type", "object"}, {"properties", properties}, {"required", needed}, {"additionalProperties", false}};
}

Json choice_schema(const std::vector<std::string>& choices) {
  return {{"anyOf", {{{"enum", choices}}, {{"type", "string"}, {"pattern", "\\$"}}, reference("node")}}};
}

Json socket_schema(const Socket& socket) {
  // Draft 7 ignores whatever stands beside a $ref, so it is wrapped.
  Json schema = {
      {"allOf", Json::array({reference(socket.form == Socket::Form::Attributes ? "attributes" : "value")})}};
  if (socket.form == Socket::Form::Keys) schema = mapping_of(reference("value"));
  if (!socket.choices.empty() && socket.form == Socket::Form::One) schema = choice_schema(socket.choices);
  const bool has_default = socket.fallback.kind == Default::Kind::Written;
  schema["description"] = fmt::format("{} ({}{}{})", socket.description, type_text(socket),
                                      has_default ? ", default " : "", socket.fallback.text);
  return schema;
}

Json node_schema(const std::vector<NodeType>& types) {
  Json names = Json::array(), cases = Json::array();
  for (const NodeType& type : types) {
    names.push_back({{"const", type.name}, {"description", type.summary}});
    Json sockets = {{"type", true}, {"description", true}}, needed = Json::array();
    for (const Socket& socket : type.inputs) {
      sockets[socket.name] = socket_schema(socket);
      if (socket.fallback.kind == Default::Kind::Required) needed.push_back(socket.name);
    }
    cases.push_back(
        {{"if", {{"properties", {{"type", {{"const", type.name}}}}}, {"required", Json::array({"type"})}}},
         {"then", closed_object(sockets, needed)}});
  }
  names.push_back({{"type", "string"},
                   {"pattern", "[$./]"},
                   {"description", "A group's path, or a link to a graph input."}});
  return {{"type", "object"},
          {"required", Json::array({"type"})},
          {"properties", {{"type", {{"anyOf", names}}}, {"description", {{"type", "string"}}}}},
          {"allOf", cases}};
}

Json attributes_schema() {
  Json builtins = Json::object();
  for (const Builtin* known : all_builtins()) {
    if (known->is(Builtin::ReadOnly)) continue;
    builtins[std::string(known->name)] = socket_schema({.type = known->type,
                                                        .field = true,
                                                        .fallback = omissible(),
                                                        .description = std::string(known->description),
                                                        .choices = choices_of(*known)});
  }
  Json schema = closed_object(builtins);
  schema["patternProperties"] = {{"^[bifvrcs]@", reference("value")}};
  return schema;
}

Json input_schema() {
  const Json number = {{"type", "number"}}, value = reference("value");
  Json keys = {{"type", {{"enum", input_types()}}},
               {"default", value},
               {"description", {{"type", "string"}}},
               {"min", number},
               {"max", number},
               {"field", {{"type", "boolean"}}},
               {"choices", {{"type", "array"}}}};
  for (const char* key : reading_keys) keys[key] = value;
  return closed_object(keys, Json::array({"type"}));
}

}  // namespace

std::string node_json(const NodeType& type) { return text_of(node_data(type)); }

std::string catalog_json(const Registry& registry, const std::vector<NodeType>& types) {
  Json catalog;
  for (const NodeType& type : types) catalog["nodes"].push_back(node_data(type));
  for (const auto& [name, overloads] : registry.functions()) {
    if (description_of(overloads).empty()) continue;
    Json function = {{"name", name}, {"description", description_of(overloads)}};
    for (const Function& overload : overloads) function["signatures"].push_back(signature_of(overload));
    catalog["functions"].push_back(function);
  }
  for (const Builtin* known : all_builtins()) {
    catalog["attributes"].push_back({{"name", known->name},
                                     {"type", name_of(known->type)},
                                     {"domain", name_of(known->domain)},
                                     {"default", default_text(*known)},
                                     {"description", known->description}});
  }
  return text_of(catalog);
}

std::string schema_json(const std::vector<NodeType>& types) {
  const Json whole = {{"type", "integer"}};
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Scree graph"}};
  schema.update(closed_object(
      {{"scree", {{"const", graph_format_version}, {"description", "The version of the graph format."}}},
       {"description", {{"type", "string"}}},
       {"frames",
        closed_object(
            {{"start", whole}, {"end", whole}, {"fps", {{"type", "number"}, {"exclusiveMinimum", 0}}}})},
       {"inputs", mapping_of(input_schema())},
       {"nodes", mapping_of(reference("value"))},
       {"outputs", mapping_of(reference("value"))}},
      Json::array({"scree", "outputs"})));
  schema["definitions"] = {
      {"value",
       {{"if", {{"type", "object"}}},
        {"then", reference("node")},
        {"else", {{"type", {"boolean", "number", "string", "array"}}, {"items", reference("value")}}}}},
      {"node", node_schema(types)},
      {"attributes", attributes_schema()}};
  return text_of(schema);
}

}  // namespace scree
