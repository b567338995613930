// A growing forest that finds common ancestors in logarithmic time, since a chain of switches makes
// trees as deep as a graph is long.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/compile/ir.hpp"

namespace scree {

class Tree {
 public:
  /// `parent` may be none. Nodes are numbered from 0.
  uint32_t add(uint32_t parent) {
    const auto id = static_cast<uint32_t>(nodes_.size());
    if (parent == ir::none) {
      nodes_.push_back({parent, id, 0});
    } else {
      // Skew-binary jump pointers: two jumps of equal length merge into one.
      const uint32_t near = nodes_[parent].jump, far = nodes_[near].jump;
      const bool merge = depth(parent) - depth(near) == depth(near) - depth(far);
      nodes_.push_back({parent, merge ? far : parent, depth(parent) + 1});
    }
    return id;
  }

  uint32_t parent(uint32_t node) const { return nodes_[node].parent; }
  uint32_t depth(uint32_t node) const { return nodes_[node].depth; }

  uint32_t ancestor_at(uint32_t node, uint32_t level) const {
    while (depth(node) > level) node = depth(nodes_[node].jump) >= level ? nodes_[node].jump : parent(node);
    return node;
  }

  /// None if they are in different trees.
  uint32_t common_ancestor(uint32_t a, uint32_t b) const {
    if (a == ir::none || b == ir::none) return ir::none;
    a = ancestor_at(a, depth(b));
    b = ancestor_at(b, depth(a));
    while (a != b) {
      if (depth(a) == 0) return ir::none;
      const bool leap = nodes_[a].jump != nodes_[b].jump;
      a = leap ? nodes_[a].jump : parent(a);
      b = leap ? nodes_[b].jump : parent(b);
    }
    return a;
  }

 private:
  struct Node {
    uint32_t parent, jump, depth;
  };
  std::vector<Node> nodes_;
};

}  // namespace scree
