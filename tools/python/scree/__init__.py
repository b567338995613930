"""Runs Scree's node graphs.

    import scree

    instance = scree.Instance(scree.Program(scree.GRAPHS / "examples/cannonball.yaml"), {"speed": 20})
    positions = instance.evaluate(48)["scene"].physics["position"]
"""

from . import _library
from ._camera import Camera, Shot
from ._catalog import Catalog, catalog
from ._errors import Canceled, Diagnostic, Error, InvalidError, RunError
from ._instance import Cost, Hits, Instance
from ._library import GRAPHS, Component, Domain, Engine, Layer
from ._nodes import Node, Socket
from ._program import Parameter, Program
from ._search import NeighborLists, find_neighbors
from ._triangles import Part, Triangles
from ._values import Attributes, Batch, Field, Geometry, Neighbors, Sdf, Shape, SoftVolume, Transform

__version__: str = _library.library.scree_version().decode()
__all__ = [
    "Attributes", "Batch", "Camera", "Canceled", "Catalog", "Component", "Cost", "Diagnostic", "Domain",
    "Engine", "Error", "Field", "GRAPHS", "Geometry", "Hits", "Instance", "InvalidError", "Layer",
    "NeighborLists", "Neighbors", "Node", "Parameter", "Part", "Program", "RunError", "Sdf", "Shape", "Shot",
    "Socket", "SoftVolume", "Transform", "Triangles", "catalog", "find_neighbors",
]
