"""What a camera measures, against formulas."""

import os
import struct
import subprocess
import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import scree

SCREE = os.environ.get("SCREE", scree.GRAPHS.parent / "build/bin/scree")
CENTER, RADIUS = np.array([-0.6, 0.3, 0.5]), 0.5
BOX, HALF = np.array([0.4, 0, 0.3]), np.array([0.5, 0.3, 0.2])
TURN = np.radians(30)
GRAPH = f"""
scree: 1
nodes:
  ball: {{type: rigid_bodies, shape: {{type: sphere_shape, radius: {RADIUS}}}, position: {CENTER.tolist()}}}
  box:
    type: rigid_bodies
    shape: {{type: box_shape, size: {(2 * HALF).tolist()}}}
    position: {BOX.tolist()}
    rotation: [0, 0, 30]
outputs:
  scene:
    type: set_attributes
    geometry: {{type: physics_world, bodies: [$ball, $box]}}
    values: {{i@label: 70000 + index}}
"""
SCENE = scree.Instance(scree.Program(text=GRAPH)).evaluate()["scene"]
POSE = scree.Camera.looking_at((2, -2.5, 1.5), (0, 0, 0.4), up=(0.2, 0, 1)).pose
CAMERA = scree.Camera((160, 110), POSE, [[190, 0, 83.25], [0, 170, 50.5], [0, 0, 1]])


def formulas(grown=0):
    """Depth, normals and ids, of a sphere and a box that are this much larger."""
    rows, columns = np.mgrid[:110, :160]
    eye = POSE[:3, 3]
    ways = np.dstack([(columns - 83.25) / 190, (rows - 50.5) / 170, np.ones_like(rows)]) @ POSE[:3, :3].T
    a, b = (ways ** 2).sum(2), ways @ (eye - CENTER)
    root = b ** 2 - a * (((eye - CENTER) ** 2).sum() - (RADIUS + grown) ** 2)
    ball = np.where(root >= 0, (-b - np.sqrt(abs(root))) / a, np.inf)
    axes = np.array([[np.cos(TURN), -np.sin(TURN), 0], [np.sin(TURN), np.cos(TURN), 0], [0, 0, 1]])
    start, local = (eye - BOX) @ axes, ways @ axes
    enter, leave = ((side * np.sign(local) * (HALF + grown) - start) / local for side in (-1, 1))
    box = np.where(enter.max(2) <= leave.min(2), enter.max(2), np.inf)
    depth = np.minimum(ball, box)
    ids = np.where(np.isinf(depth), -1, box < ball)
    round_normals = (eye + ways * np.where(ids == 0, ball, 0)[..., None] - CENTER) / RADIUS
    flat_normals = (np.eye(3)[enter.argmax(2)] * -np.sign(local)) @ axes.T
    return depth, np.select([ids[..., None] == 0, ids[..., None] == 1], [round_normals, flat_normals]), ids


def test_depth_normals_and_ids_agree_with_formulas():
    shot, (depth, normals, ids) = SCENE.render(CAMERA), formulas()
    sure = (formulas(1e-4)[2] == ids) & (formulas(-1e-4)[2] == ids)
    assert sure.mean() > 0.998 and min(np.bincount(ids.ravel() + 1)) > 1000
    assert_array_equal(shot.ids[sure], ids[sure])
    assert_allclose(shot.depth[sure], depth[sure], atol=2e-4)
    assert (abs(shot.normals - normals).max(2)[sure] > 1e-3).sum() <= 2, "only on the box's edges"
    assert_array_equal(SCENE.render(CAMERA, ["ids"], id_by="label").ids[shot.ids >= 0],
                       70000 + shot.ids[shot.ids >= 0])


def test_color_lies_where_the_ids_do():
    colored = scree.Instance(scree.Program(text=GRAPH.replace(
        "i@label: 70000 + index", "color: 'rgb(1 - index, 0, index)'"))).evaluate()["scene"]
    shot = colored.render(CAMERA)
    redness = shot.color[..., 0].astype(int) - shot.color[..., 2]
    assert (redness[shot.ids == 0] > 20).mean() > 0.97 and (redness[shot.ids == 1] < -20).mean() > 0.97


def test_projecting_undoes_a_pixels_ray():
    assert_allclose(CAMERA.project(POSE[:3] @ [3 * (20 - 83.25) / 190, 3 * (7 - 50.5) / 170, 3, 1]),
                    [20, 7, 3])
    above = scree.Camera.looking_at((0, 0, 2), (0, 0, 0), (101, 51), fov=90)
    assert_allclose(above.project([[0, 0, 0], [0, 2, 0], [2, 0, 0]]),
                    [[50, 25, 2], [50, -0.5, 2], [75.5, 25, 2]])


def test_a_mesh_has_the_ids_of_its_faces():
    squares = scree.Geometry.from_mesh([[x, y, 0] for x in (-1, 0, 1) for y in (-1, 1)],
                                       [[0, 2, 3, 1], [2, 4, 5, 3]])
    squares.attributes("mesh", "face")["i@part"] = [5, 8]
    shot = squares.render(scree.Camera.looking_at((0, 0, 2), (0, 0, 0), (8, 8), fov=90), id_by="part")
    assert shot.ids[4].tolist() == [-1, -1, 5, 5, 8, 8, -1, -1]


