"""Follows a graph's output through the frames, and traces what it shows back to the sources."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Collection, Iterator, Sequence

import numpy as np

from .engine import Problem, scree
from .exchange import curves_from, mesh_from, points_from, shown_matter, table_of
from .sources import Source
from .surface import CLOUD, Array, Surface
from .tracing import Tracer

MOST_OBJECTS = 50_000
# Of one mesh.
MOST_PIECES = 2000


@dataclass(eq=False)
class Showing:
    """The instances of one mesh on one step."""

    step: int
    component: str
    ids: Array
    names: Array
    matrices: Array
    colors: Array


@dataclass(eq=False)
class Model:
    """A mesh that pieces show. Where it is a source's, unchanged, `rest` is that object's matrix in it."""

    surface: Surface
    name: str
    sources: list[Source]
    rest: Array | None
    showings: list[Showing] = field(default_factory=list)

    @property
    def is_tinted(self) -> bool:
        return any((each.colors != 1).any() for each in self.showings)


@dataclass(eq=False)
class Piece:
    model: Model
    name: str
    color: Array
    steps: list[int] = field(default_factory=list)
    matrices: list[Array] = field(default_factory=list)


@dataclass(eq=False)
class Shape:
    """What is no instance, over a run of steps in which only its points move."""

    surface: Surface
    sources: list[Source]
    is_restored: bool  # It has the points and the faces of its one source.
    points: Array  # Where its points are in the whole component; -1 for those that it lacks.
    first: int
    positions: list[Array] = field(default_factory=list)


class Recording:
    def __init__(self, sources: Sequence[Source], attribute_names: Collection[str], is_bake: bool) -> None:
        self.steps = 0
        self.pieces: list[Piece] = []
        self.swarms: list[Model] = []
        self.shapes: list[Shape] = []
        self._tracer = Tracer(sources)
        self._names = attribute_names
        self._is_bake = is_bake
        self._models: dict[int, Model | None] = {}
        self._by_content: dict[bytes, Model | None] = {}
        # By what the component is called: its topology on the last step, and its shapes.
        self._open: dict[str, tuple[list[Array], list[Shape]]] = {}

    def add(self, geometry: scree.Geometry) -> None:
        batches = geometry.batches()
        self._add_instances(geometry, [each for each in batches if each.component != "mesh"])
        opened, self._open = self._open, {}
        for name, positions, topology, surface in self._components(geometry, batches):
            if not np.isfinite(positions).all():
                raise Problem(f"The graph's {name} have positions that are not finite numbers")
            topology = [np.array([len(positions)]), *topology]
            if name in opened and all(map(np.array_equal, opened[name][0], topology)):
                shapes = opened[name][1]
            else:
                shapes = list(self._shapes_of(surface if isinstance(surface, Surface)
                                              else mesh_from(surface, self._names)))
                self.shapes += shapes
            self._open[name] = topology, shapes
            for shape in shapes:
                shape.positions.append(positions[shape.points])
                if (loose := shape.points < 0).any():
                    shape.positions[-1][loose] = shape.sources[0].positions_at(self.steps)[loose]
        self.steps += 1

    def _components(self, geometry: scree.Geometry, batches: list[scree.Batch],
                    ) -> Iterator[tuple[str, Array, list[Array], Surface | scree.Geometry]]:
        """Faces stay a geometry, since few frames need more of them than the positions."""
        for batch in (each for each in batches if each.component == "mesh"):
            yield "faces", batch.mesh.mesh["position"], list(batch.mesh.faces()), batch.mesh
        nothing = np.empty(0, np.int32)
        shown = np.concatenate([nothing, *(each.indices for each in batches if each.component == "points")])
        loose = {}
        if geometry.points.size > len(shown):
            loose["points"] = points_from(geometry, "points", shown)
        if geometry.mesh.size > 0 and geometry.attributes("mesh", "face").size == 0:
            loose["vertices"] = points_from(geometry, "mesh", nothing)
        if geometry.curves.size > 0:
            loose["curves"] = curves_from(geometry)
        if geometry.matter.size > 0:
            matter = shown_matter(geometry)
            if matter.points.size > 0:
                loose["grains"] = points_from(matter, "points", nothing)
            if matter.curves.size > 0:
                loose["ropes"] = curves_from(matter)
        for name, surface in loose.items():
            yield name, surface.positions, [surface.counts, surface.corners], surface

    def _shapes_of(self, whole: Surface) -> Iterator[Shape]:
        if whole.kind != "mesh":
            sources = self._tracer.sources_of(whole.tags(CLOUD))
            yield Shape(whole, sources, False, np.arange(len(whole.positions)), self.steps)
            return
        for surface, points, sources in self._tracer.split(whole):
            restored = self._tracer.restored(surface, sources, self._is_bake)
            if restored is None:
                yield Shape(surface, sources, False, points, self.steps)
            else:
                surface, inner = restored
                yield Shape(surface, sources, True, np.where(inner < 0, -1, points[inner]), self.steps)

    def _model_of(self, batch: scree.Batch) -> Model | None:
        if batch.key not in self._models:
            model = None
            if batch.mesh.attributes("mesh", "face").size > 0:
                surface = mesh_from(batch.mesh, self._names)
                if not np.isfinite(surface.positions).all():
                    raise Problem(f"The mesh '{batch.name}' has positions that are not finite numbers")
                # A graph may make the same mesh anew on each frame.
                digest = surface.digest()
                if digest not in self._by_content:
                    self._by_content[digest] = None if self._tracer.is_collider(batch, surface) else Model(
                        surface, batch.name, *self._tracer.origin_of(surface, batch.matrices[0]))
                model = self._by_content[digest]
            self._models[batch.key] = model
        return self._models[batch.key]

    def _add_instances(self, geometry: scree.Geometry, batches: list[scree.Batch]) -> None:
        names = {each: table_of(geometry, each)["name"] for each in {batch.component for batch in batches}}
        for batch in batches:
            if (model := self._model_of(batch)) is None:
                continue
            if not np.isfinite(batch.matrices).all():
                raise Problem(f"The graph gives '{batch.name}' a pose that is not made of finite numbers")
            # Copies, so that the geometry is let go of.
            model.showings.append(Showing(self.steps, batch.component, np.array(batch.ids),
                                          names[batch.component][batch.indices], np.array(batch.matrices),
                                          np.array(batch.colors)))

    def finish(self) -> None:
        """Sorts the instances into pieces, and into swarms where a mesh has too many for an object each."""
        for model in filter(None, self._by_content.values()):
            if len(np.unique(np.concatenate([each.ids for each in model.showings]))) > MOST_PIECES or any(
                    len(each.ids) > MOST_PIECES for each in model.showings):
                self.swarms.append(model)
            else:
                self.pieces += _pieces_of(model)
        if len(self.pieces) + len(self.shapes) > MOST_OBJECTS:
            raise Problem(f"The result would be over {MOST_OBJECTS:,} objects, which is too many for a "
                          "scene. Make fewer, or end the graph with realize_instances")


def _pieces_of(model: Model) -> list[Piece]:
    pieces: dict[tuple[str, int, int], Piece] = {}
    # Ids need not be unique.
    seen: Counter[tuple[int, str, int]] = Counter()
    for showing in model.showings:
        for i, number in enumerate(showing.ids.tolist()):
            seen[place := (showing.step, showing.component, number)] += 1
            if (key := (showing.component, number, seen[place])) not in pieces:
                pieces[key] = Piece(model, showing.names[i] or model.name, showing.colors[i])
            pieces[key].steps.append(showing.step)
            pieces[key].matrices.append(showing.matrices[i])
    return list(pieces.values())
