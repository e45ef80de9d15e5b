"""The exact clusters behind a tool's labels, and how far its other numbers are from theirs."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.copies import Copies
from exactgeo.algorithms.engine.exact import as_objects, suits_limbs
from exactgeo.algorithms.engine.search import NearestSites
from exactgeo.algorithms.engine.sites import Centers
from exactgeo.algorithms.engine.sums import GroupSums
from exactgeo.algorithms.interface import Tie
from exactgeo.algorithms.weights import weight_column, weighted_rows
from exactgeo.audit.answers import Finding, Offender, measured
from exactgeo.audit.matrices import distance_excesses
from exactgeo.audit.precision import Precision
from exactgeo.core.aliases import TieRule
from exactgeo.core.arrays import Array, batches
from exactgeo.core.lattice import Lattice
from exactgeo.core.numbers import floor_sqrt, short, summed
from exactgeo.core.points import Point, PointSet

_quotients: Any = np.frompyfunc(mpq, 2, 1)


def _root(value: mpq) -> mpq:
    """About √value, at any scale."""
    return mpq(floor_sqrt(value * (value.denominator << 16) ** 2), value.denominator << 16)


class Clusters:
    """The points of positive weight, which are the `rows`, in the clusters with these `names`."""

    def __init__(self, points: PointSet, labels: Array, weights: Sequence[mpq] | None) -> None:
        masses = weight_column(weights) if weights else None
        self.rows: Sequence[int] = range(len(points))
        if masses and (kept := weighted_rows(weights)):
            self.rows, labels = kept, labels[kept]
            points, masses = points.rearranged(kept), masses.rearranged(kept)
        names, self.sizes = np.unique(labels, return_counts=True)
        self.names: list[int] = names.tolist()
        self.points, self.given = points, np.searchsorted(names, labels)
        self.table, self.weights = Lattice(points), Lattice(masses) if masses else None
        bulk = self.table.machine and suits_limbs(self.table, self.weights)
        self._sums = GroupSums(self.table, self.weights, len(names), bulk)
        totals = self._sums.move(np.arange(len(labels)), np.full(len(labels), -1), self.given)
        sums, amounts = map(as_objects, totals)
        self.means: Any = _quotients(sums, amounts * self.table.denominator)
        self.masses: Array = _quotients(amounts, self.weights.denominator if self.weights else 1)
        self.centers = PointSet(list(map(Point.of, self.means.tolist())))

    def changes(self, ties: TieRule | None) -> tuple[list[Offender], list[Tie]]:
        """The points that the next pass moves, and its ties. With no rule, a tied point stays."""
        sites = Centers.of(self.centers, self.table, None)
        labels, _, found = NearestSites(sites, ties or "first", lambda: 1).update(sites)
        moved, names = np.flatnonzero(labels != self.given), self.names
        triples = np.column_stack([moved, self.given[moved], labels[moved]]).tolist()
        zero = Point.zero(self.points.dimension)
        margins = distance_excesses(self.table, zero, self.centers, triples)
        offenders = [
            Offender(self.rows[i], names[old], names[new], margin)
            for (i, old, new), margin in zip(triples, margins, strict=True)
            if margin or ties
        ]
        tied = Copies.ignored(len(names)).ties(labels, found.ties)
        return offenders, [Tie(self.rows[i], tuple(names[j] for j in js)) for i, js in tied]

    def _weighted_squares(self, rows: Array) -> mpq:
        """Σ ‖row‖², with each cluster's row taken as often as the cluster weighs."""
        return mpq(summed(((rows * rows).sum(axis=1) * self.masses[:, 0]).tolist()))

    @cached_property
    def inertia(self) -> mpq:
        return self._sums.squared_norms - self._weighted_squares(self.means)

    @cached_property
    def _box(self) -> tuple[Any, Any]:
        """The largest size in each column of the points, and its range."""
        low, high = (np.array(end, object) for end in self.table.box())
        return np.maximum(-low, high), high - low

    @cached_property
    def _gaps(self) -> list[mpq]:
        """From each mean to the nearest other, in the coordinate in which they differ most."""
        size, extent = (each.max() for each in self._box)
        means, gaps = (self.means / (size or 1)).astype(float), []
        for part in batches(len(means), means.size):
            apart = abs(means[part, None] - means).max(axis=2)
            gaps += np.where(apart > 0, apart, np.inf).min(axis=1).tolist()
        return [mpq(gap) * size if gap < np.inf else extent or size for gap in gaps]

    def _tolerances(self, kind: Precision) -> Array:
        shares = np.array([[kind.share(size)] for size in self.sizes.tolist()])
        caps = np.array([[kind.cap * gap] for gap in self._gaps], object)
        rounding = np.minimum(shares * self._box[0], caps)
        tolerances: Array = np.maximum(rounding, abs(self.means) * (2 * kind.unit))
        return tolerances

    def offsets(self, centers: PointSet) -> Array:
        """How far each coordinate of these centres is from its cluster's mean."""
        cells = np.fromiter(chain.from_iterable(centers.rearranged(self.names)), object)
        offsets: Array = abs(cells.reshape(self.means.shape) - self.means)
        return offsets

    def judge_centers(self, offsets: Array, kind: Precision, stated: mpq | None) -> Finding:
        tolerances = self._tolerances(kind) if stated is None else np.full(offsets.shape, stated)
        past = offsets > tolerances
        worst = np.unravel_index(np.where(past | ~past.any(), offsets, -1).argmax(), past.shape)
        name, why = f"centre {self.names[worst[0]]}, the worst, is", "as stated"
        if stated is None:
            why = kind.reason(int(self.sizes[worst[0]]))
        return measured(name, offsets[worst], tolerances[worst], "its exact mean", why)

    def judge_inertia(self, given: mpq, offsets: Array | None, kind: Precision) -> Finding:
        """A tool measures from its own centres, which `offsets` says are how far from the means."""
        exact, terms = self.inertia, len(self.given) + self.points.dimension
        drift = self._weighted_squares(self._tolerances(kind) if offsets is None else offsets)
        # Tools may centre the points first, which rounds each by a share of its column's range.
        errors = (self._box[1] * (4 * kind.unit)).clip(max=kind.cap * min(self._gaps))
        blur = errors.dot(errors) * summed(self.masses[:, 0].tolist())
        if exact:
            blur = min(blur, kind.cap * exact)
            drift = min(drift, kind.cap * exact) if offsets is None else drift
        rounding = min(kind.share(terms) * exact + 2 * _root(exact * blur), kind.cap * exact)
        allowed = rounding + blur + (2 * drift + blur if given > exact else 0)
        name, why = f"the exact {short(exact, 10)}", kind.reason(len(self.given))
        return measured("the inertia is", abs(given - exact), allowed, name, why)
