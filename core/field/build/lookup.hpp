// Fields that read an array by index.
#pragma once

#include "core/field/field.hpp"

namespace scree::field {

/// That element of an array, or zero if there is none.
AnyField element_at(Array values, const AnyField& index);

}  // namespace scree::field
