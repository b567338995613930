scree: 1
description: >-
  Makes one closed, light mesh of a messy one, for collisions, shadows or far views. The mesh may have holes,
  loose sheets, flipped faces and parts that overlap. Run it with --set mesh=FILE -o proxy.glb.

inputs:
  mesh: {type: geometry, default: ../data/well.obj, description: A file of any meshes.}
  triangles: {type: int, default: 1500, min: 4, description: About how many the proxy has.}
  resolution:
    type: int
    default: 128
    min: 4
    description: The voxels along the longest side. The proxy lies about one voxel outside the mesh.
  gap:
    type: float
    default: 0.03
    min: 0
    max: 1
    description: Cracks narrower than this share of the longest side are sealed.
  cover_holes:
    type: bool
    default: true
    description: Covers wider holes too, such as a missing bottom. Turn it off for a bowl or a pipe of one sheet.

nodes:
  whole: {type: extract_component, geometry: {type: realize_instances, geometry: $mesh}, component: mesh}
  box: {type: statistic, geometry: $whole, domain: corner, value: position}
  size: $box.max - $box.min
  longest: max(max($size.x, $size.y), max($size.z, 0.001 * $resolution * ($box.count == 0)))
  voxel: 1 / $resolution

  # The work is done on a copy of size 1 about the origin, so that no unit or place is too large or small for it.
  middle: ($box.min + $box.max) / 2
  unit:
    type: warning
    geometry: {type: set_attributes, geometry: $whole, values: {position: (position - $middle) / $longest}}
    condition: $box.count == 0
    message: the mesh has no faces, so the proxy is empty
    hint: for a cloud of points, use points_to_sdf and sdf_to_mesh
  welded: {type: merge_by_distance, geometry: $unit, distance: $voxel / 100}
  covered: {type: fill_holes, geometry: {type: orient_faces, geometry: $welded}, warn: false}
  skin: {type: switch, condition: $cover_holes, then: $covered, else: $welded}

  # A thick shell round the faces has no cracks. Its surfaces that look inwards are those of voids, and go.
  shell:
    type: measure_mesh
    geometry:
      type: sdf_to_mesh
      sdf: {type: mesh_to_sdf, mesh: $skin, voxel_size: $voxel, thickness: $gap + 2 * $voxel}
  held: {type: group_statistic, geometry: $shell, domain: face, by: i@island, value: "dot(position, v@face_normal) * f@area"}
  outside: {type: delete, geometry: $shell, domain: face, selection: $held.sum < 0}
  fine:
    type: sdf_to_mesh
    sdf: {type: sdf_offset, sdf: {type: mesh_to_sdf, mesh: $outside, voxel_size: $voxel}, distance: -$gap / 2}

  quads: {type: statistic, geometry: $fine, domain: face}
  light: {type: simplify, geometry: $fine, ratio: "min(1, $triangles / (2 * $quads.count))"}
  proxy: {type: set_attributes, geometry: $light, values: {position: position * $longest + $middle}}

  measured: {type: measure_mesh, geometry: $proxy}
  faces: {type: statistic, geometry: $proxy, domain: face}
  near: {type: nearest_surface, mesh: $proxy}
  sticking_out: {type: statistic, geometry: $whole, domain: corner, value: "if($near.inside, 0, $near.distance)"}

outputs:
  geometry: $proxy
  scene:
    type: join_geometry
    geometry: [$whole, {type: transform_geometry, geometry: $proxy, translation: [1.2 * $size.x, 0, 0]}]
  closed: $measured.closed
  volume: $measured.volume
  triangles: $faces.count
  uncovered: $sticking_out.max
