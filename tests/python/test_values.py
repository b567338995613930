"""What goes into graphs and comes out of them."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import scree


def passing(type, value):
    text = f"{{scree: 1, inputs: {{x: {{type: {type}}}}}, outputs: {{x: $x}}}}"
    return scree.Instance(scree.Program(text=text), {"x": value}).evaluate()["x"]


def outputs_of(text, **inputs):
    return scree.Instance(scree.Program(text="scree: 1\n" + text), inputs).evaluate()


@pytest.mark.parametrize("type, given, expected", [
    ("bool", np.True_, True), ("int", -2**31, -2**31), ("int", np.uint8(7), 7), ("int", True, 1),
    ("float", 2**40, float(2**40)), ("float", 0.1, float(np.float32(0.1))),
    ("string", "größe ${x}", "größe ${x}"),
])
def test_single_values_come_back_as_python_values(type, given, expected):
    result = passing(type, given)
    assert result == expected and isinstance(result, expected.__class__)


@pytest.mark.parametrize("type, given, expected", [
    ("vector", 2, [2, 2, 2]), ("vector", np.arange(6)[::2], [0, 2, 4]), ("color", (1, 0.5, 0), [1, 0.5, 0]),
    ("rotation", [0, 0, 3, 4], [0, 0, 0.6, 0.8]), ("rotation", (0, 0, 90), [0, 0, 0.5**0.5, 0.5**0.5]),
])
def test_values_of_several_parts_come_back_as_arrays(type, given, expected):
    assert_allclose(passing(type, given), expected, atol=1e-7)


def test_a_transform_comes_back():
    result = passing("transform", scree.Transform(translation=[1, 2, 3], scale=2))
    assert np.concatenate(result).tolist() == [1, 2, 3, 0, 0, 0, 1, 2, 2, 2]


@pytest.mark.parametrize("type, given", [
    ("int", 0.5), ("int", 2**31), ("int", 2**70), ("bool", 1), ("float", "1"), ("float", None), ("float", 1j),
    ("vector", [1, 2]), ("vector", [1, 2, 3, 4]), ("geometry", np.zeros((5, 3))), ("float", scree.Geometry()),
])
def test_a_wrong_type_is_an_error_that_names_the_input(type, given):
    with pytest.raises(scree.InvalidError, match="the input 'x'"):
        passing(type, given)


def test_attributes_of_every_type_and_layout_survive_a_graph():
    random = np.random.default_rng(1)
    given = {
        "velocity": np.asfortranarray(random.random((40, 3), np.float32)),
        "heat": random.random(80, np.float32)[::-2],
        "same": np.broadcast_to(np.float32([1, 2, 3]), (40, 3)),
        "group": random.integers(-9, 9, 40),
        "alive": random.random(40) < 0.5,
        "swapped": np.arange(40, dtype=">f4"),
        "name": [f"/a/é{i % 3}" for i in range(40)],
        "c@tint": random.random((40, 3), np.float32),
        "rotation": np.tile(np.float32([0, 0.6, 0, 0.8]), (40, 1)),
    }
    positions = random.random((40, 3))
    result = passing("geometry", scree.Geometry.from_points(positions, given, edges=[[0, 1], [5, 2]]))
    assert_array_equal(result["position"], np.float32(positions))
    for name, values in given.items():
        assert_array_equal(result[name], values)
    assert result["alive"].dtype == bool and result["group"].dtype == np.int32
    assert result.attributes("points", "edge")["point2"].tolist() == [1, 2]
    assert set(result.points) == {"position", *(name.split("@")[-1] for name in given)}
    assert "heat" in result.points and "cold" not in result.points and result.points.get("cold") is None


def test_views_are_read_only_share_memory_and_outlive_everything_else():
    cloud = scree.Geometry.from_points(np.ones((1000, 3)), {"alive": np.ones(1000, bool)})
    result = passing("geometry", cloud)
    views = [result["position"], result["alive"]]
    assert np.shares_memory(views[0], cloud["position"]) and np.shares_memory(views[1], cloud["alive"])
    with pytest.raises(ValueError):
        views[0][0] = 2
    with pytest.raises(ValueError):
        views[0].flags.writeable = True
    result["position"] = result["position"] * 2
    assert result["position"].min() == 2
    del cloud, result
    gc.collect()
    scree.Geometry.from_points(np.zeros((1000, 3)), {"alive": np.zeros(1000, bool)})
    assert views[0].min() == 1 and views[1].all()


@pytest.mark.parametrize("name, values, part", [
    ("mass", [1, 2], "has 2 values, but the points component has 3"),
    ("id", [0.5] * 3, "type int, not float"),
    ("i@mass", [1] * 3, "built-in"), ("motion", ["static", "static", "flying"], "not 'flying'"),
    ("a b", [1] * 3, "cannot name"), ("a", np.zeros((3, 2)), "shape"), ("a", [2**40] * 3, "32 bits"),
    ("a", ["x", None, 1], "strings alone"),
])
def test_a_bad_attribute_is_an_error_and_changes_nothing(name, values, part):
    cloud = scree.Geometry.from_points(np.eye(3))
    with pytest.raises(scree.InvalidError, match=part):
        cloud[name] = values
    assert list(cloud) == ["position"]


def test_empty_geometry_has_empty_arrays():
    for empty in (scree.Geometry(), scree.Geometry.from_points([], {"mass": []}),
                  scree.Geometry.from_mesh([], [])):
        result = passing("geometry", empty)
        assert result["position"].shape == (0, 3) and result["f@heat"].shape == result["name"].shape == (0,)


@pytest.mark.parametrize("name, values, typed", [
    ("heat", np.zeros(0, np.float32), "f@heat"), ("heat", [], "f@heat"), ("n", np.zeros(0, int), "i@n"),
    ("name", [], "s@name"), ("id", np.array([]), "i@id"), ("rotation", [], "r@rotation"),
    ("b@alive", [], "b@alive"), ("s@label", [], "s@label"), ("c@tint", [], "c@tint"),
])
def test_an_empty_attribute_has_the_type_of_its_name_or_its_array(name, values, typed):
    cloud = scree.Geometry.from_points([], {name: values})
    cloud[typed[2:]] = []
    assert typed[2:] in cloud.points and len(cloud[typed]) == 0


def test_a_color_stays_one_unless_its_name_says_otherwise():
    cloud = scree.Geometry.from_points([[0, 0, 0]], {"c@tint": [[1, 0, 0]]})
    cloud["tint"] = cloud["tint"] * 0.5
    assert cloud["c@tint"].tolist() == [[0.5, 0, 0]]
    cloud["v@tint"] = cloud["tint"]
    assert cloud["v@tint"].tolist() == [[0.5, 0, 0]]


def test_a_mesh_keeps_its_faces_through_a_file(tmp_path):
    corners = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [2, 0, 0]]
    scree.Geometry.from_mesh(corners, [[0, 1, 2, 3], [1, 4, 2]]).write(tmp_path / "a.ply")
    mesh = passing("geometry", tmp_path / "a.ply")
    assert [each.tolist() for each in mesh.faces()] == [[0, 1, 2, 3, 1, 4, 2], [4, 3]]
    assert mesh.attributes("mesh", "edge").size == 6
    with pytest.raises(scree.InvalidError, match="is 5, and there are 5 points"):
        scree.Geometry.from_mesh(corners, np.array([[0, 1, 5]]))


def test_writing_returns_what_the_format_cannot_hold(tmp_path):
    cloud = scree.Geometry.from_points(np.eye(3))
    cloud["heat"] = np.ones(3)
    (warning,) = cloud.write(tmp_path / "a.obj")
    assert warning.text.startswith("warning: ") and "heat" in warning.message and ".ply" in warning.hint
    assert cloud.write(tmp_path / "a.ply") == ()


def test_points_show_the_meshes_that_they_are_given():
    triangle = scree.Geometry.from_mesh(np.eye(3), [[0, 1, 2]])
    points = scree.Geometry.from_points([[0, 0, 0], [10, 0, 0], [20, 0, 0]])
    points.points.set_instances([None, triangle], [1, 0, 1])
    meshes, picks = points.points.instances()
    assert [meshes[pick] is None for pick in picks] == [False, True, False]
    result = outputs_of("""
