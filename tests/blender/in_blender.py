"""Runs in Blender: installs the zip as a user does, and then runs the tests beside this file."""

import sys
from pathlib import Path

import bpy
import pytest

sys.dont_write_bytecode = True
archive, *arguments = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.preferences.addon_install(filepath=archive)
bpy.ops.preferences.addon_enable(module="scree_blender")
# As an update does, while the library is loaded.
bpy.ops.preferences.addon_install(filepath=archive)
bpy.ops.preferences.addon_enable(module="scree_blender")
bpy.ops.wm.save_userpref()
if pytest.main(["-q", "-p", "no:cacheprovider", str(Path(__file__).parent), *arguments]) != 0:
    raise RuntimeError("the tests failed")
