scree: 1
description: Balls on a floor follow a magnet, which the host moves.
frames: {end: 240, fps: 60}

inputs:
  magnet: {type: vector, default: [0, 0, 0], description: Where the magnet is.}
  pull: {type: float, default: 8, min: 0, description: "Its force on each ball, in newtons."}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  balls:
    type: rigid_bodies
    points: {type: grid_points, counts: [4, 4, 1], spacing: 0.5, origin: [-0.75, -0.75, 0.2]}
    shape: {type: sphere_shape, radius: 0.2}
    linear_damping: 2
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$floor, $balls]}}
    nodes:
      pulled:
        type: apply_force_field
        geometry: $world
        force: {type: spherical_field, position: $magnet, constant: -$pull}
    next: {world: {type: time_step, geometry: $pulled}}

outputs:
  balls: {type: delete, geometry: $sim.world, selection: motion == 'static'}
