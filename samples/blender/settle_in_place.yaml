scree: 1
description: Lets objects fall from where they are until they rest.

inputs:
  objects: {type: geometry, description: "A point for each object, which shows its mesh."}
  ground: {type: geometry, default: empty, description: A mesh. Without one they fall to z = 0.}

nodes:
  given: {type: statistic, geometry: $ground}
  surface:
    type: switch
    condition: $given.count > 0
    then: {type: mesh_shape, geometry: $ground}
    else: {type: plane_shape}
  rest:
    type: settle
    geometry:
      type: physics_world
      bodies:
        - {type: rigid_bodies, points: $objects, density: 1000, friction: 0.8, angular_damping: 1}
        - {type: rigid_bodies, shape: $surface, motion: static, friction: 0.8}

outputs:
  # Each keeps its index in `objects` as its id. One that fell past the ground is gone.
  objects: {type: delete, geometry: $rest, selection: motion == 'static'}
