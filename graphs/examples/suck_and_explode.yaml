scree: 1
description: >-
  Two spherical fields and a drag, switched by the clock: boxes are sucked into a ball in the air, held
  there, and blown apart.
frames: {end: 144}

inputs:
  side: {type: int, default: 10, min: 1, description: The boxes on each side of the square}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  boxes:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry:
        type: grid_points
        counts: [$side, $side, 1]
        spacing: 1.4
        origin: [0.7 - 0.7 * $side, 0.7 - 0.7 * $side, 0.4]
      values:
        color: rgb(0.9, random(0.1, 0.6, 1), 0.06)
    shape: {type: box_shape, size: 0.8}
    mass: 20

  center: vec(0, 0, 5)
  suck: {type: spherical_field, position: $center, constant: -600, enabled: time < 3}
  calm: {type: drag_field, linear: 50, minimum_speed: 0.1, enabled: time > 0.8 and time < 3}
  explode: {type: spherical_field, position: $center, constant: 1800, enabled: time >= 3 and time < 3.1}

  sim:
    type: simulation
    substeps: 2
    state: {world: {type: physics_world, bodies: [$floor, $boxes]}}
    nodes:
      pushed: {type: apply_force_field, geometry: $world, force: [$suck, $calm, $explode]}
    next:
      world: {type: time_step, geometry: $pushed}

outputs:
  scene: $sim.world
