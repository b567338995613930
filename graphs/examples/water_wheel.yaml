scree: 1
description: Water from a spout turns a wheel, and runs off over the floor.
frames: {end: 120}

inputs:
  spacing: {type: float, default: 0.02, min: 0.005, max: 0.08, description: Of the particles}
  flow: {type: float, default: 0.03, min: 0, max: 0.1, description: In m³ a second}

nodes:
  paddles:
    type: rigid_bodies
    points: {type: points, count: 10}
    position: euler(0, 36 * index, 0) * vec(0.32, 0, 0) + vec(0, 0, 0.65)
    rotation: euler(0, 36 * index, 0)
    shape: {type: box_shape, size: [0.36, 0.3, 0.02]}
    density: 600
    color: [0.4, 0.22, 0.09]
  hub:
    type: rigid_bodies
    shape: {type: cylinder_shape, radius: 0.18, height: 0.34}
    position: [0, 0, 0.65]
    rotation: [90, 0, 0]
    density: 600
    color: [0.25, 0.13, 0.06]
  wheel:
    type: create_constraints
    geometry: {type: glue, geometry: {type: join_geometry, geometry: [$hub, $paddles]}}
    kind: hinge
    pairs: [[0, -1]]
    axis: [0, 1, 0]
    motor_force: 6
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}

  # Each particle stands for spacing³, and the spout's opening of 0.2 by 0.08 m gives the speed.
  poured:
    type: liquid
    points:
      type: emit
      rate: $flow / $spacing ^ 3
      position: vec(-0.4, 0, 1.4) + random_vector(-1, 1, frame) * vec(0, 0.1, 0.04)
      velocity: vec($flow / (0.2 * 0.08), 0, 0)
    spacing: $spacing

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$wheel, $floor]}
    nodes:
      drained: {type: delete, geometry: $world, component: matter, selection: "length(position * vec(1, 1, 0)) > 1.3"}
    next:
      world: {type: time_step, geometry: {type: join_geometry, geometry: [$drained, $poured]}}

  water: {type: set_material, geometry: {type: liquid_surface, geometry: $sim.world}, name: water, color: [0.1, 0.35, 0.65], roughness: 0.15}

outputs:
  scene: {type: join_geometry, geometry: [{type: extract_component, geometry: $sim.world, component: physics}, $water]}
