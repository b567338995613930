"""What graphs take and give, as Python objects."""

from __future__ import annotations

import contextlib
import copy
import os
from ctypes import POINTER, byref, c_char_p, c_int32, c_size_t
from dataclasses import dataclass
from typing import Any, Iterable, Iterator, Mapping, NamedTuple, Sequence, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _notebook
from ._camera import Camera, Shot, render, write, write_options
from ._errors import Callbacks, Diagnostic, InvalidError, UnknownName, check, invalid
from ._library import PARTS, TYPES, AnyPath, CArray, CBatch, CNeighbors, Component, Domain, Handle, Layer
from ._library import decode, encode, entries, library
from ._triangles import Triangles, triangles_of

_Value = TypeVar("_Value", bound="Opaque")


class Transform(NamedTuple):
    """Scales, then turns, then moves. The rotation is a quaternion x, y, z, w."""

    translation: ArrayLike = (0, 0, 0)
    rotation: ArrayLike = (0, 0, 0, 1)
    scale: ArrayLike = (1, 1, 1)


def new_handle(keep: Callbacks | None = None) -> Handle:
    return Handle(library.scree_value_free, keep)


def copy_of(value: Any, keep: Callbacks | None = None) -> Handle:
    handle = new_handle(keep)
    check(library.scree_value_copy(value, handle.out))
    return handle


def _made(type: str, data: Any) -> Handle:
    handle = new_handle()
    check(library.scree_value_new(TYPES.index(type), data, handle.out))
    return handle


class Opaque:
    """A value that stays in the library."""

    _handle: Handle

    def __init__(self) -> None:
        raise TypeError(f"only a graph makes a {type(self).__name__}")

    @classmethod
    def _of(cls: type[_Value], handle: Handle) -> _Value:
        value = cls.__new__(cls)
        value._adopt(handle)
        return value

    def _adopt(self, handle: Handle) -> None:
        self._handle = handle

    def __copy__(self: _Value) -> _Value:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self: _Value, _memo: object) -> _Value:
        # What a handle holds never changes, as an edit makes a new one. So a shallow copy is as good.
        return copy.copy(self)

    def __getstate__(self) -> bytes:
        return _arrays.poured(lambda sink: check(library.scree_value_save(self._handle, sink, None)))

    def __setstate__(self, saved: bytes) -> None:
        handle = new_handle()
        check(library.scree_value_restore(saved, len(saved), handle.out))
        self._adopt(handle)


class Shape(Opaque):
    """A collision shape. It can be given to another graph."""


class Field(Opaque):
    """A value per element, which Attributes.evaluate computes."""

    def __getstate__(self) -> bytes:
        raise TypeError("a field cannot be pickled: evaluate it on a geometry, and pickle the array")


class SoftVolume(Opaque):
    """A strength at every place."""

    def sample(self, positions: ArrayLike) -> NDArray[np.float32]:
        """The strengths at positions of the shape (..., 3)."""
        places = _arrays.places(positions, "positions")
        strengths = np.empty(places.shape[:-1], np.float32)
        check(library.scree_soft_volume_sample(
            self._handle, _arrays.to_c(places.reshape(-1, 3), "'positions'"), strengths.ctypes.data))
        return strengths


class Sdf(Opaque):
    """A signed distance at every place, negative inside. A call has a fixed cost, so ask for many at once."""

    def sample(self, positions: ArrayLike) -> NDArray[np.float32]:
        """The distances at positions of the shape (..., 3)."""
        places = _arrays.places(positions, "positions")
        distances = np.empty(places.shape[:-1], np.float32)
        self._sample(places, distances.ctypes.data, None)
        return distances

    def normals(self, positions: ArrayLike) -> NDArray[np.float32]:
        """The directions in which the distance grows."""
        places = _arrays.places(positions, "positions")
        normals = np.empty(places.shape, np.float32)
        self._sample(places, None, normals.ctypes.data)
        return normals

    def _sample(self, places: NDArray[Any], distances: int | None, normals: int | None) -> None:
        check(library.scree_sdf_sample(
            self._handle, _arrays.to_c(places.reshape(-1, 3), "'positions'"), distances, normals))

    def _repr_html_(self) -> str:
        return _notebook.picture(self._handle)


