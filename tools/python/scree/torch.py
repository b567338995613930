"""The neighbor search as layers for PyTorch.

    locs, velocities, idxs, neighbors = ParticleCollision(3, 0.1)(locs, velocities)
    locs, velocities = ReorderData(reverse=True)(idxs, locs, velocities)
"""

from __future__ import annotations

from typing import Any

try:
    import torch
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"scree.torch needs PyTorch: {missing}\nhint: install it, or use "
                              "scree.find_neighbors on NumPy arrays", name=missing.name) from missing

from ._errors import invalid
from ._search import find_neighbors

__all__ = ["ParticleCollision", "ReorderData"]


def _check(name: str, tensor: torch.Tensor, *sides: int | str) -> None:
    """A side that is given by a letter may have any size."""
    if not isinstance(tensor, torch.Tensor):
        raise TypeError(f"'{name}' must be a torch.Tensor, not {type(tensor).__name__}")
    if tensor.dim() != len(sides) or any(size != side for size, side in zip(tensor.shape, sides)
                                         if not isinstance(side, str)):
        raise invalid(f"'{name}' has the shape {tuple(tensor.shape)}, and needs "
                      f"({', '.join(map(str, sides))})")


def _check_device(name: str, tensor: torch.Tensor, locs: torch.Tensor) -> None:
    if tensor.device != locs.device:
        raise invalid(f"'{name}' is on the device {tensor.device}, but 'locs' is on {locs.device}")


def _coordinates(name: str, tensor: torch.Tensor) -> Any:
    if tensor.device.type != "cpu":
        raise invalid(f"'{name}' is on the device {tensor.device}, but the search runs on the CPU: "
                      f"pass {name}.cpu()")
    if not tensor.is_floating_point():
        raise invalid(f"'{name}' takes floating-point numbers, not {tensor.dtype}")
    return (tensor if tensor.dtype == torch.float64 else tensor.float()).detach().numpy()


def _reordered(order: torch.Tensor, *tensors: torch.Tensor | None) -> list[torch.Tensor]:
    return [each.gather(1, order.unsqueeze(2).expand_as(each)) for each in tensors if each is not None]


class ParticleCollision(torch.nn.Module):
    """Sorts particles by their cell in a grid, and lists those within `radius` of each."""

    def __init__(self, ndim: int, radius: float, max_grid_dim: int = 96, max_collisions: int = 128,
                 include_self: bool = True) -> None:
        super().__init__()
        if not 1 <= ndim <= 8:
            raise invalid(f"'ndim' must be from 1 to 8, not {ndim}")
        self.ndim = ndim
        self.radius = radius
        self.max_grid_dim = max_grid_dim
        self.max_collisions = max_collisions
        self.include_self = include_self
        self(torch.zeros(1, 1, ndim, device="cpu"))  # The search knows which of the other values it takes.

    def forward(self, locs: torch.Tensor, data: torch.Tensor | None = None,
                qlocs: torch.Tensor | None = None) -> tuple[torch.Tensor, ...]:
        """Takes B x N x D, B x N x K and B x M x D. Returns `locs` reordered, `data` likewise if it is given,
        `idxs` (B x N: each particle's old index), and `neighbors` (B x N or M x max_collisions: new indices,
        filled up with -1)."""
        if torch.jit.is_tracing():  # type: ignore
            raise invalid("ParticleCollision cannot be traced: its results would be recorded as constants")
        _check("locs", locs, "B", "N", self.ndim)
        points, queries = _coordinates("locs", locs), None
        if data is not None:
            _check("data", data, *locs.shape[:2], "K")
            _check_device("data", data, locs)
        if qlocs is not None:
            _check("qlocs", qlocs, len(locs), "M", self.ndim)
            queries = _coordinates("qlocs", qlocs)
        found = find_neighbors(points, self.radius, queries=queries, max_collisions=self.max_collisions,
                               include_self=self.include_self, sort=True, max_grid_dim=self.max_grid_dim,
                               threads=torch.get_num_threads())
        idxs = torch.from_numpy(found.order)
        return (*_reordered(idxs, locs, data), idxs, torch.from_numpy(found.neighbors))

    def extra_repr(self) -> str:
        return (f"ndim={self.ndim}, radius={self.radius}, max_grid_dim={self.max_grid_dim}, "
                f"max_collisions={self.max_collisions}, include_self={self.include_self}")


class ReorderData(torch.nn.Module):
    """Puts particles into the order of ParticleCollision's `idxs`, or with `reverse` back from it."""

    def __init__(self, reverse: bool = False) -> None:
        super().__init__()
        self.reverse = reverse

    def forward(self, idxs: torch.Tensor, locs: torch.Tensor, data: torch.Tensor | None = None) -> Any:
        """Returns `locs` reordered, or with `data` a tuple of both. It runs on any device."""
        _check("locs", locs, "B", "N", "D")
        _check("idxs", idxs, *locs.shape[:2])
        _check_device("idxs", idxs, locs)
        if data is not None:
            _check("data", data, *locs.shape[:2], "K")
            _check_device("data", data, locs)
        if idxs.is_floating_point() or idxs.is_complex() or idxs.dtype == torch.bool:
            raise invalid(f"'idxs' takes integers, not {idxs.dtype}")
        order, count = idxs.long(), idxs.shape[1]
        inverse = torch.full_like(order, -1)
        if ((order >= 0) & (order < count)).all():
            inverse.scatter_(1, order, torch.arange(count, device=order.device).expand_as(order))
        if (inverse < 0).any():
            raise invalid(f"each row of 'idxs' must hold every index from 0 to {count - 1} once")
        results = _reordered(inverse if self.reverse else order, locs, data)
        return results[0] if data is None else tuple(results)

    def extra_repr(self) -> str:
        return f"reverse={self.reverse}"
