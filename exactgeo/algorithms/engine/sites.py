"""What a search is given: points that stand still, and sites that move past them.

For k-means the sites are the centres. For ICP they are the targets, less the translation.
Positions are in the units of the points' numerators.
"""

from typing import Any, NamedTuple

import numpy as np
from gmpy2 import lcm, mpq, mpz

from exactgeo.algorithms.engine.candidates import Pairs
from exactgeo.algorithms.engine.exact import (
    Exact,
    as_objects,
    integers,
    numerators,
    pair_dots,
    row_dots,
    suits_limbs,
)
from exactgeo.algorithms.engine.limbs import Limbs
from exactgeo.algorithms.motions import Motion
from exactgeo.core.arrays import Array
from exactgeo.core.lattice import ALL, Lattice
from exactgeo.core.points import Point, PointSet

_quotients = np.frompyfunc(mpq, 2, 1)


class Targets(NamedTuple):
    """The targets of ICP, as the source sees them at the translation x."""

    points: Lattice
    table: Lattice
    x: Point

    @property
    def size(self) -> int:
        return self.table.count

    @property
    def integral(self) -> bool:
        return self.points.integral and self.table.integral

    def scores(self, pairs: Pairs) -> Exact:
        """‖b‖² − 2(a + x)·b, times one positive number. It ranks a's pairs as distance does."""
        units = self.points.denominator, self.table.denominator
        common = lcm(*units, *(x.denominator for x in self.x))
        up, x = 2 * common // units[0], [mpz(2 * x * common) for x in self.x]
        bulk = pairs.many and suits_limbs(self.points, self.table, factors=[common, *x])
        y = numerators(self.points, pairs.points, bulk) * integers([up], bulk) + integers(x, bulk)
        b = numerators(self.table, pairs.sites, bulk)
        squares = row_dots(b, b) * integers([common // units[1]], bulk)
        return squares[pairs.j] - pair_dots(y, b, pairs.i, pairs.j)


class TurnedTargets(NamedTuple):
    """The targets of rigid ICP, as the source sees them after a motion, out to `reach`."""

    points: Lattice
    table: Lattice
    motion: Motion
    reach: mpq | None

    @property
    def size(self) -> int:
        return self.table.count

    @property
    def integral(self) -> bool:
        return False

    def _places(self, points: Array) -> Array:
        """Where these points go, in the units of the table and times the motion's divisor."""
        matrix = np.array(self.motion.rows, object) * self.table.denominator
        turn = matrix[:, :-1].T * mpq(1, self.points.denominator)
        places: Array = numerators(self.points, points, False) @ turn + matrix[:, -1]
        return places

    def scores(self, pairs: Pairs) -> Exact:
        """‖b‖² − 2(Ra + t)·b, times one positive number. It ranks a's pairs as distance does."""
        y, b = self._places(pairs.points) * 2, numerators(self.table, pairs.sites, False)
        squares = row_dots(b, b) * self.motion.divisor
        return squares[pairs.j] - pair_dots(y, b, pairs.i, pairs.j)

    def excesses(self, points: Array, sites: Array, reach: mpq) -> Array:
        """For these pairs, ‖Ra + t − b‖² − reach², times one positive number."""
        if not len(points):
            return points
        divisor = self.motion.divisor
        gaps = self._places(points) - numerators(self.table, sites, False) * divisor
        limit = divisor * (reach * self.table.denominator)
        excesses: Array = row_dots(gaps, gaps) - limit * limit
        return excesses


class Centers(NamedTuple):
    """Centre j is `sums[j] / weights[j]`. Only those in `moved` can differ from the last pass."""

    points: Lattice
    sums: Exact
    weights: Exact
    moved: Array
    size: int
    integral: bool

    @classmethod
    def of(cls, centers: PointSet, points: Lattice, weights: Lattice | None) -> "Centers":
        table = Lattice(centers, summing=False)
        ratio = mpq(points.denominator, table.denominator)
        top, bottom = ratio.numerator, ratio.denominator
        factors = top, bottom, 1 << (weights.width if weights else 0)
        bulk = points.machine and suits_limbs(points, weights, table, factors=factors)
        sums = numerators(table, ALL, bulk) * integers([top], bulk)
        masses = integers([bottom] * table.count, bulk)[:, None]
        integral = all(each.integral for each in (points, weights, table) if each)
        return cls(points, sums, masses, np.arange(table.count), table.count, integral)

    @property
    def bulk(self) -> bool:
        return isinstance(self.sums, Limbs)

    def rows(self, which: Array | slice = ALL) -> list[list[Any]]:
        """The sums of these centres, each followed by its weight."""
        sums, weights = (as_objects(each[which]).tolist() for each in (self.sums, self.weights))
        return [row + weight for row, weight in zip(sums, weights, strict=True)]

    def positions(self, which: Array | slice = ALL) -> list[Point]:
        unit = self.points.denominator
        return [Point.of([mpq(x, row[-1] * unit) for x in row[:-1]]) for row in self.rows(which)]

    def followed_by(self, sums: Exact, weights: Exact, moved: Array) -> tuple["Centers", list[int]]:
        """The centres with these totals, and the empty clusters, which keep their centre."""
        masses, empty = as_objects(weights)[:, 0].tolist(), []
        if not all(masses):
            empty = [j for j, mass in enumerate(masses) if not mass]
            gaps = integers([int(not mass) for mass in masses], self.bulk)[:, None]
            sums, weights = sums + self.sums * gaps, weights + self.weights * gaps
        return Centers(self.points, sums, weights, moved, self.size, self.integral), empty

    def same(self, later: "Centers") -> bool:
        for j in later.moved.tolist():
            before, after = self.weights.item(j, 0), later.weights.item(j, 0)
            for axis in range(self.points.dimension):
                if self.sums.item(j, axis) * after != later.sums.item(j, axis) * before:
                    return False
        return True

    def scores(self, pairs: Pairs) -> Exact:
        """‖c‖² − 2p·c, times one positive number. It ranks p's pairs as distance does."""
        bulk = self.bulk and pairs.many
        sums, weights = self.sums[pairs.sites], self.weights[pairs.sites, 0]
        masses = as_objects(weights)
        if not bulk:
            sums, weights = as_objects(sums), masses
        dots = pair_dots(numerators(self.points, pairs.points, bulk), sums, pairs.i, pairs.j)
        tops = row_dots(sums, sums)[pairs.j] - (weights + weights)[pairs.j] * dots
        if (masses == masses[0]).all():
            return tops
        return _quotients(as_objects(tops), (masses * masses)[pairs.j])


Sites = Targets | TurnedTargets | Centers
