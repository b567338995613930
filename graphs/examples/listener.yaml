scree: 1
description: >-
  A listener walks from a hall, through a workshop and out into the rain. Soft volumes give the level of
  each sound, as single values for a host to read. The floor shows them too: music is red, the machine
  green and the rain blue.
frames: {end: 145}

nodes:
  hall: {type: transform_geometry, geometry: {type: box_mesh, size: [6, 6, 3]}, translation: [-4, 0, 1]}
  alcove: {type: transform_geometry, geometry: {type: box_mesh, size: [3, 2, 3]}, translation: [-5.5, 4, 1]}
  workshop: {type: transform_geometry, geometry: {type: box_mesh, size: [5, 4, 3]}, translation: [3.5, 0, 1]}

  # The hall with its alcove is not convex, so it is a union.
  music:
    type: soft_volume_union
    volumes:
      - {type: soft_volume, mesh: $hall, distance: 2.5}
      - {type: soft_volume, mesh: $alcove, distance: 1}
  # The machine fades with distance, but its walls cut it off sharply.
  machine:
    type: soft_volume_intersect
    volumes:
      - {type: soft_volume, mesh: $workshop, distance: 0.7}
      - type: soft_volume
        mesh: {type: transform_geometry, geometry: {type: sphere_mesh, radius: 1}, translation: [4, 1, 1]}
        distance: 5
  # Rain is heard everywhere else, and faintly through the roof.
  indoors: {type: soft_volume_union, volumes: [$music, {type: soft_volume, mesh: $workshop, distance: 1.5}]}
  rain: {type: soft_volume_properties, volume: {type: soft_volume_invert, volume: $indoors}, outside: 0.05}

  ear:
    type: keyframes
    interpolation: smooth
    keys: {0: [-5.5, 4, 1.6], 1.5: [-4, 0, 1.6], 4: [3.5, 0, 1.6], 6: [4.5, -4.5, 1.6]}
  music_level: {type: sample_soft_volume, volume: $music, position: $ear}
  machine_level: {type: sample_soft_volume, volume: $machine, position: $ear}
  rain_level: {type: sample_soft_volume, volume: $rain, position: $ear}

  # The rest only draws the scene. A wall is where a thin fade around the rooms is under way.
  rooms:
    type: soft_volume_union
    volumes:
      - {type: soft_volume, mesh: $hall, distance: 0.3}
      - {type: soft_volume, mesh: $alcove, distance: 0.3}
      - {type: soft_volume, mesh: $workshop, distance: 0.3}
  doorway: (abs(position.y) < 0.8 and abs(position.x) < 2) or distance(position, vec(4, -2, 0)) < 0.9
  wall: $rooms > 0 and $rooms < 1 and not $doorway
  sounds: rgb(0.03 + 0.8 * $music, 0.05 + 0.5 * $machine + 0.12 * $rain, 0.03 + 0.5 * $rain)
  tiles:
    type: instance_on_points
    instances: {type: box_mesh, size: [0.25, 0.25, 0.1]}
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [72, 50, 1], spacing: 0.25, origin: [-10, -6, 0.05]}
      values:
        scale: vec(1, 1, if($wall, 14, 1))
        color: if($wall, rgb(0.8, 0.8, 0.8), $sounds)
  # The listener, and a meter for each sound above its head.
  level: if(index == 0, $music_level, if(index == 1, $machine_level, $rain_level))
  meters:
    type: instance_on_points
    instances: {type: box_mesh, size: [0.3, 0.3, 1]}
    points:
      type: set_attributes
      geometry: {type: points, count: 3}
      values:
        position: $ear + vec(0.4 * (index - 1), 0, 0.6 + $level)
        scale: vec(1, 1, 0.02 + 2 * $level)
        color: rgb(index == 0, 0.7 * (index == 1), index == 2)
  body:
    type: instance_on_points
    instances: {type: cylinder_mesh, radius: 0.3, height: 1.8}
    points: {type: points, position: "$ear - vec(0, 0, 0.6)"}

outputs:
  scene: {type: join_geometry, geometry: [$tiles, $meters, $body]}
  music: $music_level
  machine: $machine_level
  rain: $rain_level
