"""Inside Blender: exports a skinned, morphed and animated figure, and reports its poses and a walker's."""
import json
import math
import sys
from pathlib import Path

import bpy
import numpy

# Blender 3.4's glTF add-on still uses this alias.
setattr(numpy, "bool", bool)


def make_figure():
    """A tentacle in centimeters under a turned armature, with a mirrored prop on its last bone."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    bones = [rig.data.edit_bones[0]]
    bones[0].tail = (0, 60, 0)
    for i in (2, 3):
        bone = rig.data.edit_bones.new(f"bone{i}")
        bone.head, bone.tail, bone.parent, bone.roll = bones[-1].tail, (0, 60 * i, 0), bones[-1], i
        bones.append(bone)
    names = [bone.name for bone in bones]
    bpy.ops.object.mode_set(mode="OBJECT")

    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=8)
    body = bpy.context.object
    groups = [body.vertex_groups.new(name=name) for name in names]
    for vertex in body.data.vertices:
        t = (1 + vertex.co.z) / 2
        vertex.co = (20 * vertex.co.x, 180 * t, -10 * vertex.co.y)
        for group, weight in zip(groups, ((1 - t) ** 2, 2 * t * (1 - t), t * t)):
            group.add([vertex.index], weight, "REPLACE")
    body.shape_key_add()
    wide = body.shape_key_add()
    for point in wide.data:
        point.co.x *= 3
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig
    bpy.ops.mesh.primitive_cone_add(vertices=5, radius1=10, depth=30)
    prop = bpy.context.object
    prop.parent, prop.parent_type, prop.parent_bone, prop.scale = rig, "BONE", names[-1], (-1, 2, 1)
    rig.scale, rig.rotation_euler, rig.location = (0.01, 0.01, 0.01), (math.pi / 2, 0, 0), (1, 2, 0)

    for frame, amount in ((1, 0), (12, 1), (25, -0.5)):
        wide.value = abs(amount)
        wide.keyframe_insert("value", frame=frame)
        for i, bone in enumerate(rig.pose.bones):
            bone.rotation_quaternion = (1, 0.3 * amount, 0.2 * i * amount, -0.1 * amount)
            bone.location, bone.scale = (10 * amount, 0, 0), [1 + 0.2 * amount] * 3
            for path in ("rotation_quaternion", "location", "scale"):
                bone.keyframe_insert(path, frame=frame)


def poses(path, frames):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        graph = bpy.context.evaluated_depsgraph_get()
        meshes = [each.evaluated_get(graph) for each in bpy.context.scene.objects if each.type == "MESH"]
        found.append([list(mesh.matrix_world @ each.co) for mesh in meshes for each in mesh.data.vertices])
    return found


folder, walker, *frames = sys.argv[sys.argv.index("--") + 1:]
figure = Path(folder) / "figure.glb"
bpy.ops.wm.read_factory_settings(use_empty=True)
make_figure()
# Without NLA strips, all actions go into one clip.
bpy.ops.export_scene.gltf(filepath=str(figure), export_nla_strips=False)
report = {path.stem: poses(path, [float(frame) for frame in frames]) for path in (figure, Path(walker))}
(Path(folder) / "poses.json").write_text(json.dumps(report))
