"""How the package's objects meet Python's own tools."""

import copy
import inspect
import typing
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

import scree
import scree.sweep

COUNTER = scree.Program(text="""
scree: 1
frames: {end: 10}
inputs: {step: {type: int, default: 1}}
nodes: {sim: {type: simulation, state: {sum: 0}, next: {sum: $sum + $step}}}
outputs: {sum: $sim.sum}
""")


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copied_instance_goes_its_own_way(duplicate):
    assert duplicate(scree.Instance(COUNTER, {"step": 3})).evaluate()["sum"] == 27
    first = scree.Instance(COUNTER, {"step": 2}).evaluate(4)
    second = duplicate(first)
    assert second["sum"] == 6
    second.set_from(5, "step", 100)
    assert (second.evaluate()["sum"], first["sum"]) == (606, 6)
    second.close()
    assert first.evaluate()["sum"] == 18


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_editing_a_copied_geometry_leaves_the_original(duplicate):
    geometry = scree.Geometry.from_points([[1, 2, 3]], {"heat": [4.0]})
    for twin in (duplicate(geometry), duplicate(geometry.points)):
        twin["heat"] = [5.0]
        assert (twin["heat"][0], geometry["heat"][0]) == (5, 4)
    assert scree.Instance(duplicate(COUNTER)).evaluate()["sum"] == 9


def test_four_columns_that_are_no_rotations_are_never_normalized_in_silence():
    geometry = scree.Geometry.from_points(np.zeros((2, 3)))
    rows = np.array([[0, 0, 0, 1], [0, 0, 3, 4]])
    with pytest.raises(scree.InvalidError, match="row 1 of 'tangent' has the length 5"):
        geometry["tangent"] = rows
    assert "tangent" not in geometry
    for name in ("rotation", "r@orient", "orient"):
        with pytest.warns(RuntimeWarning, match="normalized"):
            geometry[name] = rows
        assert_allclose(geometry[name][1], [0, 0, 0.6, 0.8], rtol=1e-6)
    geometry["rounded"] = [[0, 0, 0.707, 0.707]] * 2
    assert_allclose(geometry["rounded"][0], [0, 0, 0.5**0.5, 0.5**0.5], rtol=1e-6)


def test_every_public_annotation_can_be_evaluated():
    public = [getattr(module, name) for module in (scree, scree.sweep) for name in module.__all__]
    owners = [each for each in public if inspect.isclass(each) or inspect.isfunction(each)]
    members = [getattr(member, "fget", member) for owner in owners for _, member in inspect.getmembers(owner)]
    functions = [each for each in members if inspect.isfunction(each) and each.__module__.startswith("scree")]
    assert len(functions) > 50
    for each in owners + functions:
        assert not any(isinstance(hint, str) for hint in typing.get_type_hints(each).values())


def test_a_scans_coordinates_and_colors_are_not_spoiled_in_silence():
    cloud = np.array([[0, 0, 0], [10.1, 3.3, 2.2]])
    with pytest.warns(RuntimeWarning, match="moves these by up to 0.2"):
        scree.Geometry.from_points(cloud + [5e5, 5.4e6, 0])
    with pytest.warns(RuntimeWarning, match="was given bytes"):
        scree.Geometry.from_points(cloud, {"color": np.uint8([[120, 80, 40]] * 2)})
    with pytest.raises(scree.InvalidError, match="f@alpha"):
        scree.Geometry.from_points(cloud, {"color": np.ones((2, 4))})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        scree.Geometry.from_points(cloud * 1e4, {"color": np.ones((2, 3))})
