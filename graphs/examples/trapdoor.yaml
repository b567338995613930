scree: 1
description: >
  A ball rolls down a ramp and through a trigger. That undoes the latch of a trapdoor, and a bin empties.
frames: {end: 120}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  ramp:
    type: rigid_bodies
    shape: {type: box_shape, size: [2, 0.6, 0.06]}
    position: [-2.4, 0, 0.23]
    rotation: [0, 15, 0]
    motion: static
  ball:
    type: rigid_bodies
    color: [0.7, 0.05, 0.03]
    shape: {type: sphere_shape, radius: 0.2}
    position: [-3.1, 0, 0.66]
    mass: 10
    rolling_friction: 0.02
  plate:
    type: rigid_bodies
    shape: {type: box_shape, size: [0.3, 0.8, 0.04]}
    position: [-0.8, 0, 0.02]
    motion: static
    trigger: true

  bin:
    type: rigid_bodies
    points: {type: points, count: 4, position: "vec(0.8, 0, 1.9) + euler(vec(0, 0, 90 * index)) * vec(0.52, 0, 0)"}
    rotation: [0, 0, 90 * index]
    shape: {type: box_shape, size: [0.04, 1.08, 0.5]}
    motion: static
  marbles:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [6, 6, 3], spacing: 0.155, origin: [0.41, -0.39, 1.75]}
      values:
        position: position + random_vector(-0.005, 0.005, 1)
        color: rgb(0.04, random(0.15, 0.55, 2), random(0.4, 0.8, 3))
    shape: {type: sphere_shape, radius: 0.07}
    mass: 0.1
    rolling_friction: 0.2

  door:
    type: rigid_bodies
    shape: {type: box_shape, size: [1, 1, 0.04]}
    position: [0.8, 0, 1.62]
    mass: 8
    angular_damping: 2
  hinged: {type: create_constraints, geometry: $door, kind: hinge, to: -1, pivot: [1.3, 0, 1.62], axis: [0, 1, 0]}
  latched: {type: create_constraints, geometry: $hinged, kind: ball, to: -1, pivot: [0.3, 0, 1.62]}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$latched, $ball, $plate, $floor, $ramp, $bin, $marbles]}
    nodes:
      stepped: {type: time_step, geometry: $world}
      entered: {type: statistic, geometry: $stepped.contacts, selection: b@trigger and s@phase == 'begin'}
    next:
      world: {type: delete, geometry: $stepped, domain: edge, selection: "$entered.count > 0 and kind == 'ball'"}

outputs:
  scene: $sim.world
