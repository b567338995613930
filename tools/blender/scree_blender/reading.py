"""Blender's meshes as surfaces."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import bpy  # type: ignore
import numpy as np

from .exchange import reads_without_storing
from .surface import ALPHA, CLOSED, COLOR, MATERIAL, NORMAL, POINT_COLOR, TAG, UV, Array, Key, Surface
from .surface import starts_of

DOMAINS = {"POINT": "point", "FACE": "face", "CORNER": "corner"}
# By Blender's type: Scree's prefix, the property that holds a value, its parts, and their type.
TYPES: dict[str, tuple[str, str, int, Any]] = {
    "FLOAT": ("f", "value", 1, np.float32), "INT": ("i", "value", 1, np.int32),
    "BOOLEAN": ("b", "value", 1, np.bool_), "FLOAT_VECTOR": ("v", "vector", 3, np.float32),
    "FLOAT_COLOR": ("c", "color", 4, np.float32), "BYTE_COLOR": ("c", "color", 4, np.float32)}
# Blender's own attributes, which come through in other ways.
_SKIPPED = "position", "material_index", "sharp_face", "custom_normal", "normal", "id"


@dataclass(frozen=True)
class Layer:
    """What an attribute was in Blender. `kind` is one of TYPES, "UV" or "GROUP"."""

    name: str
    kind: str
    alpha: Key | None = None


def column(elements: Any, name: str, dtype: Any, parts: int = 1) -> Array:
    values = np.empty(len(elements) * parts, dtype)
    elements.foreach_get(name, values)
    return values.reshape(-1, parts) if parts > 1 else values


def corner_normals(mesh: Any) -> Array:
    if bpy.app.version < (4, 1):
        mesh.calc_normals_split()
        return column(mesh.loops, "normal", np.float32, 3)
    return column(mesh.corner_normals, "vector", np.float32, 3)


def positions_of(mesh: Any) -> Array:
    return column(mesh.vertices, "co", np.float32, 3)


class Reader:
    """Numbers the materials and names the attributes, alike for all objects of a run."""

    def __init__(self) -> None:
        self.materials: dict[Any, int] = {}
        self._keys: dict[tuple[str, str, str], Key] = {}

    @property
    def names(self) -> set[str]:
        return {name[2:] for _, name in self._keys.values()}

    def _key(self, domain: str, prefix: str, name: str, is_cloud: bool = False) -> Key:
        """A built-in name, such as `radius`, has its meaning only on a cloud of points."""
        if (domain, prefix, name) not in self._keys:
            word = re.sub(r"\W", "_", name, flags=re.ASCII)
            word = "_" + word if word[:1].isdigit() or word.startswith(TAG) else word
            if reads_without_storing(word) and not (is_cloud and reads_without_storing(f"{prefix}@{word}")):
                word += "_"
            while word in (*self.names, "uv", "color", "alpha", "position", "normal", "id"):
                word += "_"
            self._keys[domain, prefix, name] = domain, f"{prefix}@{word}"
        return self._keys[domain, prefix, name]

    def read(self, mesh: Any, owner: Any, layers: dict[Key, Layer], is_curve: bool) -> Surface:
        """`owner` has the material slots and vertex groups. `layers` gains those of the mesh."""
        surface, order = _shape_of(mesh, is_curve)
        if surface.kind == "curves":
            return surface
        if surface.kind == "mesh":
            surface.attributes[NORMAL] = corner_normals(mesh)[order]
            surface.attributes[MATERIAL] = self._materials_of(mesh, owner)
            for layer in mesh.uv_layers:
                key = UV if layer.active_render else self._key("corner", "v", layer.name)
                uvs = column(layer.data, "uv", np.float32, 2)[order]
                surface.attributes[key] = np.pad(uvs, [(0, 0), (0, 1)])
                layers.setdefault(key, Layer(layer.name, "UV"))
        self._read_attributes(mesh, surface, order, layers)
        self._read_groups(mesh, owner, surface, layers)
        return surface

    def _materials_of(self, mesh: Any, owner: Any) -> Array:
        slots = [each and each.original for each in mesh.materials] or [None]
        for i, slot in enumerate(owner.material_slots[:len(slots)]):
            if slot.link == "OBJECT":
                slots[i] = slot.material and slot.material.original
        numbers = [self.materials.setdefault(each, len(self.materials) + 1) for each in slots]
        return np.take(np.array(numbers, np.int32), column(mesh.polygons, "material_index", np.int32),
                       mode="clip")

    def _read_attributes(self, mesh: Any, surface: Surface, order: Array, layers: dict[Key, Layer]) -> None:
        colors = [each.name for each in mesh.color_attributes]
        rendered = mesh.color_attributes.render_color_index
        main_color = colors[rendered if 0 <= rendered < len(colors) else 0] if colors else None
        for attribute in mesh.attributes:
            name, domain = attribute.name, DOMAINS.get(attribute.domain)
            if name.startswith(".") or name in _SKIPPED or attribute.data_type not in TYPES:
                continue
            if domain is None or (surface.kind != "mesh" and domain != "point"):
                continue
            prefix, member, parts, dtype = TYPES[attribute.data_type]
            values = column(attribute.data, member, dtype, parts)
            values, alpha = values[order] if domain == "corner" else values, None
            if name != main_color:
                key = self._key(domain, prefix, name, surface.kind == "points")
                alpha = self._key(domain, "f", name + "_alpha") if parts == 4 else None
            elif surface.kind == "mesh":
                key, alpha, values = COLOR, ALPHA, values[surface.corners] if domain == "point" else values
            else:
                key = POINT_COLOR
            surface.attributes[key] = values[:, :3] if parts == 4 else values
            if alpha is not None:
                surface.attributes[alpha] = values[:, 3]
            layers.setdefault(key, Layer(name, attribute.data_type, alpha))

    def _read_groups(self, mesh: Any, owner: Any, surface: Surface, layers: dict[Key, Layer]) -> None:
        names = [each.name for each in owner.vertex_groups]
        if not names:
            return
        weights = np.zeros((len(names), len(mesh.vertices)), np.float32)
        for i, vertex in enumerate(mesh.vertices):
            for entry in vertex.groups:
                if entry.group < len(names):
                    weights[entry.group, i] = entry.weight
        for name, values in zip(names, weights):
            key = self._key("point", "f", name)
            surface.attributes[key] = values
            layers.setdefault(key, Layer(name, "GROUP"))


def _shape_of(mesh: Any, is_curve: bool) -> tuple[Surface, Array]:
    """Also gives Blender's index of each corner: before version 4 they need not be in the faces' order."""
    positions = positions_of(mesh)
    counts = column(mesh.polygons, "loop_total", np.int32)
    shifts = column(mesh.polygons, "loop_start", np.int32) - starts_of(counts)
    order = np.arange(counts.sum()) + np.repeat(shifts, counts)
    if len(counts) > 0:
        return Surface("mesh", positions, counts, column(mesh.loops, "vertex_index", np.int32)[order]), order
    ends = column(mesh.edges, "vertices", np.int32, 2)
    if not is_curve:
        return Surface("points", positions, corners=ends.ravel()), order
    # A spline's points follow each other, and only the edge that closes it joins two that do not.
    low, high = ends.min(axis=1), ends.max(axis=1)
    starts = np.setdiff1d(np.arange(len(positions)), high[high == low + 1])
    return Surface("curves", positions, np.diff(starts, append=len(positions)).astype(np.int32),
                   attributes={CLOSED: np.isin(starts, low[high > low + 1])}), order
