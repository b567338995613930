scree: 1
inputs:
  geometry: {type: geometry}
outputs:
  geometry: {type: apply_force_field, geometry: $geometry, force: [0, 4, 0]}
