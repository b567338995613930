scree: 1
description: Sand runs through an hourglass, which is then turned over.
frames: {end: 192}

inputs:
  radius: {type: float, default: 0.005, min: 0.001, max: 0.01, description: Of a grain}
  cohesion: {type: float, default: 0, min: 0, description: "In Pa. Damp sand, from about 300, clogs the neck."}

nodes:
  # A sheet is rolled round the Z axis. It needs no thickness.
  along: abs(2 * position.y)
  width: if($along > 0.99, 0, 0.035 + 0.15 * sin(pi * 0.62 * $along) ^ 2)
  glass:
    type: merge_by_distance
    geometry:
      type: set_attributes
      geometry: {type: grid_mesh, columns: 40, rows: 40}
      values:
        position: vec($width * cos(2 * pi * position.x), $width * sin(2 * pi * position.x), clamp(0.8 * position.y, -0.38, 0.38))
  hourglass:
    type: rigid_bodies
    shape: {type: mesh_shape, geometry: $glass}
    motion: kinematic
    friction: 0.2

  filled: {type: points_in_mesh, mesh: $glass, spacing: 2.2 * $radius, jitter: 0.2}
  wall: {type: nearest_surface, mesh: $glass}
  sand:
    type: grains
    points: {type: delete, geometry: $filled, selection: position.z < 0.02 or position.z > 0.28 or $wall.distance < $radius}
    radius: $radius
    cohesion: $cohesion
    friction: 0.6
    color: if(fract(position.z * 14) < 0.5, rgb(0.75, 0.5, 0.2), rgb(0.55, 0.16, 0.06))

  turn: euler(0, 180 * smoothstep(5, 6.2, time), 0)
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$hourglass, $sand]}
    nodes:
      turned: {type: set_attributes, geometry: $world, component: physics, values: {rotation: $turn}}
    next:
      world: {type: time_step, geometry: $turned}

  # Only its far half is shown.
  half: {type: delete, geometry: {type: smooth_normals, geometry: $glass}, selection: position.y < -1e-4}
  shown: {type: set_material, geometry: $half, name: glass, color: [0.55, 0.7, 0.8], roughness: 0.2}

outputs:
  scene:
    type: join_geometry
    geometry:
      - {type: matter_to_geometry, geometry: $sim.world}
      - {type: transform_geometry, geometry: $shown, rotation: $turn}
