"""The filtered search: skip the points that cannot have changed, and try floats on the others."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from exactgeo.algorithms.engine.candidates import Candidates, Found, Pairs
from exactgeo.algorithms.engine.exact import least_in_runs
from exactgeo.algorithms.engine.filter.frame import (
    DOWN,
    UP,
    CenterFrame,
    Frame,
    TargetFrame,
    lengths,
)
from exactgeo.algorithms.engine.filter.locators import Located, Locator, gathered
from exactgeo.algorithms.engine.filter.products import Products
from exactgeo.algorithms.engine.filter.turning import TurningFrame
from exactgeo.algorithms.engine.sites import Centers, Sites, Targets, TurnedTargets
from exactgeo.algorithms.engine.threads import serial_blas, shared_out
from exactgeo.core.arrays import Array

_FRAMES: dict[type, Callable[[Any], Frame]] = {
    Centers: CenterFrame,
    Targets: TargetFrame,
    TurnedTargets: TurningFrame,
}


def locator(frame: Frame) -> Locator:
    sites = len(frame.sites)
    sparse = sites > 256 and frame.dimension <= min(16, sites.bit_length() - 5)
    if not frame.turns and (not sparse or sites * frame.count <= 1 << 17):
        return Products(frame)
    from exactgeo.algorithms.engine.filter.tree import Tree  # loads the library

    return Tree(frame)


def _at(drift: Array, labels: Array) -> Array:
    """Sites that move as one have one drift."""
    return drift if len(drift) == 1 else drift.take(labels, mode="wrap")


class FilteredSearch:
    """A point keeps its site until that site's `drift` reaches the point's `expiry`."""

    def __init__(self, sites: Sites, last: bool) -> None:
        self.frame = _FRAMES[type(sites)](sites)
        self.locator = locator(self.frame)
        self.choice = np.maximum if last else np.minimum
        self.labels = np.full(self.frame.count, -1)
        self.expiry = np.full(self.frame.count, -np.inf)
        self.drift = np.zeros(1 if self.frame.fixed else sites.size)
        self.spent = 0.0  # about the microseconds that the locator took in the last pass
        self.cost = 0.0  # about the microseconds that the last pass took
        # NumPy lists the true entries of a mask three times as fast if over a tenth are true.
        self.mask = np.ones(self.frame.count * 9 // 8 + 1, bool)

    def _due(self, sites: Sites, room: float = 0.0) -> Array:
        """Follows the sites, and gives the points whose margins may be no more than `room`."""
        count, order = self.frame.count, self.locator.order
        self.drift = (self.drift + self.frame.move(sites, self.spent)) * UP
        self.locator.follow()
        np.less_equal(self.expiry, _at((self.drift + room) * UP, self.labels), self.mask[:count])
        if order is None:
            rows: Array = self.mask.nonzero()[0][: count - len(self.mask)]
        else:
            rows = order[self.mask.take(order)]
        self.spent = len(rows) * self.locator.effort
        if len(rows) == count:  # start afresh, so that one long step does not swamp later ones
            self.drift = np.zeros_like(self.drift)
        return rows

    def _renew(self, rows: Array, labels: Array, margins: Array) -> None:
        self.expiry[rows] = (margins + _at(self.drift, labels)) * DOWN

    @serial_blas
    def update(self, sites: Sites) -> Found:
        rows = self._due(sites)
        self.cost = 200 + 0.1 * len(rows)
        if not len(rows):
            return Found(rows, rows, [])
        found = shared_out(partial(self._look, sites), rows, self.spent)
        points, labels, distances = gathered([moves for moves, _ in found])
        self.frame.note(labels, distances)
        return Found(points, labels, [tied for _, ties in found for tied in ties])

    def _look(self, sites: Sites, rows: Array) -> tuple[Located, list[Candidates]]:
        """The rows that change site, with that site and a bound on its distance, and the ties."""
        labels = self.labels.take(rows)
        best, upper, lower = self.locator.locate(rows, labels)
        margins = (lower - upper).astype(float)
        ties: list[Candidates] = []
        unsure = (lower <= upper).nonzero()[0]
        if len(unsure):
            unsure = unsure[lower[unsure] <= self.frame.horizon]
            for near in self.locator.within(rows[unsure], upper[unsure]):
                at = unsure[near.points]
                near = Candidates(rows[at], near.counts, near.sites)
                best[at], margins[at] = self._settle(sites, near, upper[at], ties)
        self._renew(rows, best, margins)
        changed = (best != labels).nonzero()[0]
        rows, best = rows.take(changed), best.take(changed)
        self.labels[rows] = best
        return (rows, best, upper.take(changed)), ties

    def _settle(
        self, sites: Sites, near: Candidates, limits: Array, ties: list[Candidates]
    ) -> tuple[Array, Array]:
        """Each point's site and margin. The sites that are not `near` it are past its limit."""
        frame, floats = self.frame, self.frame.points(near.points)
        norms, places = lengths(floats).repeat(near.counts), frame.placed(floats)
        distances = lengths(frame.sites.take(near.sites, axis=0) - places.repeat(near.counts, 0))
        upper = near.fold(np.minimum, frame.above(distances, norms))
        lower = frame.below(distances, norms)
        close = lower <= upper.repeat(near.counts)
        lower[close] = np.inf
        margins = np.minimum(near.fold(np.minimum, lower), limits) - upper
        self.cost += 0.05 * len(close)
        if np.count_nonzero(close) == len(near.points):
            return near.sites[close], margins
        left = near.only(close)
        best, several = left.fold(np.minimum, left.sites), left.counts > 1
        nearest = self._decide(sites, left.several())
        best[several], margins[several] = nearest.fold(self.choice, nearest.sites), 0
        ties.append(nearest.several())
        return best, margins

    def _decide(self, sites: Sites, close: Candidates) -> Candidates:
        """The nearest of these sites, by exact arithmetic."""
        scores = sites.scores(Pairs(close, self.frame.dimension))
        each = 0.3 if isinstance(scores, np.ndarray) else 0.02
        self.cost += 100 + each * len(close.sites) * (self.frame.dimension + 2)
        return close.only(least_in_runs(scores, close.counts))
