"""What the tests of curves and distance fields share."""
import numpy as np
import pytest

import scree


def instance_of(outputs, nodes="", options=None, **inputs):
    """Geometries and distance fields among the inputs are declared as such."""
    kinds = {scree.Geometry: "geometry", scree.Sdf: "sdf"}
    declared = ", ".join(f"{name}: {{type: {kinds[type(value)]}}}" for name, value in inputs.items())
    text = f"scree: 1\ninputs: {{{declared}}}\nnodes: {{{nodes}}}\noutputs: {{{outputs}}}"
    return scree.Instance(scree.Program(text=text), inputs, **(options or {}))


def made(node, nodes="", **inputs):
    return instance_of(f"out: {node}", nodes, **inputs).evaluate()["out"]


def warnings_of(node, **inputs):
    instance = instance_of(f"out: {node}", **inputs).evaluate()
    return " ".join(f"{warning.message} {warning.hint}" for warning in instance.warnings)


def error_of(node, nodes="", **inputs):
    with pytest.raises(scree.Error) as caught:
        made(node, nodes, options={"max_memory": 1 << 30}, **inputs)
    return str(caught.value)


def faces_of(mesh):
    corners, counts = mesh.faces()
    return np.split(corners, np.cumsum(counts)[:-1]) if len(counts) else []


def triangles_of(mesh):
    """As fans, which is right for sums over flat faces."""
    fans = [(face[0], b, c) for face in faces_of(mesh) for b, c in zip(face[1:], face[2:])]
    return mesh.mesh["position"].astype(float)[np.array(fans, int).reshape(-1, 3)]


def volume_of(mesh):
    return np.linalg.det(triangles_of(mesh)).sum() / 6


def area_vector_of(mesh):
    a, b, c = triangles_of(mesh).transpose(1, 0, 2)
    return np.cross(b - a, c - a).sum(0) / 2


def is_closed(mesh):
    """Also checks that the mesh's edges are the sides of its faces."""
    sides = [(a, b) for face in faces_of(mesh) for a, b in zip(face.tolist(), np.roll(face, -1).tolist())]
    assert all(len(set(face)) == len(face) for face in faces_of(mesh))
    edges = mesh.attributes("mesh", "edge")
    assert sorted(map(sorted, zip(edges["point1"].tolist(), edges["point2"].tolist()))) == \
        sorted(map(list, {tuple(sorted(side)) for side in sides}))
    return len(sides) > 0 and sorted(sides) == sorted((b, a) for a, b in sides)


def turned(rotations, vector):
    axes, w = np.asarray(rotations, float)[..., :3], np.asarray(rotations, float)[..., 3:]
    return vector + 2 * np.cross(axes, np.cross(axes, vector) + w * np.asarray(vector))
