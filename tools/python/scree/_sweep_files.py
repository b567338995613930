"""Whether the files of a sweep's run are whole."""

from __future__ import annotations

import os
import re
from typing import BinaryIO, Iterator

from ._errors import Error
from ._instance import Instance
from ._program import Program

_HASHES = re.compile("##+|#(?!.*/)")
_ENDINGS = {".png": b"IEND\xae\x42\x60\x82", ".gif": b"\x00;", ".usda": b"\n}\n"}
_READER = "{scree: 1, inputs: {file: {type: geometry}}, outputs: {geometry: $file}}"


def _paths(path: str, frames: range) -> Iterator[str]:
    for frame in frames if _HASHES.search(path) else frames[:1]:
        yield _HASHES.sub(lambda run: f"{frame:0{len(run[0])}}", path)


def size_of(path: str, frames: range) -> int:
    """Of the file, or of those of all the frames. 0 if any is missing or empty."""
    try:
        sizes = [os.path.getsize(each) for each in _paths(path, frames)]
    except OSError:
        return 0
    return sum(sizes) if all(sizes) else 0


def _exr_ends_well(file: BinaryIO, size: int) -> bool:
    """After the header and a table of offsets come the blocks, each with its row and its size."""
    head, at = file.read(1 << 16), 8
    while head[at:at + 1] not in (b"", b"\0"):
        name, type, rest = (head[at:] + b"\0\0").split(b"\0", 2)
        at += len(name) + len(type) + 6 + int.from_bytes(rest[:4], "little")
    start = int.from_bytes(head[at + 1:at + 9], "little")
    if not at + 9 <= start < size:
        return False
    file.seek(start - 8)
    last = min(int.from_bytes(file.read(8), "little"), size)
    file.seek(last + 4)
    return last + 8 + int.from_bytes(file.read(4), "little") == size


def _ends_well(path: str) -> bool:
    extension = os.path.splitext(path)[1].lower()
    if extension == ".ply":
        Instance(Program(text=_READER), {"file": path}, threads=1).evaluate()
        return True
    ending = _ENDINGS.get(extension, b"\n")
    with open(path, "rb") as file:
        if extension == ".glb":
            return int.from_bytes(file.read(12)[8:], "little") == os.path.getsize(path)
        if extension == ".exr":
            return _exr_ends_well(file, os.path.getsize(path))
        if extension == ".webm":
            # A header and one segment, each of which opens with four bytes of name and eight of size.
            for _ in range(2):
                file.seek(int.from_bytes(file.read(12)[5:], "big"), os.SEEK_CUR)
            return file.tell() == os.path.getsize(path) and file.tell() > 100
        file.seek(-len(ending), os.SEEK_END)
        return file.read() == ending


def looks_whole(path: str, frames: range) -> bool:
    """For a file whose size was not recorded: whether it ends as its format does."""
    try:
        return size_of(path, frames) > 0 and all(map(_ends_well, _paths(path, frames)))
    except (OSError, Error):
        return False
