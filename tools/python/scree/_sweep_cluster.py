"""Hands a sweep's jobs to Dask, and its results back."""

from __future__ import annotations

import logging
import os
import queue
import signal
import tempfile
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any, Callable, Iterator, Sequence

from ._errors import RunError
from ._sweep_worker import Job, perform

LOOPBACK = "127.0.0.1"
# Enough to keep any cluster busy, and few enough that a million runs do not swamp the scheduler.
MOST_SUBMITTED = 10_000
SCHEDULER_GONE = "error: the scheduler has gone\nhint: a second call does what is missing"


def _distributed() -> Any:
    try:
        return import_module("distributed")
    except ImportError:
        raise RunError("error: sweeps need Dask's package 'distributed'\n"
                       "hint: install python3-distributed, or scree[sweep] with pip") from None


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _prepare_worker(dask_worker: Any) -> None:
    dask_worker.http_server.stop()
    # Ctrl-C reaches the local workers too, but it is for the sweep to stop them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _new_key() -> Any:
    """Any user of the machine can reach its loopback, and Dask runs whatever code it is sent."""
    try:
        return _distributed().Security.temporary()
    except ImportError:
        raise RunError("error: a local cluster needs the package 'cryptography' to keep other users out\n"
                       "hint: install python3-cryptography, or scree[sweep] with pip") from None


def _local_cluster(workers: int, folder: str, key: Any) -> Any:
    # Not LocalCluster, whose workers serve HTTP on all interfaces unless they are given a dashboard.
    distributed = _distributed()
    private = {"host": LOOPBACK, "port": 0, "dashboard": False, "dashboard_address": f"{LOOPBACK}:0",
               "protocol": "tls://", "security": key}
    # Dask's memory limit kills workers, where Scree's own fails just the run.
    worker = {**private, "nthreads": 1, "memory_limit": 0, "local_directory": folder,
              "silence_logs": logging.CRITICAL}
    # Dask's HTTP servers ask for no key and cannot be left out, so they get no pages and are then stopped.
    no_pages: dict[str, Any] = {f"distributed.{part}.http.routes": [] for part in ("scheduler", "worker")}
    with import_module("dask").config.set(no_pages):
        cluster = distributed.SpecCluster(
            scheduler={"cls": distributed.Scheduler, "options": private},
            workers={i: {"cls": distributed.Nanny, "options": worker} for i in range(workers)},
            security=key, silence_logs=logging.CRITICAL)
    cluster.loop.add_callback(cluster.scheduler.http_server.stop)
    return cluster


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Any]:
    """A client of that scheduler, or of a cluster on this machine that ends with it."""
    distributed = _distributed()
    with ExitStack() as stack:
        address, key = scheduler, None
        if not scheduler:
            key = _new_key()
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="scree-sweep-"))
            address = stack.enter_context(_local_cluster(workers, folder, key))
        try:
            client = distributed.Client(address, security=key, set_as_default=False)
        except (OSError, ValueError) as problem:
            raise RunError(f"error: cannot reach the scheduler '{scheduler}': {problem}") from None
        stack.enter_context(client)
        if not scheduler:
            client.register_worker_callbacks(_prepare_worker)
        yield client


def run_jobs(client: Any, jobs: Sequence[Job], finish: Callable[[int, dict[str, Any]], None],
             idle: Callable[[], None]) -> None:
    """Calls `finish` once for each job, with its index, and `idle` at least once a second."""
    killed_worker = _distributed().KilledWorker

    def run(indices: Sequence[int], at_once: int, last_try: bool) -> list[int]:
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        running: dict[Any, int] = {}
        submitted, suspects = 0, []
        while running or submitted < len(indices):
            for index in indices[submitted:submitted + at_once - len(running)]:
                future = client.submit(perform, jobs[index], pure=False)
                running[future] = index
                future.add_done_callback(ended.put)
                submitted += 1
            idle()
            try:
                future = ended.get(timeout=1)
            except queue.Empty:
                future = None
            if (future is None or future.cancelled()) and client.status != "running":
                raise RunError(SCHEDULER_GONE)
            if future is None:
                continue
            index = running.pop(future)
            try:
                result = future.result()
            except Exception as problem:
                # The run ended well, and it is fetching its result that failed.
                if isinstance(problem, OSError) and future.status != "error":
                    raise RunError(SCHEDULER_GONE) from None
                if isinstance(problem, killed_worker) and not last_try:
                    suspects.append(index)
                    continue
                result = {"error": f"error: {type(problem).__name__}: {problem}"}
            finally:
                # Left to the future's __del__, this would swallow a Ctrl-C that came meanwhile.
                future.release()
            finish(index, result)
        return suspects

    # Dask blames every task that a dying worker held, so those get a try on their own.
    run(run(range(len(jobs)), MOST_SUBMITTED, False), 1, True)
