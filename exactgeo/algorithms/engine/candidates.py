"""What a search passes around and gives back: points, each with some sites."""

from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from exactgeo.core.arrays import Array
from exactgeo.core.tuning import tuning


class Candidates(NamedTuple):
    """Some points, and a run of `sites` for each. The runs follow each other, `counts` long."""

    points: Array
    counts: Array
    sites: Array

    def fold(self, function: np.ufunc, values: Array) -> Array:
        """One value for each point, from one for each of its sites."""
        folded: Array = function.reduceat(values, self.counts.cumsum() - self.counts)
        return folded

    def only(self, kept: Array) -> "Candidates":
        """With the sites that are `kept`, of which each point has some."""
        return Candidates(self.points, self.fold(np.add, kept), self.sites[kept])

    def several(self) -> "Candidates":
        """The points that have more than one site."""
        some = self.counts > 1
        return Candidates(
            self.points[some], self.counts[some], self.sites[some.repeat(self.counts)]
        )

    def by_point(self) -> dict[int, list[int]]:
        sites = iter(self.sites.tolist())
        runs = (list(islice(sites, count)) for count in self.counts.tolist())
        return dict(zip(self.points.tolist(), runs, strict=True))


class Pairs:
    """Pair n is of the point `points[i[n]]` and the site `sites[j[n]]`."""

    def __init__(self, candidates: Candidates, dimension: int) -> None:
        self.points, counts, sites = candidates
        self.i = np.arange(len(counts)).repeat(counts)
        self.sites, self.j = np.unique(sites, return_inverse=True)
        self.many = len(sites) * dimension > tuning.few_numbers


class Found(NamedTuple):
    """The points whose nearest site is new, those sites, and all ties that hold now."""

    points: Array
    labels: Array
    ties: list[Candidates]

    @property
    def tie_count(self) -> int:
        return sum(len(tied.points) for tied in self.ties)


class Search(Protocol):
    """Keeps each point's nearest site, exactly, from one pass to the next."""

    def update(self, sites: Any) -> Found: ...
