"""Matter as a host, a file and the drape tool show it."""
import numpy as np
import pytest
from modeling import instance_of, made, volume_of
from numpy.testing import assert_allclose

import scree

THINGS = ("{type: join_geometry, geometry: [{type: cloth, mesh: {type: grid_mesh, columns: 3, rows: 3}}, "
          "{type: rope, curves: {type: line_curve, start: [2, 0, 0], end: [3, 0, 0], count: 5}}, "
          "{type: soft_body, mesh: {type: transform_geometry, geometry: {type: box_mesh}, translation: 5}}]}")


def test_a_host_pins_points_of_a_cloth():
    sheet = made("{type: cloth, mesh: {type: grid_mesh, columns: 2, rows: 2}}")
    assert sheet.matter["mass"].sum() == pytest.approx(0.2)
    sheet.matter["pinned"] = np.arange(9) < 3
    world = "{type: physics_world, bodies: $sheet}"
    hung = made(f"{{type: time_step, geometry: {world}, delta_time: 0.2}}", sheet=sheet).matter["position"]
    assert (hung[:3, 2] == 0).all() and (hung[3:, 2] < -0.1).all()


@pytest.mark.parametrize("extension", ["glb", "obj", "ply"])
def test_a_file_holds_the_surfaces_and_not_the_tetrahedra(extension, tmp_path):
    instance_of(f"out: {THINGS}").write(tmp_path / f"things.{extension}")
    file = f"{{type: read_geometry, path: {tmp_path}/things.{extension}}}"
    read = made(f"{{type: triangulate, geometry: {file}}}")
    assert read.attributes("mesh", "face").size == 18 + 12
    assert abs(volume_of(read)) == pytest.approx(1, abs=1e-3)


def test_usd_holds_ropes_as_curves(tmp_path):
    instance_of(f"out: {THINGS}").write(tmp_path / "things.usda")
    text = (tmp_path / "things.usda").read_text()
    assert "def Mesh" in text and "def BasisCurves" in text


@pytest.mark.parametrize("size", [0.02, 1, 300])
def test_drape_covers_a_mesh_of_any_size(size):
    box = made(f"{{type: box_mesh, size: {size}}}")
    tool = scree.Instance(scree.Program(scree.GRAPHS / "tools/drape.yaml"), {"mesh": box, "resolution": 16})
    outputs = tool.evaluate()
    places = outputs["geometry"].mesh["position"] / size
    assert outputs["steps"] < 300
    assert_allclose(places[8 * 17 + 8], [0, 0, 0.5], atol=0.05)
    assert np.abs(places).max(axis=1).min() > 0.5
    assert -0.5 < places[:, 2].min() < -0.2
    assert "uv" in outputs["geometry"].attributes("mesh", "corner")


def test_an_impulse_reaches_matter():
    drop = "{type: liquid, points: {type: points}, spacing: 0.1}"
    struck = made(f"{{type: apply_impulse, geometry: {drop}, impulse: [3, 0, 0]}}").matter
    assert_allclose(struck["velocity"], [[3 / (1000 * 0.1**3), 0, 0]], rtol=1e-5)
