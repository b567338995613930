scree: 1
description: A wall of water runs up a beach and carries crates off.
frames: {end: 120}

inputs:
  spacing: {type: float, default: 0.06, min: 0.01, max: 0.3, description: Of the particles}
  density: {type: float, default: 350, min: 1, description: "Of the crates, in kg/m³"}

nodes:
  tank:
    type: rigid_bodies
    points: {type: points, positions: [[0, 0, 0], [-3, 0, 0], [3, 0, 0], [0, -0.9, 0], [0, 0.9, 0]]}
    rotation: if(index < 3, euler(0, if(index == 2, -90, 90 * index), 0), euler(180 * index - 630, 0, 0))
    shape: {type: plane_shape}
    motion: static
  beach:
    type: rigid_bodies
    shape: {type: box_shape, size: [3.1, 1.8, 0.6]}
    position: [1.55, 0, -0.08]
    rotation: [0, -8, 0]
    motion: static
    color: [0.6, 0.48, 0.28]
  crates:
    type: rigid_bodies
    points: {type: grid_points, counts: [1, 3, 3], spacing: [0, 0.4, 0.3], origin: [-0.4, -0.4, 0.15]}
    rotation: euler(0, 0, random(-20, 20, 1))
    shape: {type: box_shape, size: 0.3}
    density: $density
    color: rgb(0.55, 0.3, 0.1) * random(0.6, 1.2, 2)

  block: {type: transform_geometry, geometry: {type: box_mesh, size: [1.5, 1.8, 1.2]}, translation: [-2.25, 0, 0.6]}
  sea: {type: liquid, points: {type: points_in_mesh, mesh: $block, spacing: $spacing}, spacing: $spacing}

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$tank, $beach, $crates, $sea]}
    next:
      world: {type: time_step, geometry: $world}

  # Where particles have few neighbors and move fast, it is foam.
  foam: smoothstep(0.9, 0.6, f@packing) * smoothstep(0.5, 2.5, length(velocity))
  water:
    type: set_attributes
    geometry: {type: liquid_surface, geometry: $sim.world}
    values: {color: "mix(rgb(0.03, 0.22, 0.4), rgb(0.85, 0.9, 0.95), $foam)"}

outputs:
  scene: {type: join_geometry, geometry: [{type: extract_component, geometry: $sim.world, component: physics}, $water]}
