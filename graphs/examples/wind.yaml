scree: 1
description: A rising, gusty wind takes a wall of boxes apart. The light ones, which are yellow, go first.
frames: {end: 144}

inputs:
  speed: {type: float, default: 7, min: 0, description: The wind's average speed once it has risen}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  # From 0 at the bottom of the wall to about 1 at the top.
  lightness: clamp(position.z / 4 + random(-0.15, 0.15, 1), 0, 1)
  wall:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [2, 14, 8], spacing: [0.52, 0.54, 0.5], origin: [0, -3.5, 0.25]}
      values:
        color: rgb(0.5 + 0.45 * $lightness, 0.06 + 0.6 * $lightness, 0.05)
    shape: {type: box_shape, size: 0.5}
    mass: mix(8, 1, $lightness)

  wind:
    type: wind_field
    drag: 1.5
    average_speed: $speed * smoothstep(0, 2.5, time)
    speed_variation: $speed * 0.5 * smoothstep(0, 2.5, time)
    speed_frequency: 0.7
    direction_variation: [0, 0.6, 0.4]
    direction_frequency: 0.5
    max_range: 9

  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$floor, $wall]}}
    nodes:
      blown: {type: apply_force_field, geometry: $world, force: $wind}
    next:
      world: {type: time_step, geometry: $blown}

outputs:
  scene: $sim.world
