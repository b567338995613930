"""Geometry Nodes that show vertices as particles or as instances, since bare vertices do not render."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore
import numpy as np

from .changes import Changes
from .matrices import decomposed
from .results import MADE
from .surface import POINT_COLOR, Array, Surface

_SHOWS = "scree_shows"


def _chain(changes: Changes, name: str, *kinds: str) -> tuple[Any, list[Any]]:
    """A tree whose geometry passes through nodes of these kinds, and those nodes."""
    tree = changes.made(bpy.data.node_groups.new(name, "GeometryNodeTree"))
    tree[MADE] = ""
    if bpy.app.version < (4, 0):
        for sockets in tree.inputs, tree.outputs:
            sockets.new("NodeSocketGeometry", "Geometry")
    else:
        for side in "INPUT", "OUTPUT":
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    chain = [tree.nodes.new(kind) for kind in ("NodeGroupInput", *kinds, "NodeGroupOutput")]
    for i, (before, node) in enumerate(zip(chain, chain[1:]), 1):
        node.location.x = 200 * i
        tree.links.new(before.outputs[0], node.inputs[0])
    return tree, chain[1:-1]


def _feed(tree: Any, socket: Any, name: str, kind: str) -> None:
    node = tree.nodes.new("GeometryNodeInputNamedAttribute")
    node.data_type, node.inputs["Name"].default_value = kind, name
    node.location.y = -150 * (len(tree.nodes) - 3)
    # Before version 4.1 it has an output for each type.
    tree.links.new(next(each for each in node.outputs if each.enabled), socket)


def show_as_particles(changes: Changes, target: Any, material: Any) -> None:
    tree = next((each for each in bpy.data.node_groups if each.get(_SHOWS) == material), None)
    if tree is None:
        tree, (points, painter) = _chain(changes, "Scree Particles", "GeometryNodeMeshToPoints",
                                         "GeometryNodeSetMaterial")
        tree[_SHOWS] = painter.inputs["Material"].default_value = material
        _feed(tree, points.inputs["Radius"], "radius", "FLOAT")
    target.modifiers.new("Particles", "NODES").node_group = tree


def instancing_tree(changes: Changes, shown: Any) -> Any:
    tree, (placer,) = _chain(changes, shown.name, "GeometryNodeInstanceOnPoints")
    reader = tree.nodes.new("GeometryNodeObjectInfo")
    reader.inputs["Object"].default_value, reader.location.y = shown, 250
    tree.links.new(reader.outputs["Geometry"], placer.inputs["Instance"])
    _feed(tree, placer.inputs["Rotation"], "angles", "FLOAT_VECTOR")
    _feed(tree, placer.inputs["Scale"], "scale", "FLOAT_VECTOR")
    return tree


def instancing_points(matrices: Array, colors: Array) -> Surface:
    """With the attributes that `instancing_tree` reads."""
    locations, turns, scales, _ = decomposed(matrices.astype(float), np.ones(3))
    cosine = np.hypot(turns[:, 0, 0], turns[:, 1, 0])
    is_locked = cosine < 1e-6
    about_x = np.where(is_locked, np.arctan2(-turns[:, 1, 2], turns[:, 1, 1]),
                       np.arctan2(turns[:, 2, 1], turns[:, 2, 2]))
    about_z = np.where(is_locked, 0, np.arctan2(turns[:, 1, 0], turns[:, 0, 0]))
    angles = np.stack([about_x, np.arctan2(-turns[:, 2, 0], cosine), about_z], 1)
    return Surface("points", locations.astype(np.float32), attributes={
        ("point", "v@angles"): angles.astype(np.float32), ("point", "v@scale"): scales.astype(np.float32),
        POINT_COLOR: colors})
