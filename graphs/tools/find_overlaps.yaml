scree: 1
description: >
  Finds which objects of a scene intersect, and how deep. Each object counts as its convex hull, unless
  concave is set.

inputs:
  scene:
    type: geometry
    pieces: true
    default: ../data/yard.obj
    description: A file whose objects are checked against each other.
  tolerance:
    type: float
    default: 0.002
    min: 0
    description: An overlap counts if it is deeper than this share of the smaller object's diagonal.
  concave: {type: bool, default: false, description: "Objects keep their hollows, so a peg in its hole is no overlap."}

nodes:
  pieces:
    type: set_attributes
    geometry: {type: instance_bounds, geometry: $scene}
    values: {f@diagonal: length(scale * (v@bounds_max - v@bounds_min))}

  # Zoomed until its objects are about a meter across, where an engine's tolerances do no harm.
  sizes: {type: statistic, geometry: $pieces, value: log(f@diagonal), selection: f@diagonal > 0}
  zoom: exp(-$sizes.mean)
  bodies: {type: rigid_bodies, points: {type: transform_geometry, geometry: $pieces, scale: $zoom}, concave: $concave}
  look: {type: time_step, geometry: {type: physics_world, bodies: $bodies}, delta_time: 0}

  named:
    type: set_attributes
    geometry: $look.contacts
    values:
      s@name1: {type: sample_index, geometry: $pieces, value: name, index: i@body1}
      s@name2: {type: sample_index, geometry: $pieces, value: name, index: i@body2}
      position: position / $zoom
      f@depth: f@depth / $zoom
  size1: {type: sample_index, geometry: $pieces, value: f@diagonal, index: i@body1}
  size2: {type: sample_index, geometry: $pieces, value: f@diagonal, index: i@body2}
  shallow: f@depth <= $tolerance * min($size1, $size2)
  suspects: {type: delete, geometry: $named, selection: $shallow}

  # A flat hull is thickened for the engine, so each depth is measured again on the objects' own points:
  # along the engine's normal, and across each object in case it is flat.
  measured: {type: ./groups/measure.yaml, geometry: $suspects, pieces: $pieces, direction: normal}
  plane1: {type: ./groups/plane.yaml, pieces: $pieces, index: i@body1, rough: normal}
  plane2: {type: ./groups/plane.yaml, pieces: $pieces, index: i@body2, rough: normal}
  across1: {type: ./groups/measure.yaml, geometry: $measured, pieces: $pieces, direction: $plane1}
  across2: {type: ./groups/measure.yaml, geometry: $across1, pieces: $pieces, direction: $plane2}
  deep: {type: delete, geometry: $across2, selection: $shallow}

  # Convex parts reach a little way into a hollow, so with those the meshes themselves have the last word.
  meshes:
    type: for_each
    geometry: $deep
    values: {first: i@body1, second: i@body2, least: "max($tolerance, 0.00001) * min($size1, $size2)"}
    nodes:
      one: {type: realize_instances, geometry: {type: delete, geometry: $objects, selection: index != $first}}
      two: {type: realize_instances, geometry: {type: delete, geometry: $objects, selection: index != $second}}
      one_in_two: {type: ./groups/sinks.yaml, mesh: $one, other: $two, depth: $least}
      two_in_one: {type: ./groups/sinks.yaml, mesh: $two, other: $one, depth: $least}
    outputs: {meet: $one_in_two or $two_in_one}
  objects: {type: extract_component, geometry: $pieces, component: points}
  overlaps:
    type: switch
    condition: $concave
    then: {type: delete, geometry: $deep, selection: not $meshes.meet}
    else: $deep
  depths: {type: statistic, geometry: $overlaps, value: f@depth}

  # An overlap's point takes the id of one of its objects, so that the object can look it up.
  as_first: {type: set_attributes, geometry: $overlaps, values: {id: i@body1}}
  as_second: {type: set_attributes, geometry: $overlaps, values: {id: i@body2}}
  mine:
    type: sample_id
    geometry: {type: join_geometry, geometry: [$as_first, $as_second], ids: keep}
    value: true
    id: index

outputs:
  geometry:
    type: remove_attributes
    geometry: $overlaps
    names: [id, id1, id2, speed, impulse, trigger, phase]
  scene:
    type: set_attributes
    geometry: $scene
    values:
      b@overlaps: $mine
      color: if($mine, rgb(0.9, 0.1, 0.05), rgb(0.6, 0.6, 0.6))
  count: $depths.count
  deepest: $depths.max
