scree: 1
description: Rings, balls and blocks of jelly fall into a pile.
frames: {end: 90}

inputs:
  count: {type: int, default: 9, min: 1, description: How many there are}
  stiffness: {type: float, default: 2e4, min: 0, description: "Young's modulus, in Pa"}

nodes:
  all:
    type: repeat
    iterations: $count
    state: {made: empty, number: 0}
    nodes:
      ring: {type: torus_mesh, radius: 0.16, tube_radius: 0.08}
      ball: {type: sphere_mesh, radius: 0.17}
      block: {type: subdivide, geometry: {type: box_mesh, size: 0.3}, levels: 3, crease: 0.5}
      form:
        type: switch
        condition: $number % 3 == 0
        then: $ring
        else: {type: switch, condition: $number % 3 == 1, then: $ball, else: $block}
      jelly:
        type: soft_body
        mesh: {type: smooth_normals, geometry: $form}
        stiffness: $stiffness
        poisson: 0.4
        spacing: 0.06
        friction: 0.9
        damping: 10
        color: rgb(0.5 + 0.45 * sin(2 * $number), 0.4 + 0.35 * sin(2 * $number + 2), 0.3 + 0.28 * sin(2 * $number + 4))
      placed:
        type: transform_geometry
        geometry: $jelly
        rotation: [25 * $number, 10 * $number, 0]
        translation: [0.2 * cos(2.4 * $number), 0.2 * sin(2.4 * $number), 0.15 + 0.5 * $number]
    next:
      made: {type: join_geometry, geometry: [$made, $placed]}
      number: $number + 1
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static, friction: 0.9}
  rim:
    type: rigid_bodies
    points: {type: points, count: 4, position: [0.52 * cos(pi / 2 * index), 0.52 * sin(pi / 2 * index), 0.1]}
    rotation: euler(vec(0, 0, 90 * index))
    shape: {type: box_shape, size: [0.04, 1.08, 0.2]}
    motion: static
    color: [0.5, 0.5, 0.52]

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $rim, $all.made]}
    next:
      world: {type: time_step, geometry: $world}

outputs:
  scene: $sim.world
