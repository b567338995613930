"""Tells from the tags on a result's faces which objects it came from, and whether it changed them."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator, Sequence

import numpy as np

from .engine import scree
from .sources import Source
from .surface import CORNER, LOOK, NORMAL, OBJECT, Array, Surface, default_of, moved, same_places

_INSIDE = "face", "b@inside"


def looks_the_same(result: Surface, given: Surface) -> bool:
    """Whether it has the same faces and attributes, wherever its points are."""
    if len(result.positions) != len(given.positions) or result.tags(LOOK).any():
        return False
    if not (np.array_equal(result.counts, given.counts) and np.array_equal(result.corners, given.corners)):
        return False
    return all(np.allclose(values, given.attributes.get(key, default_of(key)), atol=1e-6, equal_nan=True)
               for key, values in result.attributes.items() if key != NORMAL)


def _bounds(positions: Array) -> Array:
    return np.array([positions.min(axis=0), positions.max(axis=0)])


class Tracer:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = {each.number: each for each in sources}
        self._bounds = {each: _bounds(each.surface.positions) for each in sources}
        inputs: dict[object, list[Array]] = {}
        for source, bounds in self._bounds.items():
            if not source.choice.parameter.pieces:
                inputs.setdefault(source.choice, []).append(bounds)
        self._input_bounds = [_bounds(np.concatenate(each)) for each in inputs.values()]

    def sources_of(self, tags: Array) -> list[Source]:
        return [self._sources[number] for number in np.unique(tags).tolist() if number in self._sources]

    def is_collider(self, batch: scree.Batch, surface: Surface) -> bool:
        """Whether it is the mesh_shape of an input, which the scene shows already."""
        if batch.component != "physics" or batch.name != "mesh" or OBJECT in surface.attributes:
            return False
        bounds = _bounds(moved(surface.positions, batch.matrices[0]))
        return any(same_places(bounds, each) for each in self._input_bounds)

    def _around(self, place: Array) -> list[Source]:
        """The source that a piece with inner faces alone was cut from."""
        def distance(source: Source) -> tuple[float, float]:
            low, high = self._bounds[source]
            return float(np.linalg.norm(place - np.clip(place, low, high))), float(np.prod(high - low))

        return sorted((each for each in self._bounds if each.choice.source != "OTHERS"), key=distance)[:1]

    def origin_of(self, surface: Surface, matrix: Array) -> tuple[list[Source], Array | None]:
        """The sources of an instance. If it is one of them unchanged, also that object's matrix in it."""
        sources = self.sources_of(surface.tags(OBJECT))
        if not sources and OBJECT in surface.attributes and _INSIDE in surface.attributes:
            return self._around(matrix[:3, 3]), None
        if len(sources) == 1 and looks_the_same(surface, sources[0].surface):
            source = sources[0]
            # instance_on_points keeps a piece's rotation in its mesh, and takes a plain mesh as it stands.
            unmoved = np.identity(4)
            unmoved[:3, 3] = -source.pose[:3, 3]
            for into in np.linalg.inv(source.pose), unmoved, np.identity(4):
                tolerance = 1e-5 * abs(source.surface.positions).max()
                if abs(moved(source.surface.positions, into) - surface.positions).max() <= tolerance:
                    return sources, into @ source.matrices[0]
        return sources, None

    def split(self, whole: Surface) -> Iterator[tuple[Surface, Array, list[Source]]]:
        """A surface for each source and one for the new faces, with its points' indices. Those that share
        a point stay together."""
        tags, groups = np.unique(whole.tags(OBJECT), return_inverse=True)
        at_corners = np.repeat(groups, whole.counts)
        at_points = np.zeros(len(whole.positions), np.int64)
        at_points[whole.corners] = at_corners
        differ = at_points[whole.corners] != at_corners
        merged = np.arange(len(tags))
        for first, second in set(zip(at_corners[differ].tolist(), at_points[whole.corners[differ]].tolist())):
            merged[merged == merged[first]] = merged[second]
        if len(np.unique(merged)) == 1:
            yield whole, np.arange(len(whole.positions)), self.sources_of(tags)
            return
        for group in np.unique(merged):
            yield *whole.faces(merged[groups] == group), self.sources_of(tags[merged == group])

    @staticmethod
    def restored(result: Surface, sources: list[Source], will_move: bool) -> tuple[Surface, Array] | None:
        """If it is one source with its points moved: that with the source's own faces and order of points,
        and each point's index in the result, which is -1 for a loose one. Cloth needs this, since it comes
        back as triangles, and welded at its seams."""
        if len(sources) != 1 or (given := sources[0].surface).kind != "mesh":
            return None
        tags = result.tags(CORNER) - 1
        if tags.min() < 0 or tags.max() >= len(given.corners):
            return None
        corners = np.full(len(given.corners), -1)
        corners[tags] = np.arange(len(tags))
        if corners.min() < 0 or (result.counts - 2).sum() != (given.counts - 2).sum():
            return None
        points = np.full(len(given.positions), -1)
        points[given.corners[tags]] = result.corners
        if not np.array_equal(points[given.corners[tags]], result.corners):
            return None
        held = points >= 0
        has_moved = not same_places(result.positions[points[held]], given.positions[held])
        if len(result.counts) != len(given.counts) and not (has_moved or will_move):
            return None
        faces = result.corner_faces()[corners[np.cumsum(given.counts) - 1]]
        attributes = result.gathered(point=points, face=faces, corner=corners)
        for key in (each for each in attributes if each[0] == "point"):
            attributes[key][~held] = given.attributes[key][~held] if key in given.attributes else 0
        return replace(given, positions=np.where(held[:, None], result.positions[points], given.positions),
                       looks=result.looks, attributes=attributes), points
