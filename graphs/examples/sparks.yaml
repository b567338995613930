scree: 1
description: A stream of sparks bounces off a mesh and the floor, cooling from white to red as it goes.
frames: {end: 96}

inputs:
  obstacle: {type: geometry, default: empty, description: "A mesh to use in place of the ball, about a meter wide"}
  rate: {type: float, default: 4000, min: 0, description: Sparks a second}

nodes:
  given: {type: statistic, geometry: $obstacle}
  ball: {type: transform_geometry, geometry: {type: sphere_mesh, radius: 0.6}, translation: [0, 0, 0.6]}
  stage:
    type: set_attributes
    geometry:
      type: join_geometry
      geometry:
        - {type: switch, condition: $given.count > 0, then: $obstacle, else: $ball}
        - {type: cylinder_mesh, radius: 2.8, height: 0.04, segments: 64}
    values:
      color: rgb(0.03, 0.035, 0.045)

  sim:
    type: simulation
    substeps: 2
    state: {sparks: empty}
    nodes:
      slowed: {type: apply_force_field, geometry: $sparks, force: {type: drag_field, linear: 1}}
      moved: {type: particle_step, geometry: $slowed}
      bounced: {type: particle_bounce, geometry: $moved, mesh: $stage, restitution: "random(0.4, 0.9, 1)"}
      alive: {type: kill_by_age, geometry: $bounced, lifetime: "random(0.8, 2, 2)"}
    next:
      sparks:
        type: emit
        geometry: $alive
        rate: $rate
        position: [-1.15, 0, 2.6]
        velocity: vec(2.7, 0.3 * sin(time * 3), -1) + normalize(random_vector(-1, 1, 3)) * random(0, 0.6, 4)

  # Each spark is drawn as a streak along its velocity.
  heat: clamp(1 - age / 1.9, 0, 1)
  heading: normalize(velocity)
  streaks:
    type: instance_on_points
    instances: {type: box_mesh, size: 0.012}
    points:
      type: set_attributes
      geometry: $sim.sparks
      values:
        color: rgb(1, 0.05 + 0.85 * $heat ^ 2, 0.5 * $heat ^ 6)
        rotation: euler(0, -degrees(asin($heading.z)), degrees(atan2($heading.y, $heading.x)))
        scale: vec(1 + 2.5 * length(velocity), 1, 1)

outputs:
  scene: {type: join_geometry, geometry: [$stage, $streaks]}
