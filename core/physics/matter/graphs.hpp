// Orders and groups of points, from how they are linked.
#pragma once

#include <vector>

#include "core/mesh/edges.hpp"

namespace scree::matter {

/// Each point's neighbors, both ways.
Adjacency neighbors_of(size_t count, std::span<const IndexPair> links);
/// For each group, its members in rising order. A member of the group -1 is in none.
Adjacency members_of(std::span<const int32_t> groups, size_t count);

struct Grouping {
  /// By point.
  std::vector<int32_t> numbers;
  int32_t count = 0;
};

struct Sweep {
  /// Each connected part in turn, in waves from its first point.
  std::vector<int32_t> order;
  Grouping parts;
  size_t widest_wave = 0;
};
Sweep sweep_of(const Adjacency& neighbors, size_t count);

/// Connected groups of about that size, each as round as it can be.
Grouping round_groups(const Adjacency& neighbors, std::span<const Vector> places, size_t size);

/// The links between the groups, each once, and how many links of the points each stands for.
struct GroupLink {
  IndexPair ends;
  float weight;
};
std::vector<GroupLink> links_between(const Grouping& groups, std::span<const GroupLink> links);
std::vector<IndexPair> ends_of(std::span<const GroupLink> links);

}  // namespace scree::matter
