scree: 1
description: Simulates objects as rigid bodies, and bakes their motion as keyframes.
frames: {end: 250, fps: 24}

inputs:
  objects: {type: geometry, pieces: true, description: The bodies.}
  colliders: {type: geometry, default: empty, description: What they run into. It may move and deform.}
  moving_colliders: {type: geometry, default: empty}
  floor:
    type: string
    default: if_no_colliders
    choices: [if_no_colliders, at_zero, under_colliders, none]
    description: An endless floor, at a height of 0 or at the lowest point of the colliders that stand still.
  density:
    type: float
    default: 1000
    min: 0.001
    description: In kg/m³. An object's custom property `density` wins over it.
  friction: {type: float, default: 0.6, min: 0, description: "With less, they slide further."}
  bounce: {type: float, default: 0.1, min: 0, max: 1, description: The share of its speed that a body keeps in a bounce.}
  concave: {type: bool, default: false, description: "Objects keep their hollows, so they nest and hook. It takes longer."}
  start_asleep: {type: bool, default: false, description: Each waits until something hits it.}
  glue:
    type: float
    default: 0
    min: 0
    description: Bonds bodies that touch, with this strength in megapascals. Brick holds 0.5, and concrete 3.
  substeps: {type: int, default: 8, min: 1, max: 1000, description: More make stacks stiffer and fast bodies more exact.}
  gravity: {type: vector, default: [0, 0, -9.81], description: In m/s². It can be keyframed.}

nodes:
  stage:
    type: ./groups/stage.yaml
    colliders: $colliders
    moving_colliders: $moving_colliders
    floor: $floor
    friction: $friction
  bodies:
    type: rigid_bodies
    points: $objects
    concave: $concave
    density: if(f@density > 0, f@density, $density)
    friction: $friction
    restitution: $bounce
    angular_damping: 0.1
    rolling_friction: 0.01
    asleep: $start_asleep
  bonded:
    type: switch
    condition: $glue > 0
    then: {type: glue, geometry: $bodies, strength: $glue * 1e6}
    else: $bodies
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$bonded, $stage], gravity: $gravity}
    next:
      world:
        type: time_step
        geometry: {type: ./groups/follow.yaml, geometry: $world, moving_colliders: $moving_colliders}
        substeps: $substeps
        gravity: $gravity
  moved: {type: delete, geometry: $sim.world, selection: motion != 'dynamic'}
  ground: {type: statistic, geometry: $colliders, component: mesh, value: position.z}
  above: {type: instance_reach, geometry: $moved, direction: [0, 0, 1]}
  fallen: {type: statistic, geometry: $moved, selection: position.z + $above < $ground.min}

outputs:
  geometry:
    type: warning
    geometry: $moved
    condition: $ground.count > 0 and $fallen.count > 0 and $floor == 'if_no_colliders'
    message: some objects fell past the colliders, or through them
    hint: set Floor to Under Colliders to catch them, or to None if they are meant to fall
