"""Other programs accept our files, and find things where we put them."""
from pathlib import Path

import numpy
import pytest
from numpy.testing import assert_allclose

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = sorted((ROOT / "graphs/examples").glob("*.yaml"))
CANNONBALL = "graphs/examples/cannonball.yaml"
STORM = "graphs/examples/storm.yaml"
MIXED = "tests/interop/data/mixed.yaml"


def matrix_of(row):
    *axis, w = row.get("rotation", [0, 0, 0, 1])
    cross = numpy.cross(numpy.eye(3), axis)
    matrix = numpy.eye(4)
    matrix[:3, :3] = (numpy.eye(3) + 2 * w * cross + 2 * cross @ cross) * row.get("scale", 1)
    matrix[:3, 3] = row["position"]
    return matrix


def assert_same_places(found, expected):
    """In any order, and however often each is repeated."""
    distances = numpy.linalg.norm(numpy.array(found)[:, None] - numpy.array(expected), axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-4


def shown(objects):
    return {name: thing for name, thing in objects.items() if numpy.array(thing["matrix"])[:3, :3].any()}


@pytest.mark.parametrize("graph", [*EXAMPLES, ROOT / MIXED], ids=lambda path: path.stem)
def test_the_validator_finds_no_error(scree, gltf_errors, tmp_path, graph):
    assert gltf_errors(scree.write(graph, tmp_path / "movie.glb", "--frames", "1..12")) == []
    assert gltf_errors(scree.write(graph, tmp_path / "still.glb", "--frame", "5")) == []


def test_the_validator_does_find_errors(scree, gltf_errors, tmp_path):
    path = scree.write(MIXED, tmp_path / "a.glb")
    path.write_bytes(path.read_bytes().replace(b'"VEC4"', b'"VEC3"'))
    assert gltf_errors(path) != []


@pytest.mark.parametrize("graph", [CANNONBALL, STORM])
def test_blender_has_each_body_where_we_do(scree, blender, tmp_path, graph):
    frames = [1, 30, 60]
    scenes = blender(scree.write(graph, tmp_path / "a.glb", "--frames", "1..60"), frames)
    for frame in frames:
        objects = {thing["id"]: thing for name, thing in shown(scenes[str(frame)]).items()
                   if thing["id"] is not None and not name.startswith("point")}
        bodies = scree.rows(graph, frame, "physics")
        assert len(objects) == len(bodies) > 20
        for body in bodies:
            assert_allclose(objects[body["id"]]["matrix"], matrix_of(body), atol=1e-3)
            assert objects[body["id"]]["count"] > 0 or body["trigger"]


def test_blender_plays_morphs_instances_and_particles(scree, blender, tmp_path):
    scenes = blender(scree.write(MIXED, tmp_path / "a.glb"), [1, 4, 12])
    for frame in [1, 4, 12]:
        objects = shown(scenes[str(frame)])
        wave = scree.scene(MIXED, frame)["mesh"]["point"]["position"]
        assert_same_places(objects.pop("mesh")["points"], wave)
        points = scree.rows(MIXED, frame, "points")
        assert len(objects) == len(points)
        for point in points:
            if point["name"]:
                assert_allclose(objects[point["name"]]["matrix"], matrix_of(point), atol=1e-4)
                assert objects[point["name"]]["textures"] == ["sign"]
            else:
                ball = {"position": point["position"], "scale": point["radius"]}
                assert_allclose(objects[f"point{point['id']}"]["matrix"], matrix_of(ball), atol=1e-4)


def test_blender_shows_one_cloud_of_many_particles_on_each_frame(scree, blender, tmp_path):
    graph = tmp_path / "cloud.yaml"
    graph.write_text("scree: 1\nframes: {end: 9}\noutputs:\n"
                     "  cloud: {type: points, count: 2001 + frame, position: 'vec(index, frame, 0)'}")
    scenes = blender(scree.write(graph, tmp_path / "a.glb"), range(1, 10))
    for frame in range(1, 10):
        (cloud,) = shown(scenes[str(frame)]).values()
        assert_allclose(cloud["points"], [[index, frame, 0] for index in range(2001 + frame)], atol=1e-3)


@pytest.mark.parametrize("name", ["a.obj", "a.ply"])
def test_blender_imports_still_formats(scree, blender, tmp_path, name):
    objects = blender(scree.write(MIXED, tmp_path / name), [1])["1"]
    corners = numpy.array([[0, 0, 0, 1], [0.5, 0, 0, 1], [0.5, 0, 0.5, 1], [0, 0, 0.5, 1]])
    expected = scree.scene(MIXED, 12)["mesh"]["point"]["position"]
    for point in scree.rows(MIXED, 12, "points"):
        expected += list((corners @ matrix_of(point).T)[:, :3]) if point["name"] else []
    # The particles lie at y = -2, on no face, and Blender keeps those from some formats only.
    found = [place for thing in objects.values() for place in thing["points"] if place[1] > -2]
    assert_same_places(found, expected)


@pytest.mark.parametrize("graph", [CANNONBALL, STORM])
def test_openusd_computes_our_transforms(scree, usd, tmp_path, graph):
    frames = [1, 30, 60]
    stage = usd(scree.write(graph, tmp_path / "a.usda", "--frames", "1..60"), frames)
    assert stage["complaints"] == []
    for frame in frames:
        instancer, bodies = stage[str(frame)]["/World/bodies"], scree.rows(graph, frame, "physics")
        assert instancer["ids"] == [body["id"] for body in bodies]
        assert_allclose(instancer["matrices"], [matrix_of(body) for body in bodies], atol=1e-4)


def test_openusd_reads_meshes_particles_names_and_materials(scree, usd, tmp_path):
    stage = usd(scree.write(MIXED, tmp_path / "a.usda"), [1, 12])
    assert stage["complaints"] == []
    for frame in [1, 12]:
        prims, mesh = stage[str(frame)], scree.scene(MIXED, frame)["mesh"]
        points = scree.rows(MIXED, frame, "points")
        signs, dust = points[:-3], points[-3:]
        assert_allclose(prims["/World/mesh"]["points"], mesh["point"]["position"], atol=1e-6)
        assert_allclose(prims["/World/mesh"]["primvars:heat"], mesh["point"]["heat"], atol=1e-6)
        assert prims["/World/mesh"]["faceVertexIndices"] == sum(mesh["face"]["points"], [])
        assert prims["/World/instances"]["primvars:name"] == [sign["name"] for sign in signs]
        assert_allclose(prims["/World/instances"]["matrices"], [matrix_of(sign) for sign in signs], atol=1e-5)
        particles = prims["/World/particles"]
        assert particles["ids"] == [100, 101, 102]
        assert_allclose(particles["points"], [point["position"] for point in dust], atol=1e-6)
        assert_allclose(particles["velocities"], [[0, 0, 1]] * 3)
        assert_allclose(particles["widths"], [0.2] * 3)
        subsets = [prim for prim in prims.values() if prim["type"] == "GeomSubset"]
        assert {each["material"]: each["indices"] for each in subsets} == {"paint": [0], "bare_metal": [1]}
        texture = Path(prims["/World/materials/paint/base_color"]["inputs:file"])
        assert texture.read_bytes() == (ROOT / "tests/interop/data/sign.png").read_bytes()


CURVES = """scree: 1
nodes:
  all: {type: join_geometry, geometry: [{type: line_curve, count: 3}, {type: circle_curve, count: 4}]}
outputs:
  curves: {type: set_attributes, geometry: {type: measure_curves, geometry: $all}, values: {radius: 0.25}}
"""


def test_curves_are_curves_in_openusd_and_valid_lines_in_gltf(scree, usd, gltf_errors, tmp_path):
    graph = tmp_path / "curves.yaml"
    graph.write_text(CURVES)
    stage = usd(scree.write(graph, tmp_path / "a.usda"), [1])
    assert stage["complaints"] == []
    line, ring = stage["1"]["/World/curves"], stage["1"]["/World/closed_curves"]
    assert (line["type"], line["curveVertexCounts"], line["widths"]) == ("linear", [3], [0.5] * 3)
    assert line["primvars:length"] == [1] and line["primvars:along"] == [0, 0.5, 1]
    assert ring["wrap"] == "periodic" and ring["points"] == [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]]
    assert gltf_errors(scree.write(graph, tmp_path / "a.glb")) == []
