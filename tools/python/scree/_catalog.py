"""The nodes, functions and attributes that graphs can use, as data."""

from __future__ import annotations

import ctypes
import json
from typing import Iterable, List, TypedDict, cast

from ._arrays import poured
from ._errors import Callbacks, check
from ._library import AnyPath, library
from ._nodes import Node
from ._program import compile_options


class _AnySocket(TypedDict):
    name: str
    type: str
    field: bool
    description: str


class SocketEntry(_AnySocket, total=False):
    form: str
    required: bool
    default: str
    choices: List[str]


class NodeEntry(TypedDict):
    name: str
    category: str
    description: str
    details: str
    inputs: List[SocketEntry]
    outputs: List[SocketEntry]


class FunctionEntry(TypedDict):
    name: str
    description: str
    signatures: List[str]


class AttributeEntry(TypedDict):
    name: str
    type: str
    domain: str
    default: str
    description: str


class Catalog(TypedDict):
    nodes: List[NodeEntry]
    functions: List[FunctionEntry]
    attributes: List[AttributeEntry]


def catalog(*, nodes: Iterable[Node] = (), plugins: Iterable[AnyPath] = ()) -> Catalog:
    """What `scree nodes --json` prints, with these nodes and plugins among the rest."""
    callbacks = Callbacks()
    options = compile_options(callbacks, nodes, plugins)
    text = poured(lambda sink: check(library.scree_catalog(ctypes.byref(options), sink, None)))
    return cast(Catalog, json.loads(text))
