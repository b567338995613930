"""Runs Scree's node graphs.

    import scree

    instance = scree.Instance(scree.Program(scree.GRAPHS / "examples/cannonball.yaml"), {"speed": 20})
    positions = instance.evaluate(48)["scene"].physics["position"]
"""

from . import _library
from ._errors import Canceled, Diagnostic, Error, InvalidError, RunError
from ._instance import Cost, Instance
from ._library import GRAPHS
from ._nodes import Node, Socket
from ._program import Parameter, Program
from ._values import Attributes, Field, Geometry, Neighbors, Sdf, Shape, SoftVolume, Transform

__version__: str = _library.library.scree_version().decode()
__all__ = [
    "Attributes", "Canceled", "Cost", "Diagnostic", "Error", "Field", "GRAPHS", "Geometry", "Instance",
    "InvalidError", "Neighbors", "Node", "Parameter", "Program", "RunError", "Sdf", "Shape", "Socket",
    "SoftVolume", "Transform",
]
