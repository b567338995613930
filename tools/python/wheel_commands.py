"""Teaches setuptools to put the library and the program into the wheel.

CMAKE_ARGS adds options for CMake. SCREE_WHEEL_FROM names a finished build to take them from.
"""

from __future__ import annotations

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools.command.build_py import build_py  # type: ignore
from wheel.bdist_wheel import bdist_wheel  # type: ignore

PAGE = Path("tools/view/page")
# The oldest manylinux policy, by its glibc's minor version, that promises each GLIBCXX_3.4.n.
POLICY_OF_GLIBCXX = {28: 31, 29: 34, 30: 35, 31: 39, 32: 39, 33: 39}
RUNTIMES = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so\.\d|libscree-.*")


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


def install_page_packages() -> None:
    if (PAGE / "node_modules").exists():
        return
    if not shutil.which("npm") or subprocess.run(["npm", "ci", "--fetch-retries=1"], cwd=PAGE).returncode:
        print("npm could not install the page's packages, so the wheel has no `scree view`", file=sys.stderr)


def manylinux_tag(package: Path) -> str | None:
    """From what the binaries ask of the system. None if no policy promises it."""
    binaries = [package / "bin/scree", *package.glob("lib/**/*.so*")]
    listing = subprocess.run(["readelf", "--wide", "--dynamic", "--version-info", *binaries], check=True,
                             capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"}).stdout
    glibc = [int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", listing)]
    glibcxx = max([28, *map(int, re.findall(r"Name: GLIBCXX_3\.4\.(\d+)", listing))])
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", listing)
    if not glibc or glibcxx not in POLICY_OF_GLIBCXX or not all(map(RUNTIMES.fullmatch, needed)):
        return None
    minor = max(*glibc, POLICY_OF_GLIBCXX[glibcxx], 36 if "GLIBC_ABI_DT_RELR" in listing else 0)
    return f"manylinux_2_{minor}_{platform.machine()}"


class BuildPy(build_py):  # type: ignore
    def run(self) -> None:
        if self.editable_mode:  # It uses the checkout's own build.
            return
        package = Path(self.build_lib, "scree").resolve()
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        folder = os.environ.get("SCREE_WHEEL_FROM") or self._compile()
        for component in "scree_runtime", "scree_command", "scree_seal":
            cmake("--install", folder, "--prefix", package, "--component", component, "--strip")

    def _compile(self) -> Path:
        install_page_packages()
        folder = Path(self.get_finalized_command("build").build_base, "cmake")
        cmake("-S", ".", "-B", folder, *(["-GNinja"] if shutil.which("ninja") else []),
              "-DCMAKE_INSTALL_LIBDIR=lib", *shlex.split(os.environ.get("CMAKE_ARGS", "")))
        cmake("--build", folder, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count())
        return folder


class BdistWheel(bdist_wheel):  # type: ignore
    """For one platform, but for any Python."""

    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        package = Path(self.get_finalized_command("build").build_lib, "scree")
        is_built = (package / "bin/scree").exists()
        return "py3", "none", is_built and manylinux_tag(package) or super().get_tag()[2]
