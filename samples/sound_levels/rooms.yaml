scree: 1
description: Where each sound of a level is heard. Every output is a sound.

nodes:
  hall: {type: box_mesh, size: [6, 6, 4]}
  roofed: {type: soft_volume, mesh: $hall, distance: 2}

outputs:
  music: {type: soft_volume, mesh: $hall, distance: 4}
  rain: {type: soft_volume_properties, volume: {type: soft_volume_invert, volume: $roofed}, outside: 0.1}
