"""The nearest site of every point, pass after pass, by whichever exact search is the cheaper."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from exactgeo.algorithms.engine.candidates import Found, Search
from exactgeo.algorithms.engine.filter.search import FilteredSearch
from exactgeo.algorithms.engine.kinetic import CellSearch, ColumnSearch
from exactgeo.algorithms.engine.sites import Centers, Sites, Targets
from exactgeo.core.aliases import TieRule
from exactgeo.core.arrays import Array
from exactgeo.core.tuning import tuning

_KINETIC: dict[type, Any] = {Targets: CellSearch, Centers: ColumnSearch}


class Labelling(NamedTuple):
    """`before` holds the former labels of `found.points`, which are −1 in the first pass."""

    labels: Array
    before: Array
    found: Found

    def changes(self) -> list[tuple[int, int, int]]:
        columns = self.found.points, self.before, self.found.labels
        moves = zip(*(column.tolist() for column in columns), strict=True)
        return [move for move in moves if move[1] >= 0]


class NearestSites:
    """Starts with the filter, and goes over to a kinetic search once that would have paid off.

    `divisor` gives the greatest number by which a later pass divides a sum of points.
    """

    def __init__(self, sites: Sites, ties: TieRule, divisor: Callable[[], Any]) -> None:
        self.last, self.divisor = ties == "last", divisor
        self.kinetic = _KINETIC[type(sites)]
        count = sites.points.count
        # Each step keeps a copy, so the labels are held in a narrow type.
        self.labels: Array = np.full(count, -1, np.min_scalar_type(-sites.size))
        self.price = self.kinetic.cost(sites, count + sites.size) if sites.integral else np.inf
        self.regret = 0.0
        self.search: Search
        if self.price < tuning.setup_time:
            self._go_over(sites)
        else:
            self.search = FilteredSearch(sites, self.last)

    def _go_over(self, sites: Sites) -> None:
        self.search = self.kinetic(sites, self.labels, self.last, self.divisor())
        self.regret = 0.0

    def update(self, sites: Sites) -> Labelling:
        if self.regret > self.price + tuning.setup_time:
            self._go_over(sites)
        found = self.search.update(sites)
        if isinstance(self.search, FilteredSearch):
            other = self.kinetic.cost(sites, len(found.points) + found.tie_count)
            self.regret = max(0.0, self.regret + self.search.cost - other)
        before, self.labels = self.labels.take(found.points).astype(np.intp), self.labels.copy()
        self.labels[found.points] = found.labels
        return Labelling(self.labels, before, found)
