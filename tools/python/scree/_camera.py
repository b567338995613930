"""Cameras, and the pictures that they take."""

from __future__ import annotations

import ctypes
import math
from ctypes import POINTER, byref, c_double, c_float
from dataclasses import dataclass
from typing import Any, Iterable, Sequence, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import places, read_only
from ._errors import Diagnostic, check, diagnostics_of, invalid
from ._library import AnyPath, CDiagnostic, CPixels, CWriteOptions, Handle, Layer, encode, int32, library


def _numbers(values: ArrayLike, name: str, *shapes: tuple[int, ...]) -> NDArray[np.float64]:
    array = np.asarray(values)
    if array.shape not in shapes:
        raise invalid(f"'{name}' has the shape {array.shape}, and needs {' or '.join(map(str, shapes))}")
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise invalid(f"'{name}' must hold finite numbers")
    return array.astype(np.float64)


def _size(size: Sequence[int]) -> tuple[int, int]:
    sides = _numbers(size, "size", (2,))
    if (sides < 1).any() or (sides % 1).any():
        raise invalid(f"a camera's size is a width and a height in whole pixels, not {size}")
    return int(sides[0]), int(sides[1])


class Camera:
    """A pinhole camera with OpenCV's conventions: X to the right, Y down and Z ahead, and the middle of the
    top left pixel at (0, 0).

    `size` is the width and the height. `pose` leads from the camera's axes to the world's, and has the shape
    (4, 4) or (3, 4). `intrinsics` is the matrix [[fx, 0, cx], [0, fy, cy], [0, 0, 1]].
    """

    def __init__(self, size: tuple[int, int], pose: ArrayLike, intrinsics: ArrayLike) -> None:
        self.size = _size(size)
        given = _numbers(pose, "pose", (4, 4), (3, 4))
        if len(given) == 4 and not np.allclose(given[3], [0, 0, 0, 1]):
            raise invalid("the last row of 'pose' must be 0, 0, 0, 1: is it transposed?")
        self.pose: NDArray[np.float64] = read_only(np.vstack([given[:3], [0, 0, 0, 1]]))
        self.intrinsics: NDArray[np.float64] = read_only(_numbers(intrinsics, "intrinsics", (3, 3)))
        if self.intrinsics[0, 1] or self.intrinsics[1, 0] or list(self.intrinsics[2]) != [0, 0, 1]:
            raise invalid("'intrinsics' must have the form [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")

    @staticmethod
    def looking_at(position: ArrayLike, target: ArrayLike, size: tuple[int, int] = (640, 480), *,
                   fov: float = 40, up: ArrayLike = (0, 0, 1)) -> Camera:
        """`fov` is vertical, in degrees. One that looks along `up` has the world's Y at the top, or its Z."""
        width, height = _size(size)
        if not 0 < fov < 180:
            raise invalid(f"'fov' must be between 0 and 180 degrees, not {fov}")
        eye = _numbers(position, "position", (3,))
        ahead = _numbers(target, "target", (3,)) - eye
        if not ahead.any():
            raise invalid("the camera cannot look at its own position")
        ahead /= np.linalg.norm(ahead)
        sides = np.cross(ahead, np.vstack([_numbers(up, "up", (3,)), [0, 1, 0], [0, 0, 1]]))
        right = next(side / np.linalg.norm(side) for side in sides if np.linalg.norm(side) > 1e-9)
        focal = height / 2 / math.tan(math.radians(fov) / 2)
        return Camera(size, np.column_stack([right, np.cross(ahead, right), ahead, eye]),
                      np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]))

    def project(self, positions: ArrayLike) -> NDArray[np.float64]:
        """The column, the row and the depth of positions of the shape (..., 3)."""
        seen = (places(positions, "positions") - self.pose[:3, 3]) @ self.pose[:3, :3] @ self.intrinsics.T
        with np.errstate(divide="ignore", invalid="ignore"):
            seen[..., :2] /= seen[..., 2:]
        return np.asarray(seen)

    def __repr__(self) -> str:
        return f"Camera({self.size}, {self.pose.tolist()}, {self.intrinsics.tolist()})"


@dataclass(frozen=True, eq=False)
class Shot:
    """Rows count from the top. `color` is sRGB, `depth` is along the camera's axis, and `normals` are in the
    world's axes. Where there is nothing, the depth is infinite and the id is -1. A layer that was not asked
    for has no rows."""

    color: NDArray[np.uint8]
    depth: NDArray[np.float32]
    normals: NDArray[np.float32]
    ids: NDArray[np.int32]
    warnings: tuple[Diagnostic, ...]


def write_options(size: tuple[int, int] = (0, 0), camera: Camera | Sequence[float] | None = None,
                  look_at: Sequence[float] | None = None, fov: float = 0, color_by: str | None = None,
                  layer: Layer | None = None, id_by: str | None = None) -> Any:
    options = CWriteOptions(ctypes.sizeof(CWriteOptions), fov=fov, color_by=encode(color_by),
                            layer=encode(layer), id_by=encode(id_by))
    if isinstance(camera, Camera):
        if tuple(size) not in ((0, 0), camera.size):
            raise invalid(f"the camera has the size {camera.size}, so leave out 'size'")
        size = camera.size
        options.pose = (c_double * 12)(*camera.pose[:3].ravel())
        options.intrinsics = (c_double * 4)(*camera.intrinsics[[0, 1, 0, 1], [0, 1, 2, 2]])
    elif camera is not None:
        options.camera = (c_float * 3)(*camera)
    if look_at is not None:
        options.look_at = (c_float * 3)(*look_at)
    options.width, options.height = map(int32, size)
    return byref(options)


def write(value: Handle, path: AnyPath, options: Any) -> tuple[Diagnostic, ...]:
    warnings = POINTER(POINTER(CDiagnostic))()
    check(library.scree_value_write(value, encode(path), options, byref(warnings)))
    return diagnostics_of(warnings)


def render(value: Handle, camera: Camera, layers: Iterable[Layer], color_by: str | None,
           id_by: str | None) -> Shot:
    if not isinstance(camera, Camera):
        raise TypeError(f"'camera' must be a scree.Camera, not {type(camera).__name__}")
    wanted: set[str] = {layers} if isinstance(layers, str) else set(layers)
    for unknown in wanted.difference(get_args(Layer)):
        raise invalid(f"there is no layer '{unknown}', only {', '.join(get_args(Layer))}")
    options = write_options(camera=camera, color_by=color_by, id_by=id_by)
    width, height = camera.size

    def room(layer: Layer, dtype: Any, *parts: int) -> NDArray[Any]:
        return np.empty((height if layer in wanted else 0, width, *parts), dtype)

    arrays = (room("color", np.uint8, 3), room("depth", np.float32), room("normals", np.float32, 3),
              room("ids", np.int32))
    pixels = CPixels(ctypes.sizeof(CPixels), *(each.ctypes.data if len(each) else None for each in arrays))
    warnings = POINTER(POINTER(CDiagnostic))()
    check(library.scree_value_render(value, options, byref(pixels), byref(warnings)))
    return Shot(*arrays, diagnostics_of(warnings))
