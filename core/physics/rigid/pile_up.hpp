// Finds bodies that were left at one place, where every pair of them is a contact.
#pragma once

#include "core/physics/rigid/bodies.hpp"

namespace scree::physics {

/// Warns of many bodies that these changes put at one place, and refuses them if their contacts cannot fit.
void check_for_pile_up(const Changes& changes, const Bodies& bodies, const Attributes& attributes);

}  // namespace scree::physics
