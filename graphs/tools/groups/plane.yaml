scree: 1
description: Gives the exact normal of a flat piece from a rough one. Of any other piece it gives some direction.

inputs:
  pieces: {type: geometry}
  index: {type: int, field: true}
  rough: {type: vector, field: true}

nodes:
  # Two chords that cross lie in the piece's plane.
  along: align(vec(0, 0, 1), $rough) * vec(1, 0, 0)
  front: {type: instance_reach, geometry: $pieces, index: $index, direction: $along}
  back: {type: instance_reach, geometry: $pieces, index: $index, direction: -$along}
  across: cross($rough, $front.offset - $back.offset)
  left: {type: instance_reach, geometry: $pieces, index: $index, direction: $across}
  right: {type: instance_reach, geometry: $pieces, index: $index, direction: -$across}
  found: normalize(cross($front.offset - $back.offset, $left.offset - $right.offset))

outputs:
  normal: if(length($found) > 0, $found, $rough)
