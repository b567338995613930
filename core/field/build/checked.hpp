// Errors that count only where a value is used. Both sides of a select are computed on every element, so a
// kernel that threw would defeat a guard such as `if(index > 0, $previous, 0)`, or a selection.
#pragma once

#include <functional>

#include "core/field/field.hpp"

namespace scree::field {

/// `value`. On an element where that is used and `fails` holds, `report(detail)` is called, and must
/// throw. The side of a select that is not taken is not used, nor the second operand of an `and` or an
/// `or` that the first one settles.
AnyField checked(const AnyField& value, const Field<bool>& fails, const Field<int32_t>& detail,
                 std::function<void(int32_t detail)> report);

}  // namespace scree::field
