scree: 1
description: >-
  Builds a fence of posts and rails along a path, standing on a terrain, and strews rocks that keep clear of it.
  Run it with --set path=FILE --set ground=FILE -o fence.glb.

inputs:
  path:
    type: geometry
    up: $file_up
    default: ../data/path.csv
    description: Curves, the lines of an OBJ, PLY or GLB, or points in their order, as seen from above.
  ground:
    type: geometry
    up: $file_up
    default: ../data/valley.obj
    description: The mesh that it stands on. Beside that, the fence keeps the path's height.
  up:
    type: string
    default: z
    choices: [z, y]
    description: The axis that points up in the files; glTF says so itself.
  smooth: {type: bool, default: true, description: "Curves through the path's points. Otherwise each corner gets a post."}
  closed: {type: bool, default: false, description: Joins the ends of a path of points.}
  spacing: {type: float, default: 1.8, min: 0.001, description: The longest step from post to post.}
  height: {type: float, default: 1.2, min: 0.001, description: Of a post above the ground. All else is sized by it.}
  rails: {type: int, default: 3, min: 0, max: 100, description: How many run between the posts.}
  rocks:
    type: geometry
    pieces: true
    up: $file_up
    default: empty
    description: A file whose objects are the rocks. Without one, some are made.
  rock_count: {type: int, default: 260, min: 0, description: "How many are strewn, before those in the way are taken out."}
  clearance: {type: float, default: 1.5, min: 0, description: "No part of a rock comes nearer to the fence, as seen from above."}
  seed: {type: int, default: 0, description: Another seed gives other rocks and other flaws in the posts.}

nodes:
  file_up: if($up == 'y', 'y', 'auto')
  level(v): vec($v.x, $v.y, 0)

  edges: {type: statistic, geometry: $path, domain: edge}
  curves: {type: statistic, geometry: $path, domain: curve}
  drawn:
    type: merge_by_distance
    distance: $spacing / 1000
    geometry:
      type: switch
      condition: $edges.count + $curves.count > 0
      # Files often repeat a point for each line that ends at it.
      then: {type: mesh_to_curves, mesh: {type: merge_by_distance, geometry: $path, distance: $spacing / 1000}}
      else: {type: points_to_curves, points: $path, closed: $closed}
  route:
    type: set_attributes
    geometry: {type: interpolate_curves, geometry: $drawn, count: "if($smooth, 12, 1)"}
    domain: curve
    values: {i@route: index}

  # Each stretch between two corners becomes an open curve of its own, so that it has a post at either end.
  opened:
    type: measure_curves
    geometry: {type: trim_curves, geometry: $route, end: 0.999999, selection: b@closed}
  ahead: {type: sample_curve, curves: $opened, curve: i@route, factor: f@factor}
  is_corner: not $smooth and dot(v@tangent, $ahead.tangent) < cos(radians(10))
  doubled: {type: duplicate_points, geometry: $opened, count: 2, selection: $is_corner}
  stretch: {type: accumulate, geometry: $doubled, value: i@copy}
  stretches: {type: points_to_curves, points: $doubled, by: $stretch + i@route}

  # The steps are measured over the ground, so the path is laid on it before and after.
  extent: {type: statistic, geometry: $ground, value: position.z}
  below: {type: raycast, mesh: $ground, origin: "vec(position.x, position.y, $extent.max + $height)"}
  landed: if($below.hit, $below.position, position)
  draped:
    type: set_attributes
    geometry: {type: resample_curves, geometry: $stretches, spacing: $spacing / 8}
    values: {position: $landed}
  feet:
    type: measure_curves
    geometry:
      type: set_attributes
      geometry: {type: resample_curves, geometry: $draped, spacing: $spacing}
      values: {position: $landed, b@grounded: $below.hit}

  width: 0.12 * $height
  post:
    type: set_material
    geometry:
      type: transform_geometry
      geometry: {type: box_mesh, size: [$width, $width, 1.25 * $height]}
      translation: [0, 0, 0.375 * $height]
    name: post
    color: [0.2, 0.12, 0.06]
  lean: euler(random_vector(vec(-2, -2, -6), vec(2, 2, 6), $seed))
  places:
    type: merge_by_distance
    geometry: {type: curves_to_points, curves: $feet}
    distance: $width
  posts:
    type: instance_on_points
    points:
      type: remove_attributes
      geometry:
        type: set_attributes
        geometry: $places
        values: {rotation: "look_at($level(v@tangent), vec(0, 0, 1)) * $lean"}
      names: [f@along, f@factor, f@length, v@tangent, i@copy, i@curve, b@closed, b@grounded]
    instances: $post

  # The twist undoes the roll that a climbing bend gives, so that the boards stay upright.
  board:
    type: curves_to_mesh
    curves: $feet
    profile: {type: rectangle_curve, size: [0.04 * $height, 0.11 * $height, 0]}
    twist: degrees(atan2(-(rotation * vec(0, 1, 0)).z, (rotation * vec(0, 0, 1)).z))
  boards:
    type: for_each
    geometry: {type: points, count: $rails}
    outputs:
      geometry:
        type: transform_geometry
        geometry:
          type: remove_attributes
          geometry: $board
          names: [rotation, f@along, f@factor, f@length, v@tangent, i@copy, b@grounded]
        translation: [0, 0, 0.85 * $height * (iteration + 1) / $rails]
  fence:
    type: join_geometry
    geometry: [$posts, {type: set_material, geometry: $boards, name: rail, color: [0.42, 0.28, 0.14]}]

  boulders:
    type: for_each
    geometry: {type: points, count: 4}
    outputs:
      geometry:
        type: set_material
        geometry:
          type: set_attributes
          geometry: {type: ico_sphere_mesh, radius: 1, levels: 1}
          values: {position: "position * vec(0.4, 0.3, 0.22) * $height * (1 + 0.25 * noise(0.8 * position, iteration))"}
        name: rock
        color: [0.3, 0.29, 0.27]
  given: {type: statistic, geometry: $rocks}
  strewn:
    type: instance_bounds
    geometry:
      type: instance_on_points
      points: {type: scatter_on_mesh, mesh: $ground, count: $rock_count, seed: $seed}
      instances:
        type: switch
        condition: $given.count > 0
        then: $rocks
        else: {type: split_pieces, geometry: $boulders}
      pick: index
      rotation: align(vec(0, 0, 1), normal) * euler(0, 0, random(0, 360, $seed + 1))
      scale: 0.4 + 1.4 * random(0, 1, $seed + 2) ^ 3
  nearest:
    type: nearest_curve
    curves: {type: set_attributes, geometry: $feet, values: {position: $level(position)}}
    origin: $level(position)
  reach: length(max(abs(v@bounds_min), abs(v@bounds_max)) * scale)
  stones:
    type: remove_attributes
    geometry: {type: delete, geometry: $strewn, selection: $nearest.curve >= 0 and $nearest.distance < $clearance + $reach}
    names: [v@bounds_min, v@bounds_max]

  all_posts: {type: statistic, geometry: $places, value: "if(b@grounded, 0, 1)"}
  built:
    type: warning
    geometry: {type: join_geometry, geometry: [$fence, $stones]}
    condition: $all_posts.sum > 0 and $extent.count > 0
    message: ${$all_posts.sum} of the ${$all_posts.count} posts have no ground below them
    hint: check that the path and the ground have the same units, and set `up`

outputs:
  geometry: $built
  fence: $fence
  rocks: $stones
  scene: {type: join_geometry, geometry: [$ground, $built]}
  posts: $all_posts.count
  length: $feet.length
