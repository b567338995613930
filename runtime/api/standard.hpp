// The product as it ships: where the runtime meets the nodes.
#pragma once

#include <memory>

#include "core/node/registry.hpp"

namespace scree {

/// A new registry of every node, function and library group that ships.
std::shared_ptr<Registry> standard_registry();

/// As in "0.1.0".
const char* release_version();

}  // namespace scree
