// The values that files, pictures and the viewer can show.
#pragma once

#include "core/node/value.hpp"

namespace scree {

constexpr bool is_visible(Type type) { return type == Type::Geometry || type == Type::Sdf; }

/// A geometry itself, or the surface of a distance field.
Geometry visible_geometry(const Value& value);

}  // namespace scree
