scree: 1
description: Lets objects fall from where they are until they rest.

inputs:
  objects: {type: geometry, pieces: true, description: What falls.}
  ground:
    type: geometry
    default: empty
    description: What they land on. Without any, a floor lies at a height of 0, or under the lowest object.
  friction: {type: float, default: 0.8, min: 0, description: "With less, they slide off slopes and each other."}
  concave: {type: bool, default: false, description: "Objects keep their hollows, so they nest and hook. It takes longer."}
  max_steps: {type: int, default: 1000, min: 1, description: It gives up after this many steps.}

nodes:
  measured:
    type: set_attributes
    geometry: {type: instance_bounds, geometry: $objects}
    values:
      f@reach: length(scale * (v@bounds_max - v@bounds_min)) / 2
      v@middle: position + rotation * (scale * (v@bounds_min + v@bounds_max) / 2)
  sizes: {type: statistic, geometry: $measured, value: f@reach}
  middles: {type: statistic, geometry: $measured, value: v@middle}
  below: {type: instance_reach, geometry: $objects}
  feet: {type: statistic, geometry: $objects, value: position.z - $below}
  terrain: {type: statistic, geometry: $ground, component: mesh, value: position.z}
  lowest: min(if($terrain.count > 0, $terrain.min, 0), $feet.min)

  # Where things come to rest does not depend on their size or place, but an engine's tolerances do. So they
  # fall near the origin, and about as large as crates.
  zoom: 0.4 / (sqrt($sizes.min) * sqrt($sizes.max))
  origin: vec($middles.mean.x, $middles.mean.y, $lowest)
  bodies:
    type: rigid_bodies
    points: {type: transform_geometry, geometry: $measured, scale: $zoom, translation: -$origin * $zoom}
    concave: $concave
    # True masses would let a large object press a small one through the ground.
    mass: max(f@reach * $zoom, 0.01)
    velocity: 0
    angular_velocity: 0
    friction: $friction
    linear_damping: 0.2
    angular_damping: 1.5
    rolling_friction: 0.05
  surface:
    type: switch
    condition: $terrain.count > 0
    then:
      type: mesh_shape
      geometry: {type: transform_geometry, geometry: $ground, scale: $zoom, translation: -$origin * $zoom}
    else: {type: plane_shape}
  spans: {type: statistic, geometry: $measured, value: "distance(position, v@middle) + 2 * f@reach"}
  rest:
    type: settle
    geometry:
      type: physics_world
      bodies: [$bodies, {type: rigid_bodies, shape: $surface, motion: static, friction: $friction}]
    max_steps: $max_steps
    kill_height: -$spans.max * $zoom

  place: {type: sample_id, geometry: $rest, value: position, selection: motion == 'dynamic'}
  turn: {type: sample_id, geometry: $rest, value: rotation, selection: motion == 'dynamic'}
  posed:
    type: set_attributes
    geometry: $objects
    selection: $place.found
    values: {position: $place / $zoom + $origin, rotation: $turn}
  first_lost: {type: sample_index, geometry: $objects, value: name, index: 0, selection: not $place.found}
  landed:
    type: warning
    geometry: $posed
    condition: $rest.escaped > 0
    message:
      type: switch
      condition: $rest.escaped > 0
      then: "$first_lost + if($rest.escaped > 1, ' and others', '') + ' fell past the ground, and stayed in place'"
      else: "''"
    hint: put something under them, or check what Ground takes

outputs:
  geometry:
    type: warning
    geometry: $landed
    condition: $rest.restless > 0
    message: ${$rest.restless} objects were still moving after ${$max_steps} steps
    hint: raise Max Steps or Friction
