scree: 1
description: >
  Crates fall on a bridge of planks that hang between two ropes. With a `hold` of 300, the planks come off.
frames: {end: 120}

inputs:
  planks: {type: int, default: 16, min: 2, description: How many planks it has}
  hold: {type: float, default: .inf, min: 0, description: "The force that tears a plank from a rope, in N"}

nodes:
  # Each rope has four points to a plank, and is tied to it at two of them.
  span: 0.3 * $planks
  sag: 2 - 0.08 * $span * (1 - (2 * position.x / $span) ^ 2)
  count: 4 * $planks + 1
  ropes:
    type: rope
    curves:
      type: set_attributes
      geometry:
        type: join_geometry
        geometry:
          - {type: line_curve, start: [-$span / 2, -0.5, 0], end: [$span / 2, -0.5, 0], count: $count}
          - {type: line_curve, start: [-$span / 2, 0.5, 0], end: [$span / 2, 0.5, 0], count: $count}
      values: {position: "vec(position.x, position.y, $sag)"}
    radius: 0.015
    density: 0.4
    stretch_stiffness: 2e5
    damping: 20
    pinned: index % $count % ($count - 1) == 0
    color: [0.5, 0.38, 0.2]
  boards:
    type: rigid_bodies
    points: {type: points, count: $planks, position: [0.3 * (index + 0.5) - $span / 2, 0, 0]}
    position: vec(position.x, 0, $sag)
    rotation: euler(vec(0, -degrees(atan(0.64 * position.x / $span)), 0))
    shape: {type: box_shape, size: [0.22, 1.1, 0.04]}
    density: 500
    angular_damping: 2
    color: rgb(0.3, 0.17, 0.07) * random(0.8, 1.3, 1)
  bridge:
    type: attach
    geometry: {type: join_geometry, geometry: [$ropes, $boards]}
    selection: index % $count % 2 == 1
    body: index % $count // 4
    break_force: $hold

  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  banks:
    type: rigid_bodies
    points: {type: points, count: 2, position: [(2 * index - 1) * ($span / 2 + 0.52), 0, 1]}
    shape: {type: box_shape, size: [1, 1.6, 2]}
    motion: static
    color: [0.3, 0.29, 0.27]
  crates:
    type: rigid_bodies
    points: {type: points, count: 6, position: [0.6 * index - 1.5, "random(-0.1, 0.1, 2)", 2.6 + 0.5 * (index * 5 % 6)]}
    rotation: euler(vec(0, 0, random(0, 90, 3)))
    shape: {type: box_shape, size: 0.4}
    mass: 20
    friction: 0.8
    color: [0.6, 0.4, 0.15]

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $banks, $bridge, $crates]}
    next:
      world: {type: time_step, geometry: $world}

outputs:
  scene:
    type: join_geometry
    geometry:
      - {type: delete, geometry: $sim.world, component: matter, selection: true}
      - {type: curves_to_mesh, curves: {type: matter_to_geometry, geometry: $sim.world}, segments: 6}
