"""Pickles, notebooks and type checking."""

import base64
import concurrent.futures
import io
import multiprocessing
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import scree

CANNONBALL = scree.GRAPHS / "examples/cannonball.yaml"
GROUP = "{scree: 1, inputs: {x: {type: int}}, outputs: {y: $x * 7}}"


def again(value):
    return pickle.loads(pickle.dumps(value))


def written(geometry, path):
    geometry.write(path)
    return path.read_bytes()


@pytest.mark.parametrize("graph, output", [("examples/cannonball.yaml", "scene"),
                                           ("tools/fill_container.yaml", "scene")])
def test_a_geometry_comes_back_whole(graph, output, tmp_path):
    geometry = scree.Instance(scree.Program(scree.GRAPHS / graph)).evaluate(3)[output]
    assert written(again(geometry), tmp_path / "a.glb") == written(geometry, tmp_path / "a.glb")
    assert len(again(scree.Geometry()).batches()) == 0


def test_the_other_values_come_back_too():
    instance = scree.Instance(scree.Program(text="""
scree: 1
nodes:
  near: {type: particle_collision, geometry: {type: points, count: 4, position: [index, 0, 0]}, radius: 1}
outputs:
  near: $near.neighbors
  sdf: {type: mesh_to_sdf, mesh: {type: box_mesh, size: 2}, voxel_size: 0.1}
  shape: {type: sphere_shape}
  field: index * 2
""")).evaluate()
    assert [len(row) for row in again(instance["near"])] == [2, 3, 3, 2]
    assert again(instance["sdf"]).sample([1.1, 0, 0]) == pytest.approx(0.1, abs=0.01)
    assert isinstance(again(instance["shape"]), scree.Shape)
    assert again(scree.Geometry.from_points([[1, 2, 3]], {"name": ["é"]}).points)["name"][0] == "é"
    with pytest.raises(TypeError, match="evaluate it on a geometry"):
        pickle.dumps(instance["field"])


def test_a_damaged_pickle_is_refused():
    saved = bytearray(pickle.dumps(scree.Geometry.from_points(np.random.default_rng(0).random((99, 3)))))
    saved[len(saved) // 2] ^= 1
    with pytest.raises(scree.InvalidError, match="damaged"):
        pickle.loads(saved)


def test_a_program_brings_its_text_and_finds_its_files_from_another_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/group.yaml").write_text(GROUP)
    (tmp_path / "work/a.csv").write_text("x,y,z\n1,2,3\n")
    (tmp_path / "work/main.yaml").write_text(
        "{scree: 1, outputs: {y: {type: ./group.yaml, x: 6}, points: {type: read_geometry, path: a.csv}}}")
    monkeypatch.chdir(tmp_path)
    saved = pickle.dumps(scree.Program("work/main.yaml"))
    for name in "main", "group":
        (tmp_path / f"work/{name}.yaml").unlink()
    monkeypatch.chdir("/")
    instance = scree.Instance(again(pickle.loads(saved))).evaluate()
    assert (instance["y"], instance["points"]["position"].tolist()) == (42, [[1, 2, 3]])


def test_a_program_brings_its_resolver_and_its_nodes():
    node = scree.Node("magnitude", [scree.Socket("x", "int")], [scree.Socket("y", "int")], abs)
    program = scree.Program("pack/main.yaml", resolver={"pack/a.csv": "x,y,z\n1,2,3\n"}.get,
                            nodes=[node], text="""
scree: 1
outputs: {y: {type: magnitude, x: -6}, points: {type: read_geometry, path: a.csv}}""")
    instance = scree.Instance(again(program)).evaluate()
    assert (instance["y"], instance["points"].points.size) == (6, 1)


def final_scene(instance):
    return instance.evaluate(14)["scene"]


def test_an_instance_goes_on_in_another_process():
    instance = scree.Instance(scree.Program(CANNONBALL), {"speed": 20}).evaluate(8)
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = pool.submit(final_scene, instance).result()
    assert_array_equal(there.physics["position"], final_scene(instance).physics["position"])


def test_a_notebook_gets_tables_and_a_picture_and_text_stays_text():
    geometry = scree.Geometry.from_points(np.arange(3000).reshape(-1, 3), {"name": ["<b>&\udcff"] * 1000})
    page = geometry._repr_html_()
    assert "<b>" not in page and "&lt;b&gt;&amp;" in page and page.encode()
    assert "points, point: 1,000" in page and "2997, 2998, 2999" in page
    varying, common = page.split("the same for all")
    assert varying.count("<tr>") == 10 and "name" not in varying and "<td>name</td>" in common
    picture = Image.open(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', page)[1])))
    assert picture.size == (480, 300) and len(picture.convert("L").getcolors()) > 5
    assert "physics, point" in scree.Instance(scree.Program(CANNONBALL)).evaluate(1)["scene"]._repr_html_()
    assert "<td>speed</td><td>float</td>" in scree.Program(CANNONBALL)._repr_html_()


def test_mypy_catches_what_is_misspelled(tmp_path):
    lines = [
        "import scree, scree.sweep", "program, geometry = scree.Program('a'), scree.Geometry()",
        "scree.Instance(program, engine='jolt').write('a.png', color_by='mass', layer='depth')",
        "geometry.attributes('mesh', 'face'); scree.catalog()['nodes'][0]['inputs']"]
    mistakes = [
        "scree.Instance(program, engine='jotl')", "scree.Instance(program, thread=2)",
        "scree.Instance(program).write('a.png', colour_by='mass')", "geometry.write('a.png', fow=30)",
        "geometry.write('a.png', layer='dept')", "geometry.attributes('mesh', 'faces')",
        "scree.sweep.sweep('a', {}, engine='bulet')", "scree.catalog()['node']"]
    (tmp_path / "host.py").write_text("\n".join(lines + mistakes))
    report = subprocess.run([sys.executable, "-m", "mypy", "--strict", "host.py"], cwd=tmp_path, text=True,
                            capture_output=True).stdout
    assert {int(line) for line in re.findall(r"^host.py:(\d+): error", report, re.M)} == set(
        range(len(lines) + 1, len(lines + mistakes) + 1)), report


def test_the_package_runs_the_command():
    assert subprocess.check_output([sys.executable, "-B", "-m", "scree", "--version"],
                                   text=True).split()[1] == scree.__version__
