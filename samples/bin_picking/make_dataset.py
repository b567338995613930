"""Pours parts into a bin many times over, and writes images, masks and poses in the BOP layout.

    python3 make_dataset.py out --scenes 100 --views 8 --parts bolts.glb --container tote.obj

It needs Pillow. Scree works in meters, and BOP in millimeters.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore

import scree

MM = 1000
HULL = scree.Program(text="{scree: 1, inputs: {mesh: {type: geometry}}, "
                          "outputs: {hull: {type: convex_hull, geometry: $mesh}}}")


@dataclass
class Placed:
    """`pose` leads from the model's axes to the world's, in meters. `alone` shows nothing but this part."""

    id: int
    model: int
    pose: NDArray[np.float64]
    alone: scree.Geometry


class Models:
    """Numbers and writes each part when it is first seen. A BOP model is centered, and has no scale."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.numbers: dict[tuple[bytes, ...], int] = {}
        self.info: dict[int, dict[str, Any]] = {}
        folder.mkdir()

    def place(self, batch: scree.Batch, row: int, triangles: scree.Triangles) -> Placed:
        matrix = batch.matrices[row].astype(np.float64)
        scale = np.linalg.norm(matrix[:3, :3], axis=0) * np.sign(np.linalg.det(matrix))
        corners = triangles.vertices["position"] * scale
        middle = (corners.min(0) + corners.max(0)) / 2
        faces = triangles.indices[:, ::int(np.sign(scale[0]))]
        key = (triangles.vertices.tobytes(), faces.tobytes(), *(b"%.3g" % each for each in scale))
        if key not in self.numbers:
            self.numbers[key] = len(self.numbers) + 1
            normals = triangles.vertices["normal"] / scale
            self._write(batch.name, scree.Geometry.from_mesh((corners - middle) * MM, faces, {
                "normal": normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)}))
        pose = np.eye(4)
        pose[:3, :3] = matrix[:3, :3] / scale
        pose[:3, 3] = matrix[:3, 3] + pose[:3, :3] @ middle
        alone = scree.Geometry.from_mesh((corners - middle) @ pose[:3, :3].T + pose[:3, 3], faces)
        return Placed(int(batch.ids[row]), self.numbers[key], pose, alone)

    def _write(self, name: str, mesh: scree.Geometry) -> None:
        number = len(self.numbers)
        mesh.write(self.folder / f"obj_{number:06}.ply")
        hull = scree.Instance(HULL, {"mesh": mesh}).evaluate()["hull"]["position"]
        diameter = max(np.linalg.norm(hull - corner, axis=1).max() for corner in hull)
        low, high = mesh["position"].min(0), mesh["position"].max(0)
        self.info[number] = {"name": name, "diameter": float(diameter),
                             **{f"min_{axis}": float(value) for axis, value in zip("xyz", low)},
                             **{f"size_{axis}": float(value) for axis, value in zip("xyz", high - low)}}


def camera_over(scene: scree.Geometry, size: tuple[int, int], random: np.random.Generator) -> scree.Camera:
    """Up to 25 degrees from straight above, and far enough to see the whole bin."""
    low, high = scene.mesh["position"].min(0), scene.mesh["position"].max(0)
    tilt, turn, roll = np.radians(random.uniform(0, [25, 360, 360]))
    way = np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
    middle = (low + high) / 2
    return scree.Camera.looking_at(middle + 1.3 * np.linalg.norm(high - low) * way, middle, size, fov=40,
                                   up=(np.cos(roll), np.sin(roll), 0))


def silhouette(part: Placed, camera: scree.Camera) -> NDArray[np.int64]:
    """The columns and rows that a part would cover by itself, also beyond the picture's edges."""
    size = np.array(camera.size)
    pixels = camera.project(part.alone["position"])[:, :2].clip(-size, 2 * size)
    corner = np.floor(pixels.min(0)).astype(np.int64)
    intrinsics = camera.intrinsics.copy()
    intrinsics[:2, 2] -= corner
    width, height = np.ceil(pixels.max(0)) - corner + 1
    depth = part.alone.render(scree.Camera((width, height), camera.pose, intrinsics), ["depth"]).depth
    return np.asarray(np.argwhere(np.isfinite(depth))[:, ::-1] + corner)


def box_of(pixels: NDArray[np.int64]) -> list[int]:
    if len(pixels) == 0:
        return [-1, -1, -1, -1]
    return [*map(int, pixels.min(0)), *map(int, pixels.max(0) - pixels.min(0) + 1)]


