import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

GRAPH = """
scree: 1
frames: {end: 3}
inputs:
  seed: {type: int, default: 1}
  count: {type: int, default: 5}
  label: {type: string, default: plain}
  lift: {type: float, default: 0}
  extra: {type: geometry, default: empty}
nodes:
  sim:
    type: simulation
    state:
      dust: {type: points, count: $count, position: "random_vector(-1, 1, $seed)"}
    next:
      dust: {type: particle_step, geometry: $dust}
outputs:
  scene: {type: join_geometry, geometry: [$sim.dust, $extra]}
  product: $seed * $count + $lift
  name: $label
"""

# Every Python that the tests start loads this, and so can bind and connect only to loopback.
LOOPBACK_ONLY = """
import sys

def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        if arguments[1][0] not in ("127.0.0.1", "::1"):
            with open({log!r}, "a") as log:
                print(event, arguments[1], file=log)
            raise PermissionError("only loopback is allowed")

sys.addaudithook(refuse_other_hosts)
open({log!r}, "a").close()
"""


class Project:
    """A folder with a graph, in which sweeps are run as a user would."""

    def __init__(self, folder):
        self.folder = folder
        self.refusals = folder / "site/refused.txt"
        self.refusals.parent.mkdir()
        (folder / "site/sitecustomize.py").write_text(LOOPBACK_ONLY.format(log=str(self.refusals)))
        (folder / "graph.yaml").write_text(GRAPH)
        self.environment = {**os.environ, "PYTHONPATH": f"{folder}/site:{ROOT}/tools/python",
                            "PYTHONDONTWRITEBYTECODE": "1"}
        self.started = []

    def start(self, *words, **options):
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        self.started.append(
            subprocess.Popen([sys.executable, *map(str, words)], env=self.environment, text=True, **options))
        return self.started[-1]

    def sweep(self, *words, status=0):
        process = self.start("-m", "scree.sweep", "graph.yaml", *words)
        out, errors = process.communicate(timeout=500)
        assert process.returncode == status, errors
        return out + errors

    def runs(self, manifest="out/manifest.json"):
        path = self.folder / manifest
        return json.loads(path.read_text())["runs"] if path.exists() else []

    def run_alone(self, *settings):
        """The file that the command line writes."""
        words = [word for setting in settings for word in ("--set", setting)]
        subprocess.run([os.environ.get("SCREE", ROOT / "build/bin/scree"), "run", "graph.yaml", *words,
                        "-o", "alone.ply"], cwd=self.folder, check=True)
        return (self.folder / "alone.ply").read_bytes()


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path)
    yield made
    for process in made.started:
        process.kill()
        process.wait()
    assert not made.started or made.refusals.read_text() == ""
