scree: 1
description: A little of all that version 2 of the bake format added. The fuzzers of the messages use it too.
frames: {end: 6}
inputs:
  size: {type: float, default: 1, min: 0.5, max: 2}
  tint: {type: color, default: [1, 0.5, 0]}
nodes:
  box: {type: box_mesh, size: $size}
  wind: noise_vector(position)
  pair: {type: points, count: 2, position: [index * 0.2, 0, 2]}
  wall: {type: glue, geometry: {type: rigid_bodies, points: {type: fracture, mesh: $box, count: 2}}}
  sim:
    type: simulation
    state:
      world:
        type: physics_world
        bodies:
          - $wall
          - {type: cloth, mesh: {type: transform_geometry, geometry: {type: grid_mesh}, translation: [0, 0, 1]}}
          - {type: rope, curves: {type: line_curve}}
          - {type: grains, points: $pair, radius: 0.05}
          - {type: liquid, points: {type: points, position: [1, 1, 2]}, spacing: 0.1}
    next:
      world: {type: time_step, geometry: $world}
outputs:
  scene: $sim.world
  ring: {type: set_attributes, geometry: {type: circle_curve}, values: {color: $tint, v@wind: $wind}}
  painted: {type: set_material, geometry: $box}
  sdf: {type: mesh_to_sdf, mesh: $box, voxel_size: 0.4}
  shape: {type: concave_shape, geometry: $box}
