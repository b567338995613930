scree: 1
description: >
  Pours parts into an open container, lets them come to rest, and gives them as instances about their own
  pivots.

inputs:
  parts:
    type: geometry
    pieces: true
    up: $file_up
    default: ../data/parts.obj
    description: A file whose objects are the parts. Each is used in turn.
  whole: {type: bool, default: false, description: "The whole file is one part, with its origin as the pivot."}
  container:
    type: geometry
    up: $file_up
    default: empty
    description: A mesh that is open at the top. Without one, a bowl is made to suit the parts.
  up:
    type: string
    default: z
    choices: [z, y]
    description: >-
      The axis that points up in both files; glTF says so itself. With y, write OBJ, PLY or CSV from the
      output y_up.
  count: {type: int, default: 150, min: 1, description: How many parts are poured.}
  seed: {type: int, default: 0, description: Another seed gives another heap.}
  scale: {type: float, default: 1, min: 0.000001, description: Scales every part.}
  scale_variation:
    type: float
    default: 0
    min: 0
    max: 0.9
    description: Each part is larger or smaller by up to this share.
  max_steps: {type: int, default: 1200, min: 1, description: It gives up after this many steps.}
  concave: {type: bool, default: false, description: "Parts keep their hollows, so they nest and hook. It takes longer."}

nodes:
  file_up: if($up == 'y', 'y', 'auto')
  other_up: if($up == 'y', 'z', 'y')

  chosen:
    type: ./groups/choose.yaml
    pieces: $parts
    whole: $whole
    count: $count
    scale: $scale
    scale_variation: $scale_variation
    seed: $seed

  # A ball whose upper half is folded down into the lower.
  fold: if(position.z > 0.001, vec(0.94, 0.94, -0.94) * position + vec(0, 0, 0.04), position)
  bowl:
    type: set_attributes
    geometry: {type: sphere_mesh, radius: 1, segments: 48, rings: 32}
    values:
      position: $fold * vec(1, 1, 0.7) + vec(0, 0, 0.7)
      color: [0.75, 0.73, 0.68]
  given: {type: statistic, geometry: $container}
  vessel:
    type: switch
    condition: $given.count > 0
    then: $container
    else: {type: transform_geometry, geometry: $bowl, scale: 1.15 * $chosen.ball + $chosen.reach}

  # The opening is where a part can fall to a floor that has walls all round it.
  bounds: {type: statistic, geometry: $vessel, component: mesh, value: position}
  down: {type: raycast, mesh: $vessel}
  halfway: ($down.position + vec(position.x, position.y, $bounds.max.z)) / 2
  east: {type: raycast, mesh: $vessel, origin: $halfway, direction: [1, 0, 0]}
  west: {type: raycast, mesh: $vessel, origin: $halfway, direction: [-1, 0, 0]}
  north: {type: raycast, mesh: $vessel, origin: $halfway, direction: [0, 1, 0]}
  south: {type: raycast, mesh: $vessel, origin: $halfway, direction: [0, -1, 0]}
  room: min(min($east.distance, $west.distance), min($north.distance, $south.distance))
  size: $bounds.max - $bounds.min

  spread:
    type: ./groups/spread.yaml
    geometry: $chosen
    mesh: $vessel
    where: $room > min(2 * $chosen.reach, 0.3 * min($size.x, $size.y))
    needs: $room > 0 and $bounds.max.z - $down.position.z > 0.02 * $size.z
    above: $bounds.max.z
    rotation: random_rotation($seed + 1)
    seed: $seed
  poured:
    type: ./groups/drop.yaml
    geometry: $spread
    mesh: $vessel
    friction: 0.4
    rolling_friction: 0
    damping: 1.5
    max_steps: $max_steps
    concave: $concave

  unsuitable: not $spread.suitable
  checked:
    type: warning
    geometry: $poured
    condition: $unsuitable
    message: the container has no opening at the top, so no part went into it
    hint: remove its lid; or if it lies on its side because the files have ${$other_up} up, set up=${$other_up}
  result:
    type: ./groups/report.yaml
    geometry: $checked
    mesh: $vessel
    count: $count
    reach: $chosen.reach
    pieces_name: parts
    mesh_name: container
    explained: $unsuitable

outputs:
  geometry: $result
  y_up: {type: ./groups/y_up.yaml, geometry: $result, choices: $chosen.choices, seed: $seed}
  scene: {type: join_geometry, geometry: [$result, $vessel]}
  placed: $poured.placed
  escaped: $poured.escaped
  restless: $poured.restless
