// Taking meshes apart and regrouping their attributes, as file formats need.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree::io {

/// The stored array, if it has this type.
const Array* find_typed(const Attributes& attributes, std::string_view name, Type type);

/// An attribute at each corner, from whichever domains store it. Joining meshes can leave it on several,
/// filled out with its default, so the corner's value counts, else the face's, else the point's.
std::optional<Array> at_corners(const Component& mesh, std::string_view name, Type type);

/// The direction of a normal, or the fallback if it has none.
Vector unit_or(Vector normal, Vector fallback);
/// At each corner, the stored normal with length one. A face that has none is flat.
Array unit_normals(const Component& mesh);

/// Moves a corner attribute to the points if the corners of each point agree on it.
void move_to_points(Component& mesh, std::string_view name);

/// The same faces with every corner attribute, and the named face attributes, moved to the points. A point
/// whose corners differ is repeated at the end. Edges stay on the original points.
Component split_at_seams(const Component& mesh, std::span<const std::string> face_attributes);

/// Puts each edge that is a face's side in `whole` on the points which such a face has after the split.
void move_sides_with_faces(const Component& whole, Component& split);

/// The indices of the edges that are no face's side.
std::vector<int32_t> loose_edges(const Component& component);

/// Puts these edges first, and after them the faces' sides that they leave out.
void set_listed_edges(Component& component, const Attributes& edges);

/// A mesh for each `name` on the faces or their points, in order of appearance and without that attribute.
/// One with a single name stays whole; otherwise what lies on no face is left out.
std::vector<Prototype> split_by_name(const Component& mesh);

}  // namespace scree::io
