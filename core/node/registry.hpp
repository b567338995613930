// The nodes and functions that a graph may use. It is filled explicitly, so a host can add its own.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "core/node/function.hpp"
#include "core/node/node.hpp"

namespace scree {

class Registry {
 public:
  template <class T>
  using ByName = std::map<std::string, T, std::less<>>;

  /// The category of the nodes added from now on.
  void begin_category(std::string name) { categories_.push_back(std::move(name)); }
  /// A name that is taken is an error.
  void add(std::unique_ptr<Node> node);
  template <class N>
  void add() {
    add(std::unique_ptr<Node>(new N()));
  }
  /// A host's node, which takes the place of a built-in node or group of its name.
  void add_over(std::unique_ptr<Node> node);
  void add(Function function);
  /// A group that goes by bare name. The text must outlive the registry.
  void add_group(const std::string& name, std::string_view text) { groups_[name] = text; }

  const Node* find_node(std::string_view name) const;
  /// For the library's groups and the compiler, which a host's nodes must not change.
  const Node* find_built_in(std::string_view name) const;
  std::span<const Function> overloads(std::string_view name) const;

  const std::vector<std::string>& categories() const { return categories_; }
  const ByName<std::shared_ptr<const Node>>& nodes() const { return nodes_; }
  const ByName<std::vector<Function>>& functions() const { return functions_; }
  const ByName<std::string_view>& groups() const { return groups_; }

 private:
  std::vector<std::string> categories_{"Other"};
  ByName<std::shared_ptr<const Node>> nodes_;
  /// By the name of each host's node: the built-in one that it hides, if any.
  ByName<std::shared_ptr<const Node>> hidden_;
  ByName<std::vector<Function>> functions_;
  ByName<std::string_view> groups_;
};

}  // namespace scree
