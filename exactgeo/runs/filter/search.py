"""The filtered search: skip the points that cannot have changed, and try floats on the others."""

from typing import Any

import numpy as np

from exactgeo.arrays import Array
from exactgeo.runs.filter.frame import DOWN, UP, Frame, lengths
from exactgeo.runs.filter.locators import locator
from exactgeo.runs.sites import Centers, Found, Pairs, Sites


def _runs(points: Array) -> tuple[Array, Array]:
    """Where each run of equal neighbours starts, and the run that each entry is in."""
    fresh = np.ones(len(points), bool)
    np.not_equal(points[1:], points[:-1], out=fresh[1:])
    return fresh.nonzero()[0], fresh.cumsum() - 1


class FilteredSearch:
    """A point keeps its site until that site's `drift` reaches the point's `expiry`."""

    def __init__(self, sites: Sites, last: bool) -> None:
        self.frame = Frame(sites)
        self.locator = locator(self.frame)
        self.pick = np.maximum if last else np.minimum
        self.labels = np.full(self.frame.count, -1)
        self.expiry = np.full(self.frame.count, -np.inf)
        self.drift = np.zeros(sites.size if isinstance(sites, Centers) else 1)
        self.fresh = True
        self.cost = 0.0  # about the microseconds that the last pass took

    def _drift(self, labels: Array) -> Any:
        return self.drift[0] if len(self.drift) == 1 else self.drift.take(labels)

    def _follow(self, sites: Sites) -> None:
        """A margin shrinks by at most the step of its own site and the longest of the others."""
        if not self.fresh:
            steps = others = self.frame.move(sites)
            if len(self.drift) > 1:
                second, first = np.sort(steps)[-2:]
                others = np.where(steps == first, second, first)
            self.drift = (self.drift + (steps + others)) * UP
        self.fresh = False
        self.locator.follow(isinstance(sites, Centers))

    def update(self, sites: Sites) -> Found:
        self._follow(sites)
        due, order = self.expiry <= self._drift(self.labels), self.locator.order
        rows = due.nonzero()[0] if order is None else order[due.take(order)]
        self.cost = 200 + 0.1 * len(rows)
        if not len(rows):
            return Found(rows, rows, [], 0)
        best, upper, lower = self.locator.locate(rows)
        margins, ties, tie_count = lower - upper, [], 0
        unsure = (~(margins > 0)).nonzero()[0]
        for asked, near in self.locator.within(rows[unsure], upper[unsure]) if len(unsure) else ():
            at = unsure[asked]
            starts, run = _runs(at)
            close, margins[at[starts]] = self._measure(rows[at], near, upper[at], starts, run)
            close = self._decide(sites, rows[at], near, close, run)
            at, near = at[close], near[close]
            starts, run = _runs(at)
            best[at[starts]] = self.pick.reduceat(near, starts)
            if len(starts) < len(at):
                several = np.bincount(run) > 1
                ties.append((rows[at[several[run]]], near[several[run]]))
                tie_count += int(several.sum())
        self.expiry[rows] = (margins + self._drift(best)) * DOWN
        changed = (best != self.labels.take(rows)).nonzero()[0]
        rows, best = rows.take(changed), best.take(changed)
        self.labels[rows] = best
        return Found(rows, best, ties, tie_count)

    def _measure(
        self, points: Array, near: Array, limits: Array, starts: Array, run: Array
    ) -> Pairs:
        """Which pairs may be nearest, by float64 differences, and each point's margin if one is."""
        frame = self.frame
        floats = frame.points(points[starts])
        norms = lengths(floats)[run]
        floats += frame.shift
        distances = lengths(floats.take(run, axis=0) - frame.sites.take(near, axis=0))
        upper = np.minimum.reduceat(frame.above(distances, norms), starts)
        lower = frame.below(distances, norms)
        close = lower <= upper[run]
        rest = np.minimum.reduceat(np.where(close, limits, np.minimum(lower, limits)), starts)
        self.cost += 0.1 * len(points)
        return close, np.where(np.add.reduceat(close, starts) == 1, rest - upper, 0)

    def _decide(self, sites: Sites, points: Array, near: Array, close: Array, run: Array) -> Array:
        """Which pairs are nearest, by exact arithmetic wherever a point has several that may be."""
        open_ = (close & (np.bincount(run, close)[run] > 1)).nonzero()[0]
        if len(open_):
            distances = sites.distances(points[open_], near[open_])
            starts, run = _runs(run[open_])
            close[open_] = distances == np.minimum.reduceat(distances, starts)[run]
            each = 0.3 if distances.dtype == object else 0.01
            self.cost += 100 + each * len(open_) * (self.frame.dimension + 2)
        return close
