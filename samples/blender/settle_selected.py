"""Settles the selected mesh objects in place, on each other and on the visible meshes that are not selected.

Open it in Blender's text editor and run it, with the package `scree` on Blender's Python path.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy  # type: ignore
import numpy as np
from mathutils import Matrix, Quaternion  # type: ignore

import scree


def mesh_of(objects: list[Any], space: Any) -> scree.Geometry:
    """The objects' triangles, with their modifiers applied, as seen from the matrix `space`."""
    positions, triangles = [np.empty((0, 3), np.float32)], [np.empty((0, 3), np.int32)]
    for each in objects:
        evaluated = each.evaluated_get(bpy.context.evaluated_depsgraph_get())
        mesh = evaluated.to_mesh()
        mesh.transform(space.inverted() @ each.matrix_world)
        mesh.calc_loop_triangles()
        points = np.empty((len(mesh.vertices), 3), np.float32)
        corners = np.empty((len(mesh.loop_triangles), 3), np.int32)
        mesh.vertices.foreach_get("co", points.ravel())
        mesh.loop_triangles.foreach_get("vertices", corners.ravel())
        evaluated.to_mesh_clear()
        # A mirror turns faces inside out.
        triangles.append(corners[:, ::-1 if each.matrix_world.is_negative else 1] + sum(map(len, positions)))
        positions.append(points)
    return scree.Geometry.from_mesh(np.concatenate(positions), np.concatenate(triangles))


def depth_of(each: Any) -> int:
    return 1 + depth_of(each.parent) if each.parent else 0


def settle_selected(graph: Path) -> None:
    bpy.context.view_layer.update()
    meshes = [each for each in bpy.context.visible_objects if each.type == "MESH"]
    # Parents first, because moving one moves its children.
    selected = sorted((each for each in meshes if each.select_get()), key=depth_of)
    before = [each.matrix_world.copy() for each in selected]
    pivots = [Matrix.Translation(matrix.translation) for matrix in before]

    objects = scree.Geometry.from_points([pivot.translation[:] for pivot in pivots])
    objects.points.set_instances([mesh_of([each], pivot) for each, pivot in zip(selected, pivots)])
    ground = mesh_of([each for each in meshes if not each.select_get()], Matrix())
    rest = scree.Instance(scree.Program(graph), {"objects": objects, "ground": ground}).evaluate()["objects"]

    for i, position, (x, y, z, w) in zip(rest["id"], rest["position"], rest["rotation"]):
        pose = Matrix.LocRotScale(position.tolist(), Quaternion((w, x, y, z)), None)
        selected[i].matrix_world = pose @ pivots[i].inverted() @ before[i]
        bpy.context.view_layer.update()


if __name__ == "__main__":
    # In the text editor, __file__ is not a path.
    text = getattr(bpy.context.space_data, "text", None)
    script = Path(bpy.path.abspath(text.filepath) if text else __file__)
    settle_selected(script.with_name("settle_in_place.yaml"))
