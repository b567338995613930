// Particles that start inside a body.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree::matter {

/// Warns if much of the sand and water lies within one hull. That body is usually meant as their vessel.
void warn_of_filled_vessels(const Attributes& bodies, const Attributes& matter);

}  // namespace scree::matter
