"""Inside Blender: imports a file, and reports its objects on some frames."""
import json
import sys

import bpy
import numpy

# Blender 3.4's glTF importer still uses this alias.
setattr(numpy, "bool", bool)


def describe(thing):
    evaluated = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    vertices = evaluated.data.vertices if thing.type == "MESH" else []
    trees = [slot.material.node_tree for slot in thing.material_slots if slot.material]
    images = [node.image for tree in trees if tree for node in tree.nodes if node.type == "TEX_IMAGE"]
    return {
        "id": thing.get("id"),
        "matrix": [list(row) for row in evaluated.matrix_world],
        "count": len(vertices),
        "points": [list(evaluated.matrix_world @ vertex.co) for vertex in vertices[:3000]],
        "metallic": [node.inputs["Metallic"].default_value for tree in trees if tree for node in tree.nodes
                     if node.type == "BSDF_PRINCIPLED"],
        "textures": [image.name for image in images if image.size[0]],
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
