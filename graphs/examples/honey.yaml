scree: 1
description: A thread of honey falls on a ball, coats it and spreads over the plate.
frames: {end: 96}

inputs:
  viscosity: {type: float, default: 25, min: 0, description: In Pa s}

nodes:
  spacing: 0.003
  speed: 0.288
  ball: {type: rigid_bodies, shape: {type: sphere_shape, radius: 0.03}, position: [0, 0, 0.036], motion: static, color: [0.5, 0.06, 0.04]}
  plate: {type: rigid_bodies, shape: {type: cylinder_shape, radius: 0.1, height: 0.006}, position: [0, 0, 0.003], motion: static, color: [0.8, 0.8, 0.78]}
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}

  # A thick liquid looks best from a lattice: here four layers of it in each frame, each time turned.
  layers: {type: grid_points, counts: [6, 6, 4], spacing: $spacing, origin: [-2.5 * $spacing, -2.5 * $spacing, 0]}
  nozzle: {type: delete, geometry: $layers, selection: "length(position * vec(1, 1, 0)) > 3 * $spacing"}
  poured:
    type: liquid
    points: {type: transform_geometry, geometry: $nozzle, rotation: [0, 0, 37 * frame], translation: [0.012 * sin(3 * time), 0, 0.12]}
    spacing: $spacing
    density: 1400
    viscosity: $viscosity
    surface_tension: 0.06
    velocity: [0, 0, -$speed]

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$ball, $plate, $floor]}
    nodes:
      # The nozzle bears the newest.
      pressed:
        type: apply_force_field
        geometry: {type: join_geometry, geometry: [$world, $poured]}
        component: matter
        selection: position.z > 0.119
        mode: acceleration
        force: [0, 0, 9.81]
    next:
      world: {type: time_step, geometry: $pressed}

  honey: {type: set_material, geometry: {type: liquid_surface, geometry: $sim.world}, name: honey, color: [0.8, 0.38, 0.02], roughness: 0.15}

outputs:
  scene: {type: join_geometry, geometry: [{type: extract_component, geometry: $sim.world, component: physics}, $honey]}
