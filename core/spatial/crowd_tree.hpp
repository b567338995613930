// A k-d tree for the parts of a cloud where a grid would be quadratic: thousands of points at one place,
// a radius that spans the cloud, or more dimensions than the grid divides.
#pragma once

#include <vector>

#include "core/spatial/candidates.hpp"

namespace scree {

/// Orders the candidates for a full row: by distance, then by original index.
inline uint64_t rank_of(float squared_distance, int32_t original_index) {
  return uint64_t{std::bit_cast<uint32_t>(squared_distance)} << 32U | uint32_t(original_index);
}

class CrowdTree {
 public:
  /// `members` are indices into the cloud, and `original` breaks ties. The cloud and `original` outlive the
  /// tree.
  CrowdTree(const Cloud& points, std::span<const int32_t> original, std::vector<int32_t> members,
            float squared_radius);

  /// How many members of the batch lie within the radius, or any number from `enough` up if that many do.
  size_t count(const Place& place, int32_t batch, size_t enough) const;
  /// The `most` of them that rank first, in rising order of index.
  std::vector<int32_t> nearest(const Place& place, int32_t batch, size_t most) const;

 private:
  struct Node {
    Place low, high;
    int32_t lowest_batch, highest_batch, lowest_original;
    size_t begin, end;
    /// The first of two consecutive nodes; 0 for a leaf.
    size_t children = 0;
  };

  Node bound(size_t begin, size_t end) const;
  void split(const Node& node, size_t middle);
  /// No member of the node that is in the batch ranks before this.
  uint64_t best_rank(const Node& node, const Place& place, int32_t batch) const;
  /// Calls `found(rank, member)` for those that rank below `limit`, which `found` may lower.
  template <class Found>
  void search(const Place& place, int32_t batch, const uint64_t& limit, Found found) const;

  const Cloud& points_;
  Axes axes_;
  std::span<const int32_t> original_;
  std::vector<int32_t> members_;
  uint64_t beyond_radius_;
  std::vector<Node> nodes_;
};

}  // namespace scree
