scree: 1
description: Gives placed pieces in axes that have Y up, so that each pose moves a piece from a Y-up file.

inputs:
  geometry: {type: geometry, description: Pieces from drop.yaml.}
  choices: {type: geometry, description: From choose.yaml.}
  seed: {type: int}

nodes:
  turn: euler(-90, 0, 0)

outputs:
  geometry:
    type: instance_on_points
    points: {type: set_attributes, geometry: $geometry, values: {position: "vec(position.x, position.z, -position.y)"}}
    instances: {type: transform_geometry, geometry: $choices, rotation: $turn}
    pick: id + $seed
    rotation: quaternion(rotation.x, rotation.z, -rotation.y, rotation.w)
