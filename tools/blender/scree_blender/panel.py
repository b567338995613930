"""The panel in the 3D view's sidebar."""

from __future__ import annotations

import textwrap
from typing import Any

import bpy  # type: ignore
import numpy as np

from . import controls, library
from .engine import scree
from .library import Graph, label_of
from .operators import status
from .properties import SURROUNDINGS, identifier, is_computed, switch_of

_MOST_WARNINGS = 4


def _paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap."""
    margin = 35 if icon == "NONE" else 65
    width = max(int((context.region.width / (context.preferences.system.ui_scale or 1) - margin) / 6.1), 12)
    column = layout.column(align=True)
    column.scale_y = 0.8
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, width)]
    for i, line in enumerate(lines):
        column.label(text=line, icon=icon if i == 0 or icon == "NONE" else "BLANK1", translate=False)


def _text_of(value: Any) -> str:
    if isinstance(value, (bool, str)):
        return value if isinstance(value, str) else "Yes" if value else "No"
    return f"{value:,}" if isinstance(value, int) else ", ".join(f"{each:.4g}" for each in np.ravel(value))


class Graphs(bpy.types.Menu):  # type: ignore
    bl_idname, bl_label = "SCREE_MT_graphs", "Graph"

    def draw(self, context: Any) -> None:
        row = self.layout.row()
        for title, keys in library.sections(context.scene).items():
            column = row.column()
            column.label(text=title)
            column.separator()
            for key in keys:
                column.operator("scree.choose", text=label_of(key), translate=False).graph = key
        column.operator_context = "INVOKE_DEFAULT"
        column.operator("scree.open", text="Open...", icon="FILEBROWSER")


class Panel(bpy.types.Panel):  # type: ignore
    bl_idname, bl_label, bl_category = "SCREE_PT_main", "Scree", "Scree"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.scree
        layout.use_property_split, layout.use_property_decorate = True, False
        row = layout.row(align=True)
        row.menu(Graphs.bl_idname, text=label_of(settings.graph), translate=False)
        row.operator("scree.open", text="", icon="FILEBROWSER")
        row.operator("scree.reset", text="", icon="LOOP_BACK")
        graph, inputs = library.load(settings.graph), controls.of(context.scene)
        if isinstance(graph, str):
            box = layout.box()
            box.alert = True
            _paragraph(box, context, graph, "ERROR")
        elif inputs is not None:
            _paragraph(layout, context, library.summary_of(graph))
            self._draw_inputs(settings, graph, inputs)
            self._draw_run(context, graph)
        if len(settings.results) > 0:
            layout.operator("scree.remove_result", text=f"Remove Result: {settings.results[-1].name}",
                            icon="TRASH")
        if status.graph == settings.graph:
            self._draw_outcome(context)

    def _draw_inputs(self, settings: Any, graph: Graph, inputs: Any) -> None:
        for parameter in graph.inputs:
            if parameter.type == "geometry":
                _draw_source(self.layout.box(), graph, parameter, inputs)
        column = self.layout.column()
        for parameter in graph.inputs:
            if parameter.type != "geometry":
                _draw_value(column, parameter, inputs)
        if len(graph.outputs("geometry")) > 1:
            column.prop(inputs, "scree_output")
        if graph.is_animated:
            column.prop(settings, "use_range")
            if settings.use_range:
                ends = column.column(align=True)
                ends.prop(settings, "frame_start")
                ends.prop(settings, "frame_end")

    def _draw_run(self, context: Any, graph: Graph) -> None:
        column = self.layout.column()
        column.use_property_split = False
        if status.job is None:
            frames = context.scene.scree.frames
            column.scale_y = 1.4
            text = f"Bake Frames {frames.start} to {frames.stop - 1}" if graph.is_animated else "Run"
            column.operator("scree.run", text=text, icon="PLAY")
            return
        if status.progress.share is None:
            column.label(text=status.text, icon="TIME")
        else:
            column.prop(context.window_manager, "scree_progress", text=status.text, slider=True)
        column.label(text="Escape cancels", icon="EVENT_ESC")

    def _draw_outcome(self, context: Any) -> None:
        if status.error:
            box = self.layout.box()
            box.alert = True
            _paragraph(box, context, status.error, "ERROR")
        if status.outcome is None:
            return
        box = self.layout.box()
        _paragraph(box, context, status.outcome.summary, "CHECKMARK")
        column = box.column(align=True)
        for name, value in status.outcome.values.items():
            split = column.split(factor=0.4)
            caption = split.row()
            caption.alignment = "RIGHT"
            caption.label(text=label_of(name))
            split.label(text=_text_of(value), translate=False)
        for warning in status.outcome.warnings[:_MOST_WARNINGS]:
            _paragraph(box, context, warning, "ERROR")
        if len(status.outcome.warnings) > _MOST_WARNINGS:
            box.label(text=f"{len(status.outcome.warnings) - _MOST_WARNINGS} more warnings")


def _draw_source(layout: Any, graph: Graph, parameter: scree.Parameter, inputs: Any) -> None:
    column, control = layout.column(), getattr(inputs, identifier(parameter.name))
    column.prop(control, "source")
    if control.source in ("OBJECT", "COLLECTION", "FILE"):
        column.prop(control, control.source.lower(), text=" ")
        if control.source == "FILE" or getattr(control, control.source.lower()) is None:
            return
    if control.source != "DEFAULT":
        toggles = column.grid_flow(row_major=True, columns=2, align=True)
        toggles.use_property_split = False
        shown = {"replace": not (graph.is_shipped and parameter.name in SURROUNDINGS),
                 "animated": graph.is_animated, "modifiers": True, "instances": True}
        for name in filter(shown.get, shown):
            toggles.prop(control, name)


def _draw_value(layout: Any, parameter: scree.Parameter, inputs: Any) -> None:
    name = identifier(parameter.name)
    if name not in inputs.bl_rna.properties:
        layout.label(text=f"{label_of(parameter.name)}: {parameter.type} has no control", icon="INFO")
        return
    column = layout.column()
    if is_computed(parameter):
        column.prop(inputs, switch_of(parameter.name), text=f"Set {label_of(parameter.name)}")
        if not getattr(inputs, switch_of(parameter.name)):
            return
    if parameter.type == "transform":
        column.label(text=label_of(parameter.name))
        for part in "translation", "rotation", "scale":
            column.prop(getattr(inputs, name), part)
    else:
        column.prop(inputs, name)


def register() -> None:
    bpy.utils.register_class(Graphs)
    bpy.utils.register_class(Panel)


def unregister() -> None:
    bpy.utils.unregister_class(Panel)
    bpy.utils.unregister_class(Graphs)
