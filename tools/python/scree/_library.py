"""Finds the shared library, and mirrors scree/scree.h."""

from __future__ import annotations

import ctypes
import functools
import operator
import os
from ctypes import CFUNCTYPE, POINTER, Structure
from ctypes import c_char_p, c_double, c_float, c_int32, c_size_t, c_ssize_t, c_uint64, c_void_p
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Iterable, Literal, Union

if TYPE_CHECKING:
    AnyPath = Union[str, os.PathLike[str]]
else:  # Python 3.8 cannot subscript it, and get_type_hints would look up a quoted name in the wrong module.
    AnyPath = Union[str, os.PathLike]

Engine = Literal["jolt", "bullet"]
Component = Literal["points", "mesh", "physics", "curves", "matter"]
Domain = Literal["point", "edge", "face", "corner", "curve"]
Layer = Literal["color", "depth", "normals", "ids"]

SONAME = "libscree.so.1"
OK, INVALID, CANCELED = 0, 2, 3
# By scree_type.
TYPES = ("", "bool", "int", "float", "vector", "rotation", "color", "string", "transform", "path", "geometry",
         "shape", "soft_volume", "neighbors", "graph", "sdf")
# The 32-bit words in a value of each type that is made of numbers alone.
PARTS = {"bool": 1, "int": 1, "float": 1, "vector": 3, "rotation": 4, "color": 3}

Sink = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t)
Resolve = CFUNCTYPE(c_int32, c_void_p, c_char_p, Sink, c_void_p)
Progress = CFUNCTYPE(c_int32, c_void_p, c_int32)
FieldFunction = CFUNCTYPE(c_int32, c_void_p, c_size_t, POINTER(c_void_p), POINTER(c_void_p))
RunFunction = CFUNCTYPE(c_int32, c_void_p, POINTER(c_void_p), POINTER(c_void_p))


class CDiagnostic(Structure):
    pass


CDiagnostic._fields_ = [
    ("text", c_char_p), ("message", c_char_p), ("hint", c_char_p), ("file", c_char_p), ("line", c_int32),
    ("column", c_int32), ("notes", POINTER(POINTER(CDiagnostic)))]


class CError(Structure):
    _fields_ = [("text", c_char_p), ("diagnostics", POINTER(POINTER(CDiagnostic)))]


class CArray(Structure):
    _fields_ = [("type", c_int32), ("count", c_size_t), ("data", c_void_p), ("stride", c_ssize_t),
                ("part_stride", c_ssize_t), ("table", POINTER(c_void_p)), ("table_size", c_size_t)]


class CNeighbors(Structure):
    _fields_ = [("row_count", c_size_t), ("starts", c_void_p), ("indices", c_void_p),
                ("max_collisions", c_size_t)]


class CSearch(Structure):
    _fields_ = [("size", c_size_t), ("batches", c_size_t), ("dimensions", c_size_t), ("points", c_void_p),
                ("point_count", c_size_t), ("queries", c_void_p), ("query_count", c_size_t),
                ("radius", c_float), ("max_collisions", c_int32), ("max_grid_dim", c_int32),
                ("exclude_self", c_int32), ("threads", c_int32)]


class CBatch(Structure):
    _fields_ = [("mesh", c_void_p), ("key", c_uint64), ("name", c_char_p), ("component", c_char_p),
                ("count", c_size_t), ("matrices", c_void_p), ("indices", c_void_p), ("ids", c_void_p),
                ("colors", c_void_p)]


class CVertex(Structure):
    _fields_ = [("position", c_float * 3), ("normal", c_float * 3), ("uv", c_float * 2),
                ("color", c_float * 4)]


class CPart(Structure):
    _fields_ = [("first_index", c_size_t), ("index_count", c_size_t), ("material", c_char_p),
                ("color", c_float * 4), ("metallic", c_float), ("roughness", c_float),
                ("emission", c_float * 3), ("texture", c_void_p), ("texture_size", c_size_t)]


