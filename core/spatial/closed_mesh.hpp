// What must be known and done about a solid as a whole, before it is taken apart.
#pragma once

#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree {

/// Whether each edge is met as often in one direction as in the other.
bool is_closed(const Component& mesh);

struct Bulk {
  /// Negative if the faces look inwards.
  double volume = 0;
  Vector center;
};
/// Of a closed mesh.
Bulk bulk_of(const Component& mesh);

/// Unless the mesh is closed, joins its seams and turns its faces to agree. Tells whether it is closed then.
bool mend(Component& mesh);

/// Mends the mesh, and turns it to look outwards. If it is not closed then, its holes are covered,
/// with a warning. A mesh that has no inside even so is an Error.
Component made_solid(Component mesh);

/// Places that are spread at random through a closed mesh. A thin one may get fewer than were asked for.
std::vector<Vector> random_places_in(const Component& mesh, size_t count, uint64_t seed);

/// The connected parts of a closed mesh. A void goes with the part that it lies in.
std::vector<Component> parts_of(const Component& mesh);

}  // namespace scree
