scree: 1
description: >-
  Weathers a height map. Rain gathers into streams, which cut valleys and drop what they carry where the ground
  levels out, and slopes that are too steep crumble. Run it with --set heights=FILE -o terrain.glb.

inputs:
  heights:
    type: path
    default: ../data/hills.png
    description: A PNG, a JPEG or an EXR, seen from above. White is high.
  size: {type: float, default: 1000, min: 0.001, description: "The length of the image's longer side, in meters."}
  height:
    type: float
    default: 250
    description: How far white lies above black, in meters. Set it to 1 for an EXR that holds meters.
  resolution: {type: int, default: 192, min: 2, description: The faces along the longer side.}
  iterations:
    type: int
    default: 200
    min: 0
    description: How long it weathers. Water runs one face in each, so raise it with the resolution.
  erosion: {type: float, default: 1, min: 0, description: How fast the streams dig. With 0 they cut nothing.}
  max_slope: {type: float, default: 42, min: 1, max: 89, description: "Steeper ground crumbles, in degrees."}
  roughness:
    type: float
    default: 0.012
    min: 0
    description: Noise that is added first, as a share of the size. It gives streams somewhere to start.
  seed: {type: int, default: 0, description: Another seed gives other streams.}

nodes:
  map: {type: sample_image, path: $heights}
  longer: max($map.width, $map.height)
  columns: max(1, int(round($resolution * ($map.width / $longer))))
  rows: max(1, int(round($resolution * ($map.height / $longer))))
  cell: $size / $resolution

  # Until the end the sheet stays flat, and lengths are counted in faces.
  sheet: {type: grid_mesh, size: [$columns, $rows, 0], columns: $columns, rows: $rows}
  bumps: fractal_noise(position * 16 / $resolution, 4, $seed)
  start: $map.value * $height / $cell + $bumps * $roughness * $resolution
  dry:
    type: set_attributes
    geometry: $sheet
    values: {f@height: $start, f@start: $start, f@flow: 1, f@load: 0}
  around: {type: particle_collision, geometry: $dry, radius: 1.5, include_self: false, sort: false}
  sum(value): neighbor_sum($around.neighbors, $value)
  rise: other.f@height - f@height

  weather:
    type: repeat
    iterations: $iterations
    state: {land: $around}
    nodes:
      # Water leaves a point for all its lower neighbors, and mostly by the steepest way.
      pull(drop): (max($drop, 0) / other.distance) ^ 4
      surveyed:
        type: set_attributes
        geometry: $land
        values:
          f@pull: $sum($pull(-$rise))
          f@drop: max(neighbor_max($around.neighbors, -$rise), 0)
      share: $pull($rise) / other.f@pull
      flow: 1 + $sum(other.f@flow * $share)
      load: $sum(other.f@load * $share) + if(f@pull > 0, 0, f@load)

      # A stream digs by its size and its slope, but never a pit. It drops a share of its load, which is larger
      # where it is slow, but never heaps it much above the ground round it.
      cut: min(0.012 * $erosion * sqrt($flow), 0.4) * f@drop
      room: 0.3 * max(neighbor_mean($around.neighbors, $rise) + 0.05, 0)
      dug: $cut - min($load * exp(-f@drop / 0.04), $room)
      washed:
        type: set_attributes
        geometry: $surveyed
        values: {f@height: f@height - $dug, f@flow: $flow, f@load: $load + $dug}

      # What one point loses by crumbling, its neighbor gains.
      excess: max(abs($rise) - tan(radians($max_slope)) * other.distance, 0)
      crumbled:
        type: set_attributes
        geometry: $washed
        values: {f@height: f@height + 0.06 * $sum(sign($rise) * $excess)}
    next: {land: $crumbled}

  raised:
    type: set_attributes
    geometry: $weather.land
    values:
      position: vec(position.x, position.y, f@height) * $cell
      f@deposit: (f@height - f@start) * $cell
      f@flow: f@flow * $cell * $cell
  shaded:
    type: smooth_normals
    geometry: {type: remove_attributes, geometry: $raised, names: [f@height, f@start, f@load]}
  ground: mix(rgb(0.13, 0.2, 0.06), rgb(0.36, 0.32, 0.27), smoothstep(0.9, 0.78, normal.z))
  silt: mix($ground, rgb(0.42, 0.34, 0.2), smoothstep(0, 0.01 * $size, f@deposit))
  colored: {type: set_attributes, geometry: $shaded, values: {color: $silt}}
  lost: {type: statistic, geometry: $raised, value: "max(-f@deposit, 0)"}
  # What the streams still carry, mostly at the border, has left the map.
  carried: {type: statistic, geometry: $raised, value: f@load}

outputs:
  geometry: $colored
  moved: $lost.sum * $cell * $cell
  washed_away: $carried.sum * $cell ^ 3
