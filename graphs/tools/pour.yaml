scree: 1
description: Fills a container with water or sand, and gives that at rest.

inputs:
  container:
    type: geometry
    up: $file_up
    default: empty
    description: A mesh of any size, with thick walls or with none. Without one, a vase is made.
  up: {type: string, default: z, choices: [z, y], description: The axis that points up in the file; glTF says so itself.}
  material: {type: string, default: water, choices: [water, sand], description: What it is filled with.}
  level:
    type: float
    default: 0.8
    min: 0
    max: 1
    description: How high it is filled, as a share of the height at which it would run over.
  resolution: {type: int, default: 36, min: 8, max: 400, description: The particles along the longest side of the container.}
  max_steps: {type: int, default: 300, min: 1, description: It gives up after this many steps.}

nodes:
  file_up: if($up == 'y', 'y', 'auto')
  # A ball that is stretched, and whose top is folded out into a neck.
  swell: if(position.z > 0.6, 0.55 + 1.6 * (position.z - 0.75) ^ 2, 1 - 0.3 * smoothstep(-0.1, 0.6, position.z))
  neck: if(position.z > 0.6, normalize(position * vec(1, 1, 0)), position * vec(1, 1, 0)) * $swell
  vase:
    type: set_attributes
    geometry: {type: delete, geometry: {type: sphere_mesh, radius: 1, segments: 48, rings: 48}, selection: position.z > 0.97}
    values: {position: "0.2 * ($neck + vec(0, 0, max(position.z, -0.85) + 0.85))"}
  given: {type: statistic, geometry: $container}
  vessel: {type: switch, condition: $given.count > 0, then: {type: realize_instances, geometry: $container}, else: $vase}

  # Files come in any unit, so it is filled at the origin, and as if it were 1 m long.
  bounds: {type: statistic, geometry: $vessel, component: mesh, value: position}
  extent: $bounds.max - $bounds.min
  longest: max(max($extent.x, $extent.y), max($extent.z, 1e-20))
  middle: ($bounds.min + $bounds.max) / 2
  walls: {type: transform_geometry, geometry: $vessel, scale: 1 / $longest, translation: -$middle / $longest}
  spacing: 1 / $resolution

  hollow: {type: ./groups/hollow.yaml, mesh: $walls, spacing: $spacing}
  depth: {type: statistic, geometry: $hollow, value: position.z}
  kept: {type: delete, geometry: $hollow, selection: position.z - $depth.min >= $level * (f@brim - $depth.min)}
  places: {type: remove_attributes, geometry: $kept, names: [brim]}
  water: {type: liquid, points: $places, spacing: $spacing}
  sand:
    type: grains
    points: {type: set_attributes, geometry: $places, values: {position: "position + random_vector(-0.25, 0.25, 1) * $spacing"}}
    radius: random(0.46, 0.56, 2) * $spacing
    color: rgb(0.7, 0.5, 0.25) * random(0.7, 1.1, 3)
  solid: {type: rigid_bodies, shape: {type: mesh_shape, geometry: $walls}, motion: static}

  loop:
    type: repeat
    iterations: $max_steps
    state:
      world: {type: physics_world, bodies: [$solid, {type: switch, condition: $material == 'water', then: $water, else: $sand}]}
      age: 0
      still: false
    nodes:
      inside: {type: delete, geometry: $world, component: matter, selection: position.z < -0.6}
      slowed: {type: apply_force_field, geometry: $inside, mode: acceleration, force: -velocity * 8}
      stepped: {type: time_step, geometry: $slowed, delta_time: 1 / 30}
      motion: {type: statistic, geometry: $stepped, component: matter, value: length(velocity)}
      calm: $age > 15 and $motion.mean < 0.01 and $motion.max < 0.15
    next: {world: $stepped, age: $age + 1, still: $calm}
    until: $calm

  rested:
    type: warning
    geometry: {type: set_attributes, geometry: $loop.world, component: matter, values: {velocity: 0}}
    condition: not $loop.still
    message: it had not come to rest after ${$max_steps} steps
    hint: raise max_steps; or the resolution, if the hollow is only a few particles wide
  checked:
    type: warning
    geometry: $rested
    condition: $depth.count == 0
    message: the container holds nothing
    hint: close its holes or raise the resolution; or if it lies on its side because the file has Y up, set up=y
  particles:
    type: set_attributes
    geometry: {type: matter_to_geometry, geometry: $checked}
    values: {position: position * $longest + $middle, radius: radius * $longest, mass: mass * $longest ^ 3}
  surface:
    type: transform_geometry
    geometry: {type: set_material, geometry: {type: liquid_surface, geometry: $checked}, name: water, color: [0.1, 0.35, 0.65], roughness: 0.1}
    scale: $longest
    translation: $middle
  filling: {type: switch, condition: $material == 'water', then: $surface, else: $particles}
  counted: {type: statistic, geometry: $particles}
  # The scene shows only its far half.
  cut: {type: cut_mesh, geometry: {type: set_material, geometry: $vessel, name: container}, position: $middle, normal: [0, -1, 0], caps: false}

outputs:
  geometry: $filling
  particles: $particles
  scene: {type: join_geometry, geometry: [$filling, $cut.below]}
  volume: $counted.count * ($spacing * $longest) ^ 3
  steps: $loop.iterations
