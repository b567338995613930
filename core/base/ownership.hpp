// The test that copy-on-write makes before it writes.
#pragma once

#include <memory>

namespace scree {

/// Whether nothing else holds the object, and whatever other threads did with it before they let go is over.
/// There must be no weak pointer to it.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& pointer) {
  if (pointer.use_count() != 1) return false;
  // use_count orders nothing. Letting go of a copy acquires, as it must for the last owner, and unlike a
  // fence it is seen by ThreadSanitizer.
  std::shared_ptr<T>(pointer).reset();
  return true;
}

}  // namespace scree
