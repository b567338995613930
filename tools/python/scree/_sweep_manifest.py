"""The record of a sweep's runs, from which a later call knows what is left to do."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import time
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Iterable

from ._errors import invalid

VERSION = 1


@dataclass
class Run:
    """One combination of values, and what came of it. Paths are relative to the manifest's folder."""

    parameters: dict[str, Any]
    files: list[str]
    #: A digest of all that the run was asked to do.
    request: str
    outputs: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    #: The digests of the graph and of the files that it read, by path.
    sources: dict[str, str | None] = field(default_factory=dict)
    #: The bytes in each of `files`, over all its frames. None in the manifests of Scree 0.1.
    sizes: list[int] | None = None


def key_of(parameters: dict[str, Any]) -> str:
    return json.dumps(parameters, sort_keys=True)


class Manifest:
    """Holds a lock for as long as it is open, and writes what it has when it is closed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._target = Path(os.path.realpath(path))
        self.folder = os.path.abspath(path.parent)
        self.runs: dict[str, Run] = {}
        #: By run, the fields that a later release wrote.
        self._unknown: dict[str, dict[str, Any]] = {}
        self._changed = False
        self._due = 0.0

    def __enter__(self) -> Manifest:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = open(self._beside("lock"), "a")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if self.path.exists():
                self._read()
        except BaseException as problem:
            self._lock.close()
            if isinstance(problem, BlockingIOError):
                raise invalid(f"another sweep is writing '{self.path}'") from None
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self.write()

    def _beside(self, extension: str) -> Path:
        return self._target.with_name(f".{self._target.name}.{extension}")

    def _read(self) -> None:
        try:
            contents = json.loads(self.path.read_bytes())
            if contents["scree_sweep"] != VERSION:
                raise invalid(f"'{self.path}' was written by a newer Scree")
            known = {each.name for each in fields(Run)}
            for entry in contents["runs"]:
                run = Run(**{name: entry.pop(name) for name in known & entry.keys()})
                key = key_of(run.parameters)
                self.runs[key], self._unknown[key] = run, entry
        except (ValueError, TypeError, KeyError, AttributeError):
            raise invalid(f"'{self.path}' is not a sweep's manifest: move it, or name another") from None

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.folder)

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.folder, path))

    def add(self, run: Run) -> None:
        key = key_of(run.parameters)
        self.runs[key] = run
        self._unknown.pop(key, None)
        self._changed = True

    def forget(self, runs: list[Run]) -> None:
        """Drops what is known of these, and of all others whose files they are about to replace."""
        keys = {key_of(run.parameters) for run in runs}
        files = {path for run in runs for path in run.files}
        self.runs = {key: run for key, run in self.runs.items()
                     if key not in keys and files.isdisjoint(run.files)}
        self._changed = True

    def put_in_order(self, keys: Iterable[str]) -> list[Run]:
        """Lists these runs in this order, whichever ended first, and gives them."""
        ordered = {key: self.runs.pop(key) for key in keys}
        self.runs.update(ordered)
        self._changed = True
        return list(ordered.values())

    def write_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.write()

    def write(self) -> None:
        if not self._changed:
            return
        start = time.monotonic()
        lines = ",\n".join(json.dumps({**vars(run), **self._unknown.get(key, {})})
                           for key, run in self.runs.items())
        temporary = self._beside("tmp")
        try:
            with open(temporary, "w", encoding="ascii") as file:
                file.write(f'{{"scree_sweep": {VERSION}, "runs": [\n{lines}\n]}}\n')
                file.flush()
                os.fsync(file.fileno())
            if self._target.exists():
                shutil.copymode(self._target, temporary)
            os.replace(temporary, self._target)
        finally:
            temporary.unlink(missing_ok=True)
        self._changed = False
        # A long manifest is written less often, so that writing stays a small part of the time.
        self._due = time.monotonic() + 10 * (time.monotonic() - start)
