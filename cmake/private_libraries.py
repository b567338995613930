"""Gives a binary that was just linked private copies of the libraries that it loads.

    private_libraries.py PATCHELF FOLDER BINARY

The dynamic linker has one set of names for a whole process, so a host's Embree, Bullet or Jolt would answer
our calls, and ours the host's. Here each library is copied into FOLDER under a name of its own, and each
symbol that it defines gets a prefix, in the copy and in the binary. Unlike RTLD_DEEPBIND and dlmopen, this
leaves a host's allocator, sanitizers and thread-local storage working.
"""

from __future__ import annotations

import fcntl
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable

# These must exist once in a process.
RUNTIMES = re.compile(r"(ld-linux|ld64|lib(c|m|dl|rt|pthread|gcc_s|atomic|stdc\+\+|c\+\+|c\+\+abi|unwind"
                      r"|[almt]san|ubsan|clang_rt))[.-]")
# The GNU hash of a name starts from 5381, and is 5381 again after this prefix. So no hash table changes.
PREFIX = b"scree_kgzdadwd_"
SHT_DYNSYM = 11


def run(*command: object) -> str:
    # A preloaded library would be listed as one that the binary needs.
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed: {done.stdout}{done.stderr}")
    return done.stdout


class Symbols:
    """The dynamic symbols of a 64-bit, little-endian ELF file."""

    def __init__(self, path: Path) -> None:
        self.bytes = bytearray(path.read_bytes())
        if not self.bytes.startswith(b"\x7fELF\x02\x01"):
            sys.exit(f"{path} is not a 64-bit, little-endian ELF file")
        start, size, count = struct.unpack_from("<40xQ10xHH", self.bytes)
        sections = [struct.unpack_from("<4xI16xQQI", self.bytes, start + i * size) for i in range(count)]
        _, table, table_size, link = next(section for section in sections if section[0] == SHT_DYNSYM)
        self.strings: int = sections[link][1]
        # By the place of each symbol's entry in the file.
        self.names: dict[int, bytes] = {}
        self.defined: set[bytes] = set()
        for entry in range(table, table + table_size, 24):
            offset, section = struct.unpack_from("<I2xH", self.bytes, entry)
            name = bytes(self.bytes[self.strings + offset:self.bytes.index(0, self.strings + offset)])
            self.names[entry] = name
            if name and section != 0:
                self.defined.add(name)


def symbols_of(libraries: Iterable[Path]) -> set[bytes]:
    return {name for path in libraries for name in Symbols(path).defined}


def libraries_of(binary: Path) -> dict[str, Path]:
    return {soname: Path(path).resolve()
            for soname, path in re.findall(r"^\s*(\S+) => (/.*) \(0x", run("ldd", binary), re.MULTILINE)}


def private_name(soname: str) -> str:
    return "libscree-" + soname.removeprefix("lib")


def add_prefix(patchelf: str, path: Path, private: set[bytes]) -> None:
    names = sorted(private.intersection(Symbols(path).names.values()))
    if not names:
        return
    # patchelf makes room for the new names as one long string, which it leaves behind when it is removed.
    joined = b" ".join(PREFIX + name for name in names)
    with tempfile.NamedTemporaryFile() as argument:
        argument.write(joined)
        argument.flush()
        run(patchelf, "--add-needed", "@" + argument.name, path)
        run(patchelf, "--remove-needed", "@" + argument.name, path)
    file = Symbols(path)
    at = file.bytes.index(joined, file.strings)
    file.bytes[at:at + len(joined)] = joined.replace(b" ", b"\0")
    offsets = {}
    for name in names:
        offsets[name] = at - file.strings
        at += len(PREFIX + name) + 1
    for entry, name in file.names.items():
        if name in offsets:
            struct.pack_into("<I", file.bytes, entry, offsets[name])
    path.write_bytes(file.bytes)


def redirect(patchelf: str, path: Path, libraries: dict[str, Path], private: set[bytes]) -> None:
    needed = [soname for soname in run(patchelf, "--print-needed", path).split() if soname in libraries]
    if needed:
        run(patchelf, *(word for soname in needed
                        for word in ("--replace-needed", soname, private_name(soname))), path)
    add_prefix(patchelf, path, private)


def copy_notice(library: Path, copy: Path) -> None:
    """Of a library from Debian. Others' notices are installed by the folders that link them."""
    if not shutil.which("dpkg-query"):
        return
    owner = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True)
    notice = Path("/usr/share/doc", owner.stdout.partition(":")[0], "copyright")
    if owner.returncode == 0 and notice.is_file():
        shutil.copyfile(notice, copy.with_name(copy.name.partition(".so")[0] + ".copyright"))


def copy_privately(patchelf: str, soname: str, folder: Path, libraries: dict[str, Path],
                   private: set[bytes]) -> None:
    path, copy = libraries[soname], folder / private_name(soname)
    stamp = max(path.stat().st_mtime_ns, Path(__file__).stat().st_mtime_ns)
    if copy.exists() and copy.stat().st_mtime_ns == stamp:
        return
    draft = folder / "draft"
    run("strip", "--strip-unneeded", path, "-o", draft)
    run(patchelf, "--set-soname", copy.name, draft)
    run(patchelf, "--set-rpath", "$ORIGIN", draft)
    redirect(patchelf, draft, libraries, private)
    copy_notice(path, copy)
    os.utime(draft, ns=(stamp, stamp))
    draft.replace(copy)


def main(patchelf: str, folder: Path, binary: Path) -> None:
    loaded = libraries_of(binary)
    # TBB is shared so that we use the workers of a host's. Only seal.py makes it private.
    libraries = {soname: path for soname, path in loaded.items()
                 if not RUNTIMES.match(soname) and not soname.startswith("libtbb.")}
    private = {name for name in Symbols(binary).defined if name.startswith(b"_Z")}
    private |= symbols_of(libraries.values())
    private -= symbols_of(loaded[soname] for soname in loaded.keys() - libraries.keys())
    for soname in libraries:
        copy_privately(patchelf, soname, folder, libraries, private)
    redirect(patchelf, binary, libraries, private)


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    # Several binaries are linked at once, and need the same copies.
    fcntl.flock(os.open(sys.argv[2], os.O_RDONLY), fcntl.LOCK_EX)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
