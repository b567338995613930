scree: 1
description: >
  A tablecloth is snatched from under the dishes. At a `speed` of 0.5 it takes them along.
frames: {end: 60}

inputs:
  speed: {type: float, default: 6, min: 0, description: "How fast its edge is pulled, in m/s"}

nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  table:
    type: rigid_bodies
    points:
      type: points
      positions: [[0, 0, 0.73], [-0.5, -0.3, 0.355], [0.5, -0.3, 0.355], [-0.5, 0.3, 0.355], [0.5, 0.3, 0.355]]
    shape: [{type: box_shape, size: [1.2, 0.8, 0.04]}, {type: box_shape, size: [0.06, 0.06, 0.71]}]
    pick: min(index, 1)
    motion: static
    color: [0.25, 0.12, 0.05]
    friction: 0.3

  is_plate: index < 4
  dishes:
    type: rigid_bodies
    points:
      type: points
      positions: [[-0.3, -0.2, 0], [0.25, -0.2, 0], [-0.3, 0.2, 0], [0.25, 0.2, 0], [-0.1, 0.05, 0], [-0.45, 0, 0], [0.1, -0.02, 0]]
    shape: [{type: cylinder_shape, radius: 0.11, height: 0.02}, {type: cylinder_shape, radius: 0.055, height: 0.07}]
    pick: if($is_plate, 0, 1)
    position: position + vec(0, 0, if($is_plate, 0.765, 0.79))
    mass: 0.8
    friction: 0.2
    color: if($is_plate, rgb(0.9, 0.9, 0.85), rgb(0.1, 0.3, 0.6))

  linen:
    type: cloth
    mesh:
      type: transform_geometry
      geometry: {type: grid_mesh, size: [1.3, 0.8, 0], columns: 52, rows: 32}
      translation: [0.1, 0, 0.753]
    thickness: 0.004
    # Starched, since a limp cloth drags some of the dishes along.
    bend_stiffness: 5e-3
    damping: 30
    friction: 0.2
    pinned: position.x > 0.74
    color: if(int(floor(position.x * 10 + 20.1) + floor(position.y * 10 + 20.1)) % 2 == 0, rgb(0.6, 0.04, 0.04), rgb(0.85, 0.8, 0.75))
    name: cloth

  pulled_by: clamp((time - 0.6) * $speed, 0, 1.5)
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $table, $dishes, $linen]}
    nodes:
      pulled:
        type: set_attributes
        geometry: $world
        component: matter
        selection: b@pinned
        values: {position: "v@rest_position + vec($pulled_by, 0, 0)"}
    next:
      world: {type: time_step, geometry: {type: apply_wind, geometry: $pulled}}

outputs:
  scene: $sim.world
