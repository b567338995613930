// Runs fields on one domain of a component. The fields of one call share a pass over memory and their
// common parts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/field/field.hpp"
#include "core/geometry/geometry.hpp"

namespace scree::field {

/// A field that is just a stored attribute gives that array, shared.
std::vector<Array> evaluate(const Component& component, Domain domain, std::span<const AnyField> fields);
Array evaluate(const Component& component, Domain domain, const AnyField& field);

struct Assignment {
  std::string attribute;
  AnyField value;
};

/// Stores the values on the selected elements, in place where an array is not shared. All values see
/// the attributes as they were. Other elements keep their value, or get the default.
void assign(Component& component, Domain domain, std::span<const Assignment> assignments,
            const Field<bool>& selection = true);

}  // namespace scree::field
