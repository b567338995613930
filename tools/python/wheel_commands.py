"""Teaches setuptools to put the shared library into the wheel. CMAKE_ARGS adds options for CMake."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools.command.build_py import build_py  # type: ignore
from wheel.bdist_wheel import bdist_wheel  # type: ignore


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


class BuildPy(build_py):  # type: ignore
    def run(self) -> None:
        if self.editable_mode:  # It uses the checkout's own build.
            return
        package = Path(self.build_lib, "scree").resolve()
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        folder = Path(self.get_finalized_command("build").build_base, "cmake")
        cmake("-S", ".", "-B", folder, *(["-GNinja"] if shutil.which("ninja") else []), "-DSCREE_PROGRAM=OFF",
              "-DCMAKE_INSTALL_LIBDIR=lib", *shlex.split(os.environ.get("CMAKE_ARGS", "")))
        cmake("--build", folder, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count())
        cmake("--install", folder, "--prefix", package, "--component", "scree_runtime", "--strip")


class BdistWheel(bdist_wheel):  # type: ignore
    """For one platform, but for any Python."""

    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]
