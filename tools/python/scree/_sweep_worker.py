"""One run of a sweep, as a worker does it."""

from __future__ import annotations

import hashlib
import math
import os
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import Error
from ._instance import Instance
from ._program import Program
from ._sweep_files import size_of
from ._values import Transform

SINGLE_TYPES = ("bool", "int", "float", "vector", "rotation", "color", "string", "path", "transform")


@dataclass(frozen=True)
class Job:
    """All its paths are absolute, since a worker has a working directory of its own."""

    graph: str
    inputs: dict[str, str]
    graphs: dict[str, str]
    files: list[tuple[str, str]]
    frames: range
    plugins: list[str]
    options: dict[str, Any]


def digest_of(path: str) -> str | None:
    """None if it cannot be read."""
    if not os.path.isfile(path):
        return None
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            for piece in iter(lambda: file.read(1 << 20), b""):
                digest.update(piece)
    except OSError:
        return None
    return digest.hexdigest()[:32]


def as_json(value: Any) -> Any:
    if isinstance(value, Transform):
        return {name: as_json(part) for name, part in zip(value._fields, value)}
    if isinstance(value, np.ndarray):
        return [as_json(part) for part in value.tolist()]
    if isinstance(value, float):
        # The shortest decimal that gives the same 32 bits. JSON has no numbers for the rest.
        return float(str(np.float32(value))) if math.isfinite(value) else str(value)
    return value


def perform(job: Job) -> dict[str, Any]:
    """Gives the fields of a Run that running decides. A failure is a result like any other."""
    start = time.perf_counter()
    sources = {path: digest_of(path) for path in job.plugins}
    result: dict[str, Any] = {"sources": sources}

    def note(path: str) -> None:
        if path not in sources:
            sources[path] = digest_of(path)

    try:
        program = Program(job.graph, resolver=note, plugins=job.plugins, graphs=job.graphs)
        singles = [name for name, output in program.outputs.items()
                   if output.type in SINGLE_TYPES and not output.field]
        inputs = {name: text if program.inputs[name].type == "geometry" and os.path.isabs(text)
                  else program.parse(name, text) for name, text in job.inputs.items()}
        wanted = singles + [output for output, _ in job.files]
        with Instance(program, inputs, outputs=wanted, **job.options) as instance:
            if job.files:
                instance.write(*job.files, frames=job.frames)
            result["sizes"] = [size_of(path, job.frames) for _, path in job.files]
            instance.evaluate(job.frames[-1])
            result["outputs"] = {name: as_json(instance[name]) for name in singles}
            result["warnings"] = [warning.text.rstrip() for warning in instance.warnings]
    except Error as problem:
        result["error"] = str(problem).rstrip()
    return {**result, "seconds": round(time.perf_counter() - start, 4)}