class Neighbors(Opaque):
    """For each point, those near it. Row i is indices[starts[i]:starts[i + 1]], as in a CSR matrix."""

    def _adopt(self, handle: Handle) -> None:
        super()._adopt(handle)
        rows = CNeighbors()
        check(library.scree_neighbors_get(handle, byref(rows)))
        self.starts: NDArray[np.int64] = _arrays.view(handle, rows.starts, np.int64, (rows.row_count + 1,))
        pairs = int(self.starts[-1])
        self.indices: NDArray[np.int32] = _arrays.view(handle, rows.indices, np.int32, (pairs,))
        self.max_collisions: int = rows.max_collisions

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> NDArray[np.int32]:
        row = range(len(self))[row]
        return self.indices[self.starts[row]:self.starts[row + 1]]

    def padded(self) -> NDArray[np.int32]:
        """A new array with a row per point, filled up to max_collisions with -1."""
        rows = np.full((len(self), self.max_collisions), -1, np.int32)
        rows[np.arange(self.max_collisions) < np.diff(self.starts)[:, None]] = self.indices
        return rows


class Attributes(Mapping[str, "NDArray[Any]"]):
    """One domain of a geometry: read-only views by name. Assigning replaces an attribute with a copy."""

    def __init__(self, geometry: Geometry, component: Component | None, domain: Domain) -> None:
        self._geometry = geometry
        self._where = encode(component), encode(domain)

    @property
    def size(self) -> int:
        """The number of elements."""
        count = c_size_t()
        check(library.scree_geometry_describe(self._geometry._handle, *self._where, byref(count), None))
        return count.value

    def __iter__(self) -> Iterator[str]:
        handle, names = self._geometry._handle, POINTER(c_char_p)()
        check(library.scree_geometry_describe(handle, *self._where, None, byref(names)))
        return iter([decode(name) for name in entries(names)])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._lists(name) and bool(self._type_of(name))

    def _lists(self, name: str) -> bool:
        return name.rpartition("@")[2] in list(iter(self))

    def _view(self, name: str) -> tuple[CArray, Handle]:
        handle, array = self._geometry._handle, CArray()
        check(library.scree_geometry_get(handle, *self._where, encode(name), byref(array)))
        return array, handle

    def __getitem__(self, name: str) -> NDArray[Any]:
        try:
            return _arrays.from_c(*self._view(name))
        except InvalidError as error:
            failure = error
        raise failure if self._lists(name) else UnknownName(str(failure), failure.diagnostics)

    def _type_of(self, name: str) -> str:
        try:
            return TYPES[int(self._view(name)[0].type)]
        except InvalidError:
            return ""

    def _set(self, name: str, array: Any) -> None:
        # Views of the old handle stay valid.
        edited = copy_of(self._geometry._handle)
        check(library.scree_geometry_set(edited, *self._where, encode(name), array))
        self._geometry._handle = edited

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        array = np.asarray(values)
        # With no elements, only a prefix or a built-in name gives a type.
        wanted = by_name = Attributes(Geometry(), None, "point")._type_of(name)
        if not wanted and (array.ndim == 2 or (array.size == 0 and not isinstance(values, np.ndarray))):
            wanted = self._type_of(name)
        if wanted == "color":
            _arrays.check_colors(array, name)
        if by_name in ("", "rotation"):
            _arrays.check_rotations(array, name, wanted == "rotation")
        self._set(name, _arrays.to_c(array, f"'{name}'", wanted))

    def __copy__(self) -> Attributes:
        """Of a geometry of its own, so that assigning to one leaves the other alone."""
        twin = Attributes(copy.copy(self._geometry), None, "point")
        twin._where = self._where
        return twin

    def evaluate(self, field: Any) -> NDArray[Any]:
        """A field's value on each element. A single value is repeated."""
        if not isinstance(field, Field):
            return np.broadcast_to(field, (self.size, *np.shape(field)))
        owner, array = copy_of(self._geometry._handle), CArray()
        callbacks = field._handle.keep or Callbacks()
        callbacks.check(library.scree_geometry_evaluate(owner, *self._where, field._handle, byref(array)))
        return _arrays.from_c(array, owner)

    def instances(self) -> tuple[list[Geometry | None], NDArray[np.int32]]:
        """The meshes that are shown, and each point's index among them."""
        array, handle = self._view(".instance")
        meshes = [Geometry._of(copy_of(mesh)) if mesh else None for mesh in array.table[:array.table_size]]
        return meshes, _arrays.from_c(array, handle)

    def set_instances(self, meshes: Sequence[Geometry | None], picks: ArrayLike | None = None) -> None:
        """Point i shows meshes[picks[i]], or by default meshes[i]."""
        handles = [None if mesh is None else mesh._handle._as_parameter_ for mesh in meshes]
        self._set(".instance", _arrays.table_to_c("geometry", handles, picks, "'picks'"))

    def _repr_html_(self) -> str:
        return _notebook.columns(", ".join(decode(name) for name in self._where if name), self.size, self)


