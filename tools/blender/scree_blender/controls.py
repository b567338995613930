"""Gives scenes a group of properties for each graph that has been chosen."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

import bpy  # type: ignore
from bpy import props

from . import library, properties
from .library import Graph

# By the name of the scene's property: what its class was made from, and the graph that it serves.
_groups: dict[str, tuple[str, Graph]] = {}
# None is unregistered before the add-on is, since a button may still point into it.
_classes: list[type] = []


def _name_of(key: str) -> str:
    """It goes by the file's name alone, so that the values stay when the file moves."""
    return f"scree_{properties.number_of(PurePath(key).name):x}"


def _registered(members: dict[str, Any]) -> Any:
    _classes.append(properties.group(f"SCREE_PG_controls{len(_classes)}", members))
    bpy.utils.register_class(_classes[-1])
    return props.PointerProperty(type=_classes[-1])


def _members(graph: Graph) -> dict[str, Any]:
    members = {}
    for parameter in graph.inputs:
        if parameter.type == "geometry":
            member = _registered(properties.source_properties(graph, parameter))
        elif parameter.type == "transform":
            member = _registered(properties.transform_properties(parameter))
        elif (member := properties.value_property(parameter)) is None:
            continue
        members[properties.identifier(parameter.name)] = member
        if properties.is_computed(parameter):
            members[properties.switch_of(parameter.name)] = props.BoolProperty(
                name="Set", options=set(),
                description=f"Use this value in place of the graph's, which is {parameter.default_text}")
    if outputs := graph.outputs("geometry"):
        members["scree_output"] = properties.choice(
            outputs, "geometry", name="Output", description="What comes into the scene", options=set())
    return members


def refresh(key: str, afresh: bool = False) -> bool:
    """Makes the graph's controls, unless they are up to date, and tells whether it did."""
    graph, name = library.load(key, afresh), _name_of(key)
    if isinstance(graph, str) or (name in _groups and _groups[name][1] is graph):
        return False
    signature = repr((graph.inputs, graph.outputs("geometry")))
    if name not in _groups or _groups[name][0] != signature:
        setattr(bpy.types.Scene, name, _registered(_members(graph)))
    _groups[name] = signature, graph
    return True


def of(scene: Any) -> Any:
    """The controls of the scene's graph, or None if they are not up to date. A panel may call it."""
    name = _name_of(scene.scree.graph)
    is_current = name in _groups and _groups[name][1] is library.load(scene.scree.graph)
    return getattr(scene, name) if is_current else None


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()


def _watch() -> float:
    """Follows edits of the graph's file, and undo. A panel cannot register classes while it draws."""
    for window in bpy.context.window_manager.windows:
        if refresh(window.scene.scree.graph):
            redraw()
    return 0.5


@bpy.app.handlers.persistent  # type: ignore
def _loaded(*_: object) -> None:
    for scene in bpy.data.scenes:
        refresh(scene.scree.graph)


def register() -> None:
    bpy.app.handlers.load_post.append(_loaded)
    bpy.app.timers.register(_watch, persistent=True)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_loaded)
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
    for name in _groups:
        delattr(bpy.types.Scene, name)
    _groups.clear()
    while _classes:
        bpy.utils.unregister_class(_classes.pop())
