"""Times scree.torch.ParticleCollision beside SciPy's padded query, and checks that both list the same."""

from __future__ import annotations

import statistics
import timeit

import numpy as np
import torch
from scipy.spatial import cKDTree  # type: ignore

from scree.torch import ParticleCollision

THREADS, ROUNDS, NEIGHBORS, WIDTH = 2, 9, 30, 128


def compare(count: int, passes: int, target: float) -> None:
    points = np.random.default_rng(1).random((count, 3), np.float32)
    radius = (NEIGHBORS / count / (4 / 3 * np.pi)) ** (1 / 3)
    layer, locs = ParticleCollision(3, radius, max_collisions=WIDTH), torch.from_numpy(points)[None]

    moved, _, neighbors = (each[0].numpy() for each in layer(locs))
    theirs = cKDTree(moved).query(moved, WIDTH, distance_upper_bound=radius)[1]
    differing = (np.sort(neighbors % (count + 1)) != np.sort(theirs)).any(1)
    # In 32 bits, a pair at the radius may fall on either side.
    if differing.sum() > count * 1e-4:
        raise SystemExit(f"{differing.sum()} of {count} rows differ from SciPy's")

    def ours() -> float:
        return timeit.timeit(lambda: layer(locs), number=passes) / passes

    def scipy(workers: int) -> float:
        return timeit.timeit(lambda: cKDTree(points).query(points, WIDTH, distance_upper_bound=radius,
                                                           workers=workers), number=passes) / passes

    rounds = [(ours(), min(scipy(1), scipy(THREADS))) for _ in range(ROUNDS)]
    mine, other = (statistics.median(side) * 1e3 for side in zip(*rounds))
    ratio = statistics.median(slow / fast for fast, slow in rounds)
    print(f"| {count:,} | {mine:.3g} ms | {other:.3g} ms | {ratio:.3g}× as fast | {target:g}× | "
          f"{'yes' if ratio >= target else 'no'} |")


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    print("| Points | Scree | SciPy | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    compare(100_000, 1, 10)
    compare(100, 200, 1)
