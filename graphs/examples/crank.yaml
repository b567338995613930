scree: 1
description: >
  A motor turns a wheel, whose rod drives a piston, which pushes blocks one by one from under a stack.
frames: {end: 144}

inputs:
  speed: {type: float, default: 240, description: "The motor's speed, in degrees a second"}

nodes:
  hub: vec(-1.5, 0, 0.7)
  pin: $hub - vec(0.25, 0, 0)
  wrist: $pin + vec(1.1, 0, 0)

  wheel:
    type: rigid_bodies
    shape: {type: cylinder_shape, radius: 0.4, height: 0.08}
    position: $hub + vec(0, 0.25, 0)
    rotation: [90, 0, 0]
    mass: 20
  rod:
    type: rigid_bodies
    shape: {type: box_shape, size: [1.2, 0.05, 0.08]}
    position: ($pin + $wrist) / 2 + vec(0, 0.18, 0)
    mass: 4
  piston:
    type: rigid_bodies
    shape: {type: box_shape, size: [0.7, 0.3, 0.27]}
    position: $wrist + vec(0.05, 0, 0.01)
    mass: 6
    friction: 0
  parts:
    type: set_attributes
    geometry: {type: join_geometry, geometry: [$wheel, $rod, $piston]}
    values: {color: "if(index == 0, rgb(0.6, 0.06, 0.04), rgb(0.3, 0.32, 0.36))"}

  driven:
    type: create_constraints
    geometry: $parts
    kind: hinge
    pairs: [[0, -1]]
    axis: [0, 1, 0]
    motor_speed: $speed
    motor_force: 2000
  cranked: {type: create_constraints, geometry: $driven, kind: hinge, pairs: [[1, 0]], pivot: $pin, axis: [0, 1, 0]}
  linked: {type: create_constraints, geometry: $cranked, kind: ball, pairs: [[2, 1]], pivot: $wrist}
  machine: {type: create_constraints, geometry: $linked, kind: slider, pairs: [[2, -1]], axis: [1, 0, 0]}

  # A bench, a post for the wheel, and two walls that keep the stack in place above its lowest block.
  frame_parts:
    type: rigid_bodies
    points: {type: points, positions: [[-0.1, 0, 0.275], [-1.5, 0.37, 0.4], [-0.24, 0, 1.6], [0.14, 0, 1.63]]}
    shape:
      - {type: box_shape, size: [1.6, 0.5, 0.55]}
      - {type: box_shape, size: [0.2, 0.12, 0.8]}
      - {type: box_shape, size: [0.04, 0.3, 1.44]}
      - {type: box_shape, size: [0.04, 0.3, 1.38]}
    pick: index
    motion: static
    friction: 0.2
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  blocks:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [1, 1, 6], spacing: 0.3, origin: [-0.05, 0, 0.7]}
      values: {color: "rgb(0.05, 0.2 + 0.08 * index, 0.7 - 0.08 * index)"}
    shape: {type: box_shape, size: 0.3}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$machine, $frame_parts, $floor, $blocks]}
    next:
      world: {type: time_step, geometry: $world}

outputs:
  scene: $sim.world
