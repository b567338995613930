"""Loads Scree's library from where an update of the add-on does not write.

Blender unpacks an update over the old files, and a process crashes when a library that it has loaded is
overwritten. So the folder of libraries is renamed before its first use.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import shutil
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).with_name("scree")
_LIBRARY = "libscree.so.1"


def _folder() -> Path:
    unpacked = PACKAGE / "lib"
    # It fails if that is done already, or if the files are read-only and so safe anyway.
    with contextlib.suppress(OSError):
        unpacked.rename(PACKAGE / f"lib-{(unpacked / _LIBRARY).stat().st_mtime_ns:020}")
    renamed = sorted(PACKAGE.glob("lib-*"))
    if unpacked.exists() or not renamed:
        return unpacked
    for older in renamed[:-1]:
        shutil.rmtree(older, ignore_errors=True)
    return renamed[-1]


def import_scree() -> ModuleType:
    if os.environ.get("SCREE_LIBRARY"):
        return importlib.import_module(".scree", __package__)
    os.environ["SCREE_LIBRARY"] = str(_folder() / _LIBRARY)
    try:
        return importlib.import_module(".scree", __package__)
    finally:
        del os.environ["SCREE_LIBRARY"]
