scree: 1
description: >
  Scatters props over a ground without overlap, lets them come to rest, and gives them as instances about
  their own pivots.

inputs:
  props:
    type: geometry
    pieces: true
    up: $file_up
    default: ../data/props.obj
    description: A file whose objects are the props. Each is used in turn.
  whole: {type: bool, default: false, description: "The whole file is one prop, with its origin as the pivot."}
  ground:
    type: geometry
    up: $file_up
    default: empty
    description: A mesh to drop them on. Without one, a hollow is made to suit the props.
  up:
    type: string
    default: z
    choices: [z, y]
    description: >-
      The axis that points up in both files; glTF says so itself. With y, write OBJ, PLY or CSV from the
      output y_up.
  count: {type: int, default: 120, min: 1, description: How many props are dropped.}
  seed: {type: int, default: 0, description: Another seed gives another arrangement.}
  scale: {type: float, default: 1, min: 0.000001, description: Scales every prop.}
  scale_variation:
    type: float
    default: 0
    min: 0
    max: 0.9
    description: Each prop is larger or smaller by up to this share.
  upright: {type: bool, default: false, description: "Props start as they stand in their file, turned only about the vertical."}
  max_slope: {type: float, default: 35, min: 0, max: 90, description: "Steeper ground is avoided, in degrees."}
  max_steps: {type: int, default: 600, min: 1, description: It gives up after this many steps.}
  concave: {type: bool, default: false, description: "Props keep their hollows, so they nest and hook. It takes longer."}

nodes:
  file_up: if($up == 'y', 'y', 'auto')
  other_up: if($up == 'y', 'z', 'y')

  chosen:
    type: ./groups/choose.yaml
    pieces: $props
    whole: $whole
    count: $count
    scale: $scale
    scale_variation: $scale_variation
    seed: $seed

  hills:
    type: set_attributes
    geometry: {type: grid_mesh, size: 2, columns: 48, rows: 48}
    values:
      position: position + vec(0, 0, 0.05 * noise(position) + 0.04 * dot(position, position))
      color: [0.2, 0.24, 0.12]
  given: {type: statistic, geometry: $ground}
  terrain:
    type: switch
    condition: $given.count > 0
    then: $ground
    else:
      type: smooth_normals
      geometry: {type: transform_geometry, geometry: $hills, scale: 1.05 * $chosen.disk + 2.5 * $chosen.reach}

  # Props keep to gentle slopes, and away from edges and holes.
  margin: 2.5 * $chosen.reach
  down: {type: raycast, mesh: $terrain}
  east: {type: raycast, mesh: $terrain, origin: "position + vec($margin, 0, 0)"}
  west: {type: raycast, mesh: $terrain, origin: "position - vec($margin, 0, 0)"}
  north: {type: raycast, mesh: $terrain, origin: "position + vec(0, $margin, 0)"}
  south: {type: raycast, mesh: $terrain, origin: "position - vec(0, $margin, 0)"}
  gentle: abs($down.normal.z) >= cos(radians($max_slope))

  spread:
    type: ./groups/spread.yaml
    geometry: $chosen
    mesh: $terrain
    where: $gentle and $east.hit and $west.hit and $north.hit and $south.hit
    rotation: if($upright, euler(vec(0, 0, random(0, 360, $seed + 1))), random_rotation($seed + 1))
    seed: $seed
  dropped:
    type: ./groups/drop.yaml
    geometry: $spread
    mesh: $terrain
    friction: 0.9
    rolling_friction: 0.3
    damping: 0.5
    max_steps: $max_steps
    concave: $concave

  # A ground that was read with the wrong axis up is a wall that faces along Y.
  samples: {type: scatter_on_mesh, mesh: $terrain, count: 500}
  facing: {type: statistic, geometry: $samples, value: abs(normal)}
  unsuitable: not $spread.suitable or $facing.mean.y > 2 * max($facing.mean.x, $facing.mean.z)
  checked:
    type: warning
    geometry: $dropped
    condition: $unsuitable
    message: the ground stands on edge, or has no top for props to land on
    hint: if the files have ${$other_up} up, set up=${$other_up}
  result:
    type: ./groups/report.yaml
    geometry: $checked
    mesh: $terrain
    count: $count
    reach: $chosen.reach
    pieces_name: props
    mesh_name: ground
    explained: $unsuitable

outputs:
  geometry: $result
  y_up: {type: ./groups/y_up.yaml, geometry: $result, choices: $chosen.choices, seed: $seed}
  scene: {type: join_geometry, geometry: [$result, $terrain]}
  placed: $dropped.placed
  escaped: $dropped.escaped
  restless: $dropped.restless
