scree: 1
description: >
  The graph of the bake in version_1/, which every release must read. Its state has a value of every type.
  Neither may ever be changed.
frames: {end: 3}
inputs:
  count: {type: int, default: 3}
  prop: {type: geometry, default: version_1.obj}
nodes:
  cloud: {type: points, count: $count, position: "vec(index, 0, 0)"}
  hits: {type: particle_collision, geometry: $cloud, radius: 1.5, include_self: false, sort: false}
  ball: {type: rigid_bodies, shape: {type: sphere_shape}, position: [0, 0, 10], name: ball}
  sim:
    type: simulation
    state:
      steps: 0
      odd: true
      half: 1.0
      place: [1, 2, 3]
      turn: euler(vec(0, 0, 0))
      tint: rgb(0.25, 0.5, 1)
      word: "'scree'"
      near: $hits.neighbors
      dots: $hits.geometry
      props: {type: instance_on_points, points: $cloud, instances: $prop}
      region: {type: soft_volume, mesh: {type: box_mesh, size: 2}, distance: 2}
      pose: {type: transform, translation: [4, 5, 6]}
      hull: {type: convex_hull_shape, geometry: {type: box_mesh}}
      world: {type: physics_world, bodies: $ball}
    next:
      steps: $steps + 1
      odd: not $odd
      half: $half / 2
      place: $place * 2
      world: {type: time_step, geometry: $world}
outputs:
  steps: $sim.steps
  odd: $sim.odd
  half: $sim.half
  place: $sim.place
  turn: $sim.turn
  tint: $sim.tint
  word: $sim.word
  counted:
    type: set_attributes
    geometry: $sim.dots
    values:
      f@near: neighbor_sum($sim.near, 1)
      f@inside: $sim.region
  props: {type: realize_instances, geometry: $sim.props}
  pose: $sim.pose
  hull: $sim.hull
  world: $sim.world
