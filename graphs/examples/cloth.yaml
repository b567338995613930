scree: 1
description: A flag flies from two corners. Its points are particles, and its edges keep their length.
frames: {end: 96}

inputs:
  wind: {type: float, default: 7, min: 0, description: "The wind's speed, in meters a second"}

nodes:
  flag:
    type: set_attributes
    geometry:
      type: transform_geometry
      geometry: {type: grid_mesh, size: [1.5, 1, 0], columns: 24, rows: 16}
      rotation: [90, 0, 0]
      translation: [0.75, 0, 2]
    values:
      v@rest: position
      b@pinned: position.x < 0.01 and abs(position.z - 2) > 0.49
      color: if(abs(position.z - 2) < 0.15, rgb(0.9), rgb(0.7, 0.04, 0.04))
  threads: {type: edge_neighbors, geometry: {type: mesh_to_points, mesh: $flag, edges: true}}
  air: {type: wind_field, average_speed: $wind, direction_variation: [0, 0.5, 0.1], drag: 1}

  # Each end mends a quarter of an edge's error. With four edges pulling at once, more would overshoot.
  pull: normalize(other.offset) * (other.distance - distance(v@rest, other.v@rest)) / 4

  sim:
    type: simulation
    substeps: 40
    state: {cloth: $threads.geometry, surface: $flag}
    nodes:
      # The wind presses on the face of the cloth, and rubs along it less.
      facing: {type: sample_index, geometry: $surface, value: normal}
      blown:
        type: apply_force_field
        geometry: {type: set_attributes, geometry: $cloth, values: {v@before: position}}
        force: 2 * $air + 12 * $facing * dot($facing, $air)
      moved: {type: particle_step, geometry: $blown, selection: not b@pinned}
      solve:
        type: repeat
        iterations: 10
        state: {points: $moved}
        next:
          points:
            type: set_attributes
            geometry: $points
            selection: not b@pinned
            values:
              position: position + neighbor_sum($threads.neighbors, $pull)
      place: {type: sample_index, geometry: $solve.points, value: position}
    next:
      cloth:
        type: set_attributes
        geometry: $solve.points
        values: {velocity: (position - v@before) / delta_time}
      surface: {type: smooth_normals, geometry: {type: set_attributes, geometry: $flag, values: {position: $place}}}

  pole: {type: transform_geometry, geometry: {type: cylinder_mesh, radius: 0.02, height: 1.8}, translation: [0, 0, 1.7]}

outputs:
  scene: {type: join_geometry, geometry: [$sim.surface, $pole]}
