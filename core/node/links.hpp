// The sockets of the nodes that join points by new edges: which points, to which.
#pragma once

#include "core/geometry/neighbors.hpp"
#include "core/node/node.hpp"

namespace scree {

/// A member of a node, declared where `pairs`, `to`, `neighbors` and `selection` should be listed.
class LinkSockets {
 public:
  enum class Ends : uint8_t { Points, BodiesOrWorld };

  LinkSockets(Node* node, Ends ends);

  /// For Node::check: exactly one of the three must be given.
  void check(Check& check) const;
  /// The new edges among the component's points, with only `point1` and `point2`. The ends of each are in
  /// range and differ, and the world, -1, is only ever the second. Anything else is an error.
  Attributes new_edges(const Call& call, const Component& component) const;

  Input<IndexPairs> pairs;
  Input<Field<int32_t>> to;
  Input<Shared<Neighbors>> neighbors;
  Input<Field<bool>> selection;

 private:
  const Node& node_;
  Ends ends_;
};

}  // namespace scree
