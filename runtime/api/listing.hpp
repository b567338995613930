// A domain's attributes as the command line and hosts see them.
#pragma once

#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree {

/// The public attributes, with a position even where none is stored, with all built-in ones of the
/// physics component, with the names of instances and materials, and with each curve's number of points.
std::vector<Attributes::Entry> listed_attributes(const Component& component, Domain domain);

}  // namespace scree
