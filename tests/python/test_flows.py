"""Grains and liquid as a host, a file and the pour tool show them."""
import json
import math
import struct

import numpy as np
import pytest
from modeling import instance_of, is_closed, made, volume_of
from numpy.testing import assert_allclose

import scree


def water(counts, more=""):
    points = f"{{type: grid_points, counts: {counts}, spacing: 0.1}}"
    return f"{{type: liquid, points: {points}, spacing: 0.1{more}}}"


@pytest.mark.parametrize("counts, tolerance", [([20, 20, 20], 0.04), ([30, 30, 1], 0.1), ([60, 1, 1], 0.2),
                                               ([1, 1, 1], 0.3)])
def test_the_surface_is_closed_and_has_the_volume_of_a_block_a_sheet_a_thread_and_a_drop(counts, tolerance):
    surface = made(f"{{type: liquid_surface, geometry: {water(counts)}}}")
    assert volume_of(surface) == pytest.approx(math.prod(counts) * 0.001, rel=tolerance)
    assert is_closed(surface)


def test_the_surface_has_the_velocity_and_color_of_the_liquid_and_leaves_the_rest_out():
    drops = water([10, 10, 10], ", velocity: 'vec(position.z, 0, 1)', color: [0, 1, 0]")
    sand = "{type: grains, points: {type: points, count: 1, position: 9}}"
    both = f"{{type: join_geometry, geometry: [{sand}, {drops}]}}"
    mesh = made(f"{{type: liquid_surface, geometry: {both}}}").mesh
    assert_allclose([mesh["position"].min(), mesh["position"].max()], [-0.05, 0.95], atol=0.01)
    assert_allclose(mesh["velocity"][:, 0], mesh["position"][:, 2], atol=0.09)
    assert_allclose(mesh["velocity"][:, 2], 1, rtol=1e-5)
    assert_allclose(mesh["color"][:, 1], 1, rtol=1e-5)
    assert (np.einsum("ij,ij->i", mesh["normal"], mesh["position"] - 0.45) > 0).all()


def test_an_infinite_value_of_one_drop_stays_with_that_drop():
    points = "{type: set_attributes, geometry: {type: points, positions: [[0, 0, 0], [5, 0, 0]]}, " \
             "values: {f@heat: 'if(index == 0, 1e30 * 1e30, 2)'}}"
    mesh = made(f"{{type: liquid_surface, geometry: {{type: liquid, points: {points}, spacing: 0.1}}}}").mesh
    far = mesh["heat"][mesh["position"][:, 0] > 4]
    assert len(far) > 0 and (far == 2).all()


FALLING = f"""scree: 1
frames: {{end: 3}}
nodes:
  sim:
    type: simulation
    state: {{world: {{type: physics_world, bodies: {water([4, 4, 4], ", velocity: [3, 0, 0]")}}}}}
    next: {{world: {{type: time_step, geometry: $world}}}}
outputs: {{out: {{type: liquid_surface, geometry: $sim.world}}}}
"""


def test_each_frame_of_a_surface_has_velocities_in_glb_and_usd(tmp_path):
    (tmp_path / "falling.yaml").write_text(FALLING)
    instance = scree.Instance(scree.Program(tmp_path / "falling.yaml"))
    for name in ("water.glb", "water.usda"):
        instance.write(tmp_path / name, frames=range(1, 4))
    data = (tmp_path / "water.glb").read_bytes()
    meshes = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])["meshes"]
    assert len(meshes) == 3 and all("_velocity" in mesh["primitives"][0]["attributes"] for mesh in meshes)
    assert "velocities.timeSamples" in (tmp_path / "water.usda").read_text()


@pytest.mark.parametrize("node, words", [("liquid, spacing: 0.2", "will swell"),
                                         ("liquid, spacing: 0.05", "will shrink"),
                                         ("grains, radius: 0.1", "will swell")])
def test_a_size_that_does_not_suit_the_points_is_reported(node, words):
    instance = instance_of(f"out: {{type: {node}, points: {{type: grid_points, counts: 8, spacing: 0.1}}}}")
    instance.evaluate()
    [warning] = map(str, instance.warnings)
    assert f"({node.split(',')[0]})" in warning and "about 0.1 apart" in warning and words in warning


POUR = scree.GRAPHS / "tools/pour.yaml"
OPEN_BOX = ("{type: delete, geometry: {type: box_mesh, size: SIZE}, domain: face, "
            "selection: position.z > 0.4 * SIZE}")


def poured(container, **inputs):
    program = scree.Program(POUR)
    return scree.Instance(program, {"container": made(container), "resolution": 20, **inputs}).evaluate()


@pytest.mark.parametrize("size", [0.02, 300])
@pytest.mark.parametrize("material", ["water", "sand"])
def test_pour_fills_a_box_of_any_size_to_its_level(size, material):
    outputs = poured(OPEN_BOX.replace("SIZE", str(size)), material=material, level=0.5)
    places = outputs["particles"].points["position"] / size
    assert outputs["steps"] < 300
    assert np.abs(places).max() < 0.5
    assert places[:, 2].mean() == pytest.approx(-0.25, abs=0.04)


def test_pour_fills_the_hollow_of_a_thick_mug_and_not_its_walls():
    inner = ("{type: transform_geometry, geometry: {type: box_mesh, size: [0.5, 0.5, 1]}, "
             "translation: [0, 0, 0.3]}")
    fields = [f"{{type: mesh_to_sdf, mesh: {box}, voxel_size: 0.02}}" for box in ("{type: box_mesh}", inner)]
    mug = f"{{type: sdf_to_mesh, sdf: {{type: sdf_subtract, sdf: {fields[0]}, cutters: {fields[1]}}}}}"
    outputs = poured(mug, level=1, resolution=30)
    assert np.abs(outputs["particles"].points["position"][:, :2]).max() < 0.25
    assert volume_of(outputs["geometry"]) == pytest.approx(0.5 * 0.5 * 0.7, rel=0.2)


def test_pour_fills_a_closed_tank_and_says_when_a_mesh_holds_nothing():
    half = poured("{type: sphere_mesh, radius: 1}", level=0.5)
    assert half["volume"] == pytest.approx(2 * math.pi / 3, rel=0.2)
    tool = scree.Instance(scree.Program(POUR), {"container": made("{type: grid_mesh}")})
    assert tool.evaluate()["volume"] == 0
    assert "holds nothing" in str(tool.warnings[0])