def test_particles_do_not_pass_for_bodies():
    def shot(first_id):
        text = GRAPH.replace("{type: physics_world, bodies: [$ball, $box]}",
                             "{type: join_geometry, geometry: [$dust, $world], ids: keep}")
        text = text.replace("nodes:", "nodes:\n  dust: {type: set_attributes, geometry: {type: points, "
                            f"position: [1, -1, 1]}}, values: {{id: {first_id}}}}}\n"
                            "  world: {type: physics_world, bodies: [$ball, $box]}")
        return scree.Instance(scree.Program(text=text)).evaluate()["scene"].render(CAMERA)

    column, row, depth = CAMERA.project([1, -1, 1])
    place = round(row), round(column)
    clashing, distinct = shot(1), shot(9)
    assert (clashing.ids[place], distinct.ids[place], distinct.warnings) == (-1, 9, ())
    assert "ids of bodies" in clashing.warnings[0].message and (clashing.ids == 1).sum() > 1000
    assert distinct.depth[place] == pytest.approx(depth - 0.05, abs=0.003), "the default radius"


def read_exr(path):
    """Of a file with ZIP blocks of 16 rows, and 32-bit channels."""
    data, at, header = path.read_bytes(), 8, {}
    while data[at]:
        name, kind, rest = data[at:].split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        header[name], at = rest[4:4 + size], at + len(name) + len(kind) + 6 + size
    width, height = np.add(struct.unpack("<4i", header[b"dataWindow"])[2:], 1)
    channels, rest = {}, header[b"channels"]
    while rest[0]:
        name, rest = rest.split(b"\0", 1)
        channels[name.decode()], rest = {0: "<u4", 2: "<f4"}[rest[0]], rest[16:]
    pixels = b""
    for start in struct.unpack_from(f"<{-(-height // 16)}Q", data, at + 1):
        steps = np.frombuffer(zlib.decompress(data[start + 8:]), np.uint8)
        pixels += (np.cumsum(steps - 128, dtype=np.uint8) + 128).astype(np.uint8).reshape(2, -1).T.tobytes()
    rows = np.frombuffer(pixels, [(name, kind, width) for name, kind in channels.items()])
    return {name: rows[name] for name in channels}


def test_files_hold_what_the_arrays_do(tmp_path):
    shot = SCENE.render(CAMERA)
    for layer in "color", "depth", "ids":
        SCENE.write(tmp_path / f"{layer}.png", camera=CAMERA, layer=layer)
    assert_array_equal(Image.open(tmp_path / "color.png").convert("RGB"), shot.color)
    assert_array_equal(Image.open(tmp_path / "ids.png"), shot.ids + 1)
    assert_allclose(Image.open(tmp_path / "depth.png"), np.where(shot.ids < 0, 0, shot.depth * 1000),
                    atol=0.501)
    (warning,) = SCENE.write(tmp_path / "ids.png", camera=CAMERA, layer="ids", id_by="label")
    assert "65534" in warning.message and ".exr" in warning.hint
    SCENE.write(tmp_path / "all.exr", camera=CAMERA)
    channels = read_exr(tmp_path / "all.exr")
    assert_array_equal(channels["Z"], shot.depth)
    assert_array_equal(channels["id"], shot.ids + 1)
    assert_array_equal(np.dstack([channels["N." + axis] for axis in "XYZ"]), shot.normals)
    assert_allclose(channels["G"] ** (1 / 2.2), shot.color[..., 1] / 255, atol=0.04)

    (tmp_path / "scene.yaml").write_text(GRAPH)
    subprocess.run([SCREE, "run", "scene.yaml", "-o", "run.exr", "--size", "160x110", "--intrinsics",
                    "190,170,83.25,50.5", "--pose=" + ",".join(map(str, POSE[:3].ravel().tolist()))],
                   cwd=tmp_path, check=True)
    assert (tmp_path / "run.exr").read_bytes() == (tmp_path / "all.exr").read_bytes()


@pytest.mark.parametrize("mistake, message", [
    (lambda: scree.Camera((9, 9), np.eye(3), np.eye(3)), r"'pose' has the shape \(3, 3\)"),
    (lambda: scree.Camera((9, 9), POSE.T, np.eye(3)), "transposed"),
    (lambda: scree.Camera((9, 9), POSE, CAMERA.intrinsics.T), "must have the form"),
    (lambda: scree.Camera((9, 0), POSE, np.eye(3)), "whole pixels"),
    (lambda: scree.Camera((9, 9), POSE * np.nan, np.eye(3)), "finite"),
    (lambda: scree.Camera.looking_at((1, 1, 1), (1, 1, 1)), "its own position"),
    (lambda: SCENE.render(scree.Camera((9, 9), np.diag([1, 2, 1, 1]), np.eye(3))), "pose"),
    (lambda: SCENE.render(scree.Camera((9, 9), np.diag([1, -1, 1, 1]), np.eye(3))), "pose"),
    (lambda: SCENE.render(scree.Camera((9, 9), POSE, np.diag([0, 1, 1]))), "intrinsics|focal"),
    (lambda: SCENE.render(CAMERA, ["dept"]), "no layer 'dept'"),
    (lambda: SCENE.render(CAMERA, id_by="lable"), "lable"),
    (lambda: SCENE.render(CAMERA, id_by="mass"), "mass"),
    (lambda: SCENE.render((0, 0, 1)), "must be a scree.Camera"),
    (lambda: SCENE.write("a.png", camera=CAMERA, size=(9, 9)), "leave out 'size'"),
    (lambda: SCENE.write("a.png", camera=CAMERA, look_at=(0, 0, 0)), "pose"),
    (lambda: SCENE.write("a.gif", layer="depth"), "PNG|png"),
])
def test_a_mistake_is_named_and_writes_nothing(mistake, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((scree.Error, TypeError), match=message):
        mistake()
    assert not list(tmp_path.iterdir())
