// Matter from loose points. The caller has stored the material on them.
#pragma once

#include "core/matter/matter.hpp"

namespace scree::matter {

/// Their `radius` is stored too.
Component make_grains(Component points, const Array& densities);
Component make_liquid(Component points, float spacing, const Array& densities);

}  // namespace scree::matter
