// The ids of points, which are never given out twice.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree {

/// The lowest id above all that this component has ever held.
int32_t next_free_id(const Component& component);

/// -1 if no id is stored, or none but negative ones.
int32_t highest_stored_id(const Component& component);

/// Raises an error unless there are that many ids from `next` on.
void check_ids_left(int32_t next, size_t wanted);

}  // namespace scree
