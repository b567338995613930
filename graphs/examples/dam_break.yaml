scree: 1
description: >-
  A column of water collapses in a tank. It is a position-based fluid (Macklin and Müller, 2013), written
  with neighbor sums alone. The tank grows with the number of particles.
frames: {end: 144}

inputs:
  particles: {type: int, default: 50000, min: 1, description: How many particles of water there are}
  substeps: {type: int, default: 4, min: 1, description: Steps in each frame}
  iterations: {type: int, default: 3, min: 1, description: Passes in each step that even out the density}
  viscosity: {type: float, default: 0.15, min: 0, max: 1, description: How much neighbors share their velocity}

nodes:
  spacing: 0.1
  h: 2 * $spacing
  volume: $spacing ^ 3
  rest_density: 1000.0

  side: int(ceil(($particles / 1.2) ^ (1 / 3)))
  tank: vec(2.5, 1, 2.5) * $side * $spacing
  # Each particle's walls are a hair apart from the next one's, so that a corner never stacks two exactly.
  margin: $spacing * (0.5 - 0.002 * (id % 16))
  column:
    type: set_attributes
    geometry: {type: points, count: $particles}
    values:
      position: (vec(index % $side, index // $side % $side, index // ($side * $side)) + random_vector(0.5, 0.52, 1)) * $spacing
      velocity: 0
      f@density: $rest_density

  # Of one pair: the neighbor's share of the density, and how that changes as this particle moves.
  weight: poly6(other.distance, $h) * $volume
  gradient: other.offset * (spiky_slope(other.distance, $h) * -$volume / other.distance)
  # The same for the walls, which count as more water. Without that, particles crowd and climb them. The
  # factors are fitted to a layer of particles behind the wall.
  low: max(1.5 - position / $spacing, 0)
  high: max(1.5 - ($tank - position) / $spacing, 0)
  wall_weight: 0.18 * (dot($low, $low) + dot($high, $high))
  wall_gradient: ($high - $low) * (0.45 / $spacing)

  sim:
    type: simulation
    substeps: $substeps
    state: {water: $column}
    nodes:
      guessed:
        type: set_attributes
        geometry: $water
        values:
          v@before: position
          position: clamp(position + (velocity + vec(0, 0, -9.81) * delta_time) * delta_time, $margin, $tank - $margin)
      near: {type: particle_collision, geometry: $guessed, radius: $h}

      fullness: neighbor_sum($near.neighbors, $weight) + $wall_weight
      own_gradient: neighbor_sum($near.neighbors, $gradient) + $wall_gradient
      stiffness: dot($own_gradient, $own_gradient) + neighbor_sum($near.neighbors, dot($gradient, $gradient))
      solved:
        type: repeat
        iterations: $iterations
        state: {drops: $near.geometry}
        nodes:
          # Water only pushes. Pulling would clump the particles at the surface, which lack neighbors.
          pressed:
            type: set_attributes
            geometry: $drops
            values:
              f@pressure: max($fullness - 1, 0) / ($stiffness + 0.5 / $h ^ 2)
          push: neighbor_sum($near.neighbors, $gradient * (f@pressure + other.f@pressure))
        next:
          drops:
            type: set_attributes
            geometry: $pressed
            values:
              position: clamp(position - $push - $wall_gradient * (2 * f@pressure), $margin, $tank - $margin)

      moving:
        type: set_attributes
        geometry: $solved.drops
        values:
          velocity: (position - v@before) / delta_time
      smoothed:
        type: set_attributes
        geometry: $moving
        values:
          velocity: velocity + neighbor_sum($near.neighbors, (other.velocity - velocity) * $weight) * $viscosity
          f@density: $fullness * $rest_density
    next:
      water: {type: remove_attributes, geometry: $smoothed, names: [before, pressure, original_index]}

  foam: smoothstep(1, 8, length(velocity))
  densities: {type: statistic, geometry: $sim.water, value: f@density}

outputs:
  water:
    type: set_attributes
    geometry: $sim.water
    values:
      radius: $spacing * 0.6
      color: rgb(0.02 + 0.8 * $foam ^ 2, 0.2 + 0.7 * $foam, 0.65 + 0.35 * $foam)
  mean_density: $densities.mean
  tank: $tank
