#include "core/base/execution.hpp"
#include "nodes/nodes.hpp"
#include "nodes/particles/particles.hpp"

namespace scree {

void add_particle_nodes(Registry& registry) {
  particles::add_step(registry);
  particles::add_collision(registry);
  particles::add_surface_nodes(registry);
}

bool particles::has_particles(const Geometry& geometry) {
  if (geometry.find(ComponentKind::Points) != nullptr) return geometry.size(ComponentKind::Points) > 0;
  if (geometry.size(ComponentKind::Physics) > 0) {
    warn("the geometry has bodies but no particles", "time_step moves bodies");
  } else if (geometry.size(ComponentKind::Mesh) > 0) {
    warn("the geometry has a mesh but no particles", "make them with mesh_to_points or scatter_on_mesh");
  } else if (geometry.size(ComponentKind::Curves) > 0) {
    warn("the geometry has curves but no particles", "make them with curves_to_points");
  }
  return false;
}

void particles::check_not_negative(const char* name, const Field<float>& value) {
  const float known = value.constant().value_or(0);
  if (known < 0 || !std::isfinite(known)) fail("{} must be finite and 0 or more, not {}", name, known);
}

}  // namespace scree
