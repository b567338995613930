scree: 1
description: >-
  A flock. Each bird watches its nearest neighbors: it keeps its distance, matches their heading and steers
  to their middle, while all of them circle a roost.
frames: {end: 240}

inputs:
  birds: {type: int, default: 2500, min: 0, description: How many birds fly}
  speed: {type: float, default: 6, min: 0, description: "Their cruising speed, in m/s"}

nodes:
  start:
    type: set_attributes
    geometry: {type: points, count: $birds}
    values:
      position: random_vector(vec(-9, -9, 4), vec(9, 9, 11), 1)
      velocity: normalize(random_vector(-1, 1, 2)) * $speed

  roost: {type: ring_field, position: [0, 0, 7], radius: 6, linear: -1.2, spin: 1.5}
  whim: curl_noise(position * 0.1 + vec(0, 0, time * 0.15)) * 1.5

  sim:
    type: simulation
    state: {birds: $start}
    nodes:
      seen:
        type: particle_collision
        geometry: $birds
        radius: 2
        max_collisions: 12
        include_self: false
        warn: false
      separation: neighbor_sum($seen.neighbors, -normalize(other.offset) * max(1 - other.distance / 0.8, 0))
      alignment: neighbor_mean($seen.neighbors, other.velocity - velocity)
      cohesion: neighbor_mean($seen.neighbors, other.offset)
      cruise: normalize(velocity) * $speed - velocity
      steered:
        type: apply_force_field
        geometry: $seen.geometry
        force: [$separation * 10, $alignment * 4, $cohesion * 3, $cruise * 2, $roost, $whim]
    next:
      birds: {type: particle_step, geometry: $steered, gravity: 0}

  # A dart: a box whose nose is pinched to a point.
  dart:
    type: set_attributes
    geometry: {type: box_mesh, size: [0.45, 0.3, 0.08]}
    values:
      position: position * if(position.x > 0, vec(1, 0.05, 0.05), 1)
  heading: normalize(velocity)
  posed:
    type: set_attributes
    geometry: $sim.birds
    values:
      rotation: euler(0, -degrees(asin($heading.z)), degrees(atan2($heading.y, $heading.x)))
      color: rgb(0.4 + 0.38 * $heading.x, 0.25 + 0.15 * $heading.y, 0.45 - 0.35 * $heading.x)

outputs:
  scene: {type: instance_on_points, points: $posed, instances: $dart}
