scree: 1
description: Removes the particles whose age has reached their lifetime.

inputs:
  geometry: {type: geometry, description: The particles.}
  lifetime:
    type: float
    default: 1
    field: true
    description: In seconds. A field such as random(1, 2, 7) gives each particle its own.

outputs:
  geometry: {type: delete, geometry: $geometry, component: points, selection: age >= $lifetime}
