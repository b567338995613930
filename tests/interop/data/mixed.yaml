scree: 1
description: Everything that a file has to hold at once, with names that need escaping.
frames: {start: 1, end: 12}
nodes:
  wave:
    type: set_attributes
    geometry: {type: grid_mesh}
    values:
      position: position + vec(0, 0, 0.3 * sin(5 * position.x + frame))
      f@heat: position.y
  signs:
    type: instance_on_points
    instances: {type: read_geometry, path: sign.obj}
    points:
      type: set_attributes
      geometry: {type: points, count: 1 + frame // 4, position: "vec(index, 2, time)"}
      values:
        name: "sign \"${index}\" \\ 看板\t@"
        rotation: euler(20, 0, 50 * frame)
        scale: [-1, 2, 1]
  dust:
    type: set_attributes
    geometry: {type: points, count: 3, position: "vec(index, -2, time)"}
    values: {id: index + 100, velocity: [0, 0, 1], radius: 0.1, color: "rgb(1, index / 2, 0)"}
outputs:
  scene: {type: join_geometry, geometry: [$wave, $signs, $dust], ids: keep}
