"""Which objects go into which of a graph's geometry inputs."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import bpy  # type: ignore

from .engine import Problem, scree
from .library import Graph, label_of
from .properties import identifier
from .results import HIDDEN

SHAPED_TYPES = "MESH", "CURVE", "SURFACE", "FONT", "META"


@dataclass(eq=False)
class Choice:
    """One geometry input. With neither objects nor a file, it keeps its default."""

    parameter: scree.Parameter
    source: str
    replace: bool
    modifiers: bool
    instances: bool
    animated: bool
    file: str = ""
    # Each object, and the descendants that go with it, parents first.
    objects: dict[Any, list[Any]] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return label_of(self.parameter.name)


def is_helper(target: Any) -> bool:
    """Such as a boolean's cutter, which nothing should bump into."""
    is_unseen = target.hide_render or not target.visible_camera
    return bool(target.display_type == "WIRE" or (target.display_type == "BOUNDS" and is_unseen))


def _named(context: Any, choice: Choice, control: Any) -> list[Any]:
    if choice.source == "ACTIVE":
        if context.view_layer.objects.active is None:
            raise Problem(f"{choice.label} takes the active object, and there is none")
        return [context.view_layer.objects.active]
    if choice.source == "OBJECT" and control.object:
        if context.scene.objects.get(control.object.name) != control.object:
            raise Problem(f"{choice.label} names '{control.object.name}', which is not in this scene")
        return [control.object]
    if choice.source == "COLLECTION" and control.collection:
        present = set(context.scene.objects)
        # What an earlier run has replaced would lie inside its own result.
        found = [each for each in control.collection.all_objects
                 if each in present and (HIDDEN not in each or each.visible_get())]
        if not found:
            raise Problem(f"{choice.label} names the collection '{control.collection.name}', which has no "
                          "objects in this scene")
        return found
    if choice.source == "FILE" and not choice.file:
        raise Problem(f"{choice.label} takes a file, and none is chosen")
    return []


def choose(context: Any, graph: Graph, controls: Any) -> list[Choice]:
    """An object that one input names is left out of the selection, and of the other visible objects."""
    choices = []
    for parameter in (each for each in graph.inputs if each.type == "geometry"):
        control = getattr(controls, identifier(parameter.name))
        choice = Choice(parameter, control.source, control.replace, control.modifiers, control.instances,
                        control.animated and graph.is_animated)
        choice.file = bpy.path.abspath(control.file) if choice.source == "FILE" else ""
        choice.objects = {each: [] for each in _named(context, choice, control)}
        choices.append(choice)

    visible = sorted((each for each in context.view_layer.objects if each.visible_get()),
                     key=lambda each: str(each.name))
    taken = {each for choice in choices for each in choice.objects}
    selected = [each for each in visible if each.select_get() and each not in taken]
    for choice in (each for each in choices if each.source == "SELECTED"):
        if not selected:
            raise Problem(f"{choice.label} takes the selection, and nothing is selected"
                          + (" that another input does not take" if taken else ""))
        choice.objects = {each: [] for each in selected}
        taken.update(selected)

    # Object.children searches the whole file on each call.
    children = defaultdict(list)
    for each in context.scene.objects:
        children[each.parent].append(each)
    roots = set(taken)
    for choice in choices:
        for root, parts in choice.objects.items():
            if choice.parameter.pieces or root.type not in SHAPED_TYPES:
                parts += [each for each in children[root] if each not in roots]
                for part in parts:
                    parts += [each for each in children[part] if each not in roots]
                taken.update(parts)
    for choice in (each for each in choices if each.source == "OTHERS"):
        choice.objects = {each: [] for each in visible if each not in taken and not is_helper(each)}
    return choices