class CTriangles(Structure):
    _fields_ = [("vertices", c_void_p), ("vertex_count", c_size_t), ("indices", c_void_p),
                ("index_count", c_size_t), ("parts", POINTER(POINTER(CPart)))]


class CSocket(Structure):
    _fields_ = [("size", c_size_t), ("name", c_char_p), ("type", c_int32), ("default_text", c_char_p),
                ("description", c_char_p), ("field", c_int32)]


class CNode(Structure):
    _fields_ = [("size", c_size_t), ("name", c_char_p), ("description", c_char_p),
                ("inputs", POINTER(POINTER(CSocket))), ("outputs", POINTER(POINTER(CSocket))),
                ("field", FieldFunction), ("run", RunFunction), ("user", c_void_p)]


class CNamedPath(Structure):
    _fields_ = [("name", c_char_p), ("path", c_char_p)]


class CCompileOptions(Structure):
    _fields_ = [("size", c_size_t), ("resolve", Resolve), ("user", c_void_p),
                ("nodes", POINTER(POINTER(CNode))), ("plugins", POINTER(c_char_p)),
                ("graphs", POINTER(CNamedPath))]


class CParameter(Structure):
    _fields_ = [("name", c_char_p), ("type", c_int32), ("field", c_int32), ("required", c_int32),
                ("description", c_char_p), ("default_text", c_char_p), ("default_value", c_void_p),
                ("min", c_double), ("max", c_double), ("choices", POINTER(c_char_p)), ("pieces", c_int32)]


class CSource(Structure):
    _fields_ = [("path", c_char_p), ("text", c_char_p)]


class CProgramInfo(Structure):
    _fields_ = [("description", c_char_p), ("start_frame", c_int32), ("end_frame", c_int32),
                ("fps", c_double), ("inputs", POINTER(POINTER(CParameter))),
                ("outputs", POINTER(POINTER(CParameter))), ("sources", POINTER(POINTER(CSource)))]


class CInstanceOptions(Structure):
    _fields_ = [("size", c_size_t), ("threads", c_int32), ("profile", c_int32), ("max_memory", c_size_t),
                ("timeout", c_double), ("engine", c_char_p), ("outputs", POINTER(c_char_p)),
                ("bake", c_char_p), ("replace_stale", c_int32), ("progress", Progress), ("user", c_void_p),
                ("cache_budget", c_size_t)]


class CHit(Structure):
    _fields_ = [("hit", c_int32), ("body", c_int32), ("id", c_int32), ("distance", c_float),
                ("position", c_float * 3), ("normal", c_float * 3)]


class CCost(Structure):
    _fields_ = [("node", c_char_p), ("type", c_char_p), ("runs", c_uint64), ("seconds", c_double),
                ("bytes_copied", c_uint64)]


class CReport(Structure):
    _fields_ = [("warnings", POINTER(POINTER(CDiagnostic))), ("profile", POINTER(POINTER(CCost))),
                ("peak_memory", c_size_t), ("frame_warnings", POINTER(POINTER(CDiagnostic))),
                ("cached_bytes", c_size_t)]


class CWriteOptions(Structure):
    _fields_ = [("size", c_size_t), ("width", c_int32), ("height", c_int32), ("camera", POINTER(c_float)),
                ("look_at", POINTER(c_float)), ("fov", c_double), ("color_by", c_char_p),
                ("pose", POINTER(c_double)), ("intrinsics", POINTER(c_double)), ("layer", c_char_p),
                ("id_by", c_char_p)]


class CPixels(Structure):
    _fields_ = [("size", c_size_t), ("color", c_void_p), ("depth", c_void_p), ("normals", c_void_p),
                ("ids", c_void_p)]


