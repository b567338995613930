scree: 1
description: Takes the moving colliders of stage.yaml to their present form over the next step.

inputs:
  geometry: {type: geometry}
  moving_colliders: {type: geometry}

nodes:
  moving: {type: statistic, geometry: $moving_colliders, component: mesh}

outputs:
  geometry:
    type: switch
    condition: $moving.count > 0
    then:
      type: set_shape
      geometry: $geometry
      selection: motion == 'kinematic'
      shape: {type: mesh_shape, geometry: $moving_colliders}
      deform: true
    else: $geometry
