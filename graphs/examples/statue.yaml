scree: 1
description: >
  A stone horse stands on its plinth until a ball hits it. It is fractured and glued beforehand, and each bond
  that breaks throws up dust. See its stresses with --color-by stress.
frames: {end: 60}

inputs:
  pieces: {type: int, default: 260, min: 2, description: How many pieces the horse has}
  strength: {type: float, default: 1e6, min: 0, description: "What the stone holds in tension, in pascals"}
  speed: {type: float, default: 24, description: "The ball's speed, in m/s"}

nodes:
  # The horse is a row of balls along each of its bones. Each bone has two ends, and a radius at each.
  ends:
    type: points
    positions: [
      [-0.55, 0, 1.25], [0.45, 0, 1.3],   [0.55, 0, 1.4], [0.9, 0, 2.0],   [0.93, 0, 2.03], [1.3, 0, 1.75],
      [-0.8, 0, 1.42], [-1.1, 0, 1.3],   [-1.1, 0, 1.3], [-1.2, 0, 0.7],
      [0.88, 0.08, 2.1], [0.86, 0.1, 2.27],   [0.88, -0.08, 2.1], [0.86, -0.1, 2.27],
      [0.5, 0.17, 1.15], [0.52, 0.17, 0.55],   [0.52, 0.17, 0.55], [0.5, 0.17, 0.03],
      [0.5, -0.17, 1.15], [0.95, -0.17, 0.95],   [0.95, -0.17, 0.95], [0.88, -0.17, 0.5],
      [-0.55, 0.17, 1.15], [-0.72, 0.18, 0.58],   [-0.72, 0.18, 0.58], [-0.68, 0.18, 0.03],
      [-0.5, -0.17, 1.15], [-0.5, -0.18, 0.58],   [-0.5, -0.18, 0.58], [-0.38, -0.18, 0.03]]
  radii:
    type: points
    positions: [
      [0.34, 0.33, 0], [0.25, 0.14, 0], [0.15, 0.08, 0], [0.06, 0.08, 0], [0.09, 0.04, 0], [0.05, 0.03, 0], [0.05, 0.03, 0],
      [0.15, 0.075, 0], [0.07, 0.085, 0], [0.15, 0.075, 0], [0.065, 0.075, 0],
      [0.21, 0.08, 0], [0.07, 0.085, 0], [0.21, 0.08, 0], [0.07, 0.085, 0]]
  bone: index // 24
  along: index % 24 / 23
  balls:
    type: set_attributes
    geometry: {type: points, count: 15 * 24}
    values:
      position: mix(sample($ends, position, 2 * $bone), sample($ends, position, 2 * $bone + 1), $along) + vec(0, 0, 0.6)
      radius: mix(sample($radii, position.x, $bone), sample($radii, position.y, $bone), $along)
  carved: {type: sdf_to_mesh, sdf: {type: sdf_smooth, sdf: {type: points_to_sdf, points: $balls, voxel_size: 0.025}}}
  horse:
    type: set_material
    geometry: {type: smooth_normals, geometry: {type: simplify, geometry: $carved, ratio: 0.2}}
    name: stone
    color: [0.5, 0.47, 0.42]
  shards:
    type: rigid_bodies
    points: {type: fracture, mesh: $horse, count: $pieces, roughness: 0.4, inside_color: [0.8, 0.74, 0.62]}
    density: 2600
    friction: 0.8
    angular_damping: 0.3
  plinth:
    type: rigid_bodies
    shape: {type: box_shape, size: [2.2, 0.9, 0.62]}
    position: [0, 0, 0.31]
    color: [0.2, 0.2, 0.22]
    motion: static
  statue: {type: glue, geometry: {type: join_geometry, geometry: [$plinth, $shards]}, strength: $strength}

  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static, friction: 0.8}
  ball:
    type: rigid_bodies
    shape: {type: sphere_shape, radius: 0.2}
    color: [0.03, 0.03, 0.035]
    position: [0.1, 0.35 * $speed, 1.9]
    velocity: [0, -$speed, 1.7]
    mass: 200
    rolling_friction: 0.6

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $statue, $ball]}
      dust: empty
    nodes:
      stepped: {type: time_step, geometry: $world}
      # A larger face gives more dust.
      puffs:
        type: set_attributes
        geometry: {type: duplicate_points, geometry: $stepped.broken, count: 1 + int(900 * f@area)}
        values:
          velocity: random_rotation(frame) * vec(0, 0, random(0, 3, -frame))
          radius: random(0.003, 0.009, frame)
          color: [0.75, 0.7, 0.6]
      slowed:
        type: apply_force_field
        geometry: {type: join_geometry, geometry: [$dust, $puffs]}
        force: {type: drag_field, linear: 3}
      drifted: {type: particle_step, geometry: $slowed, gravity: [0, 0, -1.5]}
    next:
      world: $stepped
      dust: {type: delete, geometry: $drifted, selection: "position.z < 0 or age > random(0.4, 1.6, 3)"}

outputs:
  scene: {type: join_geometry, geometry: [$sim.world, $sim.dust]}
