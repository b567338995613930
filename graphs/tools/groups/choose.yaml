scree: 1
description: Gives each of some points a piece and a size, and measures them.

inputs:
  pieces: {type: geometry}
  whole: {type: bool}
  count: {type: int}
  scale: {type: float}
  scale_variation: {type: float}
  seed: {type: int}

nodes:
  choices: {type: switch, condition: $whole, then: {type: realize_instances, geometry: $pieces}, else: $pieces}
  chosen:
    type: instance_on_points
    points: {type: points, count: $count}
    instances: $choices
    pick: index + $seed
    scale: $scale * (1 + $scale_variation * random(-1, 1, $seed))
  # A pivot may lie anywhere, so a piece is measured by the ball round the middle of its bounds.
  measured:
    type: set_attributes
    geometry: {type: instance_bounds, geometry: $chosen}
    values:
      v@middle: scale * (v@bounds_min + v@bounds_max) / 2
      f@reach: length(scale * (v@bounds_max - v@bounds_min)) / 2
  reach: {type: statistic, geometry: $measured, value: f@reach}
  bulk: {type: statistic, geometry: $measured, value: (f@reach / $reach.max) ^ 3}
  cover: {type: statistic, geometry: $measured, value: (f@reach / $reach.max) ^ 2}

outputs:
  geometry: {type: remove_attributes, geometry: $measured, names: [bounds_min, bounds_max]}
  choices: $choices
  reach: $reach.mean
  # The radius of one disk, and of one ball, as large as all of theirs together.
  disk: $reach.max * sqrt($cover.sum)
  ball: $reach.max * $bulk.sum ^ (1 / 3)
