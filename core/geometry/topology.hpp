// Adding, removing and reordering elements. These keep edges, faces and ids in step with the points,
// so no node has to.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/ids.hpp"

namespace scree {

/// The indices at which a bool array has this value, in order.
Scratch<int32_t> indices_where(const Array& flags, bool value);

/// Every attribute of the elements at these indices, which may repeat.
Attributes gather(const Attributes& source, std::span<const int32_t> indices);

/// Keeps these points, none twice, in this order. Their ids are stored first. Edges and faces follow their
/// points, and go when one of them does. Within a Geometry, call it through edit_points of references.hpp.
void keep_points(Component& component, std::span<const int32_t> indices);

/// Puts that many copies in place of each point, and returns each copy's number. The first keeps the id, the
/// edges and the faces; the others get new ids.
Array duplicate_points(Component& component, const Array& counts);

/// out[i] = in[order[i]], or in reverse out[order[i]] = in[i]. An order that is no permutation is an error.
void reorder_points(Component& component, const Array& order, bool reverse);

/// Removes the elements whose flag is true, and the faces that stood on them.
void remove_elements(Component& component, Domain domain, const Array& flags);

/// An attribute that a part lacks gets its default, and differing types widen or are an error.
Attributes concatenate(std::span<const Attributes> parts);
/// The same for two parts, in place.
void append(Attributes& elements, const Attributes& added);

enum class JoinIds : uint8_t { Unique, Keep };

/// Concatenates each component in order. The result has no world.
Geometry join(std::span<const Geometry> parts, JoinIds ids = JoinIds::Unique);
/// The same for parts that are not needed again. Where nothing else holds the first one's arrays, the others
/// are appended to them, so that joining onto a geometry in a loop takes time only for what is added.
Geometry join(std::vector<Geometry>&& parts, JoinIds ids = JoinIds::Unique);

}  // namespace scree
