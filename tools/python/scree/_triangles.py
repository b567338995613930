"""A mesh as a graphics card takes it."""

from __future__ import annotations

from ctypes import POINTER, byref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import view
from ._errors import check
from ._library import CTriangles, CVertex, Handle, decode, entries, library

_VERTEX = np.dtype(CVertex)


@dataclass(frozen=True)
class Part:
    """The triangles of one material. `texture` is the PNG or JPEG file that multiplies the color."""

    triangles: range
    material: str | None
    color: tuple[float, ...]
    metallic: float
    roughness: float
    emission: tuple[float, ...]
    texture: bytes | None


@dataclass(frozen=True, eq=False)
class Triangles:
    """`vertices` is one buffer of records with a position, a normal, a uv and a color. `indices` has a row
    for each triangle, wound counterclockwise."""

    vertices: NDArray[Any]
    indices: NDArray[np.uint32]
    parts: tuple[Part, ...]


def triangles_of(geometry: Handle) -> Triangles:
    found = POINTER(CTriangles)()
    check(library.scree_geometry_triangles(geometry, byref(found)))
    made = found.contents
    parts = tuple(
        Part(range(each.first_index // 3, (each.first_index + each.index_count) // 3),
             None if each.material is None else decode(each.material), tuple(each.color), each.metallic,
             each.roughness, tuple(each.emission),
             view(None, each.texture, np.uint8, (each.texture_size,)).tobytes() or None)
        for each in (pointer.contents for pointer in entries(made.parts)))
    vertices = view(geometry, made.vertices, np.uint8, (made.vertex_count * _VERTEX.itemsize,)).view(_VERTEX)
    return Triangles(vertices, view(geometry, made.indices, np.uint32, (made.index_count // 3, 3)), parts)
