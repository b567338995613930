"""A glTF's clips give the poses that Blender shows, on keys and between them."""
import json
import runpy
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest
from launch import run_blender

from test_assets import farthest, graph_of

HERE = Path(__file__).resolve().parent
WALKER = HERE.parents[1] / "graphs/data/walker.glb"
FRAMES = [0, 1, 5.3, 12, 17.75, 23.6, 40]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Holds Blender's figure, the walker, and the places of their points."""
    made = tmp_path_factory.mktemp("poses")
    run_blender("poses_in_blender.py", made, shutil.copy(WALKER, made), *map(str, FRAMES))
    return made


def errors(scree: Any, path: Path, name: str, pieces: bool = False) -> list[float]:
    sockets = f"path: {path.name}, animation: first, pieces: {str(pieces).lower()}"
    node = f"{{type: read_geometry, {sockets}, at: %s / 24}}"
    if pieces:
        node = f"{{type: realize_instances, geometry: {node}}}"
    graph = graph_of(path.parent, "scree: 1\noutputs:\n" + "".join(
        f"  pose{i}: {node % frame}\n" for i, frame in enumerate(FRAMES)))
    found = json.loads(scree("run", graph, "--json"))["outputs"]
    expected = json.loads((path.parent / "poses.json").read_text())[name]
    assert farthest(expected[1], expected[3]) > 0.1
    return [farthest(found[f"pose{i}"]["mesh"]["point"]["position"], each) for i, each in enumerate(expected)]


@pytest.mark.parametrize("pieces", [False, True])
@pytest.mark.parametrize("name", ["figure", "walker"])
def test_poses_agree_with_blenders(scree: Any, folder: Path, name: str, pieces: bool) -> None:
    # Blender blends a rotation's four numbers, which between near keys is almost glTF's even turn.
    assert max(errors(scree, folder / f"{name}.glb", name, pieces)) < 1e-4


def test_poses_survive_quantizing_and_compression(scree: Any, folder: Path) -> None:
    if not shutil.which("gltfpack"):
        pytest.skip("gltfpack is not installed")
    subprocess.run(["gltfpack", "-i", folder / "walker.glb", "-o", folder / "packed.glb", "-cc", "-af", "48"],
                   check=True)
    assert b"EXT_meshopt_compression" in (folder / "packed.glb").read_bytes()
    assert max(errors(scree, folder / "packed.glb", "walker")) < 0.005


def test_the_walker_is_valid_and_is_what_its_script_makes(gltf_errors: Any) -> None:
    assert runpy.run_path(str(HERE.parents[1] / "tools/assets/walker.py"))["glb"]() == WALKER.read_bytes()
    assert gltf_errors(WALKER) == []
