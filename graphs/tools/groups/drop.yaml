scree: 1
description: Lets measured pieces fall onto a mesh, and gives them as they came to rest.

inputs:
  geometry: {type: geometry, description: Pieces from spread.yaml.}
  mesh: {type: geometry}
  friction: {type: float}
  rolling_friction: {type: float}
  damping: {type: float}
  max_steps: {type: int}
  concave: {type: bool, default: false}

nodes:
  # Where things come to rest does not depend on their size, but an engine's tolerances do. So the scene
  # is simulated about the origin, zoomed until its pieces are about as large as crates.
  reach: {type: statistic, geometry: $geometry, value: f@reach, selection: f@reach > 0}
  zoom: if($reach.count > 0, 0.4 / (sqrt($reach.min) * sqrt($reach.max)), 1)
  bounds: {type: statistic, geometry: $mesh, component: mesh, value: position}
  origin: vec(($bounds.min.x + $bounds.max.x) / 2, ($bounds.min.y + $bounds.max.y) / 2, $bounds.min.z)
  centered:
    type: transform_geometry
    geometry: {type: join_geometry, geometry: [$geometry, {type: extract_component, geometry: $mesh, component: mesh}]}
    translation: -$origin
  zoomed: {type: transform_geometry, geometry: $centered, scale: $zoom}

  ground:
    type: rigid_bodies
    shape: {type: mesh_shape, geometry: {type: extract_component, geometry: $zoomed, component: mesh}}
    motion: static
    friction: $friction
  bodies:
    type: rigid_bodies
    points: {type: extract_component, geometry: $zoomed, component: points}
    concave: $concave
    # True masses would let a large piece press a small one through the mesh.
    mass: max(f@reach * $zoom, 0.01)
    friction: $friction
    linear_damping: $damping
    angular_damping: 2
    rolling_friction: $rolling_friction
    # Round pieces creep down a slope at a few centimeters a second, which counts as rest.
    linear_sleep_threshold: max(0.06, 0.1 * sqrt(f@reach * $zoom))
    angular_sleep_threshold: 1
  span: {type: statistic, geometry: $geometry, value: length(v@middle) + 2 * f@reach}
  rest:
    type: settle
    geometry: {type: physics_world, bodies: [$bodies, $ground]}
    max_steps: $max_steps
    kill_height: -$span.max * $zoom

  place: {type: sample_id, geometry: $rest, value: position, selection: motion == 'dynamic'}
  posed:
    type: set_attributes
    geometry: {type: delete, geometry: $geometry, selection: not $place.found}
    values:
      position: $place / $zoom + $origin
      rotation: {type: sample_id, geometry: $rest, value: rotation}
      asleep: {type: sample_id, geometry: $rest, value: asleep}

outputs:
  geometry: {type: remove_attributes, geometry: $posed, names: [middle, reach, original_index]}
  placed: {type: statistic, geometry: $posed}
  escaped: $rest.escaped
  restless: $rest.restless
