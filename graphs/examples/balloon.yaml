scree: 1
description: >
  A balloon on a string tugs at a weight in the wind. It is blown up further and further, until it tears and sinks.
frames: {end: 120}

inputs:
  pumping: {type: float, default: 60, min: 0, description: "How fast its pressure rises, in Pa a second"}

nodes:
  skin:
    type: cloth
    mesh:
      type: set_attributes
      geometry: {type: sphere_mesh, radius: 0.2, segments: 32, rings: 20}
      values: {position: "position * vec(1 + position.z, 1 + position.z, 1.2) + vec(0, 0, 1.04)"}
    density: 0.05
    stretch_stiffness: if(position.z < 0.84, 400, 100)
    bend_stiffness: 0
    pressure: 20
    tear_strain: if(position.z < 0.84, 5, 0.3)
    damping: 20
    color: [0.8, 0.03, 0.05]
    name: balloon
  string:
    type: rope
    curves: {type: line_curve, start: [0, 0, 0.1], end: [0, 0, 0.8], count: 21}
    radius: 0.001
    density: 0.005
    stretch_stiffness: 500
    damping: 20
    name: string
  weight: {type: rigid_bodies, shape: {type: box_shape, size: 0.1}, position: [0, 0, 0.05], mass: 0.5, color: [0.1, 0.1, 0.12]}
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}

  # The string comes first, so its last point is number 20.
  knotted:
    type: sew
    geometry: {type: join_geometry, geometry: [$weight, $string, $skin]}
    selection: name == 'balloon' and position.z < 0.8001
    to: 20
  tied: {type: attach, geometry: $knotted, selection: index == 0, body: 0}

  # A tear takes the pressure away, and the lift goes with it.
  is_full: f@pressure > 0
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $tied]}
    nodes:
      pumped:
        type: set_attributes
        geometry: $world
        component: matter
        selection: $is_full
        values: {f@pressure: 20 + $pumping * time}
      lifted: {type: apply_force_field, geometry: $pumped, component: matter, selection: $is_full, mode: acceleration, force: [0, 0, 25]}
      blown: {type: apply_wind, geometry: $lifted, velocity: [1.2 + 0.8 * sin(3 * time), 0, 0]}
    next:
      world: {type: time_step, geometry: $blown}

outputs:
  scene: $sim.world