def write_masks(folder: Path, name: str, part: Placed, camera: scree.Camera,
                shot: scree.Shot) -> dict[str, Any]:
    visible = shot.ids == part.id
    seen = np.argwhere(visible)[:, ::-1]
    covered = np.unique(np.vstack([silhouette(part, camera), seen]), axis=0)
    inside = covered[((covered >= 0) & (covered < camera.size)).all(1)]
    whole = np.zeros_like(visible)
    whole[inside[:, 1], inside[:, 0]] = True
    for kind, mask in ("mask", whole), ("mask_visib", visible):
        Image.fromarray(mask.astype(np.uint8) * 255).save(folder / kind / name)
    return {"bbox_obj": box_of(covered), "bbox_visib": box_of(seen), "px_count_all": len(covered),
            "px_count_valid": len(inside), "px_count_visib": len(seen),
            "visib_fract": len(seen) / max(len(covered), 1)}


def pose_entry(kind: str, matrix: NDArray[np.float64]) -> dict[str, Any]:
    return {f"cam_R_{kind}": matrix[:3, :3].ravel().tolist(), f"cam_t_{kind}": (matrix[:3, 3] * MM).tolist()}


def write_scene(folder: Path, scene: scree.Geometry, models: Models, cameras: list[scree.Camera]) -> None:
    for kind in "rgb", "depth", "mask", "mask_visib":
        (folder / kind).mkdir(parents=True)
    parts = []
    for batch in scene.batches():
        if batch.component == "points":
            triangles = batch.mesh.triangles()
            parts += [models.place(batch, row, triangles) for row in range(len(batch.ids))]
    tables: dict[str, dict[int, Any]] = {"scene_camera": {}, "scene_gt": {}, "scene_gt_info": {}}
    for view, camera in enumerate(cameras):
        shot = scene.render(camera, ["color", "depth", "ids"])
        depth = np.where(np.isfinite(shot.depth), shot.depth * MM, 0)
        depth_scale = 10.0 ** np.ceil(np.log10(max(depth.max(), 1) / 65535))
        Image.fromarray(shot.color).save(folder / f"rgb/{view:06}.png")
        Image.fromarray(np.rint(depth / depth_scale).astype(np.uint16)).save(folder / f"depth/{view:06}.png")
        to_camera = np.linalg.inv(camera.pose)
        tables["scene_camera"][view] = {"cam_K": camera.intrinsics.ravel().tolist(),
                                        "depth_scale": depth_scale, **pose_entry("w2c", to_camera)}
        tables["scene_gt"][view] = [{"obj_id": part.model, **pose_entry("m2c", to_camera @ part.pose)}
                                    for part in parts]
        tables["scene_gt_info"][view] = [write_masks(folder, f"{view:06}_{row:06}.png", part, camera, shot)
                                         for row, part in enumerate(parts)]
    for name, table in tables.items():
        (folder / f"{name}.json").write_text(json.dumps(table, indent=1))


def write_dataset(folder: Path, given: argparse.Namespace) -> None:
    inputs = {name: getattr(given, name) for name in ("parts", "container", "count", "scale")}
    instance = scree.Instance(scree.Program(scree.GRAPHS / "tools/fill_container.yaml"),
                              {name: value for name, value in inputs.items() if value is not None},
                              outputs=["scene"])
    models = Models(folder / "models")
    for seed in range(given.scenes):
        instance.set("seed", seed)
        scene = instance.evaluate()["scene"]
        for warning in instance.frame_warnings:
            print(f"scene {seed}: {warning}", file=sys.stderr)
        random = np.random.default_rng(seed)
        cameras = [camera_over(scene, given.size, random) for _ in range(given.views)]
        write_scene(folder / f"train_pbr/{seed:06}", scene, models, cameras)
    (folder / "models/models_info.json").write_text(json.dumps(models.info, indent=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--scenes", type=int, default=4)
    parser.add_argument("--views", type=int, default=4, help="of each scene")
    parser.add_argument("--size", type=int, nargs=2, default=[640, 480], metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--parts", help="a file whose objects are the parts")
    parser.add_argument("--container", help="a mesh that is open at the top; by default a bowl")
    parser.add_argument("--count", type=int, default=30, help="of parts in each scene")
    parser.add_argument("--scale", type=float, help="of the parts: 0.001 for a file in millimeters")
    given = parser.parse_args()
    if given.folder.exists():
        sys.exit(f"error: {given.folder} is there already: name a new folder")
    try:
        given.folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=given.folder.parent) as drafts:
            Path(drafts, "dataset").mkdir()
            write_dataset(Path(drafts, "dataset"), given)
            Path(drafts, "dataset").rename(given.folder)
    except scree.Error as problem:
        sys.exit(str(problem))
    except OSError as problem:
        sys.exit(f"error: {problem}")


if __name__ == "__main__":
    main()
