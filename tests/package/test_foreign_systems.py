"""The wheel and the tarball need only the C and C++ runtimes, and mind no other library that is there."""

import re
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import pytest

from conftest import BUILD, ROOT, conda_prefix, pip, run
from results import CANNONBALL, FRAME, expected, take_result

MAIN_JOB = ROOT / "tests/api/hosts/main_job.py"
# It loads the module for distance fields, and the encoders.
REMESHED = """
scree: 1
outputs: {box: {type: sdf_to_mesh, sdf: {type: mesh_to_sdf, mesh: {type: box_mesh}, voxel_size: 0.1}}}
"""
CONDA_HOST = """
import ctypes, runpy, sys
def load_own():
    import torch
    for name in "libtbb.so.12", "libembree4.so.4":
        library = ctypes.CDLL(f"{sys.prefix}/lib/{name}", ctypes.RTLD_GLOBAL)
    library.rtcNewDevice.restype = ctypes.c_void_p
    device = ctypes.c_void_p(library.rtcNewDevice(None))
    assert library.rtcGetDeviceProperty(device, 1) == 4
    assert (torch.ones(300, 300) @ torch.ones(300, 300)).sum() == 300**3
if sys.argv.pop() == "first":
    load_own()
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
load_own()
import scree.torch, torch
*_, neighbors = scree.torch.ParticleCollision(1, 1.5)(torch.tensor([[[0.], [1.], [2.], [9.]]]))
assert sorted((neighbors[0] >= 0).sum(1).tolist()) == [1, 2, 2, 3]
"""


@dataclass
class Unpacked:
    folder: Path
    prefix: Path
    command: Path
    python_path: Path

    def binaries(self):
        return [self.prefix / "bin/scree", *self.prefix.glob("lib/**/*.so*")]


@pytest.fixture(scope="module", params=["wheel", "tarball"])
def unpacked(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        pip(sys.executable, "install", "--target", folder, request.getfixturevalue("wheel"))
        return Unpacked(folder, folder / "scree", folder / "bin/scree", folder)
    run("tar", "xf", next(request.getfixturevalue("packages").glob("*.tar.gz")), "--strip-components=1",
        cwd=folder)
    return Unpacked(folder, folder, folder / "bin/scree", folder / "lib/python3/dist-packages")


@pytest.fixture(scope="module")
def bare_debian(tmp_path_factory):
    root = ROOT / ".deps/debian"
    if not (root / "complete").exists():
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir(parents=True)
        release = re.search(r"VERSION_CODENAME=(\w+)", Path("/etc/os-release").read_text())[1]
        archive = tmp_path_factory.mktemp("debian") / "root.tar"
        run("mmdebstrap", "--variant=essential", "--include=python3,python3-numpy,libstdc++6", release,
            archive)
        run("tar", "xf", archive, "--exclude=./dev/*", "-C", root)
        (root / "complete").touch()
    assert not list(root.glob("usr/lib/*/libtbb*")) and not list(root.glob("usr/lib/*/libembree*"))
    return root


def test_the_main_job_runs_in_a_bare_debian(unpacked, bare_debian, tmp_path):
    def inside(*command):
        return run("bwrap", "--ro-bind", bare_debian, "/", "--dev", "/dev", "--ro-bind", "/proc", "/proc",
                   "--tmpfs", "/tmp", "--ro-bind", unpacked.folder, unpacked.folder, "--bind", tmp_path,
                   tmp_path, "--chdir", tmp_path, *command, env={"PYTHONPATH": str(unpacked.python_path)})

    graph = unpacked.prefix / "share/scree/graphs" / CANNONBALL
    assert inside(unpacked.command, "--version") == run(BUILD / "bin/scree", "--version")
    inside(unpacked.command, "run", graph, "--frames", f"1..{FRAME}", "-o", "scene.glb")
    assert take_result() == expected()
    inside("/usr/bin/python3", shutil.copy(MAIN_JOB, tmp_path), graph, FRAME, "scene.glb")
    assert take_result() == expected()

    Path("box.yaml").write_text(REMESHED)
    for kind in "png", "exr", "webm":
        inside(unpacked.command, "run", "box.yaml", "-o", f"there.{kind}")
        run(BUILD / "bin/scree", "run", "box.yaml", "-o", f"here.{kind}")
        assert Path(f"there.{kind}").read_bytes() == Path(f"here.{kind}").read_bytes()


@pytest.mark.parametrize("order", ["first", "last"])
def test_it_runs_in_condas_python_beside_tbb_embree_and_pytorch(unpacked, order):
    prefix = conda_prefix("conda-host", "python", "numpy", "tbb", "embree=4", "pytorch-cpu",
                          "libblas=*=*openblas")
    run(prefix / "bin/python", "-B", "-c", CONDA_HOST, MAIN_JOB,
        unpacked.prefix / "share/scree/graphs" / CANNONBALL, FRAME, "scene.glb", order,
        env={"PYTHONPATH": str(unpacked.python_path)})
    assert take_result() == expected()


def test_the_libraries_are_private_stripped_and_come_with_notices(unpacked):
    needed = re.findall(r"NEEDED.*\[(?:lib)?(.*?)[.-]", run("readelf", "-d", *unpacked.binaries()))
    assert set(needed) <= {"scree", "ld", "c", "m", "dl", "pthread", "gcc_s", "stdc++"}
    assert not re.findall(r"\.symtab|\.debug_", run("readelf", "--wide", "--sections", *unpacked.binaries()))
    documents = unpacked.prefix / "share/doc/scree"
    for library in unpacked.prefix.glob("lib/scree/libscree-*.so*"):
        name = library.name.partition(".so")[0]
        notice = documents / "LICENSE.Jolt" if "Jolt" in name else library.with_name(name + ".copyright")
        assert "opyright" in notice.read_text()
    assert {"libeigen3.copyright", "nlohmann-json3.copyright", "Apache-2.0"} <= {
        path.name for path in (documents / "third_party").iterdir()}


def test_the_wheel_is_small_and_its_tag_is_true(wheel):
    assert wheel.stat().st_size < 60e6
    report = run(conda_prefix("auditwheel", "auditwheel") / "bin/auditwheel", "show", wheel)
    true_tag = re.search(r'consistent with the following platform tag: "(\w+)"', " ".join(report.split()))[1]
    assert true_tag.startswith("manylinux") and wheel.name.endswith(f"-py3-none-{true_tag}.whl")


def test_the_wheel_has_the_viewer(wheel, tmp_path):
    pip(sys.executable, "install", "--target", "site", wheel)
    graph = shutil.copy(ROOT / "graphs" / CANNONBALL, tmp_path)
    with subprocess.Popen(["site/bin/scree", "view", graph, "--no-open", "--port", "0"],
                          env={"PYTHONPATH": "site"}, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            script = re.search(r'src="(/main.js.*?)"', opener.open(link).read().decode())[1]
            assert len(opener.open(urllib.parse.urljoin(link, script)).read()) > 100_000
        finally:
            server.terminate()
