scree: 1
description: >
  The graph of the bakes and saved instances in this folder, which a version of revision 0 made on Jolt, up to
  frame 3. Later ones give the same with `spin: 0`, and other results with `spin: 5`. Never change them.
frames: {end: 3}
inputs:
  spin: {type: float, default: 0}
nodes:
  slab: {type: rigid_bodies, shape: {type: box_shape, size: [1, 2, 4]}, angular_velocity: [$spin, $spin, $spin]}
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: $slab}}
    next: {world: {type: time_step, geometry: $world}}
  clock:
    type: simulation
    state: {ticks: 0}
    next: {ticks: $ticks + 1}
outputs: {scene: $sim.world, ticks: $clock.ticks}
