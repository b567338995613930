scree: 1
description: Passes on the result of a drop, and warns of what went wrong in it.

inputs:
  geometry: {type: geometry, description: Pieces from drop.yaml.}
  mesh: {type: geometry, description: What they were dropped on.}
  count: {type: int, description: How many were asked for.}
  reach: {type: float, description: "Their mean reach, from choose.yaml."}
  pieces_name: {type: string}
  mesh_name: {type: string}
  explained: {type: bool, description: "The tool has already warned of the cause, so nothing is added."}

nodes:
  placed: {type: statistic, geometry: $geometry}
  moving: {type: statistic, geometry: $geometry, selection: not asleep}
  lost: $count - $placed.count
  bounds: {type: statistic, geometry: $mesh, component: mesh, value: position}
  ratio: length($bounds.max - $bounds.min) / (2 * $reach)

  all_there:
    type: warning
    geometry: $geometry
    condition: $lost > 0 and not $explained
    message: ${$lost} of ${$count} ${$pieces_name} did not stay with the ${$mesh_name}, and were left out
    hint:
      type: switch
      condition: $ratio < 2
      then: >-
        'they are too large for it; if the files differ in units, convert with `scale`, such as 0.001 for
        millimeters to meters'
      else: "'lower `count` or `scale`, or use a larger ' + $mesh_name"
  all_at_rest:
    type: warning
    geometry: $all_there
    condition: $moving.count > 0 and not $explained
    message: ${$moving.count} of ${$count} ${$pieces_name} were still falling or moving at the end
    hint:
      type: switch
      condition: $ratio > 500
      then: >-
        'they are tiny beside the ' + $mesh_name + '; if the files differ in units, convert with `scale`,
        such as 1000 for meters to millimeters, or else raise `max_steps`'
      else: "'raise `max_steps`'"

outputs:
  geometry: $all_at_rest
