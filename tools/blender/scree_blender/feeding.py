"""The values of a graph's geometry inputs, frame by frame. Nothing here touches Blender's data."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Any, Iterator, Sequence

import numpy as np

from .choosing import Choice
from .engine import scree
from .exchange import reads_without_storing, table_of, to_geometry, to_one_geometry
from .library import Graph
from .matrices import quaternion_of, rigid_part
from .sources import Source
from .surface import NORMAL, TAG, Array, Surface

# The add-on's own graphs read these, so they are there even if no object has them.
_DENSITY, _PIN = "density", "pin"
_POSE = "position", "rotation", "scale", "name", "id"


def piece_of(source: Source) -> Surface:
    """What the source's point shows. It holds the object's scale, mirror and shear."""
    return source.surface.transformed(np.linalg.inv(source.pose))


def _set_poses(geometry: scree.Geometry, sources: Sequence[Source], step: int) -> None:
    poses = [rigid_part(each.matrix_at(step)) for each in sources]
    geometry.points["position"] = np.array([pose[:3, 3] for pose in poses])
    geometry.points["rotation"] = np.roll([quaternion_of(pose)[:] for pose in poses], -1, axis=1)


def _velocities(source: Source, fps: float) -> tuple[Array, Array]:
    """Those that its animation gives it as the first frame begins: of its middle, and about it."""
    change = source.pose @ np.linalg.inv(rigid_part(source.earlier))
    middle = (source.surface.positions.min(axis=0) + source.surface.positions.max(axis=0)) / 2
    before = change[:3, :3].T @ (middle - change[:3, 3])
    turn = quaternion_of(change)
    axis = np.array(turn[1:]) * (1 if turn.w >= 0 else -1)
    sine = np.linalg.norm(axis)
    return (middle - before) * fps, axis * (2 * np.arctan2(sine, abs(turn.w)) * fps / sine if sine else 0)


def _pieces(graph: Graph, sources: Sequence[Source]) -> scree.Geometry:
    geometry = scree.Geometry.from_points(np.zeros((len(sources), 3)),
                                          {"name": [each.name for each in sources]})
    _set_poses(geometry, sources, 0)
    points = geometry.points
    points.set_instances([to_geometry(piece_of(each)) for each in sources])
    if graph.is_own:
        points[f"f@{_DENSITY}"] = np.zeros(len(sources))
    if any(not np.array_equal(each.earlier, each.matrices[0]) for each in sources):
        linear, angular = zip(*(_velocities(each, graph.program.fps) for each in sources))
        points["velocity"], points["v@angular_velocity"] = np.array(linear), np.array(angular)
    for i, source in enumerate(sources):
        for name, value in source.properties.items():
            typed = f"v@{name}" if np.ndim(value) else f"f@{name}"
            if name in _POSE or name.startswith(TAG):
                continue
            if typed in points or reads_without_storing(typed):
                values = np.array(points[typed])
            elif name in points or reads_without_storing(name):
                continue
            else:
                values = np.zeros((len(sources), *np.shape(value)))
            values[i] = value
            points[typed] = values
    return geometry


def _meshes(graph: Graph, surfaces: Sequence[Surface]) -> scree.Geometry:
    geometry = to_one_geometry(surfaces)
    if graph.is_own and (mesh := geometry.mesh).size > 0:
        groups = [mesh[name] for name in mesh if name.lower() == _PIN and mesh[name].ndim == 1]
        mesh[f"f@{TAG}{_PIN}"] = np.max([np.zeros(mesh.size), *groups], axis=0)
    return geometry


class Feed:
    """One input that takes objects."""

    def __init__(self, graph: Graph, name: str, sources: Sequence[Source], is_pieces: bool,
                 moves: bool) -> None:
        self.name, self._sources, self._is_pieces, self._moves = name, sources, is_pieces, moves
        surfaces = [each.surface for each in sources]
        if moves:
            # They would be those of the first frame.
            surfaces = [replace(each, attributes={key: values for key, values in each.attributes.items()
                                                  if key != NORMAL}) for each in surfaces]
        self.first = _pieces(graph, sources) if is_pieces and sources else _meshes(graph, surfaces)

    def change_at(self, step: int) -> scree.Geometry | None:
        if not (self._moves and any(each.changes_at(step) for each in self._sources)):
            return None
        # The copy shares all other arrays, so the instance keeps little for each frame.
        geometry = copy.copy(self.first)
        if self._is_pieces:
            _set_poses(geometry, self._sources, step)
            return geometry
        for kind in {each.surface.kind for each in self._sources}:
            table_of(geometry, kind)["position"] = np.concatenate(
                [each.positions_at(step) for each in self._sources if each.surface.kind == kind])
        return geometry


def feeds_of(graph: Graph, choices: Sequence[Choice], sources: Sequence[Source]) -> Iterator[Feed]:
    for choice in choices:
        name, is_pieces = choice.parameter.name, choice.parameter.pieces
        own = [each for each in sources if each.choice is choice]
        moving = [each for each in own if any(map(each.changes_at, range(1, len(each.matrices))))]
        if (second := graph.moving_input(name)) is not None:
            yield Feed(graph, second, moving, graph.program.inputs[second].pieces, bool(moving))
            if own:
                yield Feed(graph, name, [each for each in own if each not in moving], is_pieces, False)
        elif own:
            yield Feed(graph, name, own, is_pieces, bool(moving))


def files_of(choices: Sequence[Choice]) -> dict[str, Any]:
    return {each.parameter.name: each.file for each in choices if each.file}