@dataclass(frozen=True, eq=False)
class Batch:
    """One mesh, and each place where it shows. Within a process, equal keys mean equal meshes.

    `matrices` has the shape (n, 4, 4), and acts on columns. `indices` and `ids` are those of the points of
    `component` that show the mesh, or -1 for the faces that are no instances. `colors` multiply the mesh's.
    """

    mesh: Geometry
    key: int
    name: str
    component: str
    matrices: NDArray[np.float32]
    indices: NDArray[np.int32]
    ids: NDArray[np.int32]
    colors: NDArray[np.float32]


class Geometry(Opaque):
    """A set of points, a mesh, curves and bodies. Geometry() is empty, and geometry[name] reads a point
    attribute where only one of them is present."""

    def __init__(self) -> None:
        self._adopt(_made("geometry", None))

    @staticmethod
    def from_points(positions: ArrayLike, attributes: Mapping[str, ArrayLike] | None = None, *,
                    edges: ArrayLike | None = None) -> Geometry:
        """`attributes` are those of the points. `edges` has the shape (n, 2)."""
        ends = [None, None]
        if edges is not None and np.asarray(edges).size > 0:
            if np.shape(edges)[1:] != (2,):
                raise invalid(f"'edges' has the shape {np.shape(edges)}, and needs (n, 2)")
            ends = [_arrays.to_c(column, "'edges'") for column in np.asarray(edges).T]
        handle = new_handle()
        check(library.scree_points_new(_positions(positions), *ends, handle.out))
        return Geometry._of(handle)._with("points", attributes or {})

    @staticmethod
    def from_mesh(positions: ArrayLike, faces: Any, attributes: Mapping[str, ArrayLike] | None = None, *,
                  corner_counts: ArrayLike | None = None) -> Geometry:
        """`faces` has a row of point indices per face. With `corner_counts`, it is all of them in one."""
        if corner_counts is None and getattr(faces, "ndim", 0) == 2:
            corner_counts, faces = np.full(len(faces), faces.shape[1]), np.asarray(faces).ravel()
        elif corner_counts is None:
            corner_counts, faces = [len(face) for face in faces], [point for face in faces for point in face]
        handle = new_handle()
        check(library.scree_mesh_new(
            _positions(positions), _arrays.to_c(corner_counts, "'corner_counts'", "int"),
            _arrays.to_c(faces, "'faces'", "int"), handle.out))
        return Geometry._of(handle)._with("mesh", attributes or {})

    @staticmethod
    def from_curves(positions: ArrayLike, attributes: Mapping[str, ArrayLike] | None = None, *,
                    point_counts: ArrayLike | None = None, closed: ArrayLike = False) -> Geometry:
        """Polylines, each of the next `point_counts` positions, or one through them all. `closed` is one
        bool, or one for each curve."""
        counts = None if point_counts is None else _arrays.to_c(point_counts, "'point_counts'", "int")
        handle = new_handle()
        check(library.scree_curves_new(_positions(positions), counts, handle.out))
        geometry = Geometry._of(handle)._with("curves", attributes or {})
        each = geometry.attributes("curves", "curve")
        each["b@closed"] = np.full(each.size, closed) if np.ndim(closed) == 0 else closed
        return geometry

    def _with(self, component: Component, attributes: Mapping[str, ArrayLike]) -> Geometry:
        for name, values in attributes.items():
            self.attributes(component)[name] = values
        return self

    def attributes(self, component: Component | None = None, domain: Domain = "point") -> Attributes:
        return Attributes(self, component, domain)

    @property
    def points(self) -> Attributes:
        return self.attributes("points")

    @property
    def mesh(self) -> Attributes:
        return self.attributes("mesh")

    @property
    def physics(self) -> Attributes:
        return self.attributes("physics")

    @property
    def curves(self) -> Attributes:
        return self.attributes("curves")

    @property
    def matter(self) -> Attributes:
        return self.attributes("matter")

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.attributes()[name]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self.attributes()[name] = values

    def __iter__(self) -> Iterator[str]:
        return iter(self.attributes())

    def __contains__(self, name: object) -> bool:
        return name in self.attributes()

    def faces(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The points at all the faces' corners, and each face's number of corners."""
        return self.attributes("mesh", "corner")[".point"], self.attributes("mesh", "face")[".corners"]

    def batches(self) -> list[Batch]:
        """All that shows with faces, as meshes and matrices. A body shows its instance, or else its shape."""
        handle, listed = self._handle, POINTER(POINTER(CBatch))()
        check(library.scree_geometry_batches(handle, byref(listed)))
        return [Batch(Geometry._of(copy_of(each.mesh)), each.key, decode(each.name), decode(each.component),
                      _arrays.view(handle, each.matrices, np.float32, (each.count, 4, 4), (64, 4, 16)),
                      _arrays.view(handle, each.indices, np.int32, (each.count,)),
                      _arrays.view(handle, each.ids, np.int32, (each.count,)),
                      _arrays.view(handle, each.colors, np.float32, (each.count, 3)))
                for each in (pointer.contents for pointer in entries(listed))]

    def triangles(self) -> Triangles:
        """Of the faces that are no instances, as in a batch's mesh."""
        return triangles_of(self._handle)

    def render(self, camera: Camera, layers: Iterable[Layer] = get_args(Layer), *,
               color_by: str | None = None, id_by: str | None = None) -> Shot:
        """What the camera sees. The ids are the int attribute `id_by`, by default `id`."""
        return render(self._handle, camera, layers, color_by, id_by)

    def write(self, path: AnyPath, *, size: tuple[int, int] = (0, 0),
              camera: Camera | Sequence[float] | None = None, look_at: Sequence[float] | None = None,
              fov: float = 0, color_by: str | None = None, layer: Layer | None = None,
              id_by: str | None = None) -> tuple[Diagnostic, ...]:
        """In the format of the extension; the options are for pictures. Returns the warnings, such as of
        what the format cannot hold."""
        return write(self._handle, path, write_options(size, camera, look_at, fov, color_by, layer, id_by))

    def _repr_html_(self) -> str:
        tables = []
        for component in get_args(Component):
            for domain in get_args(Domain):
                with contextlib.suppress(InvalidError):  # Not every component has every domain.
                    if (attributes := self.attributes(component, domain)).size > 0:
                        tables.append(attributes._repr_html_())
        return _notebook.picture(self._handle) + "".join(tables) if tables else "<p>An empty geometry</p>"

    def __repr__(self) -> str:
        sizes = f"points {self.points.size}, mesh {self.mesh.size}, physics {self.physics.size}"
        others = ("curves", self.curves.size), ("matter", self.matter.size)
        return f"<Geometry: {sizes}{''.join(f', {name} {size}' for name, size in others if size)}>"


def _positions(positions: ArrayLike) -> Any:
    places = np.asarray(positions)
    if places.size > 0 and places.shape[1:] != (3,):
        raise invalid(f"'positions' has the shape {places.shape}, and needs (n, 3)")
    _arrays.check_positions(places)
    return _arrays.to_c(places, "'positions'", "vector")


def to_python(handle: Handle) -> Any:
    code, is_field = c_int32(), c_int32()
    check(library.scree_value_type(handle, byref(code), byref(is_field)))
    type = TYPES[code.value]
    objects: dict[str, Any] = {"geometry": Geometry, "shape": Shape, "soft_volume": SoftVolume,
                               "neighbors": Neighbors, "sdf": Sdf}
    if is_field or type in objects:
        return objects.get(type, Field)._of(handle)
    if type in ("string", "path"):
        text = c_char_p()
        check(library.scree_value_get(handle, code, byref(text)))
        return decode(text.value or b"")
    words = np.empty(PARTS.get(type, 10), _arrays.word_type(type))
    check(library.scree_value_get(handle, code, words.ctypes.data))
    if type == "transform":
        return Transform(*np.split(_arrays.read_only(words), [3, 7]))
    if len(words) > 1:
        return _arrays.read_only(words)
    return bool(words[0]) if type == "bool" else words[0].item()


def to_value(given: Any, wanted: str, what: str) -> Handle:
    """`wanted` settles only what the Python type leaves open. The library checks the result."""
    if isinstance(given, Opaque):
        return given._handle
    if isinstance(given, (str, os.PathLike)):
        return _made("path" if wanted == "path" else "string", encode(given))
    if isinstance(given, Transform):
        words = np.concatenate([np.broadcast_to(_arrays.numbers(part, "float", what), size)
                                for part, size in zip(given, (3, 4, 3))])
        return _made("transform", words.ctypes.data)
    array = np.asarray(given)
    whole = "float" if wanted in ("float", "vector") else "int"
    scalar = {"b": "bool", "i": whole, "u": whole}.get(array.dtype.kind, "float")
    type = {(): scalar, (3,): "color" if wanted == "color" else "vector", (4,): "rotation"}.get(array.shape)
    if type is None or array.dtype.kind not in "biuf":
        raise invalid(f"{what} takes a value of type {wanted}, not {given!r:.60}")
    words = np.ravel(_arrays.numbers(array, type, what))
    return _made(type, words.ctypes.data)
