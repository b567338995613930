#!/usr/bin/python3
"""Makes the Blender add-on's zip from a wheel of Scree: pack.py WHEEL FOLDER"""

from __future__ import annotations

import argparse
import re
import sys
import zipfile
from pathlib import Path

ADDON = Path(__file__).resolve().with_name("scree_blender")
LIBRARY = "scree/lib/libscree.so.1"
PLATFORMS = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}


def addon_files(version: str, platform: str) -> dict[str, bytes]:
    files = {path.relative_to(ADDON).as_posix(): path.read_bytes() for path in ADDON.rglob("*")
             if path.suffix in (".py", ".yaml", ".toml")}
    for name, old, new in (("__init__.py", "(0, 0, 0)", f"({version.replace('.', ', ')})"),
                           ("blender_manifest.toml", '"0.0.0"', f'"{version}"'),
                           ("blender_manifest.toml", "linux-x64", platform)):
        files[name] = files[name].replace(old.encode(), new.encode())
    return files


def pack(wheel: Path, folder: Path) -> Path:
    named = re.fullmatch(rf"scree-(\d+\.\d+\.\d+).*_({'|'.join(PLATFORMS)})\.whl", wheel.name)
    if named is None:
        raise ValueError("its name is not that of a wheel of Scree for Linux")
    files = addon_files(named[1], PLATFORMS[named[2]])
    with zipfile.ZipFile(wheel) as archive:
        if LIBRARY not in archive.namelist():
            raise ValueError(f"it has no {LIBRARY}")
        files.update((name, archive.read(name)) for name in archive.namelist()
                     if name.startswith("scree/") and not name.startswith("scree/bin/") and name[-1] != "/")
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{ADDON.name}-{named[1]}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        for name, contents in sorted(files.items()):
            # With a fixed date, equal files give an equal zip.
            entry = zipfile.ZipInfo(f"{ADDON.name}/{name}", (1980, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        print(pack(arguments.wheel, arguments.folder))
    except (OSError, ValueError, zipfile.BadZipFile) as problem:
        sys.exit(f"error: cannot make the add-on from {arguments.wheel}: {problem}")


if __name__ == "__main__":
    main()
