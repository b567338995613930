"""Surfaces as Scree's geometries, and back."""

from __future__ import annotations

import copy
import functools
from typing import Any, Collection, Sequence

import numpy as np

from .engine import scree
from .surface import ALPHA, CLOSED, COLOR, LOOK, NORMAL, POINT_COLOR, RADIUS, UV, Array, Key, Surface, joined

_JOIN = """
scree: 1
inputs: {a: {type: geometry}, b: {type: geometry}}
outputs: {geometry: {type: join_geometry, geometry: [$a, $b]}}
"""
_SHOW_MATTER = """
scree: 1
inputs: {a: {type: geometry}}
outputs: {geometry: {type: matter_to_geometry, geometry: $a}}
"""


@functools.lru_cache(maxsize=None)
def _program(text: str) -> scree.Program:
    return scree.Program(text=text)


def _through(text: str, **inputs: scree.Geometry) -> scree.Geometry:
    result: scree.Geometry = scree.Instance(_program(text), inputs).evaluate()["geometry"]
    return result


def shown_matter(geometry: scree.Geometry) -> scree.Geometry:
    return _through(_SHOW_MATTER, a=geometry)


@functools.lru_cache(maxsize=None)
def reads_without_storing(name: str) -> bool:
    """True of a built-in attribute, unless `name` gives it the wrong type."""
    try:
        scree.Geometry().points[name]
    except scree.InvalidError:
        return False
    return True


def table_of(geometry: scree.Geometry, component: Any, domain: Any = "point") -> scree.Attributes:
    """For names that are known only while running."""
    return geometry.attributes(component, domain)


def to_geometry(surface: Surface) -> scree.Geometry:
    if surface.kind == "mesh":
        geometry = scree.Geometry.from_mesh(surface.positions, surface.corners, corner_counts=surface.counts)
    elif surface.kind == "curves":
        geometry = scree.Geometry.from_curves(surface.positions, point_counts=surface.counts)
    else:
        geometry = scree.Geometry.from_points(surface.positions, edges=surface.corners.reshape(-1, 2))
    for (domain, name), values in surface.attributes.items():
        table_of(geometry, surface.kind, domain)[name] = values
    return geometry


def to_one_geometry(surfaces: Sequence[Surface]) -> scree.Geometry:
    kinds = sorted({each.kind for each in surfaces})
    parts = [to_geometry(joined([each for each in surfaces if each.kind == kind])) for kind in kinds]
    return functools.reduce(lambda a, b: _through(_JOIN, a=a, b=b), parts) if parts else scree.Geometry()


def _attributes(geometry: scree.Geometry, component: str, domains: Sequence[str],
                built_ins: Collection[str]) -> dict[Key, Array]:
    """The custom ones that Blender has a type for, and the built-in ones that are named."""
    found = {}
    for domain in domains:
        table = table_of(geometry, component, domain)
        for name in table:
            if name.startswith(".") or (reads_without_storing(name) and name not in built_ins):
                continue
            values = table[name]
            if values.shape[1:] == (3,):
                found[domain, f"c@{name}" if f"c@{name}" in table else f"v@{name}"] = np.array(values)
            elif values.ndim == 1 and values.dtype.kind in "bif":
                found[domain, f"{values.dtype.kind}@{name}"] = np.array(values)
    return found


def mesh_from(geometry: scree.Geometry, built_ins: Collection[str]) -> Surface:
    corners, counts = geometry.faces()
    surface = Surface("mesh", np.array(geometry.mesh["position"]), np.array(counts), np.array(corners),
                      _attributes(geometry, "mesh", ("point", "face", "corner"), built_ins))
    attributes = surface.attributes
    if ("point", UV[1]) in attributes:
        on_points = attributes.pop(("point", UV[1]))[corners]
        stored = attributes.get(UV, np.zeros_like(on_points))
        attributes[UV] = np.where(stored.any(axis=1, keepdims=True), stored, on_points)
    _add_shading(surface, geometry)
    return surface


def _add_shading(surface: Surface, geometry: scree.Geometry) -> None:
    """Only `triangles` tells of materials, and it merges the domains that normals and colors may be on. It
    does not say which corner a vertex is, so each corner's number goes through it in place of the UV."""
    stored = {name for domain in ("point", "face", "corner") for name in table_of(geometry, "mesh", domain)}
    numbered, count = copy.copy(geometry), len(surface.corners)
    high, low = np.divmod(np.arange(count), 4096)
    numbered.attributes("mesh", "corner")[UV[1]] = np.stack([high, low + 1, 0 * low], 1).astype(np.float32)
    triangles = numbered.triangles()
    digits = triangles.vertices["uv"].astype(np.int64)
    corners = digits[:, 0] * 4096 + digits[:, 1] - 1
    on_faces = (corners >= 0) & (corners < count)
    vertices = np.zeros(count, np.int64)
    vertices[corners[on_faces]] = np.flatnonzero(on_faces)

    if "normal" in stored:
        surface.attributes[NORMAL] = triangles.vertices["normal"][vertices]
    if "color" in stored:
        colors = triangles.vertices["color"][vertices]
        for domain in "point", "face":
            surface.attributes.pop((domain, COLOR[1]), None)
        surface.attributes[COLOR], surface.attributes[ALPHA] = colors[:, :3], colors[:, 3]
    surface.looks = [part for part in triangles.parts if part.material is not None]
    if surface.looks:
        looks, faces = np.zeros(len(surface.counts), np.int32), surface.corner_faces()
        for number, part in enumerate(surface.looks, 1):
            rows = triangles.indices[part.triangles.start:part.triangles.stop, 0]
            looks[faces[corners[rows]]] = number
        surface.attributes[LOOK] = looks


def curves_from(geometry: scree.Geometry) -> Surface:
    curves = geometry.attributes("curves", "curve")
    attributes = _attributes(geometry, "curves", ("point", "curve"), ("radius", "color"))
    return Surface("curves", np.array(geometry.curves["position"]), np.array(curves[".points"]),
                   attributes={key: attributes[key] for key in (RADIUS, POINT_COLOR, CLOSED)
                               if key in attributes})


def points_from(geometry: scree.Geometry, component: str, shown: Array) -> Surface:
    """`shown` has the indices of the points that show a mesh, which are left out."""
    points, edges = table_of(geometry, component), table_of(geometry, component, "edge")
    kept = np.setdiff1d(np.arange(points.size), shown)
    # A simulation may sort its points anew on each frame.
    kept = kept[np.argsort(points["id"][kept], kind="stable")]
    places = np.full(points.size, -1, np.int32)
    places[kept] = np.arange(len(kept))
    ends = places[np.stack([edges["point1"], edges["point2"]], 1) if edges.size else np.empty((0, 2), int)]
    attributes = _attributes(geometry, component, ("point",), ("color", "velocity", "age"))
    attributes[RADIUS] = points["radius"]
    return Surface("points", points["position"][kept], corners=ends[(ends >= 0).all(axis=1)].ravel(),
                   attributes={key: values[kept] for key, values in attributes.items()})
