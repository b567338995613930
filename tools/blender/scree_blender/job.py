"""One run of a graph: it reads the scene, computes on another thread, and only then changes anything."""

from __future__ import annotations

import contextlib
import math
import threading
from dataclasses import dataclass, field
from typing import Any, Generator, Iterator

import bpy  # type: ignore
import numpy as np

from . import library
from .applying import Applier
from .changes import Changes
from .choosing import Choice, choose
from .engine import Problem, describe, scree
from .feeding import feeds_of, files_of
from .matrices import is_flat
from .properties import identifier, value_of
from .reading import Reader
from .recording import Recording
from .results import CHANNELS, Result
from .sources import Source, read_frame, read_sources
from .surface import Array

_SHOWN_TYPES = "bool", "int", "float", "vector", "color", "string"


@dataclass(frozen=True)
class Progress:
    text: str
    share: float | None = None  # A graph without frames cannot tell.
    is_waiting: bool = False  # For the worker, so there is no hurry to come back.


@dataclass
class Outcome:
    summary: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def _go_to(scene: Any, frame: float) -> None:
    whole = math.floor(frame + 1e-6)
    scene.frame_set(whole, subframe=max(frame - whole, 0))


@contextlib.contextmanager
def _returning(scene: Any) -> Iterator[None]:
    """To the present frame, and to any pose that the user has given an animated object without a key."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    poses = [(each, name, getattr(each, name)[:]) for each in scene.objects if each.animation_data
             for name in CHANNELS]
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        for owner, name, value in poses:
            if getattr(owner, name)[:] != value:
                setattr(owner, name, value)
        bpy.context.view_layer.update()


def _counted(count: int, verb: str) -> list[str]:
    return [f"{verb} {count} object{'' if count == 1 else 's'}"] if count else []


class Job:
    """Closing `steps` early stops the graph, and leaves the scene as it was."""

    def __init__(self, context: Any) -> None:
        self._scene, self._reader = context.scene, Reader()
        self.outcome = Outcome()
        self.label = library.label_of(self._scene.scree.graph)
        self._sources: list[Source] = []
        self._values: list[dict[str, Any]] = []
        self._frames: Array | None = None
        self._done = 0
        self._named: set[str] = set()  # The objects that the result points out.
        self.steps = self._steps()

    def _steps(self) -> Generator[Progress, None, None]:
        self._compile()
        bpy.context.view_layer.update()
        choices = choose(bpy.context, self._graph, self._controls)
        self._require_inputs(choices)
        if self._frames is None:
            yield from self._read_first(choices, {})
        else:
            with _returning(self._scene):
                yield from self._read_all(choices, self._frames)
        recording = Recording(self._sources, self._reader.names, self._frames is not None)
        yield from self._compute(choices, recording)
        yield from self._apply(recording)

    def _compile(self) -> None:
        settings, render = self._scene.scree, self._scene.render
        graph = library.load(settings.graph, afresh=True)
        if isinstance(graph, str):
            raise Problem(graph)
        self._controls = settings.inputs
        graphs = {each.name: bpy.path.abspath(path) for each in graph.inputs if each.type == "graph"
                  and (path := getattr(self._controls, identifier(each.name)))}
        fps = render.fps / render.fps_base
        self._graph = library.compile_graph(graph.key, fps, graphs) if graphs or graph.is_own else graph
        if graph.is_animated:
            if len(frames := settings.frames) < 2:
                raise Problem(f"A bake needs two frames or more, and the range is {frames.start} to "
                              f"{frames.stop - 1}")
            stride = fps / self._graph.program.fps
            steps = math.ceil((len(frames) - 1) / stride - 1e-4) + 1
            self._frames = np.round(frames.start + np.arange(steps) * stride, 4)

    def _require_inputs(self, choices: list[Choice]) -> None:
        given = {each.parameter.name for each in choices if each.objects or each.file}
        for each in self._graph.inputs:
            if each.required and each.name not in given and value_of(each, self._controls) is None:
                way_out = {"geometry": "Choose objects or a file for it", "path": "Choose a file for it"}.get(
                    each.type, f"No control holds a value of the type {each.type}, so make it in the graph")
                raise Problem(f"{library.label_of(each.name)} has no default. {way_out}")

    def _read_values(self) -> None:
        self._values.append({each.name: value for each in self._graph.inputs
                             if (value := value_of(each, self._controls)) is not None})

    def _read_first(self, choices: list[Choice], earlier: dict[Any, Array]) -> Iterator[Progress]:
        self._read_values()
        for source in read_sources(choices, self._reader, earlier, self.outcome.warnings):
            if source.choice.parameter.pieces and is_flat(source.matrices[0]):
                raise Problem(f"'{source.name}' has a scale of zero. Apply its scale, or leave it out")
            self._sources.append(source)
            yield Progress("Reading objects")

    def _read_all(self, choices: list[Choice], frames: Array) -> Iterator[Progress]:
        _go_to(self._scene, frames[0] - (frames[1] - frames[0]))
        earlier = {each: np.array(each.matrix_world, float) for choice in choices for each in choice.objects}
        _go_to(self._scene, frames[0])
        yield from self._read_first(choices, earlier)
        for step in range(1, len(frames)):
            yield Progress(f"Reading frame {frames[step]:.0f}", step / len(frames))
            _go_to(self._scene, frames[step])
            read_frame(self._sources, frames[step])
            self._read_values()

    def _compute(self, choices: list[Choice], recording: Recording) -> Iterator[Progress]:
        addon = bpy.context.preferences.addons.get(__package__)
        output = getattr(self._controls, "scree_output", None)
        outputs = [*([output] if output else []), *self._graph.outputs(*_SHOWN_TYPES)]
        if not outputs:
            raise Problem(f"{self._graph.path.name} has no output that Blender can show. Give it one that is "
                          "a geometry, a number or a text")
        failures: list[BaseException] = []

        def work() -> None:
            try:
                self._play(instance, choices, output, recording)
            except BaseException as failure:
                failures.append(failure)

        with scree.Instance(self._graph.program, outputs=outputs,
                            threads=addon.preferences.threads if addon else 0) as instance:
            worker = threading.Thread(target=work, name="Scree", daemon=True)
            worker.start()
            try:
                while worker.is_alive():
                    yield self._progress()
                    worker.join(0.005)
            finally:
                if worker.is_alive():
                    instance.cancel()
                    worker.join()
        if failures:
            raise failures.pop()

    def _progress(self) -> Progress:
        if self._frames is None:
            return Progress("Running", is_waiting=True)
        step = min(self._done, len(self._frames) - 1)
        return Progress(f"Simulating frame {self._frames[step]:.0f}", step / len(self._frames), True)

    def _play(self, instance: scree.Instance, choices: list[Choice], output: str | None,
              recording: Recording) -> None:
        """Runs on the worker, so it touches nothing of Blender's."""
        feeds = list(feeds_of(self._graph, choices, self._sources))
        given = {**self._values[0], **files_of(choices), **{each.name: each.first for each in feeds}}
        for name, value in given.items():
            instance.set(name, value)
        for step, values in enumerate(self._values):
            frame = self._graph.program.frames.start + step
            if step > 0:
                changed = {each.name: each.change_at(step) for each in feeds}
                before = self._values[step - 1]
                changed.update((name, value) for name, value in values.items() if value != before.get(name))
                for name, value in changed.items():
                    if value is not None:
                        instance.set_from(frame, name, value)
            instance.evaluate(frame)
            recording.add(instance[output] if output else scree.Geometry())
            self._done = step + 1
        recording.finish()
        self.outcome.values = {name: instance[name] for name in self._graph.outputs(*_SHOWN_TYPES)}
        self.outcome.warnings += [describe(each, not self._graph.is_shipped) for each in instance.warnings]
        if self._graph.key == "find_overlaps" and output == "geometry" and self.outcome.values["count"]:
            self._named = {*instance[output]["name1"], *instance[output]["name2"]}

    def _apply(self, recording: Recording) -> Iterator[Progress]:
        with Changes() as changes:
            result = Result(changes, self.label)
            applier = Applier(result, recording, self._reader, self._frames)
            for share in applier.steps():
                yield Progress("Writing the result", share)
            result.finish(self._scene)
        if self._frames is not None:
            _go_to(self._scene, self._scene.frame_current_final)
        bpy.context.view_layer.update()
        _select([each.object for each in self._sources if each.name in self._named] or
                (applier.made and applier.made + applier.changed))
        self.outcome.warnings += result.notes
        verb = "changed" if self._frames is None else "animated"
        done = _counted(len(applier.changed), verb) + _counted(len(applier.made), "made")
        self.outcome.summary = f"{self.label} {' and '.join(done) or 'changed no object'}"


def _select(objects: list[Any]) -> None:
    layer = bpy.context.view_layer
    chosen = set(objects) & set(layer.objects)
    if not chosen:
        return
    for each in layer.objects:
        each.select_set(each in chosen)
    layer.objects.active = next(each for each in objects if each in chosen)
