"""The sample's dataset, read as a user of the BOP layout would: from its files alone."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import scree

SAMPLE = scree.GRAPHS.parent / "samples/bin_picking/make_dataset.py"
READER = scree.Program(text="{scree: 1, inputs: {file: {type: geometry}}, outputs: {mesh: $file}}")


def make(folder, *words):
    return subprocess.run([sys.executable, "-B", SAMPLE, folder, "--scenes", "2", "--views", "2", "--count",
                           "9", "--size", "320", "240", *words], capture_output=True, text=True)


def picture(path):
    return np.asarray(Image.open(path))


def grown(mask):
    return np.asarray(Image.fromarray(mask.astype(np.uint8)).filter(ImageFilter.MaxFilter(3))) > 0


def mirrored_parts(path):
    """A part far from its pivot, once as it is and once stretched and mirrored."""
    wedge = scree.Geometry.from_mesh(np.array([[5, 0, 0], [8, 0, 0], [5, 2, 0], [5, 0, 1]]) / 100,
                                     [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    parts = scree.Geometry.from_points(np.eye(2, 3), {"scale": [[1, 1, 1], [-0.5, 1.5, 2]]})
    parts.points.set_instances([wedge], [0, 0])
    parts.write(path)
    return ["--parts", path]


@pytest.mark.parametrize("has_own_parts", [False, True])
def test_the_poses_project_onto_the_masks(has_own_parts, tmp_path):
    done = make(tmp_path / "out", *(mirrored_parts(tmp_path / "parts.glb") if has_own_parts else []))
    assert done.returncode == 0, done.stderr
    models = {}
    for number, info in json.loads((tmp_path / "out/models/models_info.json").read_text()).items():
        path = tmp_path / f"out/models/obj_{number:0>6}.ply"
        mesh = scree.Instance(READER, {"file": path}).evaluate()["mesh"]
        corners = mesh["position"].astype(float)
        models[int(number)] = corners[mesh.faces()[0].reshape(-1, 3)]
        assert info["diameter"] == pytest.approx(np.linalg.norm(corners[:, None] - corners, axis=2).max())
        assert corners.min(0) == pytest.approx(-corners.max(0), abs=1e-3)
        assert np.linalg.det(models[int(number)]).sum() > 0, "it faces outwards"
    assert len(models) == (2 if has_own_parts else 3)

    fractions = []
    for scene in (tmp_path / "out/train_pbr").iterdir():
        cameras, poses, infos = (json.loads((scene / f"scene_{name}.json").read_text())
                                 for name in ("camera", "gt", "gt_info"))
        for view, camera in cameras.items():
            assert picture(scene / f"rgb/{view:0>6}.png").shape == (240, 320, 3)
            depth = picture(scene / f"depth/{view:0>6}.png") * camera["depth_scale"]
            matrix = np.reshape(camera["cam_K"], (3, 3))
            for row, (pose, info) in enumerate(zip(poses[view], infos[view])):
                whole, visible = (picture(scene / f"{kind}/{view:0>6}_{row:06}.png") > 0
                                  for kind in ("mask", "mask_visib"))
                rotation = np.reshape(pose["cam_R_m2c"], (3, 3))
                assert rotation @ rotation.T == pytest.approx(np.eye(3), abs=1e-5)
                assert np.linalg.det(rotation) > 0
                seen = (models[pose["obj_id"]] @ rotation.T + pose["cam_t_m2c"]) @ matrix.T
                drawn = Image.new("1", (320, 240))
                for triangle in np.rint(seen[..., :2] / seen[..., 2:]):
                    ImageDraw.Draw(drawn).polygon(list(map(tuple, triangle)), 1)
                drawn = np.asarray(drawn)
                assert (whole <= grown(drawn)).all() and (drawn & grown(whole)).sum() > 0.97 * drawn.sum()
                assert (visible <= whole).all() and info["px_count_visib"] == visible.sum()
                assert (abs(depth.clip(seen[..., 2].min(), seen[..., 2].max()) - depth)[visible] < 0.1).all()
                fractions.append(info["visib_fract"])
    assert len(fractions) >= 32 and min(fractions) < 0.95 and max(fractions) == 1


def test_a_failure_leaves_nothing_behind(tmp_path):
    done = make(tmp_path / "out", "--parts", "absent.obj")
    assert done.returncode == 1 and "absent.obj" in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())
