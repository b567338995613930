"""Brings a recording into the scene."""

from __future__ import annotations

import itertools
from typing import Any, Iterator

import bpy  # type: ignore
import numpy as np
from mathutils import Matrix  # type: ignore

from .clouds import instancing_points, instancing_tree
from .keys import curves_of, write_shape_keys, write_visibility
from .matrices import decomposed, is_flat, rigid_part
from .posing import pose
from .reading import Reader
from .recording import Model, Piece, Recording, Shape
from .results import Result, action_of, is_ours, replace_unused, shape_keys_of
from .sources import Source
from .surface import Array, Surface, joined, moved, same_places
from .tracing import looks_the_same
from .writing import Writer

_UNIT = np.identity(4)


class Applier:
    """`frames` has the scene's frame for each step, or is None for a result that stands still."""

    def __init__(self, result: Result, recording: Recording, reader: Reader, frames: Array | None) -> None:
        self._result, self._recording, self._frames = result, recording, frames
        self._writer = Writer(result.changes, reader)
        self._steps = range(recording.steps)
        self._first_objects: dict[Model, Any] = {}
        # The piece that each of the user's objects becomes.
        self._moved: dict[Any, Piece] = {}
        # The sources that still stand for themselves, and those that new objects stand for.
        self._kept: set[Source] = set()
        self._consumed: set[Source] = set()
        self.made: list[Any] = []
        self.changed: list[Any] = []

    def steps(self) -> Iterator[float]:
        """Yields the share that is done."""
        pieces, shapes = self._recording.pieces, self._recording.shapes
        for piece in pieces:
            if piece.model.rest is not None and (source := piece.model.sources[0]).choice.replace:
                self._moved.setdefault(source.object, piece)
        total = (len(pieces) + sum(len(each.positions) for each in shapes)
                 + len(self._recording.swarms) * len(self._steps))
        for done, piece in enumerate(pieces):
            self._apply_piece(piece)
            yield done / total
        done = len(pieces)
        for shape in shapes:
            for i, _ in enumerate(self._apply_shape(shape)):
                yield (done + i) / total
            done += len(shape.positions)
            yield done / total
        for model in self._recording.swarms:
            for _ in self._apply_swarm(model):
                done += 1
                yield done / total
        for source in self._consumed - self._kept:
            if source.choice.replace:
                for target in source.object, *source.parts:
                    self._result.hide(target)

    def _motions(self, piece: Piece) -> Array:
        """On a step without it, it waits where it was last, or will be first."""
        latest = np.searchsorted(piece.steps, self._steps, "right") - 1
        return np.take(np.array(piece.matrices, float), np.maximum(latest, 0), axis=0)

    def _spaces(self, source: Source) -> Array:
        """What its parents will give it, once those among the result's pieces have moved."""
        ancestor = source.object.parent
        while ancestor is not None and ancestor not in self._moved:
            ancestor = ancestor.parent
        if ancestor is None:
            return np.array(source.spaces)
        model = self._moved[ancestor].model
        worlds = self._motions(self._moved[ancestor]) @ model.rest
        return np.asarray(worlds @ np.linalg.pinv(model.sources[0].matrices) @ np.array(source.spaces))

    def _show(self, targets: list[Any], steps: list[int]) -> None:
        if self._frames is None:
            return
        for target in targets:
            was_keyed = is_ours(action_of(target)) and any(each.data_path == "hide_viewport"
                                                           for each in curves_of(target))
            if len(steps) < len(self._steps) or was_keyed:
                write_visibility(self._result, target, self._frames, steps)

    def _apply_piece(self, piece: Piece) -> None:
        model, motions = piece.model, self._motions(piece)
        if model.rest is None:
            target = self._new_piece(piece)
            pose(self._result, target, self._frames, motions, _UNIT, self._adopt(target, model.sources))
            self._show([target], piece.steps)
            return
        source = model.sources[0]
        spaces = self._spaces(source)
        if self._moved.get(source.object) is piece:
            self._kept.add(source)
            targets = [source.object, *(each for each in source.parts if each.visible_get())]
            stays = all(np.allclose(new, old, rtol=0, atol=1e-6 * abs(source.matrices[0]).max()) for new, old
                        in ((motions @ model.rest, source.matrices), (spaces, source.spaces)))
            if not stays:
                pose(self._result, source.object, self._frames, motions, model.rest, spaces)
                self.changed.append(source.object)
        else:
            targets = self._copy(source)
            pose(self._result, targets[0], self._frames, motions, model.rest, spaces)
        self._show(targets, piece.steps)

    def _copy(self, source: Source) -> list[Any]:
        """Linked duplicates of an object and its parts. Gives those that are visible, the object first."""
        copies = {each: self._result.add(each.copy()) for each in (source.object, *source.parts)}
        for original, twin in copies.items():
            if original != source.object:
                inverse = twin.matrix_parent_inverse.copy()
                twin.parent = copies[original.parent]
                twin.parent_type, twin.matrix_parent_inverse = original.parent_type, inverse
                twin.hide_viewport = not original.visible_get()
            for user in *twin.modifiers, *twin.constraints:
                for name in "object", "mirror_object", "offset_object", "origin", "target":
                    if isinstance(used := getattr(user, name, None), bpy.types.Object) and used in copies:
                        setattr(user, name, copies[used])
        root = copies[source.object]
        root.animation_data_clear()
        root.constraints.clear()
        root.hide_viewport = root.hide_render = False
        self.made.append(root)
        return [each for each in copies.values() if not each.hide_viewport]

    def _new_piece(self, piece: Piece) -> Any:
        model, name = piece.model, piece.name
        if len(model.sources) == 1 and not name.startswith(model.sources[0].name):
            name = f"{model.sources[0].name} {name}"
        if model in self._first_objects:
            target = bpy.data.objects.new(name, self._first_objects[model].data)
        else:
            target = self._writer.object(name, model.surface, model.sources, model.is_tinted)
            self._first_objects[model] = target
        self._result.add(target).color = (*piece.color, 1)
        target.rotation_mode = "XYZ" if self._frames is None else "QUATERNION"
        self._consumed.update(model.sources)
        self.made.append(target)
        return target

    def _apply_swarm(self, model: Model) -> Iterator[None]:
        """A cloud of vertices for each step on which it differs, which Geometry Nodes put the mesh on."""
        name = f"{self._result.label} {model.name}".strip()
        shown = self._result.add(self._writer.object(name, model.surface, model.sources, model.is_tinted))
        shown.hide_viewport = shown.hide_render = True
        tree = instancing_tree(self._result.changes, shown)
        self._consumed.update(model.sources)
        stretches: list[tuple[Surface, list[int]]] = []
        for step, showings in itertools.groupby(model.showings, lambda each: each.step):
            cloud = joined([instancing_points(each.matrices, each.colors) for each in showings])
            if stretches and stretches[-1][0].digest() == cloud.digest():
                stretches[-1][1].append(step)
            else:
                stretches.append((cloud, [step]))
            yield
        for cloud, steps in stretches:
            target = self._result.add(self._writer.cloud(f"{name} points", cloud, tree))
            self.made.append(target)
            self._show([target], steps)

    def _adopt(self, target: Any, sources: list[Source], keep_channels: bool = False) -> Array:
        """Gives a new object its sources' parent, unless that moves. Returns the space that it is then in."""
        if len({each.object.parent for each in sources}) != 1 or sources[0].object.parent is None:
            return _UNIT[None]
        original, spaces = sources[0].object, self._spaces(sources[0])
        if not np.allclose(spaces, spaces[0]) or is_flat(spaces[0]):
            return _UNIT[None]
        for name in "parent", "parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse":
            setattr(target, name, getattr(original, name))
        if keep_channels:
            return spaces[:1]
        inverse = np.array(original.matrix_parent_inverse) @ np.linalg.inv(spaces[0])
        target.matrix_parent_inverse = Matrix(inverse.tolist())
        return _UNIT[None]

    def _apply_shape(self, shape: Shape) -> Iterator[None]:
        source = shape.sources[0] if len(shape.sources) == 1 else None
        is_whole = len(shape.positions) == len(self._steps)
        if source and shape.is_restored and is_whole and looks_the_same(shape.surface, source.surface):
            if all(map(same_places, shape.positions, map(source.positions_at, self._steps))):
                self._kept.add(source)
                return
            if self._can_deform(source):
                yield from self._deform(source, shape)
                return
        yield from self._new_shape(shape, source)

    def _can_deform(self, source: Source) -> bool:
        target, keys = source.object, shape_keys_of(source.object)
        if not (source.choice.replace and source.is_plain) or target in self._moved:
            return False
        is_local = not any(each.library or each.override_library for each in (target, target.data))
        return is_local and (keys is None or is_ours(keys)) and not any(map(is_flat, source.matrices))

    def _deform(self, source: Source, shape: Shape) -> Iterator[None]:
        """The keys go on a copy of the mesh, which leaves alone any other object that shares it."""
        target, changes = source.object, self._result.changes
        old, new = target.data, changes.made(target.data.copy())
        changes.set(target, "active_shape_key_index", 0)
        changes.set(target, "data", new)
        target.shape_key_clear()
        name = old.name
        changes.on_success(lambda: replace_unused(old, new, name))
        self._kept.add(source)
        self.changed.append(target)
        yield from write_shape_keys(self._result, target, self._frames, [
            moved(shape.positions[step], np.linalg.inv(source.matrix_at(step))) for step in self._steps])

    def _new_shape(self, shape: Shape, source: Source | None) -> Iterator[None]:
        matrix = _UNIT if source is None or is_flat(source.matrices[0]) else source.matrices[0]
        if not decomposed(matrix[None], np.ones(3))[3]:
            matrix = rigid_part(matrix)  # The mesh takes up the shear.
        into = np.linalg.inv(matrix)
        name = self._result.label if source is None else f"{source.name} {self._result.label}"
        target = self._result.add(self._writer.object(name, shape.surface.transformed(into), shape.sources))
        space = self._adopt(target, shape.sources, keep_channels=source is not None)
        if source is not None:
            target.rotation_mode, target.scale = source.object.rotation_mode, source.object.scale
            pose(self._result, target, None, _UNIT[None], matrix, space)
        self._consumed.update(shape.sources)
        self.made.append(target)
        steps = list(range(shape.first, shape.first + len(shape.positions)))
        self._show([target], steps)
        if self._frames is not None and any(not np.array_equal(each, shape.positions[0])
                                            for each in shape.positions):
            yield from write_shape_keys(self._result, target, self._frames[steps],
                                        [moved(each, into) for each in shape.positions])
