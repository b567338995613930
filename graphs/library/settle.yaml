scree: 1
description: >
  Steps a physics world until every body sleeps and all matter is still, all within one frame.

inputs:
  geometry: {type: geometry, description: Bodies and matter in a world from physics_world.}
  behavior:
    type: graph
    default: none
    description: A graph that edits `geometry` before each step, for example to apply forces.
  max_steps: {type: int, default: 600, min: 0, description: It gives up after this many steps.}
  delta_time: {type: float, default: 0.05, min: 0, description: "The length of a step, in seconds."}
  kill_height:
    type: float
    default: -1000
    description: A dynamic body or a point of matter that falls below this is deleted, since it would never come to rest.

nodes:
  fell: motion == 'dynamic' and position.z < $kill_height
  loop:
    type: repeat
    iterations: $max_steps
    state: {world: $geometry, escaped: 0, still: true}
    nodes:
      changed: {type: $behavior, geometry: $world}
      fallen: {type: statistic, geometry: $changed, component: physics, selection: $fell}
      left: {type: delete, geometry: $changed, component: physics, selection: $fell}
      spilled: {type: statistic, geometry: $left, component: matter, selection: position.z < $kill_height}
      kept: {type: delete, geometry: $left, component: matter, selection: position.z < $kill_height}
      # In a vacuum, a cloth would swing for minutes.
      calmed: {type: apply_force_field, geometry: $kept, component: matter, mode: acceleration, force: -velocity / (1 + $delta_time)}
      stepped: {type: time_step, geometry: $calmed, delta_time: $delta_time}
    next: {world: $stepped, escaped: $escaped + $fallen.count + $spilled.count, still: $stepped.asleep}
    until: $stepped.asleep
  awake:
    type: statistic
    geometry: $loop.world
    component: physics
    selection: motion == 'dynamic' and not asleep

outputs:
  geometry: $loop.world
  steps: $loop.iterations
  asleep: $awake.count == 0 and $loop.still
  restless: $awake.count
  escaped: $loop.escaped
