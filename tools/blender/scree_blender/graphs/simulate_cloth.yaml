scree: 1
description: Simulates meshes as cloth, and bakes them as shape keys. Vertices in a group named pin follow their object.
frames: {end: 250, fps: 24}

inputs:
  cloth: {type: geometry, description: "Meshes, which are at rest as they stand. Faces of an even size work best."}
  colliders: {type: geometry, default: empty, description: What they run into. It may move and deform.}
  moving_colliders: {type: geometry, default: empty}
  floor:
    type: string
    default: if_no_colliders
    choices: [if_no_colliders, at_zero, under_colliders, none]
    description: An endless floor, at a height of 0 or at the lowest point of the colliders that stand still.
  material: {type: string, default: cotton, choices: [silk, cotton, denim, leather], description: How heavy and how stiff it is.}
  friction: {type: float, default: 0.6, min: 0, description: "With less, it slides off."}
  self_collision: {type: bool, default: true, description: Whether it collides with itself.}
  wind: {type: vector, default: [0, 0, 0], description: In m/s. It can be keyframed.}
  gravity: {type: vector, default: [0, 0, -9.81], description: In m/s². It can be keyframed.}

nodes:
  stage:
    type: ./groups/stage.yaml
    colliders: $colliders
    moving_colliders: $moving_colliders
    floor: $floor
    friction: $friction
  # A mesh that is split at its seams would fall apart.
  welded:
    type: merge_by_distance
    geometry: {type: set_attributes, geometry: $cloth, values: {i@given: index}}
    distance: 0
  edges: {type: statistic, geometry: {type: cloth, mesh: $welded}, domain: edge, value: f@rest_length}
  by_material(silk, cotton, denim, leather):
    if($material == 'silk', $silk, if($material == 'cotton', $cotton, if($material == 'denim', $denim, $leather)))
  made:
    type: cloth
    mesh: $welded
    pinned: f@blender_pin > 0.5
    density: $by_material(0.06, 0.15, 0.45, 0.9)
    bend_stiffness: $by_material(1e-6, 1e-5, 2e-4, 3e-3)
    thickness: $edges.mean / 5
    self_collision: $self_collision
    friction: $friction
    damping: 10
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$stage, $made], gravity: $gravity}
    nodes:
      held:
        type: set_attributes
        geometry: {type: ./groups/follow.yaml, geometry: $world, moving_colliders: $moving_colliders}
        component: matter
        selection: b@pinned
        values: {position: {type: sample_index, geometry: $cloth, value: position, index: i@given}}
    next:
      world: {type: time_step, geometry: {type: apply_wind, geometry: $held, velocity: $wind}, gravity: $gravity}

outputs:
  geometry:
    type: remove_attributes
    geometry: {type: matter_to_geometry, geometry: $sim.world}
    names: [i@given, f@blender_pin]
