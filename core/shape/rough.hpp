// A piece of a fracture shows rough faces, and collides with flat ones.
#pragma once

#include "core/geometry/builtin.hpp"

namespace scree {
namespace builtin {
inline constexpr Builtin roughness =
    on_point(".roughness", Vector{}, "How far a point lies off the flat mesh.");
}  // namespace builtin

/// The mesh as it was before it was made rough.
inline Component flattened(Component mesh) {
  const Array* stored = mesh.points().find(builtin::roughness.name);
  if (stored == nullptr || stored->type() != Type::Vector) return mesh;
  const Array moves = *stored;
  const EditView<Vector> positions = materialize(mesh.points(), builtin::position).edit<Vector>();
  for (size_t i = 0; i < moves.size(); ++i) positions.set(i, positions[i] - moves.view<Vector>()[i]);
  mesh.points().remove(builtin::roughness.name);
  return mesh;
}

}  // namespace scree
