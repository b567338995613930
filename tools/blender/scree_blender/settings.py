"""What a scene and the preferences keep, apart from the graphs' controls."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore
from bpy import props

from . import controls

# Properties are given through __annotations__, since as annotations they would not be types.


class ScreePreferences(bpy.types.AddonPreferences):  # type: ignore
    bl_idname = __package__
    __annotations__ = {
        "folder": props.StringProperty(
            name="Graphs", subtype="DIR_PATH", description="The panel lists the graphs in this folder"),
        "threads": props.IntProperty(
            name="Threads", min=0, max=1024, description="The most that a graph uses. 0 is all"),
    }

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "folder")
        self.layout.prop(self, "threads")


class ScreeEntry(bpy.types.PropertyGroup):  # type: ignore
    __annotations__ = {"key": props.StringProperty()}


def _graph_changed(settings: Any, _context: Any) -> None:
    controls.refresh(settings.graph)


class ScreeSettings(bpy.types.PropertyGroup):  # type: ignore
    __annotations__ = {
        "graph": props.StringProperty(name="Graph", default="settle", update=_graph_changed),
        "files": props.CollectionProperty(type=ScreeEntry),
        "results": props.CollectionProperty(type=ScreeEntry),
        "use_range": props.BoolProperty(
            name="Own Range", options=set(), description="Simulate other frames than the scene's range"),
        "frame_start": props.IntProperty(name="Start", default=1, min=-1048574, max=1048574, options=set()),
        "frame_end": props.IntProperty(name="End", default=100, min=-1048574, max=1048574, options=set()),
    }

    @property
    def inputs(self) -> Any:
        """The controls of the chosen graph, or None if it does not compile."""
        controls.refresh(self.graph)
        return controls.of(self.id_data)

    @property
    def frames(self) -> range:
        owner = self if self.use_range else self.id_data
        return range(owner.frame_start, owner.frame_end + 1)


_CLASSES = ScreePreferences, ScreeEntry, ScreeSettings


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.scree = props.PointerProperty(type=ScreeSettings)


def unregister() -> None:
    del bpy.types.Scene.scree
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
