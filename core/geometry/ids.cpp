#include "core/geometry/ids.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/geometry/builtin.hpp"

namespace scree {

void check_ids_left(int32_t next, size_t wanted) {
  if (next + int64_t(wanted) > INT32_MAX) {
    throw Error("the points have used up all 2147483647 ids", "renumber them by setting id to index");
  }
}

int32_t highest_stored_id(const Component& component) {
  const Array* ids = component.points().find(builtin::id.name);
  if (ids == nullptr || ids->size() == 0) return -1;
  if (ids->version() == component.highest_id.version) return component.highest_id.id;
  int32_t highest = -1;
  for (const int32_t id : ids->ints()) highest = std::max(highest, id);
  return highest;
}

int32_t next_free_id(const Component& component) {
  if (component.points().find(builtin::id.name) == nullptr)
    return std::max(component.next_id, static_cast<int32_t>(component.points().size()));
  const int32_t highest = std::max(component.next_id - 1, highest_stored_id(component));
  return highest == INT32_MAX ? highest : highest + 1;
}

}  // namespace scree
