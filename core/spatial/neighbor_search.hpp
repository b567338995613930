// Finds, for each point, the points within a radius. The rows, and the order within them, are the same
// on any number of threads and any processor.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/geometry/neighbors.hpp"

namespace scree {

inline constexpr size_t max_dimensions = 8;

struct Cloud {
  size_t size() const { return coordinates[0].size(); }
  /// The planes of all the coordinates, in order.
  std::vector<const float*> axes() const;
  int32_t batch_of(size_t point) const { return batch ? batch->ints()[point] : 0; }

  /// Arrays of floats or vectors, with 1 to max_dimensions planes in all.
  std::vector<Array> coordinates;
  /// Ints. Only points of one batch meet.
  std::optional<Array> batch;
};

struct SearchSettings {
  float radius = 1;
  int32_t max_collisions = 128;
  bool include_self = true;
  /// Whether rows and indices follow the points in the order of their cells.
  bool sort = true;
  int32_t max_grid_dim = INT32_MAX;
};

struct SearchResult {
  /// With `sort`: the original index of each point in the new order.
  Array order;
  /// The caller fills in `order` and `searched`.
  std::shared_ptr<Neighbors> neighbors;
  /// How many rows were cut to max_collisions.
  int32_t truncated = 0;
};

/// Two points are neighbors if their distance, computed in floats, is at most the radius. With a query,
/// which has as many axes, there is a row for each of its points. Raises Error for bad settings and for
/// coordinates that are not finite.
SearchResult find_neighbors(const Cloud& points, const Cloud* query, const SearchSettings& settings);

}  // namespace scree
