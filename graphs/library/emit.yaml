scree: 1
description: >-
  Adds particles at a steady rate. Fractions of a particle carry over from step to step, and births are
  spread through the step, so a stream has no bands. Use it after particle_step.

inputs:
  geometry: {type: geometry, default: empty, description: The particles so far.}
  rate: {type: float, default: 100, min: 0, description: Particles a second.}
  position:
    type: vector
    default: 0
    field: true
    description: Where each is born. It has its id by then, so random values differ.
  velocity: {type: vector, default: 0, field: true, description: Its first velocity. This may read its position.}
  carry:
    type: float
    default: -1
    description: >-
      The fraction of a particle left from the last step. Negative works it out from the clock, which is
      exact for a steady rate. For a rate that changes, start at 0 and feed the output `carry` back as state.

nodes:
  due: $rate * delta_time
  steps_before: round(time / delta_time) - 1
  # The thousandth keeps a particle that is due exactly now from being rounded into the next step.
  owed: $due + if($carry < 0, fract(fract($due) * $steps_before + 0.001), $carry)
  count: int($owed)
  before: {type: statistic, geometry: $geometry, component: points}
  newborn: index >= $before.count

  joined: {type: join_geometry, geometry: [$geometry, {type: points, count: $count}]}
  placed:
    type: set_attributes
    geometry: $joined
    component: points
    selection: $newborn
    values:
      position: $position
      age: min(($owed - (index - $before.count + 1)) / $rate, delta_time)
  launched:
    type: set_attributes
    geometry: $placed
    component: points
    selection: $newborn
    values:
      velocity: $velocity
      position: position + $velocity * age

outputs:
  geometry: $launched
  born: $newborn
  carry: $owed - $count
