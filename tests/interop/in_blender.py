"""Inside Blender: imports a file, and reports its objects on some frames."""
import json
import sys

import bpy
import numpy

# Blender 3.4's glTF importer still uses this alias.
setattr(numpy, "bool", bool)


def describe(thing):
    evaluated = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.data if thing.type == "MESH" else None
    return {
        "id": thing.get("id"),
        "matrix": [list(row) for row in evaluated.matrix_world],
        "count": len(mesh.vertices) if mesh else 0,
        "points": [list(evaluated.matrix_world @ vertex.co) for vertex in mesh.vertices[:3000]] if mesh else [],
        "textures": [node.image.name for slot in thing.material_slots if slot.material and slot.material.node_tree
                     for node in slot.material.node_tree.nodes if node.type == "TEX_IMAGE" and node.image.size[0]],
    }


path, report, *frames = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
if path.endswith(".glb"):
    bpy.ops.import_scene.gltf(filepath=path)
elif path.endswith(".obj"):
    bpy.ops.wm.obj_import(filepath=path, up_axis="Z", forward_axis="Y")
else:
    bpy.ops.import_mesh.ply(filepath=path)
scenes = {}
for frame in frames:
    # A GLB's time starts at 0, on Scree's frame 1.
    bpy.context.scene.frame_set(int(frame) - 1)
    scenes[frame] = {thing.name: describe(thing) for thing in bpy.context.scene.objects}
with open(report, "w") as file:
    json.dump(scenes, file)
