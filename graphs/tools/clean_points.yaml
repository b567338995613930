scree: 1
description: >-
  Removes a scan's stray points: those with too few neighbors, or with nan for a position. The rest keep their
  order, and are written with the columns and digits that they came with.
  Run it with --set scan=FILE -o clean.ply.

inputs:
  scan: {type: geometry, default: ../data/noisy_scan.ply, exact: true, description: The points to clean.}
  min_neighbors:
    type: int
    default: 6
    min: 1
    description: A point stays if it has this many others within the radius. Raise it to remove small clumps.
  tolerance:
    type: float
    default: 2.5
    min: 0.1
    description: The radius, as a multiple of what a typical point needs. Lower it to remove more.
  radius:
    type: float
    default: 0
    min: 0
    description: The radius in the scan's own units. 0 measures it from the scan, with the tolerance.

nodes:
  all: {type: statistic, geometry: $scan}

  # Zero times a number is zero, unless the number is nan or infinite.
  seen: {type: delete, geometry: $scan, selection: position * 0 != 0}
  searched: {type: statistic, geometry: $seen}
  # Far from the origin, as on a map, 32 bits cannot tell neighbors apart.
  centered: {type: transform_geometry, geometry: $seen, recenter: true}

  # How far about a thousand points each have to look for their neighbors. The geometric mean is little
  # moved by the strays among them.
  probes: {type: delete, geometry: $centered, selection: "random(0, $searched.count, 1) > 1000"}
  nearest:
    type: particle_collision
    geometry: $centered
    query: $probes
    radius: 1e18
    max_collisions: $min_neighbors + 1
    warn: false
  reach: neighbor_max($nearest.neighbors, other.distance)
  typical: {type: statistic, geometry: $probes, selection: $reach > 0, value: log($reach)}
  used_radius: {type: switch, condition: $radius > 0, then: $radius, else: exp($typical.mean) * $tolerance}

  near:
    type: particle_collision
    geometry: $centered
    radius: $used_radius
    max_collisions: $min_neighbors
    include_self: false
    sort: false
    warn: false
  stray: neighbor_count($near.neighbors) < $min_neighbors
  strays: {type: statistic, geometry: $centered, selection: $stray}

outputs:
  points: {type: delete, geometry: $seen, selection: $stray}
  removed: $all.count - $searched.count + $strays.count
  kept: $searched.count - $strays.count
  radius: $used_radius
