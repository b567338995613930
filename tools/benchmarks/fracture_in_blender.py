"""Times the Cell Fracture add-on, for fracture.cpp: blender --python THIS -- RINGS SITES...

It breaks the torus of fracture.cpp, and prints the seconds and the number of pieces.
"""
import sys
import time

import addon_utils  # type: ignore[import]
import bpy  # type: ignore[import]

rings, *numbers = sys.argv[sys.argv.index("--") + 1:]
addon_utils.enable("object_fracture_cell")
bpy.ops.object.select_all(action="SELECT")
bpy.ops.object.delete()
bpy.ops.mesh.primitive_torus_add(major_radius=1, minor_radius=0.5, major_segments=2 * int(rings),
                                 minor_segments=int(rings))
torus = bpy.context.object
bpy.ops.object.modifier_add(type="TRIANGULATE")
bpy.ops.object.modifier_apply(modifier="Triangulate")

points = bpy.data.meshes.new("sites")
points.from_pydata([tuple(map(float, numbers[i:i + 3])) for i in range(0, len(numbers), 3)], [], [])
sites = bpy.data.objects.new("sites", points)
sites.parent = torus
bpy.context.scene.collection.objects.link(sites)

start = time.perf_counter()
bpy.ops.object.add_fracture_cell_objects(source={"VERT_CHILD"}, source_limit=0, margin=0,
                                         use_debug_redraw=False)
print("result", time.perf_counter() - start, sum("_cell" in each.name for each in bpy.context.scene.objects))
