"""Runs this folder's scripts in Blender. A test that needs it is skipped where it is not installed."""
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


def blender_command(script):
    if not shutil.which("blender"):
        pytest.skip("Blender is not installed")
    # Debian's Blender takes the first Python on the path for its own.
    return ["env", "PATH=/usr/bin:/bin", shutil.which("blender"), "--background", "--factory-startup",
            "--python-exit-code", "1", "--python", HERE / script, "--"]


def run_blender(script, *arguments):
    subprocess.run([*blender_command(script), *arguments], check=True, capture_output=True, timeout=900)
