import json
import os
import shlex
import shutil
import subprocess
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
            command, source = shlex.split(entry["command"]), Path(entry["file"])
            if source.is_relative_to(ROOT) and source.relative_to(ROOT).parts[0] not in ("tests", "samples"):
                built = str(Path(entry["directory"], command[command.index("-o") + 1]))
                objects.setdefault(str(source.relative_to(ROOT)),
                                   {})[identity(command, str(ROOT), str(BUILD))] = built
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
