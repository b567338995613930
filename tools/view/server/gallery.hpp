// The examples and tools that come with Scree, to start from.
#pragma once

#include "core/node/registry.hpp"
#include "tools/view/server/board.hpp"

namespace scree::view {

/// Each has a `name`, such as `examples/wind`, and a `description`.
Json gallery();

/// Copies one, with its groups and data, to a new folder under the working one, and gives the graph's path.
/// An empty name is a small new graph. Throws Error.
std::string copy_from_gallery(const std::string& name, const std::shared_ptr<const Registry>& registry);

}  // namespace scree::view
