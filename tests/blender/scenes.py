"""Builds scenes, and measures them with Blender's own evaluation."""

import bmesh
import bpy
import numpy as np
import pytest


def _placed(name, location, scale, rotation):
    made = bpy.context.object
    made.name, made.location, made.scale, made.rotation_euler = name, location, scale, rotation
    bpy.context.view_layer.update()
    return made


def box(name, location=(0, 0, 0), scale=(1, 1, 1), rotation=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(size=1)
    return _placed(name, location, scale, rotation)


def sheet(name, location=(0, 0, 0), scale=(1, 1, 1), rotation=(0, 0, 0), cuts=10):
    bpy.ops.mesh.primitive_grid_add(size=1, x_subdivisions=cuts, y_subdivisions=cuts)
    return _placed(name, location, scale, rotation)


def empty(name, location=(0, 0, 0), scale=(1, 1, 1), rotation=(0, 0, 0)):
    bpy.ops.object.empty_add()
    return _placed(name, location, scale, rotation)


def adopt(parent, child):
    """As Ctrl-P does."""
    child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    bpy.context.view_layer.update()


def animate(owner, path, values):
    """Linearly, through the values by frame."""
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    for curve in owner.id_data.animation_data.action.fcurves:
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"
    go_to(bpy.context.scene.frame_current)


def go_to(frame):
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)


def select(*objects):
    for each in bpy.context.view_layer.objects:
        each.select_set(each in objects)


def choose(key, **values):
    bpy.context.scene.scree.graph = key
    inputs = bpy.context.scene.scree.inputs
    for name, value in values.items():
        setattr(inputs, name, value)
    return inputs


def run(frames=None):
    """Gives the new objects."""
    if frames is not None:
        bpy.context.scene.frame_end = frames
    before = set(bpy.data.objects)
    assert bpy.ops.scree.run() == {"FINISHED"}
    return sorted(set(bpy.data.objects) - before, key=lambda each: each.name)


def outcome():
    from scree_blender.operators import status
    return status.outcome


def vertices(target):
    """In the world."""
    evaluated = target.evaluated_get(bpy.context.evaluated_depsgraph_get())
    found = np.array([evaluated.matrix_world @ each.co for each in evaluated.to_mesh().vertices])
    evaluated.to_mesh_clear()
    return found


def bounds(*objects):
    points = np.concatenate([vertices(each) for each in objects])
    return [*points.min(axis=0), *points.max(axis=0)]


def volume(target):
    """In the world. It is negative if the faces look inwards."""
    mesh = bmesh.new()
    mesh.from_mesh(target.data)
    return mesh.calc_volume(signed=True) * abs(target.matrix_world.determinant())


def distances(target):
    points = vertices(target)
    return np.linalg.norm(points[:, None] - points, axis=2)


def near(expected, tolerance):
    return pytest.approx(np.array(expected, float)[()], abs=tolerance)


def snapshot():
    """All that a run could touch."""
    def keys(owner):
        action = owner and owner.animation_data and owner.animation_data.action
        return action and (action.name, [(curve.data_path, [each.co[:] for each in curve.keyframe_points])
                                         for curve in action.fcurves])

    def described(each):
        shape_keys = getattr(each.data, "shape_keys", None)
        return (each.parent and each.parent.name, np.array(each.matrix_basis).tobytes(),
                np.array(each.matrix_parent_inverse).tobytes(), each.hide_get(), each.hide_render,
                each.hide_viewport, sorted(each.keys()), each.constraints.keys(), keys(each),
                keys(shape_keys), each.data and each.data.name, shape_keys and shape_keys.key_blocks.keys(),
                np.array([vertex.co for vertex in getattr(each.data, "vertices", ())]).tobytes())

    kinds = "meshes", "curves", "materials", "actions", "collections", "images", "node_groups", "shape_keys"
    return {"objects": {each.name: described(each) for each in bpy.data.objects},
            "frame": bpy.context.scene.frame_current, "results": len(bpy.context.scene.scree.results),
            **{kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}}


def refused(*words):
    """Runs the graph, which must fail with these words and change nothing."""
    before = snapshot(), set(bpy.context.selected_objects)
    with pytest.raises(RuntimeError) as raised:
        bpy.ops.scree.run()
    assert "Traceback" not in str(raised.value)
    for word in words:
        assert word in str(raised.value)
    assert (snapshot(), set(bpy.context.selected_objects)) == before
