"""Cancels every shipped graph at random moments of its whole run, and prints how long it took to stop."""
import copy
import functools
import random
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Callable

import scree

LEAST_TRIES = 6
WRITTEN_FRAMES = 6
Work = Callable[[scree.Instance], object]
moments = random.Random(1)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_to_stop(instance: scree.Instance, work: Work, delay: float) -> float:
    """Zero if the work ended first."""
    asked: list[float] = []

    def cancel() -> None:
        asked.append(time.perf_counter())
        instance.cancel()

    timer = threading.Timer(delay, cancel)
    timer.start()
    try:
        work(instance)
    except scree.Canceled:
        pass
    stopped = time.perf_counter()
    timer.cancel()
    timer.join()
    return max(0, stopped - asked[0]) if asked else 0


def longest_stop(instance: scree.Instance, work: Work, tries: int) -> float:
    """The instance does the work, and copies of it are canceled in each of so many parts of that time."""
    twins = [copy.copy(instance) for _ in range(tries)]
    part = seconds_of(lambda: work(instance)) / tries
    return max(seconds_to_stop(twin, work, (i + moments.random()) * part) for i, twin in enumerate(twins))


def measure(graph: Path, folder: Path) -> str:
    instance = scree.Instance(scree.Program(graph))
    frames = instance.program.frames
    # One try on each frame, and more on the first, which builds the scene.
    stops = [longest_stop(instance, functools.partial(scree.Instance.evaluate, frame=frame),
                          LEAST_TRIES if frame == frames[0] else 1) for frame in frames]
    row = [max(stops)]
    for name in "a.glb", "a.gif":
        def write(twin: scree.Instance, path: Path = folder / name) -> None:
            twin.write(path, frames=range(frames[-1], frames[-1] + min(len(frames), WRITTEN_FRAMES)))

        row.append(longest_stop(copy.copy(instance), write, LEAST_TRIES // 2))
    return " | ".join([graph.stem, *(f"{seconds * 1e3:.0f} ms" for seconds in row)])


def main() -> None:
    print("| Graph | Running | Writing a GLB | Writing a GIF |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for graph in sorted([*scree.GRAPHS.glob("examples/*.yaml"), *scree.GRAPHS.glob("tools/*.yaml")]):
            if not sys.argv[1:] or graph.stem in sys.argv[1:]:
                print(f"| {measure(graph, Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()
