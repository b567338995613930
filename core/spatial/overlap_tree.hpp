// Finds which of many boxes meet another. It is light enough to build for a dozen of them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/math.hpp"

namespace scree {

struct Box {
  void add(Vector point) { add({point, point}); }
  void add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)};
  }
  Box widened(float by) const { return {low - Vector{by, by, by}, high + Vector{by, by, by}}; }
  bool meets(const Box& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z && other.low.x <= high.x &&
           other.low.y <= high.y && other.low.z <= high.z;
  }
  Vector middle() const { return low * 0.5F + high * 0.5F; }

  /// Empty at first.
  Vector low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
};

class OverlapTree {
 public:
  OverlapTree() = default;
  /// The boxes must be finite.
  explicit OverlapTree(std::span<const Box> boxes);

  Box bounds() const { return nodes_.empty() ? Box() : nodes_[0].box; }

  /// Calls `found(number)` for each box that meets this one, in an order that depends on the boxes alone.
  template <class Found>
  void visit(const Box& box, const Found& found) const {
    visit_where([&](const Box& other) { return other.meets(box); }, found);
  }
  /// The same for the boxes that pass a test, which must then also pass any box round them.
  template <class Test, class Found>
  void visit_where(const Test& test, const Found& found) const {
    for (size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool meets = test(node.box);
      if (meets && node.item >= 0) found(node.item);
      at = meets ? at + 1 : node.after;
    }
  }
  bool meets(const Box& box) const {
    for (size_t at = 0; at < nodes_.size(); at = nodes_[at].box.meets(box) ? at + 1 : nodes_[at].after) {
      if (nodes_[at].item >= 0 && nodes_[at].box.meets(box)) return true;
    }
    return false;
  }

 private:
  /// Each is followed by those below it.
  struct Node {
    Box box;
    /// -1 unless it is a leaf.
    int32_t item;
    uint32_t after;
  };
  void build(std::span<const Box> boxes, std::span<int32_t> items);

  std::vector<Node> nodes_;
};

}  // namespace scree
