scree: 1
description: Makes the bodies that a simulation runs into. None of them is dynamic.

inputs:
  colliders: {type: geometry}
  moving_colliders: {type: geometry}
  floor: {type: string}
  friction: {type: float}

nodes:
  still: {type: statistic, geometry: $colliders, component: mesh, value: position.z}
  moving: {type: statistic, geometry: $moving_colliders, component: mesh}
  has_floor: if($floor == 'if_no_colliders', $still.count + $moving.count == 0, $floor != 'none')

outputs:
  geometry:
    type: join_geometry
    geometry:
      - type: switch
        condition: $has_floor
        then:
          type: rigid_bodies
          shape: {type: plane_shape}
          position: [0, 0, "if($floor == 'under_colliders', $still.min, 0)"]
          motion: static
          friction: $friction
        else: empty
      - type: switch
        condition: $still.count > 0
        then: {type: rigid_bodies, shape: {type: mesh_shape, geometry: $colliders}, motion: static, friction: $friction}
        else: empty
      - type: switch
        condition: $moving.count > 0
        then:
          type: rigid_bodies
          shape: {type: mesh_shape, geometry: $moving_colliders}
          motion: kinematic
          friction: $friction
        else: empty
