scree: 1
description: >-
  Crates fall on a ground that is read from a file, and more keep joining the running world. A storm lifts
  and blows them wherever its soft volumes reach, and carries a cloud of dust whose grains push each other
  apart. Everything is sized by the ground, so any mesh will do.
frames: {end: 144}

inputs:
  ground: {type: geometry, default: ../data/valley.obj, description: "A mesh, with Z up."}
  crates: {type: int, default: 120, min: 0, description: How many crates fall at the start.}
  dust: {type: int, default: 3000, min: 0, description: How many grains are in the cloud.}
  seed: {type: int, default: 1, description: Another seed gives another storm.}

nodes:
  # The ground is scaled to 24 m across and set down at the origin.
  bounds: {type: statistic, geometry: $ground, value: position}
  extent: $bounds.max - $bounds.min
  fit: 24 / max(max($extent.x, $extent.y), $extent.z)
  terrain:
    type: transform_geometry
    geometry: $ground
    scale: $fit
    translation: -($bounds.min + $extent * vec(0.5, 0.5, 0)) * $fit
  top: $extent.z * $fit
  spread: $extent * $fit * vec(0.3, 0.3, 0)

  land: {type: rigid_bodies, shape: {type: mesh_shape, geometry: $terrain}, motion: static, name: ground}
  floor: {type: rigid_bodies, shape: {type: plane_shape}, position: [0, 0, -0.05], motion: static, name: floor}
  first_crates: &crates
    type: rigid_bodies
    points: {type: points, count: $crates}
    position: random_vector(-$spread, $spread, $seed) + vec(0, 0, $top + 1 + index * 8 / max($crates, 1))
    rotation: random_rotation($seed)
    scale: random(0.6, 1, $seed + 1)
    shape: {type: box_shape, size: 0.9}
    mass: 8
    name: crate${index}
  late_crates:
    <<: *crates
    points: {type: points, count: "if(frame % 12 == 0 and time < 4, 4, 0)"}
    position: vec(index * 2 - 3, sin(frame) * $spread.y, $top + 8)
    name: late${frame}_${index}

  # The storm blows in a cross (a union), below a ceiling (an intersection), but not in a shelter (an inversion).
  lane: {type: soft_volume, mesh: {type: box_mesh, size: [18, 8, 200]}, distance: 2}
  cross_lane: {type: soft_volume, mesh: {type: box_mesh, size: [8, 18, 200]}, distance: 2}
  ceiling: {type: soft_volume, mesh: {type: box_mesh, size: [200, 200, 2 * ($top + 2)]}, distance: 4}
  shelter:
    type: soft_volume
    mesh: {type: transform_geometry, geometry: {type: box_mesh, size: [4, 4, 200]}, translation: [6, -3, 0]}
    distance: 1
  region:
    type: soft_volume_intersect
    volumes:
      - {type: soft_volume_union, volumes: [$lane, $cross_lane]}
      - $ceiling
      - {type: soft_volume_invert, volume: $shelter}

  # These are accelerations, so crates and dust answer alike.
  wind: {type: wind_field, average_speed: 3, speed_variation: 3, direction_variation: [1, 2, 0], drag: 0.5, seed: $seed}
  updraft: {type: planar_field, position: [0, 0, -1], constant: 14}
  whirl: {type: spin_field, constant: 9}
  eye: {type: spherical_field, position: [0, 0, $top + 3], linear: -1.3}
  air: {type: drag_field, linear: 0.4, square: 0.02}
  fury: {type: keyframes, keys: {1.2: 0, 2.2: 1, 4.3: 1, 5: 0}, interpolation: smooth}
  storm: (($wind + $updraft + $whirl) * $region + $eye) * $fury + $air

  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$land, $floor, $first_crates]}
      cloud:
        type: set_attributes
        geometry: {type: points, count: $dust, position: "random_vector(-1, 1, $seed) + vec(-4, 0, $top + 3)"}
        values: {radius: 0.06, color: [0.75, 0.6, 0.4]}
    nodes:
      blown: {type: apply_force_field, geometry: $world, force: $storm, mode: acceleration}
      stepped: {type: time_step, geometry: $blown}

      near: {type: particle_collision, geometry: $cloud, radius: 0.35, include_self: false}
      apart: neighbor_sum($near.neighbors, normalize(other.offset) * (other.distance - 0.35)) * 20
      pushed: {type: apply_force_field, geometry: $near, force: [$apart, $storm, -velocity * 0.6], mode: acceleration}
      moved: {type: particle_step, geometry: $pushed, gravity: [0, 0, -3]}
    next:
      world: {type: join_geometry, geometry: [$stepped, $late_crates]}
      cloud: {type: particle_bounce, geometry: $moved, mesh: $terrain}

outputs:
  scene: {type: join_geometry, geometry: [$sim.world, $sim.cloud]}
