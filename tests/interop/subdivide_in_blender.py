"""Inside Blender: replaces each mesh in a JSON file by what the Subdivision Surface modifier makes of it."""
import json
import sys
from pathlib import Path

import bpy


def subdivided(case):
    mesh = bpy.data.meshes.new("cage")
    mesh.from_pydata(case["positions"], [], case["faces"])
    for corner, uv in zip(mesh.uv_layers.new().data, case["uvs"]):
        corner.uv = uv[:2]
    creases = {frozenset(ends): crease for *ends, crease in case["creases"]}
    for edge in mesh.edges:
        edge.crease = creases[frozenset(edge.vertices)]
    cage = bpy.data.objects.new("cage", mesh)
    bpy.context.scene.collection.objects.link(cage)
    modifier = cage.modifiers.new("finer", "SUBSURF")
    modifier.levels = case["levels"]
    modifier.subdivision_type = "CATMULL_CLARK" if case["smooth"] else "SIMPLE"
    modifier.boundary_smooth = "PRESERVE_CORNERS" if case["keep_corners"] else "ALL"
    modifier.use_limit_surface = False
    modifier.uv_smooth = "NONE"
    result = cage.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return {"positions": [list(vertex.co) for vertex in result.vertices],
            "faces": [list(face.vertices) for face in result.polygons],
            "uvs": [list(corner.uv) for corner in result.uv_layers[0].data]}


path = Path(sys.argv[-1])
path.write_text(json.dumps({name: subdivided(case) for name, case in json.loads(path.read_text()).items()}))
