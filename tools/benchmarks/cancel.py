"""Cancels every shipped graph at random moments, and prints how long it took to stop."""
import random
import tempfile
import threading
import time
from pathlib import Path

import scree

TRIES = 8
LATEST = 0.6


def seconds_to_stop(program: scree.Program, path: Path, delay: float) -> float:
    """Zero if the run ended first."""
    instance = scree.Instance(program)
    asked: list[float] = []

    def cancel() -> None:
        asked.append(time.perf_counter())
        instance.cancel()

    timer = threading.Timer(delay, cancel)
    timer.start()
    try:
        instance.write(path)
    except scree.Canceled:
        pass
    stopped = time.perf_counter()
    timer.cancel()
    return max(0, stopped - asked[0]) if asked else 0


def main() -> None:
    moments = random.Random(1)
    print(f"The longest of {TRIES} tries:\n\n| Graph | Writing a GLB | Writing a GIF |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for graph in sorted([*scree.GRAPHS.glob("examples/*.yaml"), *scree.GRAPHS.glob("tools/*.yaml")]):
            program = scree.Program(graph)
            longest = [max(seconds_to_stop(program, Path(folder, name), LATEST * moments.random() ** 2)
                           for _ in range(TRIES)) for name in ("a.glb", "a.gif")]
            print(f"| {graph.stem} | {longest[0] * 1e3:.0f} ms | {longest[1] * 1e3:.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
