scree: 1
description: >-
  A spin field drives boxes around a tilting axis. A linear field holds them in orbit, a planar one
  gathers them into a disk, and drag sets their speed.
frames: {end: 144}

inputs:
  boxes: {type: int, default: 200, min: 0, description: How many boxes orbit}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  # A sunflower's spiral, in which no two overlap.
  turn: index * 2.39996
  spread: 0.42 * sqrt(index + 20)
  crates:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: points, count: $boxes}
      values:
        position: vec($spread * cos($turn), $spread * sin($turn), 0.2)
        color: rgb(0.1 + 0.8 * index / $boxes, 0.15, 0.8 - 0.6 * index / $boxes)
    shape: {type: box_shape, size: 0.4}

  hub: {type: transform, translation: [0, 0, 3.5], rotation: ["25 * smoothstep(1.5, 5, time)", 0, 0]}
  drive: {type: spin_field, transform: $hub, constant: 9}
  hold: {type: linear_field, transform: $hub, constant: "-random(7, 14, 1)"}
  gather: {type: planar_field, transform: $hub, linear: -6}
  brake: {type: drag_field, linear: 1.5}

  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$floor, $crates]}}
    nodes:
      spun: {type: apply_force_field, geometry: $world, force: [$drive, $hold, $gather, $brake, [0, 0, 9.81]]}
    next:
      world: {type: time_step, geometry: $spun}

outputs:
  scene: $sim.world
