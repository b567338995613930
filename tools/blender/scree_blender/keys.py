"""Keyframes and shape keys."""

from __future__ import annotations

import math
from typing import Any, Iterator, Sequence

import bpy  # type: ignore
import numpy as np

from .results import BAKED, MADE, Result
from .surface import Array

# The numbers behind Keyframe.interpolation.
_CONSTANT, _LINEAR = 0, 1


def curves_of(owner: Any) -> list[Any]:
    """Of the owner's present action."""
    animation = owner.animation_data
    if animation is None or animation.action is None:
        return []
    if bpy.app.version < (4, 4):
        return list(animation.action.fcurves)
    bags = [strip.channelbag(animation.action_slot) for layer in animation.action.layers
            for strip in layer.strips if animation.action_slot]
    return [curve for bag in bags if bag for curve in bag.fcurves]


def _curve(action: Any, owner: Any, path: str, index: int) -> Any:
    if bpy.app.version < (4, 4):
        return action.fcurves.find(path, index=index) or action.fcurves.new(path, index=index)
    return action.fcurve_ensure_for_datablock(owner, path, index=index)


def write_keys(result: Result, owner: Any, path: str, index: int, frames: Array, values: Array,
               steps: bool = False) -> None:
    """They replace the channel from their first frame on. Before that, it keeps its values."""
    curve = _curve(result.action_for(owner), owner, path, index)
    points = curve.keyframe_points
    if len(points) > 0 and not curve.mute:
        before = np.arange(math.floor(points[0].co.x), math.ceil(frames[0]))
        frames = np.concatenate([before, frames])
        values = np.concatenate([[curve.evaluate(frame) for frame in before.tolist()], values])
    points.clear()
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    curve.mute, curve.extrapolation = False, "CONSTANT"

    values = np.asarray(values, np.float32)
    changes = values[1:] != values[:-1]
    needed = np.concatenate([[True], changes])
    if not steps:
        needed[:-1] |= changes
    points.add(int(needed.sum()))
    points.foreach_set("co", np.stack([frames[needed], values[needed]], 1).astype(np.float32).ravel())
    points.foreach_set("interpolation", [_CONSTANT if steps else _LINEAR] * len(points))
    curve.update()


def write_visibility(result: Result, target: Any, frames: Array, steps: Sequence[int]) -> None:
    """Shows it on these steps alone. Each lasts from half a step before it, for the sake of motion blur."""
    hidden = np.ones(len(frames))
    hidden[list(steps)] = 0
    starts = np.concatenate([frames[:1], (frames[1:] + frames[:-1]) / 2])
    result.remember(target)
    never_renders = target[BAKED]["hide_render"] if BAKED in target else target.hide_render
    for path in ["hide_viewport"] if never_renders else ["hide_viewport", "hide_render"]:
        if not result.is_new(target):
            # A redraw applies the keys, which a canceled run must take back too.
            result.changes.set(target, path, getattr(target, path))
        write_keys(result, target, path, 0, starts, hidden, steps=True)


def write_shape_keys(result: Result, target: Any, frames: Array | None,
                     positions: Sequence[Array]) -> Iterator[None]:
    """A key for each frame on which it has moved. Without frames, one key that is fully on."""
    target.shape_key_add(name="Basis", from_mix=False)
    keys = target.data.shape_keys
    keys[MADE] = result.token
    starts = [0, *(i for i in range(1, len(positions)) if (positions[i] != positions[i - 1]).any())]
    for start, end in zip(starts, [*starts[1:], len(positions)]):
        key = target.shape_key_add(name="Scree" if frames is None else f"Scree {frames[start]:g}",
                                   from_mix=False)
        key.data.foreach_set("co", positions[start].ravel())
        key.value = float(len(starts) == 1)
        if frames is not None and len(starts) > 1:
            steps = np.arange(max(start - 1, 0), min(end + 1, len(positions)))
            write_keys(result, keys, key.path_from_id("value"), 0, frames[steps],
                       (steps >= start) & (steps < end))
        yield
