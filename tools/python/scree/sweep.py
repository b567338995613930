"""Runs a graph for every combination of some inputs' values, on Dask's distributed scheduler.

    python -m scree.sweep GRAPH --vary seed=1..1000 --vary count=50,100 -o 'out/{seed}_{count}.glb'
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import os
import re
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Sequence

from ._errors import Error, InvalidError, invalid
from ._instance import Instance
from ._library import AnyPath, Engine
from ._program import Program
from ._sweep_cluster import connect, core_count, run_jobs
from ._sweep_files import looks_whole, size_of
from ._sweep_manifest import Manifest, Run, key_of
from ._sweep_plan import FILE_TYPES, Template, as_text, combinations, values_of
from ._sweep_worker import Job, as_json, digest_of

__all__ = ["Run", "sweep"]


class _Planner:
    """Checks all that can be checked before a cluster starts, and makes the runs and their jobs."""

    def __init__(self, graph: AnyPath, vary: Mapping[str, Iterable[Any]], fixed: dict[str, str],
                 templates: list[Template], plugins: list[str]) -> None:
        self.fixed = fixed
        self.templates = templates
        self.graph = os.path.abspath(graph)
        self.plugins = plugins
        self.program = Program(graph, plugins=plugins)
        self.values = {name: values_of(self.program, name, given) for name, given in vary.items()}
        first = {**fixed, **{name: texts[0] for name, texts in self.values.items()}}
        for name, parameter in self.program.inputs.items():
            if parameter.required and name not in first:
                raise invalid(f"the input '{name}' has no default, and is neither varied nor set")
        graphs = {name: text for name, text in first.items() if self._type(name) == "graph"}
        if graphs:
            self.program = Program(graph, plugins=plugins, graphs=graphs)
        self.typed = functools.lru_cache(maxsize=None)(self._typed)
        geometries = [name for name, output in self.program.outputs.items() if output.type == "geometry"]
        for template in templates:
            if not template.output:
                template.output = geometries[0] if len(geometries) == 1 else "geometry"
            if template.output not in geometries:
                raise invalid(f"'{template.path}' needs the name of a geometry output, as in NAME=PATH, "
                              f"and the graph has {', '.join(geometries) or 'none'}")

    def _type(self, name: str) -> str:
        return self.program.inputs[name].type if name in self.program.inputs else ""

    def _typed(self, name: str, text: str) -> Any:
        return text if self._type(name) in FILE_TYPES else as_json(self.program.parse(name, text))

    def plan(self, values: dict[str, str], frames: range, options: dict[str, Any],
             manifest: Manifest) -> tuple[Run, Job]:
        job = Job(self.graph, {}, {}, [], frames, self.plugins, options)
        request: dict[str, Any] = {}
        texts = {**self.fixed, **values}
        for name, text in texts.items():
            type = self._type(name)
            is_word = (type, text) == ("geometry", "empty") or (type == "graph" and text.isidentifier())
            is_file = type in FILE_TYPES and not is_word
            (job.graphs if type == "graph" else job.inputs)[name] = os.path.abspath(text) if is_file else text
            request[name] = manifest.relative(text) if is_file else self.typed(name, text)
        job.files.extend((each.output, os.path.abspath(each.fill(texts))) for each in self.templates)
        files = [manifest.relative(path) for _, path in job.files]
        asked = json.dumps([manifest.relative(self.graph), request, [each.output for each in self.templates],
                            files, frames.start, frames.stop, options["engine"]], sort_keys=True)
        parameters = {name: self.typed(name, text) for name, text in values.items()}
        return Run(parameters, files, hashlib.sha256(asked.encode()).hexdigest()[:32]), job


def _refuse_clashes(runs: Iterable[Run]) -> None:
    owners: dict[str, Run] = {}
    for run in runs:
        for path in run.files:
            other = owners.setdefault(path, run)
            if other is not run:
                name = next(name for name, value in run.parameters.items() if other.parameters[name] != value)
                raise invalid(f"several runs would write '{path}': put {{{name}}} in the path")


def _is_written(run: Run, manifest: Manifest, frames: range) -> bool:
    paths = [manifest.absolute(path) for path in run.files]
    sizes = [size_of(path, frames) for path in paths]
    if run.sizes is None and all(looks_whole(path, frames) for path in paths):
        run.sizes = sizes
    return all(sizes) and sizes == run.sizes


def sweep(graph: AnyPath, vary: Mapping[str, Iterable[Any]], *files: AnyPath,
          inputs: Mapping[str, Any] | None = None, frames: range | None = None,
          manifest: AnyPath | None = None, scheduler: str | None = None, workers: int | None = None,
          threads: int = 1, max_memory: int = 0, timeout: float = 0, engine: Engine | None = None,
          plugins: Iterable[AnyPath] = (),
          progress: Callable[[Run | None, int, int], object] | None = None) -> list[Run]:
    """Does the runs that the manifest lacks, and returns all of the sweep's. A run that fails has `error`.

    `files` are paths with {name} for an input's value, and `inputs` are the same in all runs. Without a
    `scheduler`, it starts `workers` processes, which import the calling script: guard that with
    `if __name__ == "__main__"`. `progress` gets a run that has ended, how many have, and how many there
    are; it is first called without a run.
    """
    if workers is not None and (scheduler is not None or workers < 1):
        raise invalid("the number of workers must be at least 1, and is only for a cluster on this machine")
    fixed = {name: as_text(value) for name, value in (inputs or {}).items()}
    for name in fixed.keys() & vary.keys():
        raise invalid(f"'{name}' is both varied and set")
    templates = [Template(os.fspath(path)) for path in files]
    planner = _Planner(graph, vary, fixed, templates, [os.path.abspath(path) for path in plugins])
    span = planner.program.frames if frames is None else frames
    if not span or span.step != 1 or span.start < planner.program.frames.start:
        raise invalid(f"the frames must count up by 1, from {planner.program.frames.start} or later")
    options: dict[str, Any] = dict(threads=threads, max_memory=max_memory, timeout=timeout, engine=engine)
    if scheduler is None:
        Instance(planner.program, **options).close()

    record = Manifest(Path(manifest or Path(templates[0].fixed_folder() if files else "", "manifest.json")))
    plans = (planner.plan(each, span, options, record) for each in combinations(planner.values))
    planned = {key_of(run.parameters): (run, job) for run, job in plans}
    _refuse_clashes(run for run, _ in planned.values())
    digest_now = functools.lru_cache(maxsize=None)(lambda path: digest_of(record.absolute(path)))
    done = 0

    def is_done(run: Run) -> bool:
        known = record.runs.get(key_of(run.parameters))
        return (known is not None and known.error is None and known.request == run.request
                and all(digest_now(path) == digest for path, digest in known.sources.items())
                and _is_written(known, record, span))

    def finish(index: int, result: dict[str, Any]) -> None:
        nonlocal done
        sources = {record.relative(path): digest for path, digest in result.pop("sources", {}).items()}
        run = replace(missing[index][0], sources=sources, **result)
        record.add(run)
        done += 1
        if progress is not None:
            progress(run, done, len(planned))

    with record:
        missing = [(run, job) for run, job in planned.values() if not is_done(run)]
        done = len(planned) - len(missing)
        if progress is not None:
            progress(None, done, len(planned))
        if missing:
            count = workers or max(1, core_count() // (threads or core_count()))
            with connect(scheduler, min(count, len(missing))) as client:
                record.forget([run for run, _ in missing])
                record.write()
                run_jobs(client, [job for _, job in missing], finish, record.write_if_due)
        return record.put_in_order(planned)


class _Progress:
    """A line that is redrawn on a terminal. A log gets one now and then."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty()
        self._start = self._shown = time.monotonic()
        self.kept = self.failed = 0

    def __call__(self, run: Run | None, done: int, total: int) -> None:
        now = time.monotonic()
        if run is None:
            self.kept = done
        elif run.error is not None:
            self.failed += 1
            self.erase()
            name = " ".join(f"{name}={as_text(value)}" for name, value in run.parameters.items())
            print(f"the run {name} failed:\n{run.error}", file=sys.stderr)
        if run is not None and done < total and now - self._shown < (0.1 if self._on_terminal else 10):
            return
        self._shown = now
        line = f"{done} of {total} runs" + (f", {self.failed} failed" if self.failed else "")
        if self.kept < done < total:
            line += f", {(now - self._start) * (total - done) / (done - self.kept):.0f} s left"
        bar = ("#" * (30 * done // total)).ljust(30, ".")
        print(f"\r[{bar}] {line}\033[K" if self._on_terminal else line + "\n", end="", file=sys.stderr,
              flush=True)

    def erase(self) -> None:
        if self._on_terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"takes NAME=VALUE, not '{text}'")
    return name, value


def _frames(text: str) -> range:
    found = re.fullmatch(r"(-?\d+)(?:\.\.(-?\d+))?", text)
    if found is None:
        raise argparse.ArgumentTypeError(f"takes N or FIRST..LAST, not '{text}'")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt]?)(?:i?b)?", text.lower())
    if found is None:
        raise argparse.ArgumentTypeError(f"takes a size such as 512M or 8G, not '{text}'")
    return int(float(found[1]) * (1 << 10 * ["", "k", "m", "g", "t"].index(found[2])))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m scree.sweep", allow_abbrev=False,
                                     description="Runs a graph for every combination of some inputs' values.")
    add = parser.add_argument
    add("graph", metavar="GRAPH")
    add("--vary", type=_setting, action="append", required=True, metavar="NAME=VALUES",
        help="values for an input: a,b,c or 1..100 or 0..1:0.25")
    add("--set", type=_setting, action="append", default=[], metavar="NAME=VALUE",
        help="sets an input for all runs")
    add("-o", "--output", action="append", default=[], metavar="[OUTPUT=]PATH",
        help="writes a geometry output; {name} is an input's value, and #### the frame")
    add("--frames", "--frame", type=_frames, metavar="A..B", help="the frames to write")
    add("--manifest", metavar="FILE", help="by default manifest.json, in the folder of the first -o")
    add("--scheduler", metavar="ADDRESS", help="a running Dask scheduler, in place of a local cluster")
    add("--workers", type=int, metavar="N", help="processes of the local cluster; by default one per core")
    add("--threads", type=int, default=1, metavar="N", help="threads for each run; by default 1")
    add("--max-memory", type=_size, default=0, metavar="SIZE", help="the most memory for a run's arrays")
    add("--timeout", type=float, default=0, metavar="SECONDS", help="fails a run that takes this long")
    add("--engine", metavar="jolt|bullet", help="the physics engine")
    add("--plugin", action="append", default=[], metavar="FILE", help="a shared library of nodes")
    return parser


def _main(words: Sequence[str]) -> int:
    given = _parser().parse_args(words)
    vary: dict[str, str] = {}
    for name, values in given.vary:
        vary[name] = f"{vary[name]},{values}" if name in vary else values
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    progress = _Progress()
    try:
        runs = sweep(given.graph, vary, *given.output, inputs=dict(given.set), frames=given.frames,
                     manifest=given.manifest, scheduler=given.scheduler, workers=given.workers,
                     threads=given.threads, max_memory=given.max_memory, timeout=given.timeout,
                     engine=given.engine, plugins=given.plugin, progress=progress)
    except KeyboardInterrupt:
        message, status = "interrupted; the same command does the runs that are left", 130
    except Error as problem:
        message, status = str(problem).rstrip(), 2 if isinstance(problem, InvalidError) else 1
    except (OSError, OverflowError) as problem:
        message, status = f"error: {problem}", 1
    else:
        progress.erase()
        print(f"{len(runs) - progress.kept - progress.failed} done, {progress.kept} done before, "
              f"{progress.failed} failed")
        return 1 if progress.failed else 0
    progress.erase()
    print(message, file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1:]))
