"""Runs Scree's graphs on the objects of a Blender scene."""

import platform
import sys

# Blender reads this without running the file. pack.py fills in the version.
bl_info = {
    "name": "Scree",
    "description": "Drops, shatters, drapes and simulates objects with Scree's node graphs",
    "author": "The Scree maintainers",
    "version": (0, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D View > Sidebar > Scree",
    "category": "Physics",
}


def register() -> None:
    if sys.platform != "linux":
        raise RuntimeError(f"Scree runs on Linux only, and this is {platform.system()}")
    from . import controls, operators, panel, settings
    for module in settings, controls, operators, panel:
        module.register()


def unregister() -> None:
    from . import controls, operators, panel, settings
    for module in panel, operators, controls, settings:
        module.unregister()
