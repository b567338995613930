"""Runs Scree, and the other programs that judge its files."""
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from launch import blender_command

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def output_of(*command):
    done = subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Scree:
    def __call__(self, *arguments):
        return output_of(ROOT / "build/bin/scree", *arguments)

    def write(self, graph, path, *options):
        self("run", graph, "-o", path, *options)
        return path

    def scene(self, graph, frame):
        """The one geometry output at a frame, as {component: {domain: {attribute: values}}}."""
        outputs = json.loads(self("run", graph, "--frame", frame, "--json"))["outputs"]
        (geometry,) = (value for value in outputs.values() if isinstance(value, dict))
        return geometry

    def rows(self, graph, frame, component):
        """A dictionary for each point of a component."""
        columns = self.scene(graph, frame)[component]["point"]
        return [dict(zip(columns, values)) for values in zip(*columns.values())]


@pytest.fixture(scope="session")
def scree():
    return Scree()


@pytest.fixture(scope="session")
def gltf_errors():
    """The errors that Khronos's validator finds in a GLB."""
    module = ROOT / ".deps/gltf-validator/node_modules/gltf-validator"
    if not module.is_dir() or not shutil.which("node"):
        pytest.skip("gltf-validator needs node, and npm to install it")
    return lambda path: json.loads(output_of("node", HERE / "validate_gltf.mjs", module, path))


def ask(command, path, frames):
    """Runs a script that takes a file, a report's path and frames, and gives the report."""
    report = path.with_suffix(".json")
    output_of(*command, path, report, *frames)
    return json.loads(report.read_text())


@pytest.fixture(scope="session")
def blender():
    """For each frame, the objects that Blender has after importing a file, by name."""
    command = blender_command("in_blender.py")
    return lambda path, frames: ask(command, path, frames)


@pytest.fixture(scope="session")
def usd():
    """OpenUSD's complaints about a stage, and for each frame its prims by path."""
    if not (ROOT / ".deps/openusd/installed").exists():
        pytest.skip("OpenUSD needs micromamba, mamba or conda to install it")
    return lambda path, frames: ask([ROOT / ".deps/openusd/bin/python", HERE / "in_openusd.py"], path, frames)
