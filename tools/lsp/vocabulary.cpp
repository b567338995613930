#include "tools/lsp/vocabulary.hpp"

#include <algorithm>

#include "runtime/compile/program.hpp"
#include "runtime/document/expression.hpp"

namespace scree::lsp {
namespace {

Socket key(std::string name, std::optional<Type> type, std::string description,
           Default fallback = omissible()) {
  return {.name = std::move(name),
          .type = type,
          .fallback = std::move(fallback),
          .description = std::move(description)};
}

Socket mapping(std::string name, std::string description, Default fallback = omissible()) {
  Socket socket = key(std::move(name), std::nullopt, std::move(description), std::move(fallback));
  socket.form = Socket::Form::Keys;
  return socket;
}

Socket as_field(Socket socket) {
  socket.field = true;
  return socket;
}

NodeType input_keys(std::optional<Type> type, const Registry& registry) {
  NodeType input{
      .inputs = {key("type", Type::String, "What the input takes.", required()),
                 key("default", type, "Without one, the input is required. It may be an expression."),
                 key("description", Type::String, "What the input is for.")}};
  std::vector<Socket>& keys = input.inputs;
  keys[0].choices = input_types();
  if (!type || (is_plain(*type) && type != Type::Bool && type != Type::Rotation)) {
    keys.push_back(key("min", Type::Float, "The least that it may be."));
    keys.push_back(key("max", Type::Float, "The most that it may be."));
  }
  if (!type || type == Type::String) {
    keys.push_back(key("choices", Type::String, "The texts that it may be."));
    keys.back().form = Socket::Form::Many;
  }
  if (!type || can_be_field(*type))
    keys.push_back(key("field", Type::Bool, "When the graph is a group, the input takes a field.", "false"));
  if (const Node* reader = registry.find_built_in("read_geometry");
      reader != nullptr && type == Type::Geometry) {
    std::ranges::copy_if(reader->inputs, std::back_inserter(keys), [](const Socket& socket) {
      return std::ranges::count(reading_keys, socket.name) > 0;
    });
  }
  return input;
}

}  // namespace

Vocabulary::Vocabulary(const std::shared_ptr<const Registry>& shared) : registry(*shared) {
  for (NodeType& type : node_types(shared)) types.emplace(std::string(type.name), std::move(type));
  graph.inputs = {key("scree", Type::Int, "The version of the graph format.", required()),
                  key("description", Type::String, "What the graph does."),
                  mapping("frames", "The first and the last frame, and the frames per second."),
                  mapping("inputs", "What a user may set. In a group, these are its sockets."),
                  mapping("nodes", "Named nodes, expressions and functions, in any order."),
                  mapping("outputs", "What the graph gives.", required())};
  graph.inputs[0].choices = {std::to_string(graph_format_version)};
  frames.inputs = {key("start", Type::Int, "The first frame.", "1"),
                   key("end", Type::Int, "The last frame. By default it is the first."),
                   key("fps", Type::Float, "Frames per second.", "24")};
  any_node.inputs = {
      key("type", Type::Graph, "A kind of node, a group's path, or a link to a graph input.", required()),
      key("description", Type::String, "A remark for the reader.")};
  words.inputs = {
      key("time", Type::Float, "Seconds since the start frame."),
      key("frame", Type::Int, "The frame's number."),
      key("delta_time", Type::Float, "The length of a frame, or in a simulation of a substep, in seconds."),
      key("iteration", Type::Int, "In a repeat zone or a for_each: the pass's number, from 0."),
      as_field(key("index", Type::Int, "The element's place in its domain, from 0.")),
      key("pi", Type::Float, "Half a turn, in radians."),
      key("empty", Type::Geometry, "No geometry."),
      key("true", Type::Bool, ""),
      key("false", Type::Bool, ""),
      as_field(key("other", std::nullopt, "In a neighbor function: the neighbor, as in `other.position`."))};
  for (const Builtin* known : all_builtins()) {
    attributes.inputs.push_back(as_field(
        key(std::string(known->name), known->type, std::string(known->description), default_text(*known))));
    attributes.inputs.back().choices = choices_of(*known);
  }
  for (const auto& [name, overloads] : registry.functions()) {
    if (name.starts_with("other."))
      of_other.inputs.push_back(
          as_field(key(name.substr(6), overloads[0].result, description_of(overloads))));
    if (!is_name(name) || name == "other" || description_of(overloads).empty()) continue;
    functions[name].description = description_of(overloads);
    for (const Function& overload : overloads) functions[name].signatures.push_back(signature_of(overload));
  }
  functions["if"] = {{"if(bool condition, a, b)"}, "`a` where the condition is true, and `b` elsewhere."};
  functions["sample"] = {{"sample(geometry, value, int index)"},
                         "The value at one element of a geometry, as `sample_index` gives it."};
  inputs[std::nullopt] = input_keys(std::nullopt, registry);
  for (const TypeTraits& row : type_table) inputs[row.type] = input_keys(row.type, registry);
}

const Socket* find_socket(const std::vector<Socket>& sockets, std::string_view name) {
  const auto found = std::ranges::find(sockets, name, &Socket::name);
  return found != sockets.end() ? &*found : nullptr;
}

}  // namespace scree::lsp
