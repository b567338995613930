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
  steps_before: int(round(time / delta_time)) - 1

  # 32 bits cannot hold the births of a long run and a fraction too. So the clock is cut into rounds of ten
  # seconds, whose whole births are counted apart.
  round_steps: max(int(round(10 / delta_time)), 1)
  round_due: if(abs($round_steps * delta_time - 10) < 3e-6, $rate * 10, $due * $round_steps)
  step_in_round: $steps_before % $round_steps
  from_rounds: fract($round_due) * ($steps_before // $round_steps)
  from_next_round: fract($round_due) * ($steps_before // $round_steps + 1)
  # The fractions that have built up when the step starts, and when it ends. The thousandth keeps a particle
  # that is due exactly now from being rounded into the next step.
  at_start: fract($due) * $step_in_round + 0.001 + fract($from_rounds)
  at_end: fract($due) * ($step_in_round + 1) + 0.001 + fract($from_rounds)
  # Each step takes up just where the last one ended, so rounding can shift a birth but never lose one.
  in_step: int($due) + int($at_end) - int($at_start)
  in_last_step: >-
    int($round_due) - int($due) * $step_in_round - int($at_start)
    + int(floor($from_next_round) - floor($from_rounds)) + int(0.001 + fract($from_next_round))
  by_clock: if($step_in_round + 1 < $round_steps or $round_due > 2e9, $in_step, max($in_last_step, 0))

  owed: $due + if($carry < 0, fract($at_start), $carry)
  count: if($carry < 0, $by_clock, int($owed))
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
      age: min(max($owed - (index - $before.count + 1), 0) / $rate, delta_time)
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
  carry: max($owed - $count, 0)
