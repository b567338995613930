// Ties matter to bodies, and to itself. Each array has a value for each point of the matter.
#pragma once

#include "core/matter/matter.hpp"

namespace scree::matter {

/// The body -1 lets a point go.
void attach(Component& matter, const Attributes& bodies, std::span<const int32_t> points, const Array& to,
            const Array& break_forces);
/// Lets the matter collide again with the bodies that none of it is attached to.
void stop_ignoring(Attributes& points);

/// A point whose `to` is -1 or itself is left alone, and so are two that are sewn already.
void sew(Component& matter, std::span<const int32_t> points, const Array& to, const Array& break_forces);

}  // namespace scree::matter
