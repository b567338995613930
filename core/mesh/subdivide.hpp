// Cutting each face into a quad for each of its corners.
#pragma once

#include "core/mesh/edit.hpp"

namespace scree {

struct Subdivision {
  int levels;
  /// By the rules of Catmull and Clark. Otherwise the old points stay, and the new ones lie halfway.
  bool smooth;
  /// Whether a point with only one face stays where it is.
  bool keeps_corners;
};

/// Makes and applies the edits of each level. `creases` has a float from 0 to 1 for each edge. Points are
/// blended alike in all their attributes, and corners only within their faces. The old points come first.
void subdivide(Component& mesh, const Subdivision& how, const Array& creases);

}  // namespace scree
