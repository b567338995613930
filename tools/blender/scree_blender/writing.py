"""Surfaces as Blender's meshes and curves."""

from __future__ import annotations

import math
from typing import Any, Sequence

import bpy  # type: ignore
import numpy as np

from .changes import Changes
from .clouds import show_as_particles
from .materials import PLAIN, Materials
from .reading import DOMAINS, TYPES, Layer, Reader, column, corner_normals
from .sources import Source
from .surface import ALPHA, CLOSED, COLOR, LOOK, MATERIAL, NORMAL, POINT_COLOR, RADIUS, TAG, UV
from .surface import Array, Key, Surface, default_of, starts_of

_KINDS = {"f": "FLOAT", "i": "INT", "b": "BOOLEAN", "v": "FLOAT_VECTOR", "c": "FLOAT_COLOR"}
_DOMAINS = {ours: theirs for theirs, ours in DOMAINS.items()}
_STANDARD = {UV: Layer("UVMap", "UV"), COLOR: Layer("Color", "FLOAT_COLOR", ALPHA),
             POINT_COLOR: Layer("Color", "FLOAT_COLOR")}
_SMOOTH_ANGLE = math.radians(30)


class Writer:
    def __init__(self, changes: Changes, reader: Reader) -> None:
        self._changes, self._materials = changes, Materials(changes)
        self._given, self._given_names = list(reader.materials), reader.names

    def object(self, name: str, surface: Surface, sources: Sequence[Source], is_tinted: bool = False) -> Any:
        """A new object that is in no collection. Its layers have the names that they had on the sources."""
        if surface.kind == "curves":
            return bpy.data.objects.new(name, self._curves(name, surface))
        mesh = self._changes.made(bpy.data.meshes.new(name))
        _write_shape(mesh, surface)
        layers = self._layers(surface, sources)
        for key, layer in layers.items():
            _write_layer(mesh, surface, key, layer)
        colors = next((layers[key].name for key in (COLOR, POINT_COLOR) if key in layers), None)
        if colors is not None:
            index = mesh.color_attributes.find(colors)
            mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = index
        if surface.kind == "mesh":
            self._write_materials(mesh, surface, sources, colors, is_tinted)
            # Blender can crash on a face that repeats a vertex.
            mesh.validate(clean_customdata=False)
            _write_shading(mesh, surface)
        made = bpy.data.objects.new(name, mesh)
        for key, layer in layers.items():
            if layer.kind == "GROUP":
                _write_group(made, layer.name, surface.attributes[key])
        if surface.kind == "points" and len(surface.corners) == 0 and not sources:
            show_as_particles(self._changes, made, self._materials.of(PLAIN, colors, False))
        return made

    def cloud(self, name: str, surface: Surface, tree: Any) -> Any:
        """Vertices, with their attributes as they are named, which a tree of Geometry Nodes shows."""
        mesh = self._changes.made(bpy.data.meshes.new(name))
        _write_shape(mesh, surface)
        for key in surface.attributes:
            _write_layer(mesh, surface, key, Layer(key[1][2:], _KINDS[key[1][0]]))
        made = bpy.data.objects.new(name, mesh)
        made.modifiers.new("Instances", "NODES").node_group = tree
        return made

    def _layers(self, surface: Surface, sources: Sequence[Source]) -> dict[Key, Layer]:
        known = {key: layer for source in reversed(sources) for key, layer in source.layers.items()}
        alphas = {ALPHA, *(layer.alpha for layer in known.values())}
        layers = {key: layer for key, layer in known.items() if key in surface.attributes}
        for key, values in surface.attributes.items():
            name = key[1][2:]
            if key in layers or key in alphas or key == NORMAL or name.startswith(TAG):
                continue
            # A join gives every object the attributes of the others.
            if (key in _STANDARD or name in self._given_names) and (values == default_of(key)).all():
                continue
            layers[key] = _STANDARD.get(key, Layer(name, _KINDS[key[1][0]]))
        return layers

    def _write_materials(self, mesh: Any, surface: Surface, sources: Sequence[Source], colors: str | None,
                         is_tinted: bool) -> None:
        given, looks = surface.tags(MATERIAL), surface.tags(LOOK)
        given = np.where((given > 0) & (given <= len(self._given)), given, 0)
        # New faces take the material that most of the others have.
        usual = given[given > 0] if given.any() or not sources else sources[0].surface.tags(MATERIAL)
        given[given == 0] = np.bincount(usual).argmax() if len(usual) else 0
        count, slots = len(self._given), []
        numbers, indices = np.unique(np.where(looks > 0, count + looks, given), return_inverse=True)
        for number in numbers.tolist():
            if number > count:
                slots.append(self._materials.of(surface.looks[number - count - 1], colors, is_tinted))
            elif number > 0:
                slots.append(self._given[number - 1])
            else:
                slots.append(self._materials.of(PLAIN, colors, is_tinted) if colors or is_tinted else None)
        if any(slots):
            for material in slots:
                mesh.materials.append(material)
            mesh.polygons.foreach_set("material_index", indices.astype(np.int32))

    def _curves(self, name: str, surface: Surface) -> Any:
        curves = self._changes.made(bpy.data.curves.new(name, "CURVE"))
        curves.dimensions = "3D"
        radii = surface.attributes.get(RADIUS)
        if radii is not None and radii.max() > 0:
            curves.bevel_depth, curves.use_fill_caps = float(radii.max()), True
        positions = np.pad(surface.positions, [(0, 0), (0, 1)], constant_values=1)
        for start, count, closed in zip(starts_of(surface.counts), surface.counts, surface.tags(CLOSED)):
            spline = curves.splines.new("POLY")
            spline.points.add(int(count) - 1)
            spline.points.foreach_set("co", positions[start:start + count].ravel())
            spline.use_cyclic_u, spline.use_smooth = bool(closed), True
            if radii is not None and curves.bevel_depth > 0:
                spline.points.foreach_set("radius", radii[start:start + count] / radii.max())
        if POINT_COLOR in surface.attributes:
            curves.materials.append(self._materials.tinted(surface.attributes[POINT_COLOR].mean(axis=0)))
        return curves


