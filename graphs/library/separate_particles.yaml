scree: 1
description: >-
  Pushes overlapping particles apart, as grains do. Each is a ball of its `radius` and `mass`. Those that
  touch stop closing in and rub on each other. Momentum is kept, and no overlap turns into speed.

inputs:
  geometry: {type: geometry, description: The particles.}
  iterations: {type: int, default: 4, min: 0, description: More leave less overlap in a deep pile.}
  stiffness: {type: float, default: 1, min: 0, max: 1, description: The share of an overlap that a pass removes.}
  friction:
    type: float
    default: 0.1
    min: 0
    max: 1
    description: The share of the sliding between two grains that a pass removes.
  sort:
    type: bool
    default: true
    description: Whether particles may be reordered, as particle_collision does, which is faster.

nodes:
  sizes: {type: statistic, geometry: $geometry, component: points, value: radius}
  # A little over a diameter, so that one search serves every pass.
  near:
    type: particle_collision
    geometry: $geometry
    radius: max(2.4 * $sizes.max, 1e-9)
    include_self: false
    sort: $sort
    warn: false
  count: neighbor_count($near.neighbors)
  coincident: $count > 0 and neighbor_min($near.neighbors, other.distance) == 0
  prepared:
    type: set_attributes
    geometry: $near.geometry
    component: points
    values:
      f@separate_crowd: $count
      # Two grains at one place have no direction to part in.
      position: position + if($coincident, random_vector(-1, 1, 0) * radius * 0.01, 0)

  overlap: max(radius + other.radius - other.distance, 0)
  toward: other.offset / other.distance
  # The lighter grain gives way. In a crowd each contact does less, because they all act at once.
  give: other.mass / (mass + other.mass) * 2 / (1 + max(f@separate_crowd, other.f@separate_crowd))
  relative: other.velocity - velocity
  parting: dot($relative, $toward)
  impact: $toward * min($parting, 0) + ($relative - $toward * $parting) * $friction

  passes:
    type: repeat
    iterations: $iterations
    state: {grains: $prepared}
    next:
      grains:
        type: set_attributes
        geometry: $grains
        component: points
        values:
          position: position - neighbor_sum($near.neighbors, $toward * ($overlap * $give)) * $stiffness
          velocity: velocity + neighbor_sum($near.neighbors, $impact * if($overlap > 0, $give, 0))

outputs:
  geometry: {type: remove_attributes, geometry: $passes.grains, names: separate_crowd}
