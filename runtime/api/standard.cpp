#include "runtime/api/standard.hpp"

#include "nodes/nodes.hpp"

namespace scree {
namespace {

void add_library_groups([[maybe_unused]] Registry& registry) {
#include "library_groups.inc"
}

}  // namespace

std::shared_ptr<Registry> standard_registry() {
  auto registry = std::make_shared<Registry>();
  add_standard_nodes(*registry);
  add_library_groups(*registry);
  return registry;
}

const char* release_version() { return SCREE_VERSION; }

}  // namespace scree
