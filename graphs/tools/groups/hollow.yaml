scree: 1
description: >
  The points of a lattice at which a mesh would hold water. Each has `f@brim`, the height at which that would run over.
  If nothing is held that is open to the sky, they are the points that the mesh shuts in.

inputs:
  mesh: {type: geometry}
  spacing: {type: float}

nodes:
  bounds: {type: statistic, geometry: $mesh, component: mesh, value: position}
  counts: floor(($bounds.max - $bounds.min) / $spacing) + 4
  corner: $bounds.min - 1.49 * $spacing
  wall: {type: nearest_surface, mesh: $mesh}
  # No wall can lie between two neighbors that both keep half a spacing from it.
  free:
    type: delete
    geometry: {type: grid_points, counts: $counts, spacing: $spacing, origin: $corner}
    selection: $wall.distance < 0.505 * $spacing
  beyond: max($bounds.min - position, position - $bounds.max)
  is_outside: max(max($beyond.x, $beyond.y), $beyond.z) > 0
  near:
    type: particle_collision
    geometry: {type: set_attributes, geometry: $free, values: {f@brim: "if($is_outside, position.z, 1e30)"}}
    radius: 1.1 * $spacing

  # Water must rise to the highest point of the lowest way out.
  flood:
    type: repeat
    iterations: 100000
    state: {cells: $near.geometry}
    nodes:
      brim: max(position.z, neighbor_min($near.neighbors, other.f@brim))
      falling: {type: statistic, geometry: $cells, selection: $brim < f@brim}
    next:
      cells: {type: set_attributes, geometry: $cells, values: {f@brim: $brim}}
    until: $falling.count == 0

  is_held: f@brim > position.z + 0.5 * $spacing and f@brim < 1e30
  held: {type: statistic, geometry: $flood.cells, selection: $is_held}
  shut: {type: statistic, geometry: $flood.cells, selection: f@brim == 1e30, value: position.z}
  chosen:
    type: delete
    geometry: $flood.cells
    selection: if($held.count > 0, not $is_held, f@brim < 1e30)

outputs:
  geometry:
    type: remove_attributes
    geometry: {type: set_attributes, geometry: $chosen, values: {f@brim: "if($held.count > 0, f@brim - 0.5 * $spacing, $shut.max + 0.5 * $spacing)"}}
    names: [original_index]
