import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reuse_object import identity

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build"


def run(*command, env=None, **options):
    """With none of the variables that could lead back to the checkout."""
    clean = {name: value for name, value in os.environ.items()
             if not name.startswith(("SCREE", "PYTHON", "LD_", "CMAKE_", "GIT_"))}
    done = subprocess.run(list(map(str, command)), env={**clean, **(env or {})}, capture_output=True,
                          text=True,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def conda_prefix(name, *packages):
    """Of conda-forge's packages. It is kept for the next run."""
    folder = ROOT / ".deps" / name
    if not (folder / "complete").exists():
        conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if not conda:
            pytest.skip(f"there is no conda client to install {', '.join(packages)} with")
        shutil.rmtree(folder, ignore_errors=True)
        run(conda, "create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge",
            *packages)
        (folder / "complete").touch()
    return folder


def pip(python, command, *words, options=()):
    run(python, "-m", "pip", command, "--no-build-isolation", "--no-index", "--no-deps", "--no-cache-dir",
        *words, env={"CMAKE_ARGS": shlex.join(options)})


class Sources:
    """A git repository of the checkout as it stands, and builds of it that reuse the checkout's objects."""

    def __init__(self, folder):
        run("cmake", "--build", BUILD, "--target", "scree", "scree_cli")
        self.repository = folder / "repository"
        for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard",
                        cwd=ROOT).split("\0"):
            if (ROOT / name).is_file():
                (self.repository / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.repository / name)
        for command in ["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]:
            run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", *command,
                cwd=self.repository)
        self.url = self.repository.as_uri()

        objects = {}
        for entry in json.loads((BUILD / "compile_commands.json").read_text()):
            command = shlex.split(entry["command"])
            built = Path(entry["directory"], command[command.index("-o") + 1])
            if built.relative_to(BUILD).parts[0] not in ("tests", "samples"):
                objects[identity(command, entry["directory"])] = str(built)
        (folder / "objects.json").write_text(json.dumps(objects))

        cache = dict(line.split("=", 1) for line in (BUILD / "CMakeCache.txt").read_text().splitlines()
                     if "=" in line)
        self.options = [f"-DCMAKE_CXX_COMPILER_LAUNCHER={HERE / 'reuse_object.py'};{folder / 'objects.json'}",
                        "-DCMAKE_BUILD_TYPE=Release"]
        jolt = cache.get("Jolt_DIR:PATH", "")
        self.with_jolt = self.options + ([f"-DJolt_DIR={jolt}"] if os.path.isabs(jolt) else [])

    def build(self, source, folder, options, target="all"):
        run("cmake", "-S", source, "-B", folder, "-GNinja", *options)
        run("cmake", "--build", folder, "--parallel", os.cpu_count(), "--target", target)


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return Sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def packages(sources, tmp_path_factory):
    """A folder with the moved install tree and CPack's files. Their sources and their build are gone."""
    folder = tmp_path_factory.mktemp("packages")
    clone = folder / "clone"
    run("git", "clone", sources.url, clone)
    sources.build(clone, clone / "build", sources.with_jolt)
    run("cmake", "--install", clone / "build", "--prefix", folder / "installed")
    run("cpack", "-B", folder, cwd=clone / "build")
    (folder / "installed").rename(folder / "moved tree")
    shutil.rmtree(clone)
    shutil.rmtree(folder / "_CPack_Packages")
    return folder


@pytest.fixture(scope="session")
def wheel(sources, tmp_path_factory):
    """Its sources and its build are gone."""
    folder = tmp_path_factory.mktemp("wheel")
    run("git", "clone", sources.url, folder / "clone")
    pip(sys.executable, "wheel", "--wheel-dir", folder, folder / "clone", options=sources.with_jolt)
    shutil.rmtree(folder / "clone")
    return next(folder.glob("*.whl"))
