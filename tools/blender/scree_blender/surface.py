"""Meshes, curves and points as plain arrays, which belong to neither Blender nor Scree."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

from .engine import scree

Array = NDArray[Any]
# A domain, and a name with its type.
Key = tuple[str, str]

# These say where an element came from. They count from 1, since what a graph adds gets 0.
TAG = "blender_"
OBJECT = "face", "i@blender_object"
MATERIAL = "face", "i@blender_material"
CORNER = "corner", "i@blender_corner"
CLOUD = "point", "i@blender_cloud"
# Into Surface.looks, also from 1.
LOOK = "face", "i@blender_look"

NORMAL = "corner", "v@normal"
UV = "corner", "v@uv"
COLOR = "corner", "c@color"
ALPHA = "corner", "f@alpha"
POINT_COLOR = "point", "c@color"
RADIUS = "point", "f@radius"
CLOSED = "curve", "b@closed"


def _no_indices() -> Array:
    return np.empty(0, np.int32)


@dataclass(eq=False)
class Surface:
    kind: str  # "mesh", "curves" or "points"
    positions: Array
    counts: Array = field(default_factory=_no_indices)  # Of each face's corners, or each curve's points.
    corners: Array = field(default_factory=_no_indices)  # For points, the ends of the edges in pairs.
    attributes: dict[Key, Array] = field(default_factory=dict)
    looks: Sequence[scree.Part] = ()  # The materials that a graph gave.

    def size(self, domain: str) -> int:
        return len({"point": self.positions, "corner": self.corners}.get(domain, self.counts))

    def tags(self, key: Key) -> Array:
        return self.attributes[key] if key in self.attributes else np.zeros(self.size(key[0]), np.int32)

    def corner_faces(self) -> Array:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def digest(self) -> bytes:
        hashed = hashlib.sha256(repr((list(self.attributes), self.looks)).encode())
        for array in self.positions, self.counts, self.corners, *self.attributes.values():
            hashed.update(array.tobytes())
        return hashed.digest()

    def gathered(self, **indices: Array) -> dict[Key, Array]:
        """The attributes, with each domain that is named taken at its indices."""
        return {key: values[indices[key[0]]] if key[0] in indices else values
                for key, values in self.attributes.items()}

    def transformed(self, matrix: Array) -> Surface:
        made = replace(self, positions=moved(self.positions, matrix), attributes=dict(self.attributes))
        if self.kind == "mesh" and np.linalg.det(matrix[:3, :3]) < 0:
            # A mirror would turn the faces inside out.
            starts = np.repeat(starts_of(self.counts), self.counts)
            order = starts + (starts - np.arange(len(starts))) % np.repeat(self.counts, self.counts)
            made.corners, made.attributes = self.corners[order], self.gathered(corner=order)
        if NORMAL in made.attributes:
            made.attributes[NORMAL] = unit(made.attributes[NORMAL] @ np.linalg.pinv(matrix[:3, :3]))
        if RADIUS in made.attributes and self.kind != "mesh":
            made.attributes[RADIUS] = made.attributes[RADIUS] * abs(np.linalg.det(matrix[:3, :3])) ** (1 / 3)
        return made

    def faces(self, chosen: Array) -> tuple[Surface, Array]:
        """The chosen faces, and the indices of their points."""
        corners = np.flatnonzero(np.repeat(chosen, self.counts))
        points, renumbered = np.unique(self.corners[corners], return_inverse=True)
        return Surface("mesh", self.positions[points], self.counts[chosen], renumbered.astype(np.int32),
                       self.gathered(point=points, face=chosen, corner=corners), self.looks), points


def starts_of(counts: Array) -> Array:
    return np.asarray(np.cumsum(counts) - counts, np.int32)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def moved(positions: Array, matrix: Array) -> Array:
    return np.asarray(positions @ matrix[:3, :3].T + matrix[:3, 3], np.float32)


def same_places(first: Array, second: Array) -> bool:
    """To within what a few transforms lose in 32 bits."""
    if first.shape != second.shape:
        return False
    return first.size == 0 or bool(abs(first - second).max() <= 1e-5 * abs(first).max())


def default_of(key: Key) -> float:
    return 1 if key in (COLOR, POINT_COLOR, ALPHA) else 0


def joined(surfaces: Sequence[Surface]) -> Surface:
    """They are of one kind."""
    if len(surfaces) == 1:
        return surfaces[0]
    offsets = starts_of(np.array([len(each.positions) for each in surfaces]))
    examples = {key: values for each in surfaces for key, values in each.attributes.items()}

    def column(surface: Surface, key: Key) -> Array:
        if key in surface.attributes:
            return surface.attributes[key]
        return np.full((surface.size(key[0]), *examples[key].shape[1:]), default_of(key), examples[key].dtype)

    return Surface(surfaces[0].kind, np.concatenate([each.positions for each in surfaces]),
                   np.concatenate([each.counts for each in surfaces]),
                   np.concatenate([each.corners + offset for each, offset in zip(surfaces, offsets)]),
                   {key: np.concatenate([column(each, key) for each in surfaces]) for key in examples})