def _write_shape(mesh: Any, surface: Surface) -> None:
    mesh.vertices.add(len(surface.positions))
    mesh.vertices.foreach_set("co", surface.positions.ravel())
    if surface.kind == "points":
        mesh.edges.add(len(surface.corners) // 2)
        mesh.edges.foreach_set("vertices", surface.corners)
        mesh.update()
        return
    mesh.loops.add(len(surface.corners))
    mesh.loops.foreach_set("vertex_index", surface.corners)
    mesh.polygons.add(len(surface.counts))
    mesh.polygons.foreach_set("loop_start", starts_of(surface.counts))
    if not bpy.types.MeshPolygon.bl_rna.properties["loop_total"].is_readonly:
        mesh.polygons.foreach_set("loop_total", surface.counts)
    mesh.update(calc_edges=True)


def _write_layer(mesh: Any, surface: Surface, key: Key, layer: Layer) -> None:
    values = surface.attributes[key]
    if layer.kind == "UV":
        # There is none beyond Blender's limit of eight.
        if (uvs := mesh.uv_layers.new(name=layer.name, do_init=False)) is not None:
            uvs.data.foreach_set("uv", np.ascontiguousarray(values[:, :2], np.float32).ravel())
            if key == UV:
                uvs.active = uvs.active_render = True
    elif layer.kind != "GROUP":
        _, member, parts, dtype = TYPES[layer.kind]
        if parts == 4:
            alpha = surface.attributes.get(layer.alpha) if layer.alpha else None
            values = np.column_stack([values, np.ones(len(values)) if alpha is None else alpha])
        attribute = mesh.attributes.new(layer.name, layer.kind, _DOMAINS[key[0]])
        attribute.data.foreach_set(member, np.ascontiguousarray(values, dtype).ravel())


def _write_group(target: Any, name: str, weights: Array) -> None:
    group, order = target.vertex_groups.new(name=name), np.argsort(weights)
    values, starts = np.unique(weights[order], return_index=True)
    for weight, vertices in zip(values.tolist(), np.split(order, starts[1:])):
        if weight > 0:
            group.add(vertices.tolist(), weight, "REPLACE")


def _write_shading(mesh: Any, surface: Surface) -> None:
    """Custom normals get in the way of editing, so they are set only where smooth faces do not suffice."""
    wanted = surface.attributes.get(NORMAL)
    if wanted is None or len(mesh.loops) != len(wanted):
        mesh.polygons.foreach_set("use_smooth", np.ones(len(mesh.polygons), bool))
        if bpy.app.version < (4, 1):
            mesh.use_auto_smooth, mesh.auto_smooth_angle = True, _SMOOTH_ANGLE
        else:
            mesh.set_sharp_from_angle(angle=_SMOOTH_ANGLE)
        return
    flat = column(mesh.polygons, "normal", np.float32, 3)[surface.corner_faces()]
    is_bent = (wanted * flat).sum(axis=1) < math.cos(math.radians(0.5))
    mesh.polygons.foreach_set("use_smooth", np.logical_or.reduceat(is_bent, starts_of(surface.counts)))
    mesh.update()
    if ((wanted * corner_normals(mesh)).sum(axis=1) < math.cos(math.radians(2))).any():
        mesh.polygons.foreach_set("use_smooth", np.ones(len(mesh.polygons), bool))
        if bpy.app.version < (4, 1):
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set(wanted.tolist())
