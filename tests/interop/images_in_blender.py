"""Inside Blender: saves one ramp as each kind of height map, named FORMAT-MODE-DEPTH-CODEC."""
import sys

import bpy

folder, *kinds = sys.argv[sys.argv.index("--") + 1:]
image = bpy.data.images.new("ramp", 64, 48, alpha=True, float_buffer=True, is_data=True)
image.pixels = [value for y in range(48) for x in range(64) for value in [(x + 64 * y) / 3072] * 3 + [1]]
scene = bpy.context.scene
scene.view_settings.view_transform = "Raw"
scene.render.dither_intensity = 0
settings = scene.render.image_settings
for kind in kinds:
    settings.file_format, settings.color_mode, settings.color_depth, settings.exr_codec = kind.split("-")
    image.save_render(f"{folder}/{kind}")