# A letter per argument: pointer, text, int32_t, size_t, float.
_ARGUMENTS = {
    "version": "", "last_error": "", "fail": "tt",
    "value_new": "ipp", "value_copy": "pp", "value_free": "p", "value_type": "ppp", "value_get": "pip",
    "value_write": "ptpp", "points_new": "pppp", "mesh_new": "pppp", "geometry_describe": "pttpp",
    "geometry_get": "ptttp", "geometry_set": "ptttp", "geometry_evaluate": "pttpp", "neighbors_get": "pp",
    "soft_volume_sample": "ppp", "compile": "ttpp", "program_free": "p", "program_describe": "pp",
    "program_parse": "pttp", "instance_new": "ppp", "instance_free": "p", "instance_set": "ptp",
    "instance_set_from": "pitp", "instance_evaluate": "pi", "instance_output": "ptp", "instance_cancel": "p",
    "instance_save": "ppp", "instance_restore": "pts", "instance_report": "pp", "instance_write": "ppiip",
    "instance_forget_before": "pi", "instance_update": "pp", "curves_new": "ppp", "sdf_sample": "pppp",
    "value_save": "ppp", "value_restore": "tsp", "value_render": "pppp", "find_neighbors": "pppp",
    "geometry_batches": "pp", "geometry_triangles": "pp", "instance_raycast": "ptppfip", "catalog": "ppp",
}


def _locate() -> tuple[Path | str, Path, Path]:
    """The library, the program and the shipped graphs: of a wheel, a checkout, or an install tree."""
    package = Path(__file__).resolve().parent
    above = package.parent.parent.parent
    if (package / "lib" / SONAME).exists():
        return package / "lib" / SONAME, package / "bin/scree", package / "share/scree/graphs"
    if (above / "CMakeLists.txt").exists():
        return above / "build/lib" / SONAME, above / "build/bin/scree", above / "graphs"
    found = [*above.parent.glob(f"lib*/{SONAME}"), *above.glob(f"*/{SONAME}")]
    return found[0] if found else SONAME, above.parent / "bin/scree", above.parent / "share/scree/graphs"


def _load(path: Path | str) -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as problem:
        in_checkout = (GRAPHS.parent / "tools/setup").exists()
        raise ImportError(f"cannot load Scree's library: {problem}\nhint: "
                          f"{'build it with tools/setup' if in_checkout else 'install Scree again'}, "
                          f"or set SCREE_LIBRARY to the path of {SONAME}") from None
    kinds: dict[str, Any] = {"p": c_void_p, "t": c_char_p, "i": c_int32, "s": c_size_t, "f": c_float}
    for name, letters in _ARGUMENTS.items():
        function = getattr(loaded, "scree_" + name)
        function.argtypes = [kinds[letter] for letter in letters]
        function.restype = None if name.endswith("_free") else c_int32
    loaded.scree_version.restype = c_char_p
    loaded.scree_last_error.restype = POINTER(CError)
    return loaded


_path, PROGRAM, GRAPHS = _locate()
library = _load(os.environ.get("SCREE_LIBRARY") or _path)


def encode(text: AnyPath | None) -> bytes | None:
    if text is None:
        return None
    encoded = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in encoded:
        raise ValueError("text cannot hold a zero byte")
    return encoded


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def int32(number: int) -> int:
    """ctypes would wrap it round without a word."""
    if not -2**31 <= number < 2**31:
        raise OverflowError(f"{number} does not fit in 32 bits")
    return number


def entries(pointers: Any) -> list[Any]:
    """Of a list that ends with NULL."""
    return list(takewhile(lambda entry: entry is not None and (isinstance(entry, bytes) or entry),
                          (pointers[i] for i in count())))


def terminated(kind: Any, items: Iterable[Any]) -> Any:
    """A C list, with its last entry of zeros."""
    listed = list(items)
    return (kind * (len(listed) + 1))(*listed)


class Handle:
    """Frees what the library made, once nothing refers to it. `keep` is what its callbacks need."""

    def __init__(self, free: Any, keep: Any = None) -> None:
        self._as_parameter_ = c_void_p()
        self._free = functools.partial(free, self._as_parameter_)
        self.keep = keep

    @property
    def out(self) -> Any:
        return ctypes.byref(self._as_parameter_)

    def __reduce__(self) -> Any:
        raise TypeError("a handle belongs to one process")

    # Not a method, because an interrupt that comes while Python code runs in __del__ is dropped.
    __del__: Any = property(operator.attrgetter("_free"))
