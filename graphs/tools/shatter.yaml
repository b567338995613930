scree: 1
description: >-
  Breaks a mesh as stone, glass or wood breaks, finest where it is hit, and gives the pieces as instances about their
  centers of mass. Run it with --set mesh=FILE --set material=glass -o pieces.glb.

inputs:
  mesh: {type: geometry, default: empty, description: "A file of closed meshes. Without one, a column, a pane or a beam is made."}
  material: {type: string, default: stone, choices: [stone, glass, wood], description: How it breaks.}
  count: {type: int, default: 120, min: 2, description: About how many pieces there are.}
  impact:
    type: vector
    default: [0.5, 0, 0.6]
    description: Where it is hit, from 0 to 1 across its bounds on each axis. The nearest place on it counts.
  focus: {type: float, default: 0.6, min: 0, max: 1, description: The share of the pieces that crowd round that place.}
  spread: {type: float, default: 0.3, min: 0, description: How far apart the output scene shows them.}
  seed: {type: int, default: 0, description: Another seed gives other pieces.}

nodes:
  is_glass: $material == 'glass'
  is_wood: $material == 'wood'
  column:
    type: set_material
    geometry:
      type: curves_to_mesh
      curves:
        type: set_attributes
        geometry: {type: line_curve, end: [0, 0, 2.4], count: 25}
        values: {radius: "0.42 - 0.03 * position.z + 0.12 * smoothstep(0.95, 1.15, abs(position.z - 1.2))"}
      segments: 24
    name: stone
    color: [0.42, 0.4, 0.36]
  pane: {type: set_material, geometry: {type: box_mesh, size: [2.4, 0.02, 1.6]}, name: glass, color: [0.35, 0.55, 0.6], roughness: 0.05}
  beam: {type: set_material, geometry: {type: box_mesh, size: [3, 0.3, 0.4]}, name: wood, color: [0.25, 0.13, 0.05]}
  given: {type: statistic, geometry: {type: realize_instances, geometry: $mesh}, component: mesh}
  whole:
    type: switch
    condition: $given.count > 0
    then: {type: realize_instances, geometry: $mesh}
    else: {type: switch, condition: $is_glass, then: $pane, else: {type: switch, condition: $is_wood, then: $beam, else: $column}}

  box: {type: statistic, geometry: $whole, component: mesh, value: position}
  size: $box.max - $box.min
  hit: {type: nearest_surface, mesh: $whole, origin: $box.min + $impact * $size}
  longest: max(max($size.x, $size.y), $size.z)
  grain: if($size.x == $longest, vec(1, 0, 0), if($size.y == $longest, vec(0, 1, 0), vec(0, 0, 1)))
  crowd: int(round($count * $focus))

  # Sites are taken on the surface and sunk into the solid, which works however thin or hollow it is.
  depth: {type: raycast, mesh: $whole, origin: position - normal * $longest * 0.00001, direction: -normal}
  sunk(tag): position - normal * $depth.distance * if($is_glass, 0.5, random(0, 1, $seed + $tag))
  even:
    type: set_attributes
    geometry: {type: scatter_on_mesh, mesh: $whole, count: $count - $crowd, seed: $seed}
    values: {position: $sunk(1)}
  pool:
    type: set_attributes
    geometry: {type: scatter_on_mesh, mesh: $whole, count: 200 * $crowd, seed: $seed + 1}
    values: {position: $sunk(2)}
  chance: 1 / (distance(position, $hit.position) / $longest + 0.03) ^ 3
  tally: {type: accumulate, geometry: $pool, value: $chance}
  step: $tally.total / max($crowd, 1)
  near: {type: delete, geometry: $pool, selection: floor($tally / $step) == floor(($tally - $chance) / $step)}

  # Glass cracks along rays from the blow, and along rings round it: its sites stand on such a web.
  rays: max(5, int(sqrt(2.5 * $count)))
  rings: max(1, $count // $rays)
  web:
    type: points
    count: $rays * $rings
    position: $hit.position + align(vec(0, 0, 1), $hit.normal) * vec(cos($angle), sin($angle), 0) * $reach
  ray_jitter: {type: sample_index, geometry: {type: points, count: $rays}, value: "random(0, 0.7, $seed)", index: index % $rays}
  angle: 2 * pi * (index % $rays + $ray_jitter) / $rays
  reach: 0.55 * $longest * ((index // $rays + 1 + random(-0.08, 0.08, $seed + 3)) / $rings) ^ (1 + 1.5 * $focus)

  sites: {type: switch, condition: $is_glass, then: $web, else: {type: join_geometry, geometry: [$even, $near]}}
  pieces:
    type: switch
    condition: $is_glass
    then: {type: fracture, mesh: $whole, sites: $sites}
    else:
      type: fracture
      mesh: $whole
      sites: $sites
      seed: $seed
      stretch: if($is_wood, 1 + 9 * $grain, vec(1))
      roughness: if($is_wood, 0.15, 0.6)
      inside_color: if($is_wood, rgb(0.65, 0.45, 0.22), rgb(0.68, 0.64, 0.56))
  all: {type: statistic, geometry: $pieces, value: f@volume}

outputs:
  geometry: $pieces
  scene: {type: set_attributes, geometry: $pieces, values: {position: position + $spread * (position - $hit.position)}}
  count: $all.count
  volume: $all.sum
