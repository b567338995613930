"""What the main job gives in the checkout."""

import functools
import tempfile
from pathlib import Path

from conftest import BUILD, ROOT, run

CANNONBALL = "examples/cannonball.yaml"
FRAME = 16


@functools.cache
def expected(*options):
    with tempfile.TemporaryDirectory() as folder:
        run(BUILD / "bin/scree", "run", ROOT / "graphs" / CANNONBALL, "--frames", f"1..{FRAME}", "-o",
            "scene.glb", *options, cwd=folder)
        return Path(folder, "scene.glb").read_bytes()


def take_result():
    result = Path("scene.glb").read_bytes()
    Path("scene.glb").unlink()
    return result
