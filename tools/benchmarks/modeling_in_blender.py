"""Times one geometry node in Blender, for modeling.cpp: blender --python THIS -- NODE COLUMNS

It prints the seconds that the node adds to an evaluation, and the result's numbers of points and faces.
"""
import sys
import time
from typing import Any

import bpy  # type: ignore[import]
import numpy

kind, columns = sys.argv[-2], int(sys.argv[-1])
tree = bpy.data.node_groups.new("timed", "GeometryNodeTree")
tree.inputs.new("NodeSocketGeometry", "Geometry")
tree.outputs.new("NodeSocketGeometry", "Geometry")
source, sink = tree.nodes.new("NodeGroupInput"), tree.nodes.new("NodeGroupOutput")


def make_sheet() -> Any:
    """That of modeling.cpp. For merging, each face has points of its own."""
    x, y = numpy.meshgrid(*[numpy.arange(columns + 1.0) - columns / 2] * 2)
    points = numpy.stack([x, y, numpy.sin(x / 7) * numpy.cos(y / 5)], -1).reshape(-1, 3)
    firsts = numpy.arange(len(points)).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    corners = (firsts + [0, 1, columns + 2, columns + 1]).ravel()
    uvs = points[corners, :2] / columns + 0.5
    if kind == "GeometryNodeMergeByDistance":
        points, corners = points[corners], numpy.arange(len(corners))
    mesh = bpy.data.meshes.new("sheet")
    mesh.vertices.add(len(points))
    mesh.vertices.foreach_set("co", points.astype("f").ravel())
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", corners.astype("i"))
    mesh.polygons.add(columns * columns)
    mesh.polygons.foreach_set("loop_start", numpy.arange(0, len(corners), 4, "i"))
    mesh.polygons.foreach_set("loop_total", numpy.full(columns * columns, 4, "i"))
    mesh.uv_layers.new().data.foreach_set("uv", uvs.astype("f").ravel())
    mesh.update(calc_edges=True)
    return mesh


def make_strands() -> Any:
    """Those of modeling.cpp, as chains of edges."""
    i, strand = numpy.meshgrid(numpy.arange(100.0), numpy.arange(columns * columns // 12 // 99))
    points = numpy.stack([strand + numpy.sin(i / 7), numpy.cos(i / 5), i], -1).reshape(-1, 3)
    firsts = numpy.arange(len(points)).reshape(i.shape)[:, :-1].reshape(-1, 1)
    mesh = bpy.data.meshes.new("strands")
    mesh.from_pydata(points.tolist(), (firsts + [0, 1]).tolist(), [])
    return mesh


sweeps = kind == "GeometryNodeCurveToMesh"
mesh = make_strands() if sweeps else make_sheet()
sheet = bpy.data.objects.new("sheet", mesh)
bpy.context.scene.collection.objects.link(sheet)
sheet.modifiers.new("timed", "NODES").node_group = tree


def seconds() -> float:
    """The quicker of two evaluations, after one that copies the mesh in."""
    times = []
    for _ in range(3):
        sheet.update_tag(refresh={"DATA"})
        start = time.perf_counter()
        bpy.context.view_layer.update()
        times.append(time.perf_counter() - start)
    return min(times[1:])


if sweeps:
    chains = tree.nodes.new("GeometryNodeMeshToCurve")
    tree.links.new(source.outputs[0], chains.inputs[0])
    source = chains
tree.links.new(source.outputs[0], sink.inputs[0])
idle = seconds()
name, _, mode = kind.partition(":")
node = tree.nodes.new(name)
if name == "GeometryNodeExtrudeMesh":
    node.inputs["Individual"].default_value = mode == "individual"
if name == "GeometryNodeTriangulate":
    node.quad_method = "FIXED"
if sweeps:
    circle = tree.nodes.new("GeometryNodeCurvePrimitiveCircle")
    circle.inputs["Resolution"].default_value = 12
    tree.links.new(circle.outputs[0], node.inputs["Profile Curve"])
    node.inputs["Fill Caps"].default_value = True
tree.links.new(source.outputs[0], node.inputs[0])
tree.links.new(node.outputs[0], sink.inputs[0])
busy = seconds()
result = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
print("result", busy - idle, len(result.vertices), len(result.polygons))
