"""What the panel's buttons, and scripts, call."""

from __future__ import annotations

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy  # type: ignore
from bpy import props

from . import controls, library, results
from .engine import Problem, explain, scree
from .job import Job, Outcome, Progress

# While a graph runs, the view may move, and nothing else may happen.
_VIEW_EVENTS = ("MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION",
                "MOUSEMOVE")
_MOST_REPORTS = 10
# The seconds between two redraws. Each makes Blender update what has been changed so far.
_SLICE = 0.2


@dataclass
class Status:
    """What the panel shows of the running job, or of the last. It is no part of the file."""

    graph: str = ""
    job: Job | None = None
    progress: Progress = Progress("")
    text: str = ""
    outcome: Outcome | None = None
    error: str = ""


status = Status()


def _can_change(operator: Any, context: Any) -> bool:
    if status.job is not None:
        operator.poll_message_set("A graph is running")
    elif context.mode != "OBJECT":
        operator.poll_message_set("Scree works in Object Mode")
    elif context.scene.library is not None:
        operator.poll_message_set("The scene is linked from another file")
    else:
        return True
    return False


class Run(bpy.types.Operator):  # type: ignore
    bl_idname, bl_label, bl_options = "scree.run", "Run Scree Graph", {"UNDO"}
    bl_description = "Run the graph, and bring its result into the scene. Escape cancels"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _can_change(cls, context)

    def _begin(self, context: Any) -> None:
        self._job = status.job = Job(context)
        status.graph, status.outcome, status.error = context.scene.scree.graph, None, ""
        status.progress, status.text = Progress("Starting"), "Starting"

    def _advance(self, pauses: bool) -> set[str] | None:
        """None while there is more to do."""
        until = time.monotonic() + _SLICE
        try:
            for status.progress in self._job.steps:
                if pauses and (status.progress.is_waiting or time.monotonic() >= until):
                    return None
        except (Problem, scree.Error) as error:
            status.error = explain(error)
            self.report({"ERROR"}, status.error)
            return {"CANCELLED"}
        status.outcome = outcome = self._job.outcome
        self.report({"INFO"}, outcome.summary)
        for warning in outcome.warnings[:_MOST_REPORTS]:
            self.report({"WARNING"}, warning)
        if len(outcome.warnings) > _MOST_REPORTS:
            self.report({"WARNING"}, f"There are {len(outcome.warnings) - _MOST_REPORTS} more warnings")
        return {"FINISHED"}

    def execute(self, context: Any) -> set[str] | None:
        self._begin(context)
        try:
            return self._advance(pauses=False)
        finally:
            stop()

    def invoke(self, context: Any, _event: Any) -> set[str] | None:
        if context.window is None or bpy.app.background:
            return self.execute(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._begin(context)
        self._started = self._shown = time.monotonic()
        self._timer = context.window_manager.event_timer_add(0.02, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC" or status.job is not self._job:
            self.cancel(context)
            self.report({"INFO"}, f"{self._job.label} was canceled, and changed nothing")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"} if event.type in _VIEW_EVENTS else {"RUNNING_MODAL"}
        try:
            ending = self._advance(pauses=True)
        except BaseException:
            self.cancel(context)
            raise
        if ending is not None:
            self.cancel(context)
            return ending
        if time.monotonic() - self._shown >= _SLICE:
            self._show(context)
        return {"PASS_THROUGH"}

    def _show(self, context: Any) -> None:
        self._shown = time.monotonic()
        status.text = status.progress.text
        if status.progress.share is None:
            status.text += f", {self._shown - self._started:.0f} s"
        context.window_manager.scree_progress = 100 * (status.progress.share or 0)
        context.workspace.status_text_set(f"{self._job.label}: {status.text}. Escape cancels")
        controls.redraw()

    def cancel(self, context: Any) -> None:
        """Blender calls it too, when the window closes."""
        if status.job is self._job:
            stop()
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace is not None:
            context.workspace.status_text_set(None)
        controls.redraw()


@bpy.app.handlers.persistent  # type: ignore
def stop(*_: object) -> None:
    """Also comes before undo and loading: another window can start those, and they free the job's objects."""
    job, status.job = status.job, None
    if job is not None:
        job.steps.close()


class Choose(bpy.types.Operator):  # type: ignore
    bl_idname, bl_label, bl_options = "scree.choose", "Choose Scree Graph", {"UNDO", "INTERNAL"}
    __annotations__ = {"graph": props.StringProperty()}

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        graph = library.load(properties.graph)
        return graph if isinstance(graph, str) else library.summary_of(graph).rstrip(".")

    def execute(self, context: Any) -> set[str]:
        library.load(self.graph, afresh=True)
        context.scene.scree.graph = self.graph
        return {"FINISHED"}


class Open(bpy.types.Operator):  # type: ignore
    bl_idname, bl_label, bl_options = "scree.open", "Open Scree Graph", {"UNDO"}
    bl_description = "Choose a graph's file, which this scene then lists"
    __annotations__ = {"filepath": props.StringProperty(subtype="FILE_PATH"),
                       "filter_glob": props.StringProperty(default="*.yaml;*.yml", options={"HIDDEN"})}

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        path, settings = Path(bpy.path.abspath(self.filepath)).absolute(), context.scene.scree
        if path.suffix not in library.SUFFIXES or not path.is_file():
            self.report({"ERROR"}, f"{path} is no graph. Choose a .yaml file")
            return {"CANCELLED"}
        # One in the project's folder moves with the project.
        is_inside = bool(bpy.data.filepath) and path.is_relative_to(Path(bpy.data.filepath).parent)
        key = bpy.path.relpath(str(path)) if is_inside else str(path)
        if all(each.key != key for each in settings.files):
            settings.files.add().key = key
        library.load(key, afresh=True)
        settings.graph = key
        return {"FINISHED"}


class Reset(bpy.types.Operator):  # type: ignore
    bl_idname, bl_label, bl_options = "scree.reset", "Reset Scree Inputs", {"UNDO"}
    bl_description = "Read the graph again, and put its inputs back to their defaults"

    def execute(self, context: Any) -> set[str]:
        library.load(context.scene.scree.graph, afresh=True)
        if (inputs := context.scene.scree.inputs) is not None:
            for name in set(inputs.bl_rna.properties.keys()) - {"rna_type"}:
                inputs.property_unset(name)
        return {"FINISHED"}


class RemoveResult(bpy.types.Operator):  # type: ignore
    bl_idname, bl_label, bl_options = "scree.remove_result", "Remove Scree Result", {"UNDO"}
    bl_description = "Delete the objects that the last run made, remove its bake, and show what it hid"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return len(context.scene.scree.results) > 0 and _can_change(cls, context)

    def execute(self, context: Any) -> set[str]:
        results.remove_last(context)
        status.outcome = None
        return {"FINISHED"}


_CLASSES = Run, Choose, Open, Reset, RemoveResult
_HANDLERS = "undo_pre", "redo_pre", "load_pre"


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.WindowManager.scree_progress = props.FloatProperty(
        name="Progress", subtype="PERCENTAGE", min=0, max=100, precision=0, options={"SKIP_SAVE"})
    for name in _HANDLERS:
        getattr(bpy.app.handlers, name).append(stop)


def unregister() -> None:
    stop()
    for name in _HANDLERS:
        getattr(bpy.app.handlers, name).remove(stop)
    del bpy.types.WindowManager.scree_progress
    for each in _CLASSES:
        bpy.utils.unregister_class(each)
