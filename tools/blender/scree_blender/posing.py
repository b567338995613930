"""Puts objects where a result has them, through their own channels where those can say it."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore
import numpy as np
from mathutils import Euler, Matrix  # type: ignore

from .engine import Problem
from .keys import curves_of, write_keys
from .matrices import decomposed, quaternion_of
from .results import CHANNELS, CONSTRAINT, Result, action_of, is_ours, require_editable
from .surface import Array

_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_PATHS = set(CHANNELS)
_DELTA_PATHS = {"delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"}


def _overriding(target: Any) -> str | None:
    """What would have the last word over new keys."""
    animation = target.animation_data
    if any(each.enabled and each.influence > 0 and not each.name.startswith(CONSTRAINT)
           for each in target.constraints):
        return "constraints"
    if animation is None:
        return None
    if any(each.data_path in _PATHS | _DELTA_PATHS and not each.mute for each in animation.drivers):
        return "drivers"
    if any(each.strips and not each.mute for each in animation.nla_tracks):
        return "NLA strips"
    is_blended = animation.action_influence < 1 or animation.action_blend_type != "REPLACE"
    return "blended keys" if is_blended or any(each.data_path in _DELTA_PATHS
                                               for each in curves_of(target)) else None


def _require_movable(target: Any, is_bake: bool) -> None:
    require_editable(target)
    body, world = target.rigid_body, bpy.context.scene.rigidbody_world
    if body and world and world.enabled and body.type == "ACTIVE" and body.enabled and not body.kinematic:
        raise Problem(f"'{target.name}' is one of Blender's rigid bodies, which would overrule the result. "
                      "Remove that, or check Animated in its Rigid Body settings")
    if is_bake:
        return
    if is_ours(action_of(target)) or CONSTRAINT in target.constraints:
        raise Problem(f"'{target.name}' has a bake, so it would not stay where it is put. Remove that first")
    is_keyed = any(each.data_path in _PATHS and not each.mute for each in curves_of(target))
    if reason := "keyframes" if is_keyed else _overriding(target):
        raise Problem(f"'{target.name}' has {reason}, so it would not stay where it is put. Leave it out, "
                      "or clear them")


def _rotation_channel(target: Any, rotations: Array) -> tuple[str, Array]:
    """In the object's own mode, with each value as near as it can be to the one before."""
    mode, rows = target.rotation_mode, []
    path = _ROTATIONS.get(mode, "rotation_euler")
    if path == "rotation_euler":
        rotations = np.array(Euler(target.delta_rotation_euler, mode).to_matrix()).T @ rotations
        angles = target.rotation_euler.copy()
        for rotation in rotations.tolist():
            angles = Matrix(rotation).to_euler(mode, angles)
            rows.append(angles[:])
        return path, np.array(rows)
    if mode == "QUATERNION":
        rotations = np.array(target.delta_rotation_quaternion.normalized().to_matrix()).T @ rotations
    turn = target.rotation_quaternion.copy()
    for rotation in rotations:
        following = quaternion_of(rotation)
        turn = following if following.dot(turn) >= 0 else -following
        rows.append(turn[:])
    return path, np.array(rows) if mode == "QUATERNION" else _axis_angles(np.array(rows))


def _axis_angles(turns: Array) -> Array:
    """The axis keeps its side and the angle counts on, so that a spin has no jumps."""
    sines = np.linalg.norm(turns[:, 1:], axis=1)
    turned = np.flatnonzero(sines > 1e-6)
    if len(turned) == 0:
        return np.tile([0.0, 0, 1, 0], (len(turns), 1))
    axes = turns[turned, 1:] / sines[turned, None]
    axes[1:] *= np.cumprod(np.where((axes[1:] * axes[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    axes = axes[np.minimum(np.searchsorted(turned, np.arange(len(turns))), len(turned) - 1)]
    return np.column_stack([np.unwrap(2 * np.arctan2((turns[:, 1:] * axes).sum(axis=1), turns[:, 0])), axes])


def _write(result: Result, target: Any, frames: Array | None, locations: Array, rotations: Array,
           scales: Array) -> None:
    channels = dict([("location", locations - np.array(target.delta_location)),
                     _rotation_channel(target, rotations), ("scale", scales / np.array(target.delta_scale))])
    keyed = set()
    if frames is not None:
        result.remember(target)
        keyed = {each.data_path for each in curves_of(target)}
    for path, values in channels.items():
        if path == "scale" and np.allclose(values, target.scale, rtol=1e-5, atol=0):
            values = np.broadcast_to(target.scale, values.shape)
        if result.is_new(target):
            setattr(target, path, values[0].tolist())
        else:
            result.changes.set(target, path, values[0].tolist())
        is_needed = path != "scale" or path in keyed or not np.allclose(values, values[0], rtol=1e-5, atol=0)
        if frames is not None and is_needed:
            for index, column in enumerate(values.T):
                write_keys(result, target, path, index, frames, column)


def _follow(result: Result, target: Any, frames: Array | None, motions: Array, rest: Array) -> None:
    """A last constraint copies the matrix from an empty. Only a parent can give that one shear."""
    mover, holder = (result.add(bpy.data.objects.new(f"{target.name} {role}", None))
                     for role in ("motion", "pose"))
    mover.rotation_mode = "QUATERNION"
    mover.empty_display_size = holder.empty_display_size = max(target.dimensions) / 4
    holder.parent, holder.matrix_parent_inverse = mover, Matrix(rest.tolist())
    _write(result, mover, frames, *decomposed(motions, np.ones(3))[:3])
    result.remember(target)
    constraint = target.constraints.new("COPY_TRANSFORMS")
    result.changes.on_failure(lambda: target.constraints.remove(constraint))
    constraint.name, constraint.target = CONSTRAINT, holder


def pose(result: Result, target: Any, frames: Array | None, motions: Array, rest: Array,
         spaces: Array) -> None:
    """Gives it the matrices `motions @ rest` in the world, where `spaces` are what its parent gives it."""
    if not result.is_new(target):
        _require_movable(target, frames is not None)
    matrices = np.linalg.pinv(spaces) @ motions @ rest
    signs = np.where(np.array(target.scale) * np.array(target.delta_scale) < 0, -1.0, 1.0)
    locations, rotations, scales, is_exact = decomposed(matrices, signs)
    reason = _overriding(target)
    if is_exact and reason is None:
        return _write(result, target, frames, locations, rotations, scales)
    if frames is None and target.parent is not None:
        # The parent's uneven scale would shear it, so the parent inverse takes up the difference.
        _write(result, target, None, locations, rotations, scales)
        basis = np.identity(4)
        basis[:3, :3], basis[:3, 3] = rotations[0] * scales[0], locations[0]
        inverse = np.array(target.matrix_parent_inverse) @ matrices[0] @ np.linalg.pinv(basis)
        return result.changes.set(target, "matrix_parent_inverse", Matrix(inverse.tolist()))
    _follow(result, target, frames, motions, rest)
    result.notes.append(f"'{target.name}' has {reason or 'shear'}, so it follows an empty through the "
                        f"constraint '{CONSTRAINT}'")
