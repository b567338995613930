"""Makes an install tree need only the C and C++ runtimes.

    seal.py PATCHELF PREFIX LIBDIR

A build shares the system's TBB with its host. Here TBB becomes one more private library, and the licenses
that Debian's notices only refer to are copied in.
"""

from __future__ import annotations

import re
import shutil
import sys
from pathlib import Path

from private_libraries import RUNTIMES, copy_privately, libraries_of, redirect, symbols_of

COMMON_LICENSES = Path("/usr/share/common-licenses")


def binaries_in(prefix: Path, libdir: Path) -> list[Path]:
    found = [prefix / "bin/scree", *libdir.glob("libscree.so.*"), *libdir.glob("scree/*.so*")]
    return [path for path in found if path.is_file() and not path.is_symlink()]


def main(patchelf: str, prefix: Path, libdir: Path) -> None:
    binaries = binaries_in(prefix, libdir)
    loaded = {soname: path for binary in binaries for soname, path in libraries_of(binary).items()}
    runtimes = [path for soname, path in loaded.items() if RUNTIMES.match(soname)]
    libraries = {soname: path for soname, path in loaded.items()
                 if path not in runtimes and not soname.startswith("libscree")}
    private = symbols_of(libraries.values()) - symbols_of(runtimes)
    for soname in libraries:
        copy_privately(patchelf, soname, libdir / "scree", libraries, private)
    for binary in binaries:
        redirect(patchelf, binary, libraries, private)

    notices = prefix / "share/doc/scree/third_party"
    notices.mkdir(parents=True, exist_ok=True)
    for notice in [*notices.glob("*.copyright"), *libdir.glob("scree/*.copyright")]:
        for name in re.findall(rb"common-licenses/([\w.+-]*\w)", notice.read_bytes()):
            if (COMMON_LICENSES / name.decode()).is_file():
                shutil.copyfile(COMMON_LICENSES / name.decode(), notices / name.decode())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[2], sys.argv[3]))
