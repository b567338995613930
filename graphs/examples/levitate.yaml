scree: 1
description: >-
  A planar field lifts boxes of any weight to a height, where noise keeps them bobbing. A collection
  leaves the gray ones on the floor.
frames: {end: 144}

inputs:
  side: {type: int, default: 9, min: 1, description: The boxes on each side of the square}
  height: {type: float, default: 4, min: 0, description: Where the boxes float}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  size: random(0.5, 1, 2)
  ballast: random(0, 1, 3) < 0.25
  boxes:
    type: rigid_bodies
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [$side, $side, 1], spacing: 1.4, origin: [0.7 - 0.7 * $side, 0.7 - 0.7 * $side, 0]}
      values:
        name: /World/${if($ballast, 'ballast', 'cargo')}/box${index}
        position: position + vec(0, 0, $size / 2)
        scale: $size
        color: if($ballast, rgb(0.25, 0.25, 0.27), rgb(0.05, random(0.3, 0.7, 1), 0.8))
    shape: {type: box_shape}
    density: 300

  # The field is a spring toward the plane, and the plain vector takes the weight off it.
  spring: {type: planar_field, position: [0, 0, $height], linear: -2}
  lift: ($spring + vec(0, 0, 9.81)) * smoothstep(0, 1.5, time - random(0, 1, 4))
  bob: {type: noise_field, drag: 1.5, amplitude: [0.6, 0.6, 2], frequency: 0.5, spatial_frequency: 0.3}

  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$floor, $boxes]}}
    nodes:
      lifted:
        type: apply_force_field
        geometry: $world
        force: [$lift, $bob]
        mode: acceleration
        selection: {type: collection, includes: /World, excludes: /World/ballast}
    next:
      world: {type: time_step, geometry: $lifted}

outputs:
  scene: $sim.world
