#include "runtime/compile/order.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

namespace scree {

std::vector<uint32_t> dependency_order(size_t count,
                                       const std::vector<std::pair<uint32_t, uint32_t>>& dependencies) {
  std::vector<uint32_t> order(count), component(count);
  std::iota(order.begin(), order.end(), 0U);
  if (dependencies.empty()) return order;
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, dependencies.begin(),
                                                   dependencies.end(), count);
  // Tarjan's algorithm numbers a component only after all that it reaches.
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return component[a] < component[b]; });
  return order;
}

}  // namespace scree
