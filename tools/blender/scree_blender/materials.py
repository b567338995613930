"""Blender's materials for those that a graph gives."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from typing import Any

import bpy  # type: ignore

from .changes import Changes
from .engine import scree

PLAIN = scree.Part(range(0), "Scree Color", (1.0, 1.0, 1.0, 1.0), 0.0, 0.5, (0.0, 0.0, 0.0), None)
_SIGNATURE = "scree_look"


class Materials:
    """One that an earlier run made is used again, with whatever the user has done to it since."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._known = {each[_SIGNATURE]: each for each in bpy.data.materials if _SIGNATURE in each}

    def of(self, look: scree.Part, colors: str | None, is_tinted: bool) -> Any:
        """The color is multiplied by the attribute `colors`, and if it is tinted by the object's."""
        described = repr((replace(look, triangles=range(0)), colors, is_tinted))
        signature = hashlib.sha256(described.encode()).hexdigest()[:24]
        if signature not in self._known:
            self._known[signature] = self._made(look, colors, is_tinted)
            self._known[signature][_SIGNATURE] = signature
        return self._known[signature]

    def tinted(self, color: Any) -> Any:
        return self.of(replace(PLAIN, color=(*map(float, color), 1.0)), None, False)

    def _made(self, look: scree.Part, colors: str | None, is_tinted: bool) -> Any:
        material = self._changes.made(bpy.data.materials.new(look.material))
        material.diffuse_color = look.color
        material.metallic, material.roughness = look.metallic, look.roughness
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        nodes, links = material.node_tree.nodes, material.node_tree.links
        shader = next(each for each in nodes if each.type == "BSDF_PRINCIPLED").inputs
        shader["Base Color"].default_value = (*look.color[:3], 1)
        shader["Alpha"].default_value = look.color[3]
        shader["Metallic"].default_value, shader["Roughness"].default_value = look.metallic, look.roughness
        emission = shader["Emission" if bpy.app.version < (4, 0) else "Emission Color"]
        emission.default_value, shader["Emission Strength"].default_value = (*look.emission, 1), 1
        if look.color[3] < 1 and bpy.app.version < (4, 2):
            material.blend_method = "HASHED"

        factors = []
        if look.texture:
            factors.append(nodes.new("ShaderNodeTexImage"))
            factors[-1].image = image = self._changes.made(bpy.data.images.new(look.material, 1, 1))
            image.pack(data=look.texture, data_len=len(look.texture))
            image.source = "FILE"
        if colors is not None:
            factors.append(nodes.new("ShaderNodeAttribute"))
            factors[-1].attribute_name = colors
        if is_tinted:
            # Of an object that is no instance, this reads its own color.
            factors.append(nodes.new("ShaderNodeAttribute"))
            factors[-1].attribute_type, factors[-1].attribute_name = "INSTANCER", "color"
        wanted = shader["Base Color"]
        for i, factor in enumerate(factors):
            product = nodes.new("ShaderNodeVectorMath")
            product.operation, product.inputs[0].default_value = "MULTIPLY", look.color[:3]
            product.location, factor.location = (-200 - 300 * i, 300), (-500 - 300 * i, 100)
            links.new(factor.outputs["Color"], product.inputs[1])
            links.new(product.outputs[0], wanted)
            wanted = product.inputs[0]
        return material
