"""Compiled graphs."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Mapping

from ._errors import Callbacks, check
from ._library import TYPES, AnyPath, CCompileOptions, CNamedPath, CNode, CProgramInfo, Handle, Resolve
from ._library import decode, encode, entries, library, terminated
from ._nodes import Node, declare
from ._values import copy_of, new_handle, to_python


@dataclass(frozen=True)
class Parameter:
    """One of a graph's inputs or outputs. `default` is None where there is none, or where it is computed."""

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


def _parameters(pointers: Any) -> dict[str, Parameter]:
    return {
        decode(each.name): Parameter(
            decode(each.name), TYPES[each.type], bool(each.field), bool(each.required),
            decode(each.description), to_python(copy_of(each.default_value)) if each.default_value else None,
            None if each.default_text is None else decode(each.default_text), each.min, each.max,
            tuple(map(decode, entries(each.choices))))
        for each in (pointer.contents for pointer in entries(pointers))}


def _resolve(resolver: Callable[[str], bytes | str | None], path: bytes, sink: Any, context: Any) -> None:
    contents = resolver(decode(path))
    if contents is not None:
        data = contents.encode() if isinstance(contents, str) else bytes(memoryview(contents))
        check(sink(context, data, len(data)))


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
        options = CCompileOptions(
            ctypes.sizeof(CCompileOptions),
            nodes=terminated(POINTER(CNode), (declare(node, self._callbacks) for node in nodes)),
            plugins=terminated(ctypes.c_char_p, map(encode, plugins)),
            graphs=terminated(CNamedPath, (tuple(map(encode, pair)) for pair in (graphs or {}).items())))
        if resolver is not None:
            reader = resolver
            options.resolve = self._callbacks.wrap(Resolve, lambda *request: _resolve(reader, *request))
        self._handle = Handle(library.scree_program_free, self._callbacks)
        status = library.scree_compile(encode(path), encode(text), byref(options), self._handle.out)
        self._callbacks.check(status)

        info = POINTER(CProgramInfo)()
        check(library.scree_program_describe(self._handle, byref(info)))
        self.description: str = decode(info.contents.description)
        self.frames = range(info.contents.start_frame, info.contents.end_frame + 1)
        self.fps: float = info.contents.fps
        self.inputs: Mapping[str, Parameter] = _parameters(info.contents.inputs)
        self.outputs: Mapping[str, Parameter] = _parameters(info.contents.outputs)

    def __deepcopy__(self, _memo: object) -> Program:
        return self

    def parse(self, input: str, text: str) -> Any:
        """The value that `--set input=text` would give."""
        value = new_handle()
        check(library.scree_program_parse(self._handle, encode(input), encode(text), value.out))
        return to_python(value)
