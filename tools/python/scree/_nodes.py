"""Nodes that are written in Python."""

from __future__ import annotations

import ctypes
import weakref
from dataclasses import dataclass
from typing import Any, Callable, Sequence

import numpy as np

from . import _arrays
from ._errors import Callbacks, check, invalid
from ._library import PARTS, TYPES, CNode, CSocket, FieldFunction, RunFunction, encode, library, terminated
from ._values import copy_of, to_python, to_value


@dataclass(frozen=True)
class Socket:
    """`type` and `default` are spelled as in graphs. An input without a default is required."""

    name: str
    type: str
    default: str | float | None = None
    description: str = ""
    field: bool = False


@dataclass(frozen=True)
class Node:
    """A node type. `function` takes the inputs in order, and returns the output, or a tuple of several.

    With `field`, it is given a chunk of elements at a time, as an array per socket. Otherwise it is given
    single values and geometries. It may be called on any thread, and equal inputs must give equal outputs.
    """

    name: str
    inputs: Sequence[Socket]
    outputs: Sequence[Socket]
    function: Callable[..., Any]
    field: bool = False
    description: str = ""


def _sockets(sockets: Sequence[Socket]) -> Any:
    for socket in sockets:
        if socket.type not in TYPES[1:]:
            raise invalid(f"the socket '{socket.name}' has the unknown type '{socket.type}'")
    return terminated(ctypes.POINTER(CSocket), (
        ctypes.pointer(CSocket(ctypes.sizeof(CSocket), encode(each.name), TYPES.index(each.type),
                               encode(_written(each.default)), encode(each.description), each.field))
        for each in sockets))


def _written(default: str | float | None) -> str | None:
    return default if default is None or isinstance(default, str) else str(default).lower()


def _results(node: Node, arguments: list[Any]) -> Sequence[Any]:
    results = node.function(*arguments)
    if len(node.outputs) == 1:
        return [results]
    if not isinstance(results, tuple) or len(results) != len(node.outputs):
        raise invalid(f"the function must return a tuple of {len(node.outputs)} outputs")
    return results


def _planes(sockets: Sequence[Socket], pointers: Any, count: int) -> list[list[Any]]:
    addresses = iter(pointers[:sum(PARTS[socket.type] for socket in sockets)])
    return [[_arrays.view(None, next(addresses), _arrays.word_type(socket.type), (count,), writable=True)
             for _ in range(PARTS[socket.type])] for socket in sockets]


def _run_chunk(node: Node, count: int, inputs: Any, outputs: Any) -> None:
    # Copies, because the function could keep them past the life of the chunk.
    arguments = [np.array(planes).T if len(planes) > 1 else
                 planes[0] != 0 if socket.type == "bool" else planes[0].copy()
                 for socket, planes in zip(node.inputs, _planes(node.inputs, inputs, count))]
    results = _results(node, arguments)
    for socket, planes, result in zip(node.outputs, _planes(node.outputs, outputs, count), results):
        words = _arrays.numbers(result, socket.type, f"the output '{socket.name}'")
        shaped = np.broadcast_to(words, (count, len(planes)) if len(planes) > 1 else count)
        for plane, part in zip(planes, shaped.reshape(count, -1).T):
            plane[:] = part


def _run_once(node: Node, callbacks: Callbacks, inputs: Any, outputs: Any) -> None:
    results = _results(node, [to_python(copy_of(value, callbacks)) for value in inputs[:len(node.inputs)]])
    for i, (socket, result) in enumerate(zip(node.outputs, results)):
        made = ctypes.c_void_p()
        value = to_value(result, socket.type, f"the output '{socket.name}'")
        check(library.scree_value_copy(value, ctypes.byref(made)))
        outputs[i] = made


class _NodeCallbacks(Callbacks):
    """The library knows a node by its callback, so all programs that have the node must give the same one."""

    def __init__(self, node: Node) -> None:
        super().__init__()
        self.function = (self.wrap(FieldFunction, lambda *chunk: _run_chunk(node, *chunk)) if node.field else
                         self.wrap(RunFunction, lambda *values: _run_once(node, self, *values)))


# By a node's id, which is its own for as long as its callbacks hold it.
_in_use: weakref.WeakValueDictionary[int, _NodeCallbacks] = weakref.WeakValueDictionary()


def declare(node: Node, callbacks: Callbacks) -> Any:
    declared = CNode(ctypes.sizeof(CNode), encode(node.name), encode(node.description), _sockets(node.inputs),
                     _sockets(node.outputs))
    own = _in_use.setdefault(id(node), _NodeCallbacks(node))
    callbacks.parts.add(own)
    setattr(declared, "field" if node.field else "run", own.function)
    return ctypes.pointer(declared)
