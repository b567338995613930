scree: 1
description: >
  A chain hangs from an anchor that follows keyframes, and swings its weight through a stack of blocks.
frames: {end: 96}

inputs:
  links: {type: int, default: 12, min: 1, description: Links in the chain}

nodes:
  pitch: 0.2
  top: $links * $pitch + 0.95
  path:
    type: keyframes
    interpolation: smooth
    keys: {0.2: [-2.2, 0, $top], 1.6: [0.6, 0, $top], 2.4: [0.6, 0, $top], 4: [-0.6, -0.8, $top + 0.6]}
  start: vec(-2.2, 0, $top)

  anchor:
    type: rigid_bodies
    shape: {type: box_shape, size: [0.5, 0.3, 0.12]}
    position: $start
    motion: kinematic

  # A sheet rolled into a ring, and drawn out along Z. Links show this and collide as capsules.
  round: 2 * pi * position
  wire: 0.05 + 0.018 * cos($round.y)
  ring:
    type: set_attributes
    geometry: {type: grid_mesh, columns: 18, rows: 8}
    values:
      position: >-
        vec($wire * sin($round.x), 0.018 * sin($round.y), $wire * cos($round.x) + 0.068 * sign(cos($round.x)))
      color: [0.3, 0.3, 0.33]
  chain:
    type: rigid_bodies
    points:
      type: instance_on_points
      points: {type: points, count: $links, position: "$start - vec(0, 0, (index + 0.5) * $pitch)"}
      instances: $ring
      rotation: [0, 0, 90 * index]
    shape: {type: capsule_shape, radius: 0.06, height: $pitch}
    mass: 4
  weight:
    type: rigid_bodies
    color: [0.04, 0.04, 0.05]
    shape: {type: sphere_shape, radius: 0.3}
    position: $start - vec(0, 0, $links * $pitch + 0.3)
    mass: 30
  # Joint i holds body i + 1 to the one above it, where the two meet.
  hung:
    type: create_constraints
    geometry: {type: join_geometry, geometry: [$anchor, $chain, $weight]}
    kind: ball
    to: index - 1
    selection: index > 0
    pivot: $start - vec(0, 0, at_point2(index) * $pitch)

  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  blocks:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [2, 4, 6], spacing: [0.26, 0.26, 0.25], origin: [0.7, -0.39, 0.125]}
      values: {color: "rgb(0.8, random(0.3, 0.6, 1), 0.08)"}
    shape: {type: box_shape, size: 0.25}
    mass: 0.5

  sim:
    type: simulation
    substeps: 2
    state:
      world: {type: physics_world, bodies: [$hung, $floor, $blocks]}
    nodes:
      led: {type: set_attributes, geometry: $world, selection: motion == 'kinematic', values: {position: $path}}
    next:
      world: {type: time_step, geometry: $led, solver_iterations: 30}

outputs:
  scene: $sim.world
