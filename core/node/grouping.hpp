// For nodes that work on selected elements, one by one or in groups.
#pragma once

#include "core/geometry/groups.hpp"
#include "core/node/node.hpp"

namespace scree {

/// The fields' values and then the selection's. The fields are zero, and raise no errors, on the elements
/// that are not selected.
std::vector<Array> evaluate_selected(const Component& component, Domain domain, std::vector<AnyField> fields,
                                     const Field<bool>& selection);

/// Reports a `by` that is neither a whole number nor a string.
void check_group_key(Check& check, const Input<AnyField>& by);
/// Without `by`, each selected element is a group.
Groups group_by(const Component& component, Domain domain, const std::optional<AnyField>& by,
                const Field<bool>& selection);

/// The field that gives each element its group's value, by index, and zero to those in no group.
AnyField spread(const Groups& groups, Array by_group);

}  // namespace scree
