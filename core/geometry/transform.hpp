// Moving components.
#pragma once

#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"

namespace scree {

/// Moves the positions, and with them the normals, velocities, forces and radii that are stored. Points
/// and bodies also get the rotation and the scale. An uneven scale that would shear an instance stretches
/// it along its own axes instead. A mirrored mesh keeps facing outwards.
void transform_component(Component& component, const Transform& transform);

/// Replaces each value of the attribute, if it is stored, with `change(value)` or `change(value, index)`.
template <class T, class Change>
void change_stored(Attributes& attributes, const Builtin& attribute, Change change) {
  Array* array = attributes.find(attribute.name);
  if (array == nullptr || array->type() != type_of<T>) return;
  const EditView<T> values = array->edit<T>();
  parallel_for(array->size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if constexpr (std::is_invocable_v<Change, T>) {
        values.set(i, change(values[i]));
      } else {
        values.set(i, change(values[i], i));
      }
    }
  });
}

}  // namespace scree