inputs: {g: {type: geometry}}
outputs: {m: {type: realize_instances, geometry: $g}}""", g=points)
    assert result["m"].mesh["position"][:, 0].tolist() == [1, 0, 0, 21, 20, 20]


def test_an_attribute_of_several_components_needs_one_named():
    text = "outputs: {g: {type: join_geometry, geometry: [{type: points}, {type: box_mesh}]}}"
    both = outputs_of(text)["g"]
    assert (both.points.size, both.mesh.size, both.physics.size) == (1, 8, 0)
    for read in both.__getitem__, both.__contains__, both.attributes().get:
        with pytest.raises(scree.InvalidError, match="points and mesh") as caught:
            read("position")
        assert not isinstance(caught.value, KeyError)


def test_only_an_absent_attribute_is_a_key_error():
    cloud = scree.Geometry.from_points([[0, 0, 0]], {"heat": [1.0]})
    with pytest.raises(KeyError, match="^error: .*\nhint: did you mean 'heat'") as caught:
        cloud.points["haet"]
    assert isinstance(caught.value, scree.InvalidError) and cloud.points.get("haet", 5) == 5
    assert [name in cloud for name in ("heat", "f@heat", "i@heat", "haet", 1)] == [True] * 2 + [False] * 3
    with pytest.raises(scree.InvalidError, match="is a float, not an int"):
        cloud.points.get("i@heat")


def test_an_instance_lists_the_outputs_that_it_computes():
    program = scree.Program(text="{scree: 1, outputs: {a: 1, b: 2}}")
    instance = scree.Instance(program, outputs=["b"]).evaluate()
    assert list(scree.Instance(program)) == ["a", "b"] and "b" in instance
    for name in "a", "x":
        assert name not in instance
        with pytest.raises(KeyError):
            instance[name]


@pytest.mark.parametrize("count", [0, 1, 300])
def test_neighbors_come_sparse_or_padded(count):
    positions = np.random.default_rng(2).integers(0, 12, (count, 3))
    near = outputs_of("""
