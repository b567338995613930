scree: 1
description: Spreads measured pieces out above a mesh, clear of it and of each other.

inputs:
  geometry: {type: geometry, description: Pieces from choose.yaml.}
  mesh: {type: geometry}
  where:
    type: bool
    field: true
    description: The places to prefer, on a level sheet above the mesh. If there are none, any will do.
  above: {type: float, default: -1e30, description: No piece reaches lower than this.}
  needs:
    type: bool
    field: true
    default: true
    description: What makes a place fit at all. The output `suitable` says whether any is.
  rotation: {type: rotation, field: true}
  seed: {type: int}

nodes:
  bounds: {type: statistic, geometry: $mesh, component: mesh, value: position}
  size: $bounds.max - $bounds.min
  middle: ($bounds.min + $bounds.max) / 2
  reach: {type: statistic, geometry: $geometry, value: f@reach}
  sheet:
    type: transform_geometry
    geometry: {type: grid_mesh, size: $size}
    translation: [$middle.x, $middle.y, $bounds.max.z + $reach.mean]
  down: {type: raycast, mesh: $mesh}

  probes: {type: scatter_on_mesh, mesh: $sheet, count: "if($size.x * $size.y > 0, 4000, 0)"}
  preferred: {type: statistic, geometry: $probes, selection: $down.hit and $where}
  fit: {type: statistic, geometry: $probes, selection: $down.hit and $needs}
  allowed: $down.hit and ($where or $preferred.count < 4)
  share: {type: statistic, geometry: $probes, value: $allowed}
  area: $share.mean * $size.x * $size.y
  places:
    type: scatter_on_mesh
    mesh: $sheet
    count: if($area > 0, $reach.count, 0)
    density: $allowed
    min_distance: min(2 * $reach.max, 0.5 * sqrt($area / $reach.count))
    seed: $seed
  place: {type: sample_id, geometry: $places, value: $down.position}

  # Those that the area has no room for start in layers above the first.
  per_layer: max(1, $area / (2.5 * $reach.mean) ^ 2)
  layer: floor(index / $per_layer)
  start:
    type: set_attributes
    geometry: {type: delete, geometry: $geometry, selection: not $place.found}
    values:
      position: >-
        vec($place.x, $place.y, max($place.z, $above) + 1.1 * f@reach + 2.2 * $reach.mean * $layer)

  # A piece that overlaps an earlier one, or the mesh, is lifted until none does.
  near: {type: nearest_surface, mesh: $mesh}
  clear:
    type: repeat
    iterations: 10000
    state: {balls: $start}
    nodes:
      close:
        type: particle_collision
        geometry: $balls
        radius: max(2 * $reach.max, 1e-30)
        max_collisions: max(1, $reach.count)
        sort: false
      gap: f@reach + other.f@reach
      hop: other.offset.z + sqrt((1.05 * $gap) ^ 2 - other.offset.x ^ 2 - other.offset.y ^ 2)
      lift: >-
        max(neighbor_max($close.neighbors, if(other.id < id and other.distance < $gap, $hop, 0)),
            if($near.distance < f@reach, 0.2 * f@reach, 0))
      crowded: {type: statistic, geometry: $close, selection: $lift > 0}
    next:
      balls: {type: set_attributes, geometry: $close, values: {position: "position + vec(0, 0, $lift)"}}
    until: $crowded.count == 0

outputs:
  geometry:
    type: set_attributes
    geometry: $clear.balls
    values: {rotation: $rotation, position: position - $rotation * v@middle}
  suitable: $fit.count >= 4
