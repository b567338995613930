// Orders things by what they depend on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace scree {

/// The numbers below `count`, each after those it depends on; the members of a cycle stand together.
/// Each pair is a dependent and what it depends on.
std::vector<uint32_t> dependency_order(size_t count,
                                       const std::vector<std::pair<uint32_t, uint32_t>>& dependencies);

}  // namespace scree
