"""Inside Blender: exports a figure as animation packages do, in centimeters under a turned armature."""
import json
import sys
from pathlib import Path

import bpy
import numpy

# Blender 3.4's glTF exporter still uses this alias.
setattr(numpy, "bool", bool)

folder = Path(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.armature_add(enter_editmode=True)
rig = bpy.context.object
hip = rig.data.edit_bones[0]
hip.name, hip.tail = "hip", (0, 90, 0)
chest = rig.data.edit_bones.new("chest")
chest.head, chest.tail, chest.parent = hip.tail, (0, 180, 0), hip
bpy.ops.object.mode_set(mode="OBJECT")

bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=8)
body = bpy.context.object
groups = [body.vertex_groups.new(name=name) for name in ("hip", "chest")]
for vertex in body.data.vertices:
    vertex.co = (20 * vertex.co.x, 90 + 90 * vertex.co.z, -10 * vertex.co.y)
    for group, weight in zip(groups, (1 - vertex.co.y / 180, vertex.co.y / 180)):
        group.add([vertex.index], weight, "REPLACE")
body.shape_key_add()
wide = body.shape_key_add()
wide.value = 0.5
for point in wide.data:
    point.co.x *= 2
body.parent = rig
body.modifiers.new("skin", "ARMATURE").object = rig
rig.scale, rig.rotation_euler, rig.location = (0.01, 0.01, 0.01), (numpy.pi / 2, 0, 0), (1, 2, 0)

bpy.ops.export_scene.gltf(filepath=str(folder / "figure.glb"))
posed = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
places = [list(posed.matrix_world @ each.co) for each in posed.data.vertices]
(folder / "places.json").write_text(json.dumps(places))
