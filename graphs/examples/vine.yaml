scree: 1
description: >-
  Ivy grows over a ruined arch, or over a mesh of yours. In each pass of a repeat zone, every shoot takes a step
  along the surface, and some branch.

inputs:
  mesh: {type: geometry, default: empty, description: "What it climbs, a few meters in size. Without one, an arch is carved."}
  roots: {type: int, default: 9, min: 1, description: How many plants start at the foot of it.}
  steps: {type: int, default: 95, min: 0, max: 400, description: How long they grow.}
  branching: {type: float, default: 0.045, min: 0, max: 0.1, description: The chance that a shoot branches in a step.}
  seed: {type: int, default: 0, description: Another seed gives other plants.}

nodes:
  wall:
    type: transform_geometry
    geometry: {type: box_mesh, size: [3, 0.7, 3]}
    translation: [0, 0, 1.5]
  opening:
    type: curves_to_mesh
    curves: {type: line_curve, start: [0, -1, 0.6], end: [0, 1, 0.6]}
    profile: {type: fillet_curves, geometry: {type: rectangle_curve, size: [1.5, 3.4, 0]}, radius: 0.75, count: 12}
  bites:
    type: scatter_on_mesh
    mesh: $wall
    count: 60
    seed: 3
  ruin:
    type: sdf_subtract
    sdf: {type: mesh_to_sdf, mesh: $wall, voxel_size: 0.04}
    cutters:
      - {type: mesh_to_sdf, mesh: $opening, voxel_size: 0.04}
      - type: points_to_sdf
        points: {type: set_attributes, geometry: $bites, values: {position: position + 0.3 * normal}}
        radius: 0.33 + 0.45 * smoothstep(2.6, 4.6, position.z + 0.8 * position.x)
        voxel_size: 0.04
  arch:
    type: set_attributes
    geometry: {type: smooth_normals, geometry: {type: sdf_to_mesh, sdf: {type: sdf_smooth, sdf: $ruin}}}
    values: {color: "mix(rgb(0.3, 0.27, 0.23), rgb(0.5, 0.46, 0.4), 0.5 + fractal_noise(position * 3))"}
  given: {type: statistic, geometry: $mesh}
  host: {type: switch, condition: $given.count > 0, then: $mesh, else: $arch}

  heights: {type: statistic, geometry: $host, value: position.z}
  stride: 0.045
  foot: {type: delete, geometry: $host, domain: face, selection: position.z > $heights.min + 0.1 * ($heights.max - $heights.min)}
  sown:
    type: set_attributes
    geometry: {type: scatter_on_mesh, mesh: $foot, count: $roots, seed: $seed}
    values: {v@heading: [0, 0, 1], b@tip: true, f@vigor: 1}

  growth:
    type: repeat
    iterations: $steps
    state:
      vines: {type: points_to_curves, points: $sown, by: index}
    nodes:
      # A copy of a curve's last point follows it, and so makes the curve longer.
      longer: {type: duplicate_points, geometry: $vines, count: 2, selection: b@tip}
      wish: v@heading + 0.45 * noise_vector(position * 3, $seed) + vec(0, 0, 0.1)
      onto: {type: nearest_surface, mesh: $host, origin: position + $stride * normalize($wish)}
      moved:
        type: set_attributes
        geometry: {type: set_attributes, geometry: $longer, values: {b@tip: false}}
        selection: i@copy == 1
        values:
          position: $onto.position
          normal: $onto.normal
          v@heading: normalize($onto.position - position)
          f@vigor: f@vigor - 0.005
          b@tip: f@vigor > 0.1
      side: if(random(0, 1, $seed + 1) < 0.5, 1, -1) * cross(normal, v@heading)
      buds:
        type: points_to_curves
        points: {type: set_attributes, geometry: $moved, values: {v@heading: normalize($side + 0.5 * v@heading), f@vigor: 0.6 * f@vigor}}
        selection: b@tip and random(0, 1, $seed) < $branching
        by: index
    next:
      vines: {type: join_geometry, geometry: [$moved, $buds]}

  shoots: {type: measure_curves, geometry: $growth.vines}
  thickness: 0.004 + 0.006 * (f@length - f@along)
  lifted:
    type: set_attributes
    geometry: $shoots
    values: {radius: $thickness, position: position + $thickness * normal}
  stems:
    type: set_attributes
    geometry: {type: curves_to_mesh, curves: $lifted, segments: 6}
    values: {color: [0.13, 0.08, 0.04]}

  outline:
    type: points_to_curves
    points: {type: points, positions: [[0, 0, 0], [0.15, -0.42, 0], [0.55, -0.3, 0], [1, 0, 0], [0.55, 0.3, 0], [0.15, 0.42, 0]]}
    closed: true
  leaves:
    type: instance_on_points
    points:
      type: set_attributes
      geometry: {type: delete, geometry: {type: curves_to_points, curves: $lifted}, selection: "random(0, 1, $seed + 2) < 0.3"}
      values:
        position: position + 0.02 * normal
        color: hsv(random(0.22, 0.34, 3), 0.85, random(0.12, 0.35, 4))
    instances: {type: fill_curves, curves: {type: interpolate_curves, geometry: $outline, count: 2}}
    rotation: align(vec(0, 0, 1), normal) * euler(0, random(-40, -10, 5), random(0, 360, 6))
    scale: random(0.06, 0.13, 7)

outputs:
  scene: {type: join_geometry, geometry: [$host, $stems, $leaves]}
  length: $shoots.length
