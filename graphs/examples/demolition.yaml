scree: 1
description: >
  A concrete frame stands until the columns at its foot are taken out, row by row. Nothing pushes it: its
  own weight breaks the bonds. See its stresses with --color-by stress.
frames: {end: 110}

inputs:
  floors: {type: int, default: 5, min: 1, description: How many floors it has}
  pieces: {type: int, default: 50, min: 1, description: How many pieces each slab has}
  strength: {type: float, default: 4e6, min: 0, description: "What the concrete holds in tension, in pascals"}

nodes:
  storey: 3.0
  slabs:
    type: instance_on_points
    points: {type: grid_points, counts: [1, 1, $floors], spacing: $storey, origin: [0, 0, $storey - 0.15]}
    instances: {type: set_material, geometry: {type: box_mesh, size: [9.8, 6.8, 0.3]}, name: slab, color: [0.5, 0.48, 0.45]}
  # Each column is two blocks.
  block: ($storey - 0.3) / 2
  columns:
    type: instance_on_points
    points:
      type: set_attributes
      geometry: {type: grid_points, counts: [4, 3, 2 * $floors], spacing: [3, 3, 1], origin: [-4.5, -3, 0]}
      values:
        position: vec(position.x, position.y, position.z // 2 * $storey + (position.z % 2 + 0.5) * $block)
        f@charge: if(position.z < 2, 0.5 + 0.1 * (4.5 - position.x), 0)
    instances: {type: set_material, geometry: {type: box_mesh, size: [0.45, 0.45, $block]}, name: column, color: [0.5, 0.25, 0.15]}
  concrete:
    type: rigid_bodies
    points:
      type: join_geometry
      geometry:
        - {type: fracture, mesh: $slabs, count: $pieces * $floors, inside_color: [0.7, 0.68, 0.62]}
        - $columns
    density: 2400
    friction: 0.9
  ground: {type: rigid_bodies, shape: {type: plane_shape}, motion: static, friction: 0.9}
  building: {type: glue, geometry: {type: join_geometry, geometry: [$ground, $concrete]}, strength: $strength}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: $building}
    nodes:
      # The last row is left, for the building to tip over.
      blasted: {type: delete, geometry: $world, selection: "f@charge > 0 and f@charge < min(time, 1.2)"}
    next:
      world: {type: time_step, geometry: $blasted}

outputs:
  scene: $sim.world
