"""What other programs make of our materials and motion, and what we make of their figures."""
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy
import pytest
from launch import run_blender
from numpy.testing import assert_allclose

HERE = Path(__file__).resolve().parent
SPIN = """scree: 1
frames: {end: 6}
nodes:
  bodies:
    type: rigid_bodies
    shape: {type: offset_shape, shape: {type: box_shape}, translation: [%s, 0, 0]}
    rotation: euler(90, 0, 0)
    velocity: [0, 3, 0]
    angular_velocity: [0, 0, 10]
    angular_damping: 0
    linear_damping: 0
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: $bodies, gravity: [0, 0, 0]}}
    next: {world: {type: time_step, geometry: $world}}
outputs: {scene: $sim.world}
"""


def graph_of(folder: Path, text: str) -> Path:
    (folder / "graph.yaml").write_text(text)
    return folder / "graph.yaml"


def reading(path: Path) -> Path:
    return graph_of(path.parent, f"scree: 1\noutputs:\n  scene: {{type: read_geometry, path: {path.name}}}\n")


def farthest(found: Any, expected: Any) -> float:
    """How far any point of either set is from the other set."""
    distances = numpy.linalg.norm(numpy.array(found)[:, None] - numpy.array(expected), axis=2)
    return float(max(distances.min(axis=0).max(), distances.min(axis=1).max()))


@pytest.fixture
def leaf(tmp_path: Path) -> Path:
    """A graph that reads a triangle with every kind of map."""
    shutil.copy(HERE / "data/sign.png", tmp_path)
    (tmp_path / "leaf.mtl").write_text(
        "newmtl leaf\nKe 3 2 1\nmap_Kd -s 4 2 -o 0.25 0.5 -clamp on sign.png\n"
        "map_d -s 4 2 -o 0.25 0.5 -clamp on sign.png\n"
        "map_Pr sign.png\nmap_Pm -imfchan b sign.png\nmap_Bump sign.png\n")
    (tmp_path / "leaf.obj").write_text(
        "mtllib leaf.mtl\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")
    return reading(tmp_path / "leaf.obj")


@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize("name, opened", [("a.usda", "a.usda"), ("a_####.usda", "a_0003.usda")])
def test_openusd_keeps_a_spinning_body_on_its_path_between_frames(
        scree: Any, usd: Any, tmp_path: Path, offset: int, name: str, opened: str) -> None:
    scree.write(graph_of(tmp_path, SPIN % offset), tmp_path / name, "--frames", "1..6")
    times = [3.25, 3.5, 3.75]
    stage = usd(tmp_path / opened, times)
    assert stage["complaints"] == []
    for time in times:
        seconds = (time - 1) / 24
        matrix = numpy.array(stage[str(time)]["/World/bodies"]["matrices"][0])
        assert_allclose(matrix @ [offset, 0, 0, 1], [offset, 3 * seconds, 0, 1], atol=0.01)
        assert_allclose(matrix[:3, 0], [numpy.cos(10 * seconds), numpy.sin(10 * seconds), 0], atol=0.01)


@pytest.mark.parametrize("name, opened", [("a.usda", "a.usda"), ("a_#.usda", "a_1.usda")])
def test_openusd_moves_particles_that_come_and_go_by_their_velocity(
        scree: Any, usd: Any, tmp_path: Path, name: str, opened: str) -> None:
    graph = graph_of(tmp_path,
                     "scree: 1\noutputs:\n  dust: {type: set_attributes, values: {velocity: [0, 0, 24]},\n"
                     "    geometry: {type: points, count: frame, position: 'vec(index, 0, frame)'}}")
    scree.write(graph, tmp_path / name, "--frames", "1..3")
    particles = usd(tmp_path / opened, [1.5])["1.5"]["/World/particles"]
    assert_allclose(particles["places"], [[0, 0, 1.5]], atol=1e-5)


def test_openusd_follows_a_materials_network(scree: Any, usd: Any, leaf: Path, tmp_path: Path) -> None:
    stage = usd(scree.write(leaf, tmp_path / "a.usda"), [1])
    assert stage["complaints"] == []
    prims = stage["1"]
    sources = prims["/World/materials/leaf/surface"]["sources"]
    assert set(sources) == {"diffuseColor", "opacity", "roughness", "metallic", "normal"}
    assert all(Path(prims[path]["inputs:file"]).is_file() for path in sources.values())
    color = prims[sources["diffuseColor"]]
    placement = prims[color["sources"]["st"]]
    assert color["inputs:wrapS"] == "clamp"
    assert (placement["inputs:scale"], placement["inputs:translation"]) == ([4, 2], [0.25, 0.5])
    assert prims[placement["sources"]["in"]]["inputs:varname"] == "st"


def test_the_validator_and_blender_take_an_mtls_maps(
        scree: Any, gltf_errors: Any, blender: Any, leaf: Path, tmp_path: Path) -> None:
    path = scree.write(leaf, tmp_path / "a.glb")
    assert gltf_errors(path) == []
    assert len(set(blender(path, [1])["1"]["mesh"]["textures"])) == 3


def test_blender_shows_an_uncolored_body_as_no_metal(scree: Any, blender: Any, tmp_path: Path) -> None:
    (body,) = blender(scree.write(graph_of(tmp_path, SPIN % 0), tmp_path / "a.glb"), [1])["1"].values()
    assert body["metallic"] == [0]


@pytest.fixture(scope="module")
def figure(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with Blender's export of a posed figure, and the places of its points."""
    folder = tmp_path_factory.mktemp("figure")
    run_blender("figure_in_blender.py", folder)
    return folder


@pytest.mark.parametrize("packing", [None, ["-c"], ["-cc"], ["-cf"]], ids=str)
def test_a_figure_stands_as_it_did_in_blender(scree: Any, figure: Path, packing: list[str] | None) -> None:
    path = figure / "figure.glb"
    if packing:
        if not shutil.which("gltfpack"):
            pytest.skip("gltfpack is not installed")
        subprocess.run(["gltfpack", "-i", path, "-o", figure / "packed.glb", *packing], check=True)
        path = figure / "packed.glb"
        assert b"EXT_meshopt_compression" in path.read_bytes()
    found = scree.scene(reading(path), 1)["mesh"]["point"]["position"]
    assert farthest(found, json.loads((figure / "places.json").read_text())) < (0.01 if packing else 1e-4)
