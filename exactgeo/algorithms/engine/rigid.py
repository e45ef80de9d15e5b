"""The two halves of a rigid pass: the matches under a motion, and the motion for some matches."""

from typing import NamedTuple, cast

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.candidates import Candidates
from exactgeo.algorithms.engine.copies import Copies
from exactgeo.algorithms.engine.exact import Exact, as_objects, full, multiplied
from exactgeo.algorithms.engine.filter.search import FilteredSearch
from exactgeo.algorithms.engine.filter.turning import TurningFrame
from exactgeo.algorithms.engine.limbs import Limbs
from exactgeo.algorithms.engine.sites import TurnedTargets
from exactgeo.algorithms.engine.sums import total
from exactgeo.algorithms.engine.threads import serial_blas
from exactgeo.algorithms.interface import Tie
from exactgeo.algorithms.motions import Motion, best_motion
from exactgeo.core.algebraic import Real
from exactgeo.core.arrays import Array
from exactgeo.core.errors import InputError
from exactgeo.core.lattice import Lattice
from exactgeo.core.points import PointSet

_NONE = np.empty(0, np.intp)


def _outer(left: Exact, right: Exact) -> Array:
    count = left.shape[0]
    ones = full((count,), 1, isinstance(left, Limbs))
    matrix = np.full((left.shape[1] + 1, right.shape[1] + 1), count, object)
    matrix[:-1, :-1] = as_objects(multiplied(left.T, right, np.matmul, count))
    matrix[:-1, -1], matrix[-1, :-1] = (
        as_objects(multiplied(ones, rows, np.matmul, count)) for rows in (left, right)
    )
    return matrix


def outer_total(left: Lattice, right: Lattice) -> Array:
    """The matrix Σ (left[i], 1)(right[i], 1)ᵀ, of `mpq`."""
    matrix = np.full((left.dimension + 1, right.dimension + 1), mpq(1), object)
    matrix[:-1] /= left.denominator
    matrix[:, :-1] /= right.denominator
    matrix *= total(_outer, left, right)
    return matrix


class Matching(NamedTuple):
    """Each point's target under one motion, or −1 if it has none in range.

    `sites` are the kinds of those targets. The points on the `border` are at
    exactly the greatest distance, which counts as in range.
    """

    targets: Array
    sites: Array
    border: Array
    tied: list[Candidates]
    copies: Copies

    def tied_points(self) -> Array:
        """The matched points that have several nearest targets."""
        tied = self.copies.tied(self.sites, self.tied)
        return tied.compress(self.targets[tied] >= 0)

    def ties(self) -> list[Tie]:
        ties = self.copies.ties(self.sites, self.tied)
        return [tie for tie in ties if self.targets[tie.point] >= 0]

    def is_nearest(self, targets: Array) -> Array:
        """Which of these choices, one for each point, some rule for ties and the border makes."""
        sites = self.copies.kinds.take(targets)
        nearest = sites == self.sites
        for some in self.tied:
            chosen = some.sites == sites[some.points].repeat(some.counts)
            nearest[some.points] = some.fold(np.logical_or, chosen)
        spare = self.targets < 0
        spare[self.border] = True
        return np.where(targets < 0, spare, nearest & (self.targets >= 0))


class Matcher:
    """Follows one pair of sets through any motions and matchings, redoing only what changes."""

    def __init__(self, source: PointSet, target: PointSet, reach: mpq | None, last: bool) -> None:
        self.source, self.target = Lattice(source), Lattice(target)
        self.reach, self.last = reach, last
        self.copies = Copies.among(self.target, last)
        self.distinct = self.copies.distinct(self.target)
        self.search: FilteredSearch | None = None
        self.summed = np.full(self.source.count, -1)  # the matches that are in `totals`
        self.totals: Array = np.zeros((self.source.dimension + 1,) * 2, object)

    @serial_blas
    @np.errstate(under="ignore")
    def matching(self, motion: Motion) -> Matching:
        sites = TurnedTargets(self.source, self.distinct, motion, self.reach)
        if self.search is None:
            self.search = FilteredSearch(sites, self.last)
        tied = self.search.update(sites).ties
        nearest, border = self.search.labels.copy(), _NONE
        targets = self.copies.names.take(nearest)
        if self.reach is not None:
            inside, outside = cast(TurningFrame, self.search.frame).in_range(nearest)
            unsure = np.flatnonzero(inside == outside)
            excess = sites.excesses(unsure, nearest[unsure], self.reach)
            outside[unsure], border = excess > 0, unsure[excess == 0]
            targets = np.where(outside, -1, targets)
        return Matching(targets, nearest, border, tied, self.copies)

    def _total(self, rows: Array, targets: Array) -> Array:
        rows = rows[targets.take(rows) >= 0]
        return outer_total(self.target.take(targets.take(rows)), self.source.take(rows))

    def _follow(self, targets: Array) -> None:
        changed = np.flatnonzero(targets != self.summed)
        self.totals += self._total(changed, targets) - self._total(changed, self.summed)
        self.summed = targets

    def fit(self, targets: Array) -> Motion:
        """The best motion for these matches."""
        require_a_pair(targets)
        self._follow(targets)
        return best_motion(self.totals.tolist())

    def potential(self, motion: Motion, targets: Array) -> Real:
        """Σ ‖Ra + t − b‖² over the pairs, times the square of the motion's divisor."""
        self._follow(targets)
        rows, divisor = np.flatnonzero(targets >= 0), motion.divisor
        a, b = self.source.take(rows), self.target.take(targets.take(rows))
        matrix = np.array(motion.rows, object)
        moved = (matrix @ outer_total(a, a) * matrix).sum()
        crossed = (matrix * self.totals[:-1]).sum()
        return moved + (divisor * outer_total(b, b)[:-1, :-1].trace() - 2 * crossed) * divisor


def require_a_pair(targets: Array) -> None:
    if targets.max() < 0:
        raise InputError(
            "no source point has a target in range; start nearer to the answer, or allow a "
            "larger distance"
        )
