"""Inputs that have no float peer, or that are hard on the filter. Runs stop at 30 iterations."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from gmpy2 import mpq

import exactgeo as eg
from benchmarks import workloads
from benchmarks.report import duration, header, row, timed


def _fractions(rng: np.random.Generator, count: int) -> list[list[mpq]]:
    tops, bottoms = (rng.integers(1, 2**20, (count, 2)).tolist() for _ in range(2))
    return [
        [mpq(a, b + 2**20) for a, b in zip(*pair, strict=True)]
        for pair in zip(tops, bottoms, strict=True)
    ]


def _cases(rng: np.random.Generator) -> Iterator[tuple[str, partial[Any]]]:
    points, _ = workloads.square(0)
    count, (source, target) = len(points), workloads.surface(0, 20_000)

    def kmeans(data: Any, **options: Any) -> partial[Any]:
        return partial(eg.kmeans, data, data[:50], **options)

    yield "k-means, 100,000 × 2 floats, k = 50", kmeans(points)
    yield "… ten times the points", kmeans(workloads.square(0, 10 * count)[0])
    yield "… in Python lists", kmeans(points.tolist())
    yield "… with float weights", kmeans(points, weights=rng.random(count))
    yield "… as decimals of 5 places", kmeans(eg.PointSet.scaled((points * 1e5).astype(int), 10**5))
    long = [[int(x * 1e22) for x in point] for point in points.tolist()]
    yield "… as decimals of 22 places", kmeans(eg.PointSet.scaled(long, 10**22))
    yield "… with unrelated 21-bit denominators", kmeans(_fractions(rng, count))
    yield "… offset by 10^9", kmeans(points + 1e9)
    yield "… in two groups 10^9 apart", kmeans(points + 1e9 * rng.integers(2, size=(count, 1)))
    yield "… with one point at 10^30", kmeans(np.vstack([[1e30, 0], points[1:]]))
    yield "… with k = 2,000", partial(eg.kmeans, points, points[:2000])
    yield "ICP, 20,000 surface points", partial(eg.icp, source, target)
    yield "… with every target twice", partial(eg.icp, source, np.vstack([target, target]))
    unrelated = _fractions(rng, 20_000), _fractions(rng, 20_000)
    yield "ICP, 20,000 points with unrelated denominators", partial(eg.icp, *unrelated)
    yield "ICP, 3,000 × 32", partial(eg.icp, *rng.random((2, 3000, 32)))
    yield "k-means, 6 points", partial(eg.kmeans, [0, 1, 4, 10, 14, 10000], [0, 1, 10000])


def main() -> None:
    header("Input", "Iterations", "Run", "Exact cost")
    for name, run in _cases(np.random.default_rng(0)):
        seconds, result = timed(partial(run, max_iter=30), budget=0.3)
        value = "inertia" if run.func is eg.kmeans else "potential"
        reading = timed(partial(getattr, result, value), budget=1e-9)[0]
        row(name, result.iterations, duration(seconds), duration(reading))
    seconds, _ = timed(partial(eg.choose_centers, workloads.square(0)[0], 50))
    row("k-means++, 50 of 100,000 × 2", "", duration(seconds), "")
