"""Runs in Blender: sets up a scene, runs the sample on it, and writes where the objects end up."""

import json
import runpy
import sys

import bpy


def box(name, location, scale, rotation=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, rotation=rotation)
    made = bpy.context.object
    made.name, made.scale = name, scale
    return made


bpy.ops.wm.read_factory_settings(use_empty=True)
table = box("table", (0, 0, 0.5), (-10, 10, 1))
plank = box("plank", (0, 0, 1.5), (3, -2, 0.4))
child = box("on the plank", (0, 0, 2.2), (0.5, 0.5, 0.5))
bpy.context.view_layer.update()
child.parent, child.matrix_parent_inverse = plank, plank.matrix_world.inverted()
box("tilted", (3.3, 3, 2), (1, 1, 1), (0.3, 0, 0))
box("past the edge", (20, 0, 3), (1, 1, 1))
bpy.ops.object.select_all(action="SELECT")
table.select_set(False)

runpy.run_path(sys.argv[-1], run_name="__main__")

bounds = {}
for each in bpy.data.objects:
    axes = list(zip(*(each.matrix_world @ vertex.co for vertex in each.data.vertices)))
    bounds[each.name] = [*map(min, axes), *map(max, axes)]
with open("bounds.json", "w") as file:
    json.dump(bounds, file)
