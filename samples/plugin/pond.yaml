scree: 1
description: Rings spread over a pond, and buoys ride them. It needs the plugin ripple.so.
frames: {end: 25}

inputs:
  wavelength: {type: float, default: 2}

nodes:
  wave: {type: ripple, wavelength: $wavelength}
  water:
    type: set_attributes
    geometry: {type: grid_mesh, size: 8, columns: 80, rows: 80}
    values: {position: "position + vec(0, 0, 0.15 * $wave)", color: [0.1, 0.3, 0.6]}
  buoys: {type: every_nth, geometry: $water, n: 173}

outputs:
  geometry: {type: join_geometry, geometry: [$water, $buoys]}
