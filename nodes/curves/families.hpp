// Each file here adds its nodes. This is what they share.
#pragma once

#include "core/curves/curves.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/node/elements.hpp"
#include "core/node/grouping.hpp"
#include "core/node/registry.hpp"

namespace scree::curves {

void add_primitive_nodes(Registry& registry);
void add_conversion_nodes(Registry& registry);
void add_reshaping_nodes(Registry& registry);
void add_query_nodes(Registry& registry);
void add_surface_nodes(Registry& registry);

/// The geometry's curves, or none. Points, a mesh or bodies without curves are an error, which names the
/// socket.
Component curves_of(const Geometry& geometry, std::string_view socket);

/// A circle in the XY plane, from +X counterclockwise.
Component make_circle(float radius, int32_t count);

}  // namespace scree::curves
