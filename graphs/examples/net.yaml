scree: 1
description: A net of ropes catches a light ball, and a heavy one tears through it.
frames: {end: 90}

inputs:
  tear_strain: {type: float, default: 0.12, min: 0, description: How far a rope stretches before it tears}

nodes:
  # The edges of a mesh make a net.
  net:
    type: rope
    curves:
      type: transform_geometry
      geometry: {type: grid_mesh, size: 3, columns: 24, rows: 24}
      translation: [0, 0, 1.6]
    radius: 0.008
    density: 0.08
    stretch_stiffness: 6000
    tear_strain: $tear_strain
    damping: 10
    pinned: max(abs(position.x), abs(position.y)) > 1.499
    color: [0.75, 0.3, 0.05]
  posts:
    type: rigid_bodies
    points: {type: points, count: 4, position: [3.1 * (index % 2 - 0.5), 3.1 * (index // 2 - 0.5), 0.85]}
    shape: {type: cylinder_shape, radius: 0.04, height: 1.7}
    motion: static
    color: [0.2, 0.2, 0.22]
  balls:
    type: rigid_bodies
    points: {type: points, positions: [[-0.7, 0.5, 2.2], [0.3, -0.2, 7]]}
    shape: {type: sphere_shape, radius: 0.28}
    mass: if(index == 0, 4, 150)
    color: if(index == 0, rgb(0.1, 0.4, 0.8), rgb(0.05, 0.05, 0.06))
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $posts, $balls, $net]}
    next:
      world: {type: time_step, geometry: $world}

outputs:
  scene: $sim.world
