"""Matrices of 4 x 4, which act on columns. Where an argument is plural, it is a stack of them."""

from __future__ import annotations

from typing import Any

import numpy as np
from mathutils import Matrix  # type: ignore

from .surface import Array


def parent_space(target: Any) -> Array:
    """The matrix that an object's own location, rotation and scale are multiplied by."""
    if target.parent is None:
        return np.identity(4)
    if target.parent_type == "OBJECT" and target.parent.type != "CURVE":
        return np.array(target.parent.matrix_world @ target.matrix_parent_inverse, float)
    return np.asarray(np.array(target.matrix_world, float) @ np.linalg.pinv(np.array(target.matrix_basis)))


def decomposed(matrices: Array, signs: Array) -> tuple[Array, Array, Array, bool]:
    """Locations, 3 x 3 rotations and scales, and whether they give the matrices back, as they do unless
    there is shear. The scales have these signs where they can."""
    linear = matrices[:, :3, :3]
    scales = np.linalg.norm(linear, axis=1) * signs
    scales[np.linalg.det(linear) * scales.prod(axis=1) < 0, 0] *= -1
    left, _, right = np.linalg.svd(linear / np.where(scales == 0, 1, scales)[:, None])
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    rotations = left @ right
    errors = np.linalg.norm(rotations * scales[:, None] - linear, axis=1)
    return matrices[:, :3, 3], rotations, scales, bool((errors <= 2e-4 * abs(scales)).all())


def rigid_part(matrix: Array) -> Array:
    pose = np.identity(4)
    locations, rotations, _, _ = decomposed(matrix[None], np.ones(3))
    pose[:3, :3], pose[:3, 3] = rotations[0], locations[0]
    return pose


def quaternion_of(rotation: Array) -> Any:
    return Matrix(rotation[:3, :3].tolist()).to_quaternion()


def is_flat(matrix: Array) -> bool:
    """Whether a scale of zero keeps it from being inverted."""
    return bool(np.linalg.matrix_rank(matrix[:3, :3], tol=1e-12) < 3)
