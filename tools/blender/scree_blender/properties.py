"""Blender's properties for a graph's inputs, and the values that they stand for."""

from __future__ import annotations

import math
import zlib
from typing import Any

import bpy  # type: ignore
import numpy as np
from bpy import props
from mathutils import Euler, Quaternion  # type: ignore

from .engine import scree
from .library import Graph, label_of

SOURCES = [
    ("SELECTED", "Selection", "The selected objects that no other input names"),
    ("ACTIVE", "Active Object", "The active object"),
    ("OTHERS", "Other Visible", "The visible objects with faces that no other input takes"),
    ("OBJECT", "Object", "One object"),
    ("COLLECTION", "Collection", "All objects in a collection"),
    ("FILE", "File", "A file that Scree reads"),
    ("DEFAULT", "Graph's Default", "What the graph uses by itself"),
]
SURROUNDINGS = "ground", "colliders"
# What these give is meant to stand beside the objects that went in.
_ADDING_TOOLS = "drop_props", "fill_container", "fence_along_path", "find_overlaps", "make_proxy", "pour"
_RESERVED = {"name", "rna_type", "id_data", "keys", "items", "values", "get", "pop", "register", "unregister"}


def number_of(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace")) >> 1


def identifier(name: str) -> str:
    """Of the property for an input. It is the input's name, unless Blender would refuse or misread that."""
    fits = len(name) < 50 and name[0].isalpha() and not name.startswith(("bl_", "scree_"))
    is_free = name not in _RESERVED and not hasattr(bpy.types.PropertyGroup, name)
    return name if fits and is_free else f"input_{number_of(name)}"


def switch_of(name: str) -> str:
    """Of the checkbox that replaces a computed default."""
    return "scree_set_" + identifier(name)


def is_computed(parameter: scree.Parameter) -> bool:
    return parameter.default is None and not parameter.required and parameter.type in _VALUE_TYPES


def choice(choices: list[str], default: str | None, **options: Any) -> Any:
    # A file keeps the number, which must not shift when a graph gains a choice.
    items = [(each or " ", each.replace("_", " ").title(), "", number_of(each)) for each in choices]
    first = items[choices.index(default) if default in choices else 0][0]
    return props.EnumProperty(items=items, default=first, **options)


def group(name: str, properties: dict[str, Any]) -> type:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": properties})


def source_properties(graph: Graph, parameter: scree.Parameter) -> dict[str, Any]:
    first = next(each for each in graph.inputs if each.type == "geometry")
    source = "OTHERS" if parameter.name in SURROUNDINGS else "SELECTED" if parameter is first else "OBJECT"
    is_animated = parameter.name in SURROUNDINGS or graph.key == "simulate_cloth"
    return {
        "source": props.EnumProperty(name=label_of(parameter.name), description=_tip(parameter),
                                     items=SOURCES, default=source, options=set()),
        "object": props.PointerProperty(name="Object", type=bpy.types.Object),
        "collection": props.PointerProperty(name="Collection", type=bpy.types.Collection),
        "file": props.StringProperty(name="File", subtype="FILE_PATH"),
        "replace": props.BoolProperty(
            name="Replace", options=set(),
            default=graph.key not in _ADDING_TOOLS and parameter.name not in SURROUNDINGS,
            description="Move, deform or hide these objects. Otherwise they stay, and the result is copies"),
        "modifiers": props.BoolProperty(
            name="Modifiers", default=True, options=set(),
            description="Read meshes with their modifiers and shape keys"),
        "instances": props.BoolProperty(
            name="Instances", default=True, options=set(),
            description="Read what the objects show as instances: collections, particles and Geometry Nodes"),
        "animated": props.BoolProperty(
            name="Animated", default=is_animated, options=set(),
            description="Read the objects on every frame. Otherwise they count as they are on the first"),
    }


def transform_properties(parameter: scree.Parameter) -> dict[str, Any]:
    default = scree.Transform() if parameter.default is None else parameter.default
    return {
        "translation": props.FloatVectorProperty(name="Location", subtype="TRANSLATION",
                                                 default=_floats(default.translation)),
        "rotation": props.FloatVectorProperty(name="Rotation", subtype="EULER",
                                              default=_angles(default.rotation)),
        "scale": props.FloatVectorProperty(name="Scale", subtype="XYZ", default=_floats(default.scale)),
    }


_VALUE_TYPES = "bool", "int", "float", "vector", "rotation", "color", "string", "transform"


def value_property(parameter: scree.Parameter) -> Any:
    """None for a type that no control can hold."""
    default, common = parameter.default, {"name": label_of(parameter.name), "description": _tip(parameter)}
    if parameter.type == "bool":
        return props.BoolProperty(default=bool(default), **common)
    if parameter.type == "int":
        low, high = math.ceil(max(parameter.min, -2**31)), math.floor(min(parameter.max, 2**31 - 1))
        return props.IntProperty(default=min(max(default or 0, low), high), min=low, max=high, **common)
    if parameter.type == "float":
        least, most = _within(parameter.min, 1), _within(parameter.max, -1)
        start = min(max(default or 0, least), most)
        return props.FloatProperty(
            default=start, min=least, max=most, subtype="FACTOR" if 0 <= least < most <= 1 else "NONE",
            precision=6 if 0 < abs(start) < 0.01 else 3, **common)
    if parameter.type == "vector":
        return props.FloatVectorProperty(default=_floats(default), subtype="XYZ", precision=3, **common)
    if parameter.type == "color":
        return props.FloatVectorProperty(default=_floats(default), subtype="COLOR", soft_min=0, soft_max=1,
                                         **common)
    if parameter.type == "rotation":
        return props.FloatVectorProperty(default=_angles(default), subtype="EULER", **common)
    if parameter.type == "string" and parameter.choices:
        return choice(list(parameter.choices), default, **common)
    if parameter.type == "string":
        return props.StringProperty(default=default or "", **common)
    if parameter.type in ("path", "graph"):
        return props.StringProperty(subtype="FILE_PATH", **common)
    return None


def value_of(parameter: scree.Parameter, controls: Any) -> Any:
    """None leaves the input at the graph's default. Geometries and graphs are no values."""
    if is_computed(parameter) and not getattr(controls, switch_of(parameter.name)):
        return None
    if parameter.type not in (*_VALUE_TYPES, "path"):
        return None
    name = identifier(parameter.name)
    value = getattr(controls, name)
    if parameter.type == "transform":
        return scree.Transform(value.translation[:], _quaternion(value.rotation), value.scale[:])
    if parameter.type == "rotation":
        return _quaternion(value)
    if parameter.type in ("vector", "color"):
        return value[:]
    if parameter.type == "path":
        return bpy.path.abspath(value) or None
    if parameter.type == "float" and parameter.default is not None and abs(value) >= _LARGEST:
        return parameter.default if math.isinf(parameter.default) else value
    return "" if parameter.choices and value == " " else value


_LARGEST = float(np.finfo(np.float32).max)


def _within(limit: float, inwards: int) -> float:
    """The nearest 32-bit number, or the next if that is past the limit."""
    rounded = np.float32(min(max(limit, -_LARGEST), _LARGEST))
    is_past = (float(rounded) - limit) * inwards < 0
    return float(np.nextafter(rounded, np.float32(inwards * np.inf)) if is_past else rounded)


def _tip(parameter: scree.Parameter) -> str:
    # Blender adds the period.
    return parameter.description.strip().rstrip(".")


def _floats(values: Any) -> list[float]:
    return [0.0] * 3 if values is None else [float(each) for each in values]


def _angles(rotation: Any) -> list[float]:
    x, y, z, w = (0, 0, 0, 1) if rotation is None else rotation
    return list(Quaternion((w, x, y, z)).to_euler())


def _quaternion(angles: Any) -> tuple[float, ...]:
    w, x, y, z = Euler(angles[:]).to_quaternion()
    return x, y, z, w
