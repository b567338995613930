"""Shows vertices as particles, since bare vertices do not render."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore

from .changes import Changes

_SHOWS = "scree_shows"


def _tree(changes: Changes, material: Any) -> Any:
    tree = changes.made(bpy.data.node_groups.new("Scree Particles", "GeometryNodeTree"))
    tree[_SHOWS] = material
    if bpy.app.version < (4, 0):
        for sockets in tree.inputs, tree.outputs:
            sockets.new("NodeSocketGeometry", "Geometry")
    else:
        for side in "INPUT", "OUTPUT":
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    chain = [tree.nodes.new(kind) for kind in
             ("NodeGroupInput", "GeometryNodeMeshToPoints", "GeometryNodeSetMaterial", "NodeGroupOutput")]
    for i, (before, node) in enumerate(zip(chain, chain[1:]), 1):
        node.location.x = 200 * i
        tree.links.new(before.outputs[0], node.inputs[0])
    chain[2].inputs["Material"].default_value = material
    radius = tree.nodes.new("GeometryNodeInputNamedAttribute")
    radius.data_type, radius.inputs["Name"].default_value, radius.location.y = "FLOAT", "radius", -150
    tree.links.new(next(each for each in radius.outputs if each.enabled), chain[1].inputs["Radius"])
    return tree


def show_as_particles(changes: Changes, target: Any, material: Any) -> None:
    tree = next((each for each in bpy.data.node_groups if each.get(_SHOWS) == material), None)
    target.modifiers.new("Particles", "NODES").node_group = tree or _tree(changes, material)
