"""Triangles, batches, rays and the catalog."""

import json
import os
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import scree

SCREE = os.environ.get("SCREE", scree.GRAPHS.parent / "build/bin/scree")
FALLING = scree.Program(text="""
scree: 1
frames: {end: 13}
nodes:
  balls:
    type: rigid_bodies
    points: {type: points, count: 3, position: [index * 2, 0, 10]}
    shape: {type: sphere_shape, radius: 0.5}
    collision_group: 1 + index % 2
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: $balls}}
    next:
      world: {type: time_step, geometry: {type: delete, geometry: $world, selection: id == 0}}
outputs:
  scene: {type: join_geometry, geometry: [$sim.world, {type: grid_mesh, size: 20}]}
  count: 3
""")


def made(text):
    return scree.Instance(scree.Program(text=f"{{scree: 1, outputs: {{it: {text}}}}}")).evaluate()["it"]


def test_a_boxs_triangles_close_it_with_flat_normals():
    triangles = made("{type: box_mesh, size: [1, 2, 3]}").triangles()
    corners = triangles.vertices[triangles.indices]
    assert (len(triangles.vertices), triangles.vertices.itemsize) == (24, 48)
    assert np.linalg.det(corners["position"]).sum() / 6 == pytest.approx(6)
    sides = np.cross(*np.moveaxis(corners["position"][:, 1:] - corners["position"][:, :1], 1, 0))
    assert_allclose(corners["normal"], np.repeat(np.sign(sides)[:, None], 3, 1))
    assert [(part.triangles, part.material) for part in triangles.parts] == [(range(12), None)]


def test_a_concave_face_keeps_its_area_and_stored_normals_are_kept():
    outline = [[0, 0, 0], [2, 0, 0], [2, 2, 0], [1, 0.5, 0], [0, 2, 0]]
    triangles = scree.Geometry.from_mesh(outline, [range(5)]).triangles()
    areas = np.linalg.det(triangles.vertices["position"][triangles.indices] + [0, 0, 1]) / 2
    assert areas.min() > 0 and areas.sum() == pytest.approx(2.5)
    ball = made("{type: smooth_normals, geometry: {type: sphere_mesh, radius: 1, segments: 48, rings: 24}}")
    ball = ball.triangles().vertices
    assert_allclose(ball["normal"], ball["position"], atol=0.03)
    assert len(scree.Geometry().triangles().indices) == 0 and scree.Geometry().batches() == []


def test_materials_textures_and_uvs_come_with_the_triangles(tmp_path):
    texture = (scree.GRAPHS / "data/hills.png").read_bytes()
    (tmp_path / "t.png").write_bytes(texture)
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl map\nmap_Kd t.png\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\n"
                                    "vt 0 1\nvt 1 1\nusemtl red\nf 1/1 2/2 3/3\nusemtl map\nf 2/2 4/4 3/3\n")
    triangles = made(f"{{type: read_geometry, path: '{tmp_path}/a.obj', up: z}}").triangles()
    parts = {part.material: part for part in triangles.parts}
    assert (parts["red"].color, parts["red"].texture, parts["map"].texture) == ((1, 0, 0, 1), None, texture)
    assert triangles.vertices["position"][triangles.indices[parts["map"].triangles]].sum() == 4
    assert_array_equal(triangles.vertices["uv"], triangles.vertices["position"][:, :2])


def test_batches_place_instances_as_realizing_does():
    text = """{type: set_attributes, values: {rotation: random_rotation(1), scale: 'vec(1, -2, index + 1)'},
               geometry: {type: instance_on_points, instances: {type: box_mesh},
                          points: {type: points, count: 4, position: [index, 1, 2]}}}"""
    (batch,) = made(text).batches()
    corners = np.einsum("nij,kj->nki", batch.matrices[:, :3], np.c_[batch.mesh["position"], np.ones(8)])
    real = made(f"{{type: realize_instances, geometry: {text}}}").mesh["position"]
    assert_allclose(corners.reshape(-1, 3), real, atol=1e-5)
    assert (batch.component, batch.indices.tolist()) == ("points", [0, 1, 2, 3])


def test_a_mesh_keeps_its_key_from_frame_to_frame():
    instance = scree.Instance(FALLING)
    early, late = ({batch.component: batch for batch in instance.evaluate(frame)["scene"].batches()}
                   for frame in (2, 9))
    assert early["physics"].key == late["physics"].key != late["mesh"].key
    assert late["physics"].ids.tolist() == [1, 2]
    assert_array_equal(late["physics"].matrices[:, :3, 3], instance["scene"].physics["position"])


@pytest.mark.parametrize("engine", ["bullet", None])
def test_rays_follow_a_running_world(engine):
    instance, origins = scree.Instance(FALLING, engine=engine), [[x + 0.3, 0, 20] for x in (0, 2, 4, 60)]
    for frame in 5, 13:
        height = instance.evaluate(frame)["scene"].physics["position"][0, 2]
        hits = instance.raycast("scene", origins, [0, 0, -7])
        assert (hits.hit.tolist(), hits.body.tolist(), hits.id.tolist()) == (
            [True, True, True, False], [-1, 0, 1, -1], [-1, 1, 2, -1])
        assert_allclose(hits.distance, [20, 19.6 - height, 19.6 - height, np.inf], atol=1e-4)
        assert_allclose(hits.normal[:3], [[0, 0, 1], [0.6, 0, 0.8], [0.6, 0, 0.8]], atol=1e-4)
        assert_allclose(hits.position[1], [2.3, 0, height + 0.4], atol=1e-4)
    assert height < 9
    assert instance.raycast("scene", origins, [0, 0, -1], collision_mask=1).id.tolist() == [-1, -1, 2, -1]
    assert instance.raycast("scene", origins, [0, 0, -1], length=19).body.tolist() == [-1, 0, 1, -1]
    assert not instance.raycast("scene", origins[0], [0, 0, -1], length=19).hit


@pytest.mark.parametrize("arguments, message", [
    (("scen", [0, 0, 1], [0, 0, -1]), "scen"),
    (("count", [0, 0, 1], [0, 0, -1]), "geometry"),
    (("scene", [0, 0], [0, 0, -1]), r"'origins' has the shape \(2,\)"),
    (("scene", np.ones((2, 3)), np.ones((3, 3))), r"\(2, 3\), but 'directions' \(3, 3\)"),
])
def test_a_wrong_ray_is_named(arguments, message):
    with pytest.raises(scree.InvalidError, match=message):
        scree.Instance(FALLING).evaluate(2).raycast(*arguments)


def test_a_ray_that_goes_nowhere_misses():
    hits = scree.Instance(FALLING).evaluate(2).raycast(
        "scene", [[2, 0, 20], [np.nan, 0, 20], [2, 0, 20]], [[0, 0, 0], [0, 0, -1], [0, np.inf, np.nan]])
    assert not hits.hit.any()


def test_the_catalog_is_the_command_lines_with_the_hosts_nodes():
    assert scree.catalog() == json.loads(subprocess.check_output([SCREE, "nodes", "--json"]))
    node = scree.Node("halve", [scree.Socket("x", "float", 4)], [scree.Socket("y", "float")], lambda x: x / 2)
    (entry,) = (each for each in scree.catalog(nodes=[node])["nodes"] if each["name"] == "halve")
    assert (entry["inputs"][0]["default"], entry["outputs"][0]["name"]) == ("4", "y")
