scree: 1
description: Lets a cloth fall over a mesh and come to rest, and gives it as a mesh with UVs.

inputs:
  mesh: {type: geometry, default: ../data/well.obj, description: "What is covered. It may be open, and of any size."}
  cloth:
    type: geometry
    default: empty
    description: A mesh to drape from where it is. Without one, a sheet is made that lies just above the top.
  material: {type: string, default: cotton, choices: [silk, cotton, denim, leather], description: How heavy and how stiff it is.}
  cover:
    type: float
    default: 0.7
    min: 0
    description: How far the sheet reaches beyond the mesh on each side, as a share of its height.
  resolution: {type: int, default: 50, min: 2, description: The faces along the longer side of the sheet.}
  angle: {type: float, default: 0, description: "Turns the sheet about the vertical, in degrees."}
  floor: {type: bool, default: true, description: Whether a floor lies under the lowest point of the mesh.}
  friction: {type: float, default: 0.8, min: 0, description: "With less, it slides into hollows and off slopes."}
  max_steps: {type: int, default: 300, min: 1, description: It gives up after this many steps.}

nodes:
  bounds: {type: statistic, geometry: $mesh, component: mesh, value: position}
  extent: $bounds.max - $bounds.min
  size: vec($extent.x, $extent.y, 0) + 2 * $cover * $extent.z
  cell: max($size.x, $size.y) / $resolution
  middle: ($bounds.min + $bounds.max) / 2
  sheet:
    type: transform_geometry
    geometry:
      type: grid_mesh
      size: $size
      columns: max(int(round($size.x / $cell)), 1)
      rows: max(int(round($size.y / $cell)), 1)
    rotation: [0, 0, $angle]
    translation: [$middle.x, $middle.y, $bounds.max.z + $cell / 2]
  given: {type: statistic, geometry: $cloth, component: mesh}
  flat:
    type: switch
    condition: $given.count > 0
    then: {type: merge_by_distance, geometry: $cloth, distance: 0}
    else: {type: set_attributes, geometry: $sheet, values: {color: [0.55, 0.08, 0.07]}}

  # Files come in any unit, so it is draped at the origin, and as if it were from 0.5 to 3 m across.
  factor: clamp(length($extent), 0.5, 3) / length($extent)
  near: {type: transform_geometry, geometry: $flat, scale: $factor, translation: -$middle * $factor}
  covered: {type: transform_geometry, geometry: $mesh, scale: $factor, translation: -$middle * $factor}
  edges: {type: statistic, geometry: {type: cloth, mesh: $near}, domain: edge, value: f@rest_length}

  made:
    type: cloth
    mesh: $near
    density: if($material == 'silk', 0.06, if($material == 'cotton', 0.15, if($material == 'denim', 0.45, 0.9)))
    bend_stiffness: if($material == 'silk', 1e-6, if($material == 'cotton', 1e-5, if($material == 'denim', 2e-4, 3e-3)))
    thickness: $edges.mean / 5
    friction: $friction
    damping: 20
  solid: {type: rigid_bodies, shape: {type: mesh_shape, geometry: $covered}, motion: static, friction: $friction}
  ground:
    type: rigid_bodies
    points: {type: points, count: "if($floor, 1, 0)", position: [0, 0, -$extent.z * $factor / 2]}
    shape: {type: plane_shape}
    motion: static
    friction: $friction

  # Time goes by the size, and a drag keeps the corners from whipping.
  beat: sqrt(length($size + $extent) * $factor / 9.81)
  loop:
    type: repeat
    iterations: $max_steps
    state: {world: {type: physics_world, bodies: [$solid, $ground, $made]}, still: false}
    nodes:
      slowed: {type: apply_force_field, geometry: $world, mode: acceleration, force: -velocity * 5 / $beat}
      stepped: {type: time_step, geometry: $slowed, delta_time: $beat / 30}
      motion: {type: statistic, geometry: $stepped, component: matter, value: length(velocity)}
      calm: $motion.mean < 0.015 * $beat and $motion.max < 0.6 * $beat
    next: {world: $stepped, still: $calm}
    until: $calm
  draped:
    type: warning
    geometry:
      type: transform_geometry
      geometry: {type: matter_to_geometry, geometry: $loop.world}
      scale: 1 / $factor
      translation: $middle
    condition: not $loop.still
    message: the cloth had not come to rest after ${$max_steps} steps
    hint: raise max_steps, or friction if it slides off

outputs:
  geometry: $draped
  scene: {type: join_geometry, geometry: [$draped, $mesh]}
  steps: $loop.iterations
