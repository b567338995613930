scree: 1
description: Measures each contact along a direction, and takes that as its normal if less depth parts the pair.

inputs:
  geometry: {type: geometry, description: Contacts between the pieces.}
  pieces: {type: geometry}
  direction: {type: vector, field: true}

nodes:
  reach1: {type: instance_reach, geometry: $pieces, index: i@body1, direction: $direction}
  reach2: {type: instance_reach, geometry: $pieces, index: i@body2, direction: -$direction}
  pivot1: {type: sample_index, geometry: $pieces, value: position, index: i@body1}
  pivot2: {type: sample_index, geometry: $pieces, value: position, index: i@body2}
  depth: $reach1 + $reach2 - dot($pivot2 - $pivot1, $direction)

outputs:
  geometry:
    type: set_attributes
    geometry: $geometry
    selection: $depth < f@depth
    values: {f@depth: $depth, normal: $direction}
