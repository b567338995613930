#include "core/node/node.hpp"

#include <algorithm>

namespace scree {
namespace {

Socket described(Socket socket, const char* name, Default fallback, const char* description,
                 std::vector<std::string> choices) {
  socket.name = name;
  socket.fallback = std::move(fallback);
  socket.description = description;
  socket.choices = std::move(choices);
  return socket;
}

}  // namespace

InputSocket::InputSocket(Node* node, Socket socket) : index(node->inputs.size()) {
  node->inputs.push_back(std::move(socket));
}

InputSocket::InputSocket(Node* node, Socket kind, const char* name, Default fallback, const char* description,
                         std::vector<std::string> choices)
    : InputSocket(node,
                  described(std::move(kind), name, std::move(fallback), description, std::move(choices))) {}

OutputSocket::OutputSocket(Node* node, Socket socket) : index(node->outputs.size()) {
  node->outputs.push_back(std::move(socket));
}

OutputSocket::OutputSocket(Node* node, Socket kind, const char* name, const char* description)
    : OutputSocket(node, described(std::move(kind), name, required(), description, {})) {}

bool Check::takes_a_field(std::initializer_list<const InputSocket*> inputs) const {
  return std::ranges::any_of(inputs, [&](const InputSocket* input) {
    return std::ranges::any_of(types(*input), &StaticType::field);
  });
}

void Check::require_one_of(const Node& node, std::initializer_list<const InputSocket*> inputs) {
  std::vector<std::string> names;
  std::vector<const InputSocket*> set;
  for (const InputSocket* input : inputs) {
    names.push_back("'" + node.inputs[input->index].name + "'");
    if (given(*input)) set.push_back(input);
  }
  if (set.empty()) error(nullptr, fmt::format("{} needs one of {}", node.name, listed(names, "or")), "");
  if (set.size() > 1) forbid_both(node, *set[0], *set[1]);
}

void Check::forbid_both(const Node& node, const InputSocket& a, const InputSocket& b) {
  if (!given(a) || !given(b)) return;
  error(&b,
        fmt::format("{} takes '{}' or '{}', not both", node.name, node.inputs[a.index].name,
                    node.inputs[b.index].name),
        "remove one");
}

size_t Call::choice(const InputSocket& input) const {
  const Socket& socket = node_.inputs[input.index];
  const std::string& text = values(input)[0].text();
  const auto found = std::find(socket.choices.begin(), socket.choices.end(), text);
  if (found == socket.choices.end()) {
    throw Error(fmt::format("'{}' must be {}, not '{}'", socket.name, listed(socket.choices, "or"), text),
                suggest(text, socket.choices));
  }
  return found - socket.choices.begin();
}

}  // namespace scree
