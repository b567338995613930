#include "core/spatial/overlap_tree.hpp"

#include <numeric>

#include "core/base/execution.hpp"

namespace scree {

OverlapTree::OverlapTree(std::span<const Box> boxes) {
  if (boxes.empty()) return;
  std::vector<int32_t> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  nodes_.reserve(2 * boxes.size());
  build(boxes, items);
}

void OverlapTree::build(std::span<const Box> boxes, std::span<int32_t> items) {
  const size_t at = nodes_.size();
  nodes_.push_back({boxes[items[0]], items[0], uint32_t(at + 1)});
  if (items.size() == 1) return;
  if (items.size() > 4096) check_canceled();
  Box middles;
  for (const int32_t item : items) middles.add(boxes[item].middle());
  const Vector extent = middles.high - middles.low;
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int along) { return extent[along]; });
  const size_t half = items.size() / 2;
  std::ranges::nth_element(items, items.begin() + ptrdiff_t(half), {},
                           [&](int32_t item) { return std::pair(boxes[item].middle()[axis], item); });
  build(boxes, items.first(half));
  const size_t second = nodes_.size();
  build(boxes, items.subspan(half));
  nodes_[at] = {nodes_[at + 1].box, -1, uint32_t(nodes_.size())};
  nodes_[at].box.add(nodes_[second].box);
}

}  // namespace scree
