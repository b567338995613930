// Nodes that a host or a plugin declares through the C interface.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/node/registry.hpp"

struct scree_node;

namespace scree::c {

/// The standard registry with these nodes, a list that ends with null, and those of the plugins.
std::shared_ptr<const Registry> registry_with(const scree_node* const* nodes,
                                              const std::vector<std::string>& plugins);

}  // namespace scree::c
