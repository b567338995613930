"""The neighbor search of particle_collision, on plain arrays."""

from __future__ import annotations

import ctypes
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import check, invalid
from ._library import CSearch, int32, library


class NeighborLists(NamedTuple):
    """`neighbors` has a row of indices for each query, filled up with -1. Point i of those that it speaks
    of is points[order[i]]."""

    neighbors: NDArray[np.int64]
    order: NDArray[np.int64]


def _cloud(values: ArrayLike, name: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim not in (2, 3):
        raise invalid(f"'{name}' has the shape {array.shape}, and needs (n, d) or (batches, n, d)")
    if array.dtype.kind not in "iuf":
        raise invalid(f"'{name}' takes numbers, not {array.dtype.name}")
    return array


def _in_single_precision(points: NDArray[Any], *others: NDArray[Any]) -> list[NDArray[np.float32]]:
    """Wider numbers are moved to the origin first, or a survey's coordinates would lose their millimeters."""
    clouds = [points, *others]
    if points.size > 0 and any(not np.can_cast(cloud.dtype, np.float32) for cloud in clouds):
        sample = points[..., ::points.shape[-2] // 64 + 1, :].astype(np.float64)
        middle = np.sort(sample, axis=-2)[..., None, sample.shape[-2] // 2, :]
        clouds = [cloud - np.where(np.isfinite(middle), middle, 0) for cloud in clouds]
    return [np.ascontiguousarray(cloud, np.float32) for cloud in clouds]


def find_neighbors(points: ArrayLike, radius: float, *, queries: ArrayLike | None = None,
                   max_collisions: int = 128, include_self: bool = True, sort: bool = False,
                   max_grid_dim: int | None = None, threads: int = 0) -> NeighborLists:
    """For each query, or else each point, the points within the radius, in 1 to 8 dimensions.

    The arrays have the shape (n, d), or (batches, n, d) for clouds that are searched apart. `sort` orders
    the points by their cell in a grid. A row that would be too long keeps the nearest, with a warning.
    """
    clouds = [_cloud(points, "points")] + ([] if queries is None else [_cloud(queries, "queries")])
    *batches, point_count, dimensions = clouds[0].shape
    query_count = clouds[-1].shape[-2]
    if clouds[-1].shape != (*batches, query_count, dimensions):
        raise invalid(f"'queries' has the shape {clouds[-1].shape}, which does not suit points of the shape "
                      f"{clouds[0].shape}: only their counts may differ")
    for name, number in ("max_collisions", max_collisions), ("max_grid_dim", max_grid_dim):
        if number is not None and number < 1:
            raise invalid(f"'{name}' must be at least 1, not {number}")
    clouds = _in_single_precision(*clouds)
    search = CSearch(ctypes.sizeof(CSearch), batches[0] if batches else 1, dimensions, clouds[0].ctypes.data,
                     point_count, None if queries is None else clouds[1].ctypes.data, query_count, radius,
                     int32(max_collisions), int32(max_grid_dim or 0), not include_self, int32(threads))
    rows = np.empty((*batches, query_count, max_collisions), np.int64)
    order = np.empty((*batches, point_count), np.int64)
    if not sort:
        order[:] = np.arange(point_count)
    truncated = ctypes.c_size_t()
    check(library.scree_find_neighbors(ctypes.byref(search), rows.ctypes.data,
                                       order.ctypes.data if sort else None, ctypes.byref(truncated)))
    if truncated:
        warnings.warn(f"some points have more than max_collisions = {max_collisions} neighbors, and keep the "
                      "nearest", RuntimeWarning, stacklevel=2)
    return NeighborLists(rows, order)
