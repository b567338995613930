scree: 1
description: >-
  A tornado of dust: a ring field that widens with height makes the funnel, a wind lifts what is inside a
  soft volume, and noise roughens it.
frames: {end: 144}

inputs:
  rate: {type: float, default: 12000, min: 0, description: Grains of dust raised each second}

nodes:
  # Sockets take fields, so each grain sees a ring of its own, at its own height on a swaying spine.
  z: position.z
  spine: vec(sin($z * 0.45 - time * 1.3), cos($z * 0.3 - time), 0) * $z * 0.11
  funnel:
    type: ring_field
    position: $spine + vec(0, 0, $z)
    radius: (0.15 + 0.022 * $z * $z) * random(0.6, 1.2, 1)
    linear: -90 * smoothstep(0, 1.2, age)
    constant: -6
    spin: 14
  core:
    type: soft_volume
    mesh: {type: cylinder_mesh, radius: 1, height: 30, segments: 8}
    distance: 1.5
  updraft: {type: wind_field, average_direction: [0, 0, 1], average_speed: "random(2, 3.6, 2)", drag: 3}
  gusts: {type: noise_field, drag: 1.5, amplitude: 4, spatial_frequency: 0.7}

  bearing: random(0, 2 * pi, 3)
  sim:
    type: simulation
    substeps: 2
    state: {dust: empty}
    nodes:
      blown:
        type: apply_force_field
        geometry: $dust
        force: [$funnel, $gusts, "$updraft * max($core, smoothstep(0.5, 2, $z))"]
      moved: {type: particle_step, geometry: $blown, gravity: 0}
      grounded: {type: set_attributes, geometry: $moved, values: {position: "vec(position.x, position.y, abs($z))"}}
      alive: {type: kill_by_age, geometry: $grounded, lifetime: "random(4, 5.5, 4)"}
    next:
      dust:
        type: emit
        geometry: $alive
        rate: $rate
        position: vec(cos($bearing), sin($bearing), 0.02) * random(1, 5, 5)

  shade: random(0.6, 1.1, 6) * (1 - $z / 22)
  dust:
    type: set_attributes
    geometry: $sim.dust
    values:
      radius: random(0.015, 0.04, 7)
      color: rgb(0.62 * $shade, 0.42 * $shade, (0.22 + $z * 0.025) * $shade)

outputs:
  scene: $dust
