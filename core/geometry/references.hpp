// Keeps right the indices that one component holds of another's points.
#pragma once

#include <span>

#include "core/base/function_ref.hpp"
#include "core/geometry/component_type.hpp"

namespace scree {

/// Runs an edit that may remove, repeat or reorder the points of one component, or remove it. References from
/// other components then go to each point's first copy, or become -1.
void edit_points(Geometry& geometry, ComponentKind kind, FunctionRef<void()> edit);

/// For a join: made from the parts before it, and applied to its result.
class ReferenceShifts {
 public:
  explicit ReferenceShifts(std::span<const Geometry> parts);
  void apply(Geometry& joined) const;

 private:
  struct Shift {
    ComponentKind kind;
    const Builtin* attribute;
    size_t begin, end;
    /// How many points come before those of the elements' own part, and how many that has.
    size_t offset, count;
  };
  std::vector<Shift> shifts_;
};

}  // namespace scree
