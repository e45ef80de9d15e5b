"""Where the least gap, between a point's nearest site and its second nearest, can be.

A point is dropped if its margin, less the drift since, is above the least gap so far, rounded up.
For the others, the bound for differences gives a second margin, and the sites that can be the
nearest two. Rationals do the rest.
"""

from collections.abc import Iterator

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.filter.frame import CAP, TINY, UP, lengths
from exactgeo.algorithms.engine.filter.search import FilteredSearch
from exactgeo.algorithms.engine.sites import Sites
from exactgeo.core.arrays import batches


class GapSearch(FilteredSearch):
    """A margin is a lower bound on a gap, so a point whose margin is above `room` is ruled out."""

    def __init__(self, sites: Sites) -> None:
        super().__init__(sites, last=False)
        self.unit = self.frame.scale * sites.points.denominator
        self.room = np.inf

    def lower_to(self, gap: mpq) -> None:
        """From now on, only gaps below this one matter."""
        self.room = float(min(gap * self.unit, mpq(CAP))) * UP + TINY

    def suspects(self, sites: Sites) -> Iterator[tuple[int, list[int]]]:
        """Points whose gap may matter in this pass, each with sites that hold its nearest two."""
        frame, rows = self.frame, self._due(sites, self.room)
        if not len(rows):
            return
        best, upper, lower = self.locator.locate(rows, self.labels.take(rows))
        margins = (lower - upper).astype(float)
        self.labels[rows] = best
        self._renew(rows, best, margins)
        frame.note(best, upper)
        order = margins.argsort()
        for part in batches(len(rows), frame.sites.size, 1 << 13):
            near = rows[order[part][margins[order[part]] <= self.room]]
            if not len(near):
                return
            points = frame.points(near)
            norms = lengths(points)[:, None]
            distances = lengths(frame.sites - (points + frame.shift)[:, None])
            low, high = frame.below(distances, norms), frame.above(distances, norms)
            tops = np.partition(high, 1)
            bounds = np.partition(low, 1)[:, 1] - tops[:, 0]
            for i in bounds.argsort().tolist():
                if bounds[i] > self.room:
                    break
                yield int(near[i]), np.flatnonzero(low[i] <= tops[i, 1]).tolist()
