scree: 1
description: >
  A cannonball goes through a brick wall. Each brick is tied to the world by a constraint that breaks, and
  the hard contacts throw up dust.
frames: {end: 72}

inputs:
  columns: {type: int, default: 14, min: 1, description: Bricks in a row}
  rows: {type: int, default: 14, min: 1, description: Rows of bricks}
  speed: {type: float, default: 10, description: "The ball's speed, in m/s"}
  mortar: {type: float, default: 6000, min: 0, description: "The force that frees a brick, in newtons"}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static, friction: 0.8}

  brick: vec(0.4, 0.2, 0.18)
  row: index // $columns
  bricks:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: points, count: $columns * $rows}
      values:
        position: $brick * vec(index % $columns - $columns / 2 + $row % 2 / 2 + 0.25, 0, $row + 0.5)
        color: rgb(random(0.38, 0.6, 1), random(0.11, 0.17, 1), random(0.06, 0.09, 2))
    shape: {type: box_shape, size: $brick - 0.012}
    density: 1800
    friction: 0.8
  wall: {type: create_constraints, geometry: $bricks, to: -1, break_force: $mortar}

  ball:
    type: rigid_bodies
    color: [0.03, 0.03, 0.035]
    shape: {type: sphere_shape, radius: 0.45}
    position: [0, 3.6, 1]
    velocity: [0, -$speed, 2.5]
    mass: 700
    rolling_friction: 0.6

  air: {type: drag_field, linear: 3}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $wall, $ball]}
      dust: empty
    nodes:
      stepped: {type: time_step, geometry: $world}
      hard:
        type: delete
        geometry: $stepped.contacts
        selection: s@phase != 'begin' or f@speed < 2
      puffs:
        type: set_attributes
        geometry: {type: duplicate_points, geometry: $hard, count: int(12 * f@speed)}
        values:
          velocity: random_rotation(frame) * vec(0, 0, random(0, 0.4, -frame) * f@speed) + vec(0, 0, 0.5)
          radius: random(0.004, 0.016, frame)
          color: [0.6, 0.5, 0.4]
      slowed:
        type: apply_force_field
        geometry: {type: join_geometry, geometry: [$dust, $puffs]}
        force: $air
      drifted: {type: particle_step, geometry: $slowed, gravity: [0, 0, -1.5]}
    next:
      world: $stepped
      dust: {type: delete, geometry: $drifted, selection: "position.z < 0 or age > random(0.4, 1.6, 3)"}

outputs:
  scene: {type: join_geometry, geometry: [$sim.world, $sim.dust]}
