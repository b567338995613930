"""The main job runs from every kind of package, and gives the bits that the checkout's build gives."""

import json
import re
import shlex
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from conftest import BUILD, HERE, ROOT, pip, run
from results import CANNONBALL, FRAME, expected, take_result


def main_job(*host, graphs, **options):
    run(*host, graphs / CANNONBALL, FRAME, "scene.glb", **options)
    return take_result()


def python_job(python, **options):
    graphs = Path(run(python, "-c", "import scree; print(scree.GRAPHS)", **options).strip())
    assert not graphs.is_relative_to(ROOT)
    return main_job(python, shutil.copy(ROOT / "tests/api/hosts/main_job.py", "."), graphs=graphs, **options)


def check_tree(tree):
    graph = tree / "share/scree/graphs" / CANNONBALL
    run(tree / "bin/scree", "run", graph, "--frames", f"1..{FRAME}", "-o", "scene.glb")
    assert take_result() == expected()
    assert python_job(sys.executable,
                      env={"PYTHONPATH": str(tree / "lib/python3/dist-packages")}) == expected()
    for binary in [tree / "bin/scree", *tree.glob("lib*/**/*.so*")]:
        for folders in re.findall(r"R(?:UN)?PATH.*\[(.*)\]", run("readelf", "-d", binary)):
            assert folders.startswith("$ORIGIN") and ":" not in folders


def host_project(folder, lines, after=""):
    shutil.copytree(ROOT / "tests/api/hosts", folder / "hosts")
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.25)\nproject(host C CXX)\n{lines}\n"
        f"add_subdirectory(hosts)\n{after}\n")
    return folder


def test_the_moved_install_tree(packages):
    check_tree(packages / "moved tree")


def test_find_package_builds_hosts_and_plugins(packages, sources, tmp_path):
    tree = packages / "moved tree"
    samples = tree / "share/scree/samples"
    project = host_project(tmp_path,
                           f'find_package(scree 0.1 REQUIRED)\nadd_subdirectory("{samples}" samples)')
    sources.build(project, "out", [f"-DCMAKE_PREFIX_PATH={tree}"])
    for host in "out/hosts/main_job_c", "out/hosts/main_job_cpp":
        assert main_job(host, graphs=tree / "share/scree/graphs") == expected()
    assert "38 points" in run(tree / "bin/scree", "run", samples / "plugin/pond.yaml", "--plugin",
                              "out/samples/ripple.so")


def test_pkg_config(packages, tmp_path):
    run("tar", "xf", next(packages.glob("*.tar.gz")), "--strip-components=1")
    path = next(tmp_path.glob("lib*/**/pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", "scree", env={"PKG_CONFIG_PATH": str(path)})
    run("cc", ROOT / "tests/api/hosts/main_job.c", *shlex.split(flags), f"-Wl,-rpath,{path.parent}")
    assert main_job("./a.out", graphs=tmp_path / "share/scree/graphs") == expected()


def test_the_deb(packages, tmp_path):
    deb = next(packages.glob("*.deb"))
    run("dpkg-deb", "--extract", deb, "root")
    check_tree(tmp_path / "root/usr")
    assert "libtbb" in run("dpkg-deb", "--field", deb, "Depends")


def new_python(folder):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
    return folder / "bin/python"


def test_a_wheel(wheel, tmp_path):
    python = new_python(tmp_path / "python")
    assert "scree/py.typed" in zipfile.ZipFile(wheel).namelist()
    pip(python, "install", wheel)
    assert python_job(python) == expected()
    assert run(tmp_path / "python/bin/scree", "--version") == run(BUILD / "bin/scree", "--version")


def test_pip_install_from_git_falls_back_to_bullet(sources, tmp_path):
    python = new_python(tmp_path / "python")
    pip(python, "install", f"git+{sources.url}",
        options=[*sources.options, "-DCMAKE_DISABLE_FIND_PACKAGE_Jolt=ON"])
    assert python_job(python) == expected("--engine", "bullet")


@pytest.mark.parametrize("way", ["FetchContent", "add_subdirectory"])
def test_as_part_of_a_hosts_project(way, sources, tmp_path):
    if way == "FetchContent":
        lines = ("include(FetchContent)\n"
                 f"FetchContent_Declare(scree GIT_REPOSITORY {sources.url} GIT_TAG main)\n"
                 "FetchContent_MakeAvailable(scree)")
    else:
        run("git", "clone", sources.url, "host/scree")
        lines = "add_subdirectory(scree)"
    project = host_project(tmp_path / "host", lines, after="install(TARGETS main_job_c)")
    options = ["-DCMAKE_INSTALL_LIBDIR=lib", "-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib", *sources.with_jolt]
    sources.build(project, project / "out", options, "main_job_c")
    assert main_job(project / "out/hosts/main_job_c", graphs=sources.repository / "graphs") == expected()
    run("cmake", "--install", project / "out", "--prefix", "shipped")
    shutil.rmtree(project)
    assert main_job("shipped/bin/main_job_c", graphs=tmp_path / "shipped/share/scree/graphs") == expected()


def test_the_blender_script_settles_the_selection(packages):
    tree = packages / "moved tree"
    run("blender", "--background", "--factory-startup", "--python-use-system-env", "--python-exit-code", "1",
        "--python", HERE / "blender_scene.py", "--", tree / "share/scree/samples/blender/settle_selected.py",
        env={"PYTHONPATH": str(tree / "lib/python3/dist-packages"), "PATH": "/usr/bin:/bin"})
    # The lowest and the highest corner of each object's bounds.
    bounds = json.loads(Path("bounds.json").read_text())
    assert bounds["table"] == [-5, -5, 0, 5, 5, 1]
    assert bounds["plank"] == pytest.approx([-1.5, -1, 1, 1.5, 1, 1.4], abs=0.03)
    assert bounds["on the plank"] == pytest.approx([-0.25, -0.25, 1.4, 0.25, 0.25, 1.9], abs=0.03)
    assert bounds["tilted"][2::3] == pytest.approx([1, 2], abs=0.03), "it lies flat"
    assert bounds["past the edge"] == pytest.approx([19.5, -0.5, 2.5, 20.5, 0.5, 3.5]), "it is left alone"
