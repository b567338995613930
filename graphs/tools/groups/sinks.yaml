scree: 1
description: Tells whether a mesh that is shrunk by some depth still meets another.

inputs:
  mesh: {type: geometry}
  other: {type: geometry}
  depth: {type: float}

nodes:
  shrunk:
    type: set_attributes
    geometry: {type: smooth_normals, geometry: {type: merge_by_distance, geometry: $mesh, distance: $depth / 100}}
    values: {position: position - normal * $depth}

  from: {type: sample_index, geometry: $shrunk, value: position, index: point1}
  to: {type: sample_index, geometry: $shrunk, value: position, index: point2}
  along: {type: raycast, mesh: $other, origin: $from, direction: $to - $from, length: "distance($from, $to)"}
  crossing: {type: statistic, geometry: $shrunk, domain: edge, selection: $along.hit}

  # What lies in an open bowl is behind its faces too, but is not walled in.
  near: {type: nearest_surface, mesh: $other}
  east: {type: raycast, mesh: $other, direction: [1, 0, 0]}
  west: {type: raycast, mesh: $other, direction: [-1, 0, 0]}
  north: {type: raycast, mesh: $other, direction: [0, 1, 0]}
  south: {type: raycast, mesh: $other, direction: [0, -1, 0]}
  up: {type: raycast, mesh: $other, direction: [0, 0, 1]}
  down: {type: raycast, mesh: $other, direction: [0, 0, -1]}
  within:
    type: statistic
    geometry: $shrunk
    selection: $near.inside and $east.hit and $west.hit and $north.hit and $south.hit and $up.hit and $down.hit

outputs:
  meets: $crossing.count + $within.count > 0
