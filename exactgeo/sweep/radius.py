"""How far the points can move with no change in any assignment. docs/sweeps.md derives it."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactgeo.arrays import Array
from exactgeo.audit.matrices import FloatSearch, floats
from exactgeo.points import Point, PointSet
from exactgeo.problems import IcpProblem, Problem
from exactgeo.runs.driver import Tick, steps
from exactgeo.runs.steps import IcpStep
from exactgeo.sweep.decimals import root_above, rounded_down


@dataclass(frozen=True)
class Baseline:
    """The run without noise. `radius` is 0 on a tie, and None if there is only one candidate."""

    iterations: int
    converged: bool
    tie_count: int
    radius: mpq | None


def baseline(problem: Problem, max_iter: Any = None, tick: Tick = None) -> Baseline:
    if isinstance(problem, IcpProblem):
        gaps, divisor = _Gaps(problem.source), 4 + mpq(4 * len(problem.source), problem.k)
    else:
        gaps, divisor = _Gaps(problem.points), mpq(4)
    ties = 0
    for step in steps(problem, max_iter):
        ties += step.tie_count
        if not ties and isinstance(step, IcpStep):
            gaps.measure(step.translation, step.problem.target)
        elif not ties and not isinstance(step, IcpStep):
            gaps.measure(Point.zero(step.centers.dimension), step.centers)
        if tick:
            tick()
    radius = mpq(0) if ties else gaps.least and rounded_down(gaps.least / divisor, 3)
    return Baseline(step.iteration, step.converged, ties, radius)


def gap(place: Point, candidates: Sequence[Point]) -> mpq:
    """A lower bound on the second least distance less the least, good to five digits."""
    near, far = heapq.nsmallest(2, map(place.squared_distance, candidates))
    return (far - near) / (root_above(far) + root_above(near))


class _Gaps:
    """Keeps `least` below the gap of every point in every pass. Floats only say where to look."""

    def __init__(self, points: PointSet) -> None:
        self.points = points
        self.least: mpq | None = None
        self._floats = floats(points)
        self._candidates: PointSet | None = None
        self._search: FloatSearch | None = None

    def measure(self, shift: Point, candidates: PointSet) -> None:
        if len(candidates) == 1:
            return
        if candidates is not self._candidates:
            rounded = floats(candidates)
            self._candidates = candidates
            self._search = None if rounded is None else FloatSearch(rounded)
        offset, search = floats(PointSet([shift])), self._search
        if self._floats is not None and offset is not None and search is not None:
            size = sum(float(abs(x).max()) for x in (self._floats, offset, search.candidates))
            if size < 1e140:
                return self._filtered(shift, candidates, self._floats + offset, search, size)
        for point in self.points:
            self._lower(gap(point + shift, candidates))

    def _filtered(
        self, shift: Point, candidates: PointSet, places: Array, search: FloatSearch, size: float
    ) -> None:
        # Over 100 times the error of a float distance: the inputs are off by 2^-53·size in each
        # coordinate, and a sum of d squares by (d + 2)·2^-53 of itself, or else it underflows.
        d = len(shift)
        error = (d + 8) * d**0.5 * size * 2.0**-45 + 1e-140
        distances = search.nearest(places)[1]
        bounds = distances[:, 1] - distances[:, 0] - 2 * error
        for i in np.argsort(bounds):
            if self.least is not None and mpq(float(bounds[i])) >= self.least:
                break
            reach = np.sqrt(search.squares(places[i : i + 1])[0]) <= distances[i, 1] + 2 * error
            rivals = [candidates[j] for j in np.flatnonzero(reach).tolist()]
            self._lower(gap(self.points[int(i)] + shift, rivals))

    def _lower(self, found: mpq) -> None:
        # A little to spare lets floats dismiss the many equal gaps of a grid.
        found *= mpq(9999, 10000)
        self.least = found if self.least is None else min(self.least, found)
