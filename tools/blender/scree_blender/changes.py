"""Edits of Blender's data that are taken back unless all of them succeed."""

from __future__ import annotations

from typing import Any, Callable, Iterable

import bpy  # type: ignore


def delete(blocks: Iterable[Any]) -> None:
    listed = list(blocks)
    # Blender would leave the shape keys behind.
    keys = [each.shape_keys for each in listed if getattr(each, "shape_keys", None)]
    bpy.data.batch_remove(listed + keys)


class Changes:
    def __init__(self) -> None:
        self._made: list[Any] = []
        self._reversals: list[Callable[[], object]] = []
        self._last: list[Callable[[], object]] = []

    def __enter__(self) -> Changes:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for action in self._last if failure is None else reversed(self._reversals):
            action()
        if failure is not None:
            delete(self._made)

    def made(self, data: Any) -> Any:
        self._made.append(data)
        return data

    def on_failure(self, action: Callable[[], object]) -> None:
        self._reversals.append(action)

    def on_success(self, action: Callable[[], object]) -> None:
        """For what cannot be taken back, and cannot fail."""
        self._last.append(action)

    def set(self, owner: Any, name: str, value: Any) -> None:
        before = getattr(owner, name)
        # Vectors and matrices are views of the property.
        if not isinstance(before, bpy.types.ID) and hasattr(before, "__len__"):
            before = before.copy() if hasattr(before, "copy") else before[:]
        self.on_failure(lambda: setattr(owner, name, before))
        setattr(owner, name, value)

    def tag(self, owner: Any, name: str, value: Any) -> None:
        """Sets a custom property."""
        before = owner.get(name)
        before = before.to_dict() if hasattr(before, "to_dict") else before
        self.on_failure(lambda: owner.pop(name) if before is None else owner.__setitem__(name, before))
        owner[name] = value
