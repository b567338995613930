"""NumPy arrays on their way into the library, and views of its memory."""

from __future__ import annotations

import ctypes
import warnings
from typing import Any, Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Callbacks, invalid
from ._library import PARTS, TYPES, CArray, Sink, decode, encode


class _Memory:
    """NumPy holds it as an array's base, and so keeps the owner alive."""

    def __init__(self, owner: object, interface: dict[str, Any]) -> None:
        self.owner = owner
        self.__array_interface__ = interface


def view(owner: object, address: int | None, dtype: Any, shape: tuple[int, ...],
         strides: tuple[int, ...] | None = None, writable: bool = False) -> NDArray[Any]:
    if not address or 0 in shape:
        return read_only(np.empty(shape, dtype))
    return np.asarray(_Memory(owner, {"version": 3, "data": (address, not writable), "shape": shape,
                                      "strides": strides, "typestr": np.dtype(dtype).str}))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def poured(call: Callable[[Any], None]) -> bytes:
    """What a call passes to the sink that it is given."""
    pieces: list[bytes] = []
    # ctypes.string_at takes its size as a C int.
    call(Callbacks().wrap(Sink, lambda data, count: pieces.append(
        view(None, data, np.uint8, (count,)).tobytes())))
    return b"".join(pieces)


def places(values: ArrayLike, name: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape[-1:] != (3,):
        raise invalid(f"'{name}' has the shape {array.shape}, and needs (..., 3)")
    return array


def word_type(type: str) -> Any:
    return np.int32 if type in ("bool", "int", "string", "geometry") else np.float32


def from_c(array: CArray, owner: object) -> NDArray[Any]:
    """A view, but for strings. Of instances it gives the rows."""
    type = TYPES[array.type]
    parts = PARTS.get(type, 1)
    if parts > 1:
        return view(owner, array.data, np.float32, (array.count, parts), (array.stride, array.part_stride))
    if type == "bool":
        low_byte = 0 if np.little_endian else 3
        return view(owner, array.data and array.data + low_byte, np.bool_, (array.count,), (array.stride,))
    words = view(owner, array.data, word_type(type), (array.count,), (array.stride,))
    if type != "string":
        return words
    texts = np.array([decode(ctypes.string_at(array.table[i])) for i in range(array.table_size)], object)
    return read_only(texts[words])


def numbers(values: ArrayLike, type: str, what: str) -> NDArray[Any]:
    """As 32-bit words of this type. Only widening is implicit."""
    array = np.asarray(values)
    if array.size > 0 and array.dtype.kind not in {"bool": "b", "int": "biu"}.get(type, "biuf"):
        raise invalid(f"{what} takes values of type {type}, not {array.dtype.name}")
    if type == "int" and array.size > 0 and not -2**31 <= int(array.min()) <= int(array.max()) < 2**31:
        raise invalid(f"{what} has a value that does not fit in 32 bits")
    return array.astype(word_type(type), copy=False)


def _type_of(array: NDArray[Any], what: str) -> str:
    if array.ndim == 2 and array.shape[1] in (3, 4):
        return "vector" if array.shape[1] == 3 else "rotation"
    if array.ndim != 1:
        raise invalid(f"{what} has the shape {array.shape}, and needs (n,), (n, 3) or (n, 4)")
    return {"b": "bool", "i": "int", "u": "int", "U": "string", "O": "string"}.get(array.dtype.kind, "float")


def check_rotations(array: NDArray[Any], name: str, is_declared: bool) -> None:
    """The library normalizes quaternions, which would ruin tangents, planes or colors with an alpha."""
    if array.ndim != 2 or array.shape[1] != 4 or array.dtype.kind not in "biuf":
        return
    lengths = np.linalg.norm(array.astype(np.float64), axis=1)
    wrong = np.flatnonzero(~(abs(lengths - 1) <= 0.01))
    if len(wrong) == 0:
        return
    fault = f"row {wrong[0]} of '{name}' has the length {lengths[wrong[0]]:.4g}"
    if not is_declared:
        raise invalid(f"an array of the shape (n, 4) holds rotations, but {fault}: store other values as an "
                      f"(n, 3) and an (n,) array, or name it 'r@{name}' to have it normalized")
    warnings.warn(f"{fault}, and is normalized to make it a rotation", RuntimeWarning, stacklevel=3)


def check_positions(array: NDArray[Any]) -> None:
    """Map coordinates are far larger than their differences, which 32 bits would lose."""
    if array.dtype != np.float64 or array.size == 0 or not 1e4 < np.abs(array).max() < 1e38:
        return
    error = np.abs(array - array.astype(np.float32)).max()
    if error > 1e-5 * (array.max(0) - array.min(0)).max():
        warnings.warn(f"positions have 32 bits, which moves these by up to {error:.2g}: subtract an origin "
                      "near them first", RuntimeWarning, stacklevel=4)


def check_colors(array: NDArray[Any], name: str) -> None:
    if array.ndim == 2 and array.shape[1] == 4:
        raise invalid(f"'{name}' takes the shape (n, 3): store a fourth column as 'f@alpha'")
    if array.dtype == np.uint8 and array.size > 0 and array.max() > 1:
        warnings.warn(f"'{name}' is linear RGB from 0 to 1, but was given bytes: convert them first, as with "
                      "(bytes / 255) ** 2.2", RuntimeWarning, stacklevel=3)


def to_c(values: ArrayLike, what: str, wanted: str = "") -> Any:
    """A pointer to a scree_array, which keeps its memory alive. `wanted` settles only what the values leave
    open: the type of an empty list, and whether three parts are a color."""
    array = np.asarray(values)
    type = _type_of(array, what)
    if wanted and (array.shape == (0,) or (type, wanted) == ("vector", "color")):
        type = wanted
    if type == "string":
        if not all(isinstance(text, str) for text in array):
            raise invalid(f"{what} must hold numbers alone or strings alone")
        return table_to_c("string", [encode(text) for text in array], None, what)
    words = numbers(array, type, what)
    if 0 in words.strides:  # To the library, a stride of 0 means packed.
        words = words.copy()
    described = CArray(TYPES.index(type), len(words), words.ctypes.data, *words.strides)
    described.memory = words
    return ctypes.byref(described)


def table_to_c(type: str, table: Sequence[Any], rows: ArrayLike | None, what: str) -> Any:
    entries = ((ctypes.c_char_p if type == "string" else ctypes.c_void_p) * len(table))(*table)
    described = CArray(TYPES.index(type), len(table), table_size=len(table),
                       table=ctypes.cast(entries, ctypes.POINTER(ctypes.c_void_p)))
    if rows is not None:
        described.memory = np.ravel(numbers(rows, "int", what))
        described.count, described.data = len(described.memory), described.memory.ctypes.data
    return ctypes.byref(described)
