#include "core/node/registry.hpp"

namespace scree {

void Registry::add(std::unique_ptr<Node> node) {
  const std::string name = node->name;
  if (nodes_.contains(name) || groups_.contains(name)) fail("there already is a node type named '{}'", name);
  node->category = categories_.back();
  nodes_[name] = std::move(node);
}

void Registry::add_over(std::unique_ptr<Node> node) {
  const std::string name = node->name;
  if (!hidden_.emplace(name, nodes_[name]).second) fail("there already is a node type named '{}'", name);
  node->category = categories_.back();
  nodes_[name] = std::move(node);
}

const Node* Registry::find_built_in(std::string_view name) const {
  const auto found = hidden_.find(name);
  return found != hidden_.end() ? found->second.get() : find_node(name);
}

void Registry::add(Function function) { functions_[function.name].push_back(std::move(function)); }

const Node* Registry::find_node(std::string_view name) const {
  const auto found = nodes_.find(name);
  return found != nodes_.end() ? found->second.get() : nullptr;
}

std::span<const Function> Registry::overloads(std::string_view name) const {
  const auto found = functions_.find(name);
  return found != functions_.end() ? std::span(found->second) : std::span<const Function>();
}

}  // namespace scree
