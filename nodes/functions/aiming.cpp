#include "core/field/build/aiming.hpp"

#include "nodes/functions/overloads.hpp"

namespace scree::functions {

void add_aiming(Registry& registry) {
  Overloads(registry, "align", {"axis", "direction"},
            "The shortest turn that points an axis along a direction. No turn if either is zero.")
      .add({Type::Vector, Type::Vector}, Type::Rotation,
           [](Arguments a) -> Value { return field::align(vector_of(a[0]), vector_of(a[1])); });
  Overloads(registry, "look_at", {"forward", "up"},
            "Points X along the direction `forward`, with Z as near to `up` as that allows.")
      .add({Type::Vector, Type::Vector}, Type::Rotation,
           [](Arguments a) -> Value { return field::look_at(vector_of(a[0]), vector_of(a[1])); });
  Overloads(registry, "to_euler", {"rotation"},
            "The degrees that `euler` takes to give this rotation: Y within ±90, and X and Z within ±180.")
      .add({Type::Rotation}, Type::Vector,
           [](Arguments a) -> Value { return field::to_euler(rotation_of(a[0])); });
}

}  // namespace scree::functions
