scree: 1
description: >
  A figure from a glTF file walks through a low wall and the rubble round it. Its mesh deforms from frame to
  frame, so each foot kicks with its own speed.
frames: {end: 110}

inputs:
  figure: {type: path, default: ../data/walker.glb, description: A glTF file with a clip that walks on the spot}
  speed: {type: float, default: 1.2, description: "How fast it is moved along X, in m/s"}
  rubble: {type: int, default: 200, min: 1, description: How many pieces lie in its way}

nodes:
  walking:
    type: transform_geometry
    geometry: {type: read_geometry, path: $figure, animation: first, loop: true}
    translation: [$speed * time - 2.5, 0, 0]
  surface: {type: mesh_shape, geometry: $walking}
  body: {type: rigid_bodies, shape: $surface, motion: kinematic, name: figure}

  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static, friction: 0.8}
  slab: {type: transform_geometry, geometry: {type: box_mesh, size: [1.6, 1.4, 0.3]}, translation: [-0.6, 0, 0.15]}
  stones:
    type: rigid_bodies
    points:
      type: fracture
      mesh: {type: set_material, geometry: $slab, name: stone, color: [0.36, 0.34, 0.31]}
      count: $rubble
      roughness: 0.3
    scale: 0.75
    rotation: random_rotation(1)
    position: position * vec(1, 1, 2) + vec(0, 0, 0.08)
    density: 2400
    rolling_friction: 0.1

  row: index // 7
  bricks:
    type: rigid_bodies
    points: {type: points, count: 7 * 9, position: [1.2, 0.25 * (index % 7 - 3.25 + $row % 2 / 2), 0.12 * $row + 0.06]}
    shape: {type: box_shape, size: [0.12, 0.25, 0.12]}
    color: rgb(random(0.38, 0.6, 1), random(0.11, 0.17, 1), random(0.06, 0.09, 2))
    density: 1800
  wall: {type: glue, geometry: {type: join_geometry, geometry: [$floor, $bricks]}, strength: 1.5e5}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$body, $wall, $stones]}
    nodes:
      posed: {type: set_shape, geometry: $world, selection: name == 'figure', shape: $surface, deform: true}
    next:
      world: {type: time_step, geometry: $posed}

outputs:
  # The figure is shown with its own materials, and not as its collision shape.
  scene:
    type: join_geometry
    geometry: [$walking, {type: delete, geometry: $sim.world, selection: name == 'figure'}]
