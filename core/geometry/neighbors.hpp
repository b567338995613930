// Neighbor lists: for each point, the points near it. core/spatial finds them and core/field sums
// over them.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/order.hpp"

namespace scree {

struct Neighbors final : Object {
  /// Whether the component's points are still in the order that the rows have.
  bool follows(const Component& points) const {
    return order == points.order || ((order | points.order) & restored_order) != 0;
  }
  size_t add_to(Footprint& footprint) const override;
  size_t row_count() const { return starts.size() == 0 ? 0 : starts.size() - 1; }
  std::span<const int32_t> row(size_t i) const {
    return {indices.data() + starts[i], static_cast<size_t>(starts[i + 1] - starts[i])};
  }

  /// Row i is indices[starts[i]] up to indices[starts[i + 1]].
  Scratch<int64_t> starts;
  /// Followed by at least Array::padding valid entries, so a row can be read in whole vectors.
  Scratch<int32_t> indices;
  int32_t max_collisions = 0;
  /// Component::order of the points that the rows belong to.
  uint64_t order = 0;
  /// For a list made with a query: the points that the indices refer to.
  std::optional<Component> searched;
};
template <>
struct TypeOf<Neighbors> : TypeConstant<Type::Neighbors> {};

}  // namespace scree
