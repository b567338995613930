"""Compiled graphs."""

from __future__ import annotations

import contextlib
import ctypes
import os
from ctypes import POINTER, byref
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Mapping

from . import _notebook
from ._errors import Callbacks, check
from ._library import TYPES, AnyPath, CCompileOptions, CNamedPath, CNode, CProgramInfo, Handle, Resolve
from ._library import decode, encode, entries, library, terminated
from ._nodes import Node, declare
from ._values import copy_of, new_handle, to_python


@dataclass(frozen=True)
class Parameter:
    """One of a graph's inputs or outputs. `default` is None where there is none, or where it is computed.
    With `pieces`, it takes a point for each object, which shows that object as its instance."""

    name: str
    type: str
    field: bool
    required: bool
    description: str
    default: Any
    default_text: str | None
    min: float
    max: float
    choices: tuple[str, ...]
    pieces: bool = False


def _parameters(pointers: Any) -> dict[str, Parameter]:
    return {
        decode(each.name): Parameter(
            decode(each.name), TYPES[each.type], bool(each.field), bool(each.required),
            decode(each.description), to_python(copy_of(each.default_value)) if each.default_value else None,
            None if each.default_text is None else decode(each.default_text), each.min, each.max,
            tuple(map(decode, entries(each.choices))), bool(each.pieces))
        for each in (pointer.contents for pointer in entries(pointers))}


def _resolve(resolver: Callable[[str], bytes | str | None], path: bytes, sink: Any, context: Any) -> None:
    contents = resolver(decode(path))
    if contents is not None:
        data = contents.encode() if isinstance(contents, str) else bytes(memoryview(contents))
        check(sink(context, data, len(data)))


def compile_options(callbacks: Callbacks, nodes: Iterable[Node],
                    plugins: Iterable[AnyPath]) -> CCompileOptions:
    return CCompileOptions(ctypes.sizeof(CCompileOptions),
                           nodes=terminated(POINTER(CNode), (declare(node, callbacks) for node in nodes)),
                           plugins=terminated(ctypes.c_char_p, map(encode, plugins)))


@dataclass(frozen=True)
class _CarriedGroups:
    """A resolver for the groups that a pickle brought along."""

    folder: str
    texts: dict[str, str]
    others: Callable[[str], bytes | str | None] | None

    def __call__(self, path: str) -> bytes | str | None:
        text = self.texts.get(os.path.normpath(os.path.join(self.folder, path)))
        return self.others(path) if text is None and self.others is not None else text


class Program:
    """A compiled graph. It never changes, and any number of instances on any threads share it.

    It is compiled from `text`, or else from the file; its own paths are relative to `path` either way.
    `resolver` is asked for each file that it or its instances read, and returns the contents, or None to
    leave the file to the disk. `graphs` gives the paths for inputs of type graph.
    """

    def __init__(self, path: AnyPath | None = None, *, text: str | None = None,
                 resolver: Callable[[str], bytes | str | None] | None = None, nodes: Iterable[Node] = (),
                 plugins: Iterable[AnyPath] = (), graphs: Mapping[str, AnyPath] | None = None) -> None:
        if path is None:
            if text is None:
                raise TypeError("Program needs a path or a text")
            path = "graph.yaml"
        self._callbacks = Callbacks()
        nodes, plugins, graphs = list(nodes), list(plugins), dict(graphs or {})
        self._recipe: dict[str, Any] = dict(path=path, resolver=resolver, nodes=nodes, plugins=plugins,
                                            graphs=graphs, folder="")
        with contextlib.suppress(FileNotFoundError):
            self._recipe["folder"] = os.getcwd()
        options = compile_options(self._callbacks, nodes, plugins)
        options.graphs = terminated(CNamedPath, (tuple(map(encode, pair)) for pair in graphs.items()))
        if resolver is not None:
            reader = resolver
            options.resolve = self._callbacks.wrap(Resolve, lambda *request: _resolve(reader, *request))
        self._handle = Handle(library.scree_program_free, self._callbacks)
        status = library.scree_compile(encode(path), encode(text), byref(options), self._handle.out)
        self._callbacks.check(status)

        info = self._info()
        self.description: str = decode(info.description)
        self.frames = range(info.start_frame, info.end_frame + 1)
        self.fps: float = info.fps
        self.inputs: Mapping[str, Parameter] = _parameters(info.inputs)
        self.outputs: Mapping[str, Parameter] = _parameters(info.outputs)

    def _info(self) -> CProgramInfo:
        info = POINTER(CProgramInfo)()
        check(library.scree_program_describe(self._handle, byref(info)))
        return info.contents

    def __copy__(self) -> Program:
        return self

    def __deepcopy__(self, _memo: object) -> Program:
        return self

    def __getstate__(self) -> dict[str, Any]:
        info = self._info()
        graph, *groups = (pointer.contents for pointer in entries(info.sources))
        return {**self._recipe, "text": decode(graph.text),
                "groups": {decode(each.path): decode(each.text) for each in groups}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        folder, resolver = state["folder"], state["resolver"]
        # A resolver knows its files by the paths that it was first asked for.
        stays = resolver is not None or folder == os.getcwd()

        def moved(path: AnyPath) -> AnyPath:
            return path if stays else os.path.join(folder, path)

        groups = {os.path.normpath(os.path.join(folder, path)): text
                  for path, text in state["groups"].items()}
        Program.__init__(
            self, moved(state["path"]), text=state["text"], nodes=state["nodes"],
            resolver=_CarriedGroups(folder, groups, resolver) if groups else resolver,
            plugins=map(moved, state["plugins"]),
            graphs={name: path if os.fspath(path).isidentifier() else moved(path)
                    for name, path in state["graphs"].items()})
        self._recipe = {name: state[name] for name in self._recipe}

    def _repr_html_(self) -> str:
        inputs = [(each.name, " | ".join(each.choices) or each.type,
                   "required" if each.required else each.default_text or "", each.description)
                  for each in self.inputs.values()]
        outputs = [(each.name, each.type) for each in self.outputs.values()]
        return (f"<p>{_notebook.escaped(self.description)}</p>"
                + _notebook.table("Inputs", ["Name", "Type", "Default", "Description"], inputs)
                + _notebook.table("Outputs", ["Name", "Type"], outputs))

    def parse(self, input: str, text: str) -> Any:
        """The value that `--set input=text` would give."""
        value = new_handle()
        check(library.scree_program_parse(self._handle, encode(input), encode(text), value.out))
        return to_python(value)
