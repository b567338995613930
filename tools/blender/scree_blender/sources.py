"""The objects that go into a graph: what they show, and how they move."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Iterator, Sequence

import bpy  # type: ignore
import numpy as np

from .choosing import SHAPED_TYPES, Choice, is_helper
from .engine import Problem
from .matrices import parent_space, rigid_part
from .reading import Layer, Reader, positions_of
from .results import is_ours
from .surface import CLOUD, CORNER, OBJECT, Array, Key, Surface, joined, moved

MOST_INSTANCED_POINTS = 20_000_000


@dataclass(eq=False)
class Source:
    """An object with the descendants that go with it. The lists have an entry for each frame that is read."""

    number: int
    name: str
    object: Any
    parts: list[Any]
    choice: Choice
    surface: Surface  # In the world, on the first frame.
    layers: dict[Key, Layer]
    is_plain: bool  # The surface is the object's own mesh, vertex for vertex.
    may_deform: bool
    properties: dict[str, Any]
    earlier: Array  # Its matrix one frame before the first.
    matrices: list[Array] = field(default_factory=list)
    spaces: list[Array] = field(default_factory=list)  # Those that its location, rotation and scale are in.
    forms: list[list[tuple[Array, Array]]] = field(default_factory=list)  # Each mesh's matrix and positions.

    @property
    def pose(self) -> Array:
        return rigid_part(self.matrices[0])

    def matrix_at(self, step: int) -> Array:
        return self.matrices[min(step, len(self.matrices) - 1)]

    def positions_at(self, step: int) -> Array:
        if step == 0 or not self.choice.animated:
            return self.surface.positions
        if self.forms:
            return np.concatenate([moved(positions, matrix) for matrix, positions in self.forms[step - 1]])
        return moved(self.surface.positions, self.matrix_at(step) @ np.linalg.pinv(self.matrices[0]))

    def changes_at(self, step: int) -> bool:
        """Whether it differs from the step before."""
        if not self.choice.animated:
            return False
        if not self.forms:
            return not np.array_equal(self.matrix_at(step), self.matrix_at(step - 1))
        if step == 1:
            return not np.array_equal(self.positions_at(1), self.surface.positions)
        return any(now[1] is not before[1] or not np.array_equal(now[0], before[0])
                   for now, before in zip(self.forms[step - 1], self.forms[step - 2]))


def _members(root: Any, parts: Sequence[Any]) -> list[Any]:
    return [root, *(each for each in parts if each.visible_get() and not is_helper(each))]


def _meshes(members: dict[Any, Choice], read: Callable[[Any, Any, Any], Any]) -> dict[Any, list[Any]]:
    """For each object, the matrix of each mesh that it shows, and `read(mesh, its owner, the object)`."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    shown: dict[Any, list[Any]] = defaultdict(list)
    known: dict[tuple[Any, int], Any] = {}
    # A curve lists the mesh that it has become as an instance of itself.
    listed = set()
    for instance in depsgraph.object_instances:
        if not instance.is_instance or instance.object.type != "MESH":
            continue
        member, owner = instance.parent.original, instance.object
        if member in members and members[member].instances:
            if (key := (member, owner.data.as_pointer())) not in known:
                known[key] = read(owner.data, owner, member)
            shown[member].append((np.array(instance.matrix_world, float), known[key]))
            if owner.original == member and member.type != "MESH":
                listed.add(member)
    for member, choice in members.items():
        if member.type not in SHAPED_TYPES or member in listed:
            continue
        if member in shown and not member.show_instancer_for_viewport:
            continue
        evaluated = member.evaluated_get(depsgraph)
        owner = evaluated if choice.modifiers or member.type != "MESH" else member
        try:
            if (mesh := owner.to_mesh()) is not None:
                shown[member].insert(0, (np.array(evaluated.matrix_world, float), read(mesh, owner, member)))
        finally:
            owner.to_mesh_clear()
    return shown


def _has_own_keys(root: Any, choice: Choice) -> bool:
    """An earlier bake does not count where this run replaces it, or the pins would follow that."""
    keys = root.data.shape_keys
    return keys is not None and not (choice.replace and is_ours(keys) and not is_ours(root))


def _properties_of(root: Any) -> dict[str, Any]:
    """The custom properties that are numbers or vectors."""
    found = {}
    for name, value in root.items():
        value = value.to_list() if hasattr(value, "to_list") else value
        if name.isascii() and name.isidentifier() and isinstance(value, (int, float, list)):
            if np.shape(value) in ((), (3,)) and np.asarray(value).dtype.kind in "bif":
                found[name] = value
    return found


