// The machine's memory.
#pragma once

#include <cstddef>

namespace scree::platform {

/// In bytes: the machine's, or less where a container or `ulimit` allows less.
size_t available_memory();

/// On huge pages if it is large. Null if there is no room. `std::free` gives it back.
void* allocate_block(size_t bytes, size_t alignment);

}  // namespace scree::platform
