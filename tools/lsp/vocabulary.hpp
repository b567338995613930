// What a graph may say without defining it. Each mapping with fixed keys is described as a node is.
#pragma once

#include <map>

#include "runtime/analyze/catalog.hpp"

namespace scree::lsp {

struct Vocabulary {
  /// Runs inside an Execution, since it compiles the library's groups.
  explicit Vocabulary(const std::shared_ptr<const Registry>& registry);

  /// The keys of an input of this type, or of one whose type is not yet known.
  const NodeType& input(std::optional<Type> type) const { return inputs.at(type); }

  const Registry& registry;
  Registry::ByName<NodeType> types;
  NodeType graph, frames;
  /// `type` and `description`, which every node has.
  NodeType any_node;
  /// The built-in ones.
  NodeType attributes;
  /// `time`, `index` and their like, and what only `other.` has.
  NodeType words, of_other;
  /// By name, their signatures and what they do.
  struct Callable {
    std::vector<std::string> signatures;
    std::string description;
  };
  Registry::ByName<Callable> functions;
  std::map<std::optional<Type>, NodeType> inputs;
};

/// Null if there is none.
const Socket* find_socket(const std::vector<Socket>& sockets, std::string_view name);

}  // namespace scree::lsp