def _checked(name: str, choice: Choice, shown: list[tuple[Array, Surface]]) -> Surface | None:
    """All that one source shows, as one surface. Where it has faces, only those count."""
    kinds = {surface.kind for _, surface in shown if len(surface.positions) > 0}
    needs_faces = choice.parameter.pieces or choice.source == "OTHERS"
    if not kinds or (needs_faces and "mesh" not in kinds):
        return None
    if len(kinds - {"mesh"}) > 1 and "mesh" not in kinds:
        raise Problem(f"'{name}' has both curves and loose points. Give {choice.label} one or the other")
    kind = "mesh" if "mesh" in kinds else kinds.pop()
    kept = [(matrix, surface) for matrix, surface in shown if surface.kind == kind]
    if len(kept) > 1 and (size := sum(len(each.positions) for _, each in kept)) > MOST_INSTANCED_POINTS:
        raise Problem(f"'{name}' has {size:,} vertices in its instances, which is too many. Turn off "
                      f"Instances for {choice.label}")
    if not all(np.isfinite(matrix).all() and np.isfinite(each.positions).all() for matrix, each in kept):
        raise Problem(f"'{name}' has a vertex or a transform that is not a finite number")
    return joined([surface.transformed(matrix) for matrix, surface in kept])


def read_sources(choices: Sequence[Choice], reader: Reader, earlier: dict[Any, Array],
                 notes: list[str]) -> Iterator[Source]:
    number = 0
    for choice in choices:
        members = {root: _members(root, parts) for root, parts in choice.objects.items()}
        layers: dict[Any, dict[Key, Layer]] = defaultdict(dict)
        shown = _meshes({each: choice for listed in members.values() for each in listed},
                        lambda mesh, owner, member: reader.read(mesh, owner, layers[member],
                                                                member.type == "CURVE"))
        first = number
        for root, parts in choice.objects.items():
            meshes = [each for member in members[root] for each in shown.get(member, [])]
            if (surface := _checked(root.name, choice, meshes)) is None:
                continue
            number += 1
            if not root.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated:
                notes.append(f"'{root.name}' is disabled in viewports, so its modifiers and animation were "
                             "left out")
            surface = replace(surface, attributes=dict(surface.attributes))
            if surface.kind == "mesh":
                surface.attributes[OBJECT] = np.full(len(surface.counts), number, np.int32)
                surface.attributes[CORNER] = np.arange(1, len(surface.corners) + 1, dtype=np.int32)
            elif surface.kind == "points":
                surface.attributes[CLOUD] = np.full(len(surface.positions), number, np.int32)
            is_alone = root.type == "MESH" and len(meshes) == 1 and not root.is_instancer
            has_modifiers = choice.modifiers and any(each.show_viewport for each in root.modifiers)
            is_rigid = is_alone and not (has_modifiers or (choice.modifiers and _has_own_keys(root, choice)))
            matrix = np.array(root.matrix_world, float)
            yield Source(
                number, root.name, root, parts, choice, surface,
                {key: layer for member in reversed(members[root]) for key, layer in layers[member].items()},
                is_plain=is_alone and not has_modifiers, may_deform=not is_rigid,
                properties=_properties_of(root), earlier=earlier.get(root, matrix),
                matrices=[matrix], spaces=[parent_space(root)])
        if choice.objects and number == first and choice.source != "OTHERS":
            root = next(iter(choice.objects))
            kind = root.bl_rna.properties["type"].enum_items[root.type].name.lower()
            raise Problem(f"{choice.label} needs objects with "
                          f"{'faces' if choice.parameter.pieces else 'faces, curves or vertices'}, and the "
                          f"{kind} '{root.name}' has none")


def read_frame(sources: Sequence[Source], frame: float) -> None:
    """Adds the scene's present frame to each source."""
    for source in sources:
        source.matrices.append(np.array(source.object.matrix_world, float))
        source.spaces.append(parent_space(source.object))
    deforming = {source: _members(source.object, source.parts) for source in sources
                 if source.may_deform and source.choice.animated and not source.choice.parameter.pieces}
    if not deforming:
        return
    shown = _meshes({each: source.choice for source, listed in deforming.items() for each in listed},
                    lambda mesh, _owner, _member: (len(mesh.polygons) > 0, positions_of(mesh)))
    for source, members in deforming.items():
        form = [(matrix, positions) for member in members for matrix, (has_faces, positions) in shown[member]
                if has_faces == (source.surface.kind == "mesh")]
        if sum(len(positions) for _, positions in form) != len(source.surface.positions):
            raise Problem(f"'{source.name}' has another number of vertices on frame {frame:g}. Leave it "
                          f"out, or turn off Animated for {source.choice.label}")
        # What does not change is stored once.
        for i, (_, before) in enumerate(source.forms[-1][:len(form)] if source.forms else ()):
            if np.array_equal(form[i][1], before):
                form[i] = form[i][0], before
        source.forms.append(form)