inputs: {g: {type: geometry}}
nodes: {hits: {type: particle_collision, geometry: $g, radius: 2.5, max_collisions: 50, sort: false}}
outputs: {near: $hits.neighbors}""", g=scree.Geometry.from_points(positions))["near"]
    padded = near.padded()
    assert len(near) == len(list(near)) == count and padded.shape == (count, 50)
    for i in range(count):
        expected = np.flatnonzero(np.linalg.norm(positions - positions[i], axis=1) <= 2.5).tolist()
        assert sorted(near[i]) == expected
        assert padded[i].tolist() == near[i].tolist() + [-1] * (50 - len(expected))


def test_soft_volumes_and_fields_are_sampled_where_the_host_likes():
    result = outputs_of("""
outputs:
  room: {type: soft_volume, mesh: {type: box_mesh, size: 2}, distance: 2}
  height: position.z + 1""")
    places = np.random.default_rng(3).uniform(-4, 4, (20, 30, 3))
    assert_allclose(result["room"].sample(places), np.clip(1 - (abs(places).max(axis=2) - 1) / 2, 0, 1),
                    atol=1e-6)
    assert result["room"].sample([2, 0, 0]) == 0.5
    heights = scree.Geometry.from_points(places[0]).points.evaluate(result["height"])
    assert_allclose(heights, places[0, :, 2] + 1, atol=1e-6)
