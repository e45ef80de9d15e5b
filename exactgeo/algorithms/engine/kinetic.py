"""Searches in integers alone, for long runs in which few things change from pass to pass.

The worst-case constructions are like that, and their margins are far below what floats resolve.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from heapq import heappop, heappush
from itertools import compress, repeat
from math import inf
from operator import floordiv, lt, mul, sub
from typing import Any

import numpy as np
from gmpy2 import lcm, mpz, pack, unpack

from exactgeo.algorithms.engine.candidates import Candidates, Found
from exactgeo.algorithms.engine.sites import Centers, Targets
from exactgeo.core.arrays import Array
from exactgeo.core.lattice import Lattice, largest

_CACHED = 1 << 26  # about the bytes that either search may keep for later
_MOST_PAIRS = 1 << 19  # k-means holds an object for each point and centre


def _rows(table: Lattice, factor: Any = 1) -> Array:
    rows: Array = table.objects(table.values) * mpz(factor)
    return rows


def _cached(function: Callable[..., Any], numbers: int, bits: int) -> Callable[..., Any]:
    """For a function whose result holds so many numbers of so many bits."""
    return lru_cache(2 + _CACHED // (numbers * (64 + bits // 8) + 1))(function)


class _Kinetic:
    def __init__(self, labels: Array, last: bool) -> None:
        self.labels: list[int] = labels.tolist()
        self.last = last

    def settle(self, points: Iterable[int], nearest: Callable[[int], list[int]]) -> Found:
        """Look again at these points, which include all that are tied."""
        moved, labels, ties = [], self.labels, []
        for i in points:
            sites = nearest(i)
            if len(sites) > 1:
                ties.append(Candidates(*map(np.array, ([i], [len(sites)], sites))))
            label = max(sites) if self.last else min(sites)
            if label != labels[i]:
                labels[i] = label
                moved.append(i)
        after = np.array([labels[i] for i in moved], np.intp)
        return Found(np.array(moved, np.intp), after, ties)


class CellSearch(_Kinetic):
    """ICP. A point sleeps until the translation has travelled far enough to leave its Voronoi cell.

    Lengths are bounded by the 1-norm from above and by the ∞-norm from below, so no root is taken.
    """

    def __init__(self, sites: Targets, labels: Array, last: bool, k: int) -> None:
        super().__init__(labels, last)
        source, target = sites.points, sites.table
        # Every later translation is a sum of points over k.
        self.unit = lcm(
            k * source.denominator, k * target.denominator, *(x.denominator for x in sites.x)
        )
        self.source = _rows(source, self.unit // source.denominator).tolist()
        self.target = _rows(target, self.unit // target.denominator)
        self.norms = (self.target * self.target).sum(axis=1)
        self.order = self.target[:, 0].argsort()
        self.ranks = self.order.argsort()
        numbers = len(self._neighbours(0)) * (target.dimension + 6)
        self.walls = _cached(self._walls, numbers, largest(self.target).bit_length())
        self.x, self.travel = self._whole(sites), mpz(0)
        self.alarms = [(self.travel, i) for i in range(source.count)]

    @staticmethod
    def cost(sites: Targets, changes: int) -> float:
        """About the microseconds of a pass in which this many points change."""
        d = sites.points.dimension
        return (changes + 1) * (10 if d == 1 else sites.size * (0.2 + 0.15 * d))

    def _whole(self, sites: Targets) -> list[mpz]:
        return [x.numerator * (self.unit // x.denominator) for x in sites.x]

    def _walls(self, j: int) -> tuple[list[mpz], list[tuple[Any, ...]]]:
        """Target j, and its bisectors, from the nearest target to the farthest."""
        others = self._neighbours(j)
        normals = 2 * (self.target[others] - self.target[j])
        sizes, offsets = abs(normals), self.norms[others] - self.norms[j]
        columns = sizes.max(axis=1) >> 2, others, normals, offsets, sizes.sum(axis=1)
        return self.target[j].tolist(), sorted(zip(*(x.tolist() for x in columns), strict=True))

    def _neighbours(self, j: int) -> Array:
        """Targets among which are all whose cells touch that of j. No two targets are equal."""
        near = self.order
        if self.target.shape[1] == 1:
            near = near[max(0, self.ranks[j] - 1) : self.ranks[j] + 2]
        others: Array = near[near != j]
        return others

    def _nearest(self, i: int) -> list[int]:
        y, j = [a + x for a, x in zip(self.source[i], self.x, strict=True)], max(self.labels[i], 0)
        while True:
            site, walls = self.walls(j)
            away = sum(map(abs, map(sub, y, site)))
            least, nearest = 0, [j]
            room = walls[-1][0] + away if walls else 0  # any start is sound
            limit = away + room
            for half, other, normal, offset, length in walls:
                if half > limit:  # this wall and all later ones are more than `room` from y
                    break
                excess = offset - sum(map(mul, normal, y))  # ‖y − other‖² − ‖y − site‖²
                if excess <= 0:
                    room, limit = 0, away
                    if excess < least:
                        least, nearest = excess, []
                    if excess == least:
                        nearest.append(other)
                elif excess < room * length:
                    room = excess // length
                    limit = away + room
            if not least:
                heappush(self.alarms, (self.travel + room, i))
                return nearest
            j = nearest[0]

    def update(self, sites: Targets) -> Found:
        x, alarms, due = self._whole(sites), self.alarms, []
        self.travel += sum(map(abs, map(sub, x, self.x)))
        self.x = x
        while alarms and alarms[0][0] <= self.travel:
            due.append(heappop(alarms)[1])
        return self.settle(due, self._nearest)


class ColumnSearch(_Kinetic):
    """k-means. Each position of a centre has a column of distances, which is kept for its return.

    A squared distance is n/q², with the centre's weight q below 2**b. Two that differ do so by
    more than 2**-4b, so the integer ⌊2**4b · n/q²⌋ orders them exactly, ties included.
    """

    def __init__(self, sites: Centers, labels: Array, last: bool, weight: mpz) -> None:
        super().__init__(labels, last)
        points, centers = _rows(sites.points), np.array(sites.rows(), object)
        bits = mpz(max(weight, largest(centers[:, -1]))).bit_length()
        # Later centres are means of points, so they stay within this reach.
        reach = max(largest(points), largest(centers[:, :-1] // centers[:, -1:]) + 1)
        self.precision = 4 * bits
        self.slot = (4 * points.shape[1] * mpz(reach) ** 2 + 1).bit_length() + 6 * bits
        # One long integer holds a number for every point, so one product serves them all.
        self.ones = pack([1] * len(points), self.slot)
        self.axes = [pack((x + reach).tolist(), self.slot) - reach * self.ones for x in points.T]
        # The added 1 keeps the last slot from being 0, which `unpack` would drop.
        self.norms = pack(((points * points).sum(axis=1) + 1).tolist(), self.slot)
        self.column = _cached(self._column, len(points), self.slot)
        self.columns = [self.column(*row) for row in centers.tolist()]
        self.others = [0] * len(points)  # no other centre is nearer than this
        self.members: list[set[int]] = [set() for _ in self.columns]
        self.due = set(range(len(points)))

    @staticmethod
    def cost(sites: Centers, changes: int) -> float:
        """About the microseconds of a pass in which this many points change."""
        if sites.points.count * sites.size > _MOST_PAIRS:
            return inf
        column = sites.points.count * (0.15 + 0.02 * sites.points.dimension)
        return min(sites.size, 2 * changes) * column + changes * (3 + 0.1 * sites.size)

    def _column(self, *center: mpz) -> list[int]:
        *sums, q = center
        dots = sum(x * axis for x, axis in zip(sums, self.axes, strict=True) if x)
        squares = q * q * self.norms - 2 * q * dots + sum(map(mul, sums, sums)) * self.ones
        keys = map(floordiv, unpack(squares << self.precision, self.slot), repeat(q * q))
        return list(map(int, keys))  # Python compares its own integers sooner

    def _nearest(self, i: int) -> list[int]:
        row = [column[i] for column in self.columns]
        least = min(row)
        j = row.index(least)
        self.members[self.labels[i]].discard(i)
        del row[j]
        self.others[i] = second = min(row, default=least + 1)
        nearest = [j]
        if second == least:
            self.due.add(i)
            nearest += [other + 1 for other, x in enumerate(row) if x == least]
        self.members[nearest[-1 if self.last else 0]].add(i)
        return nearest

    def update(self, sites: Centers) -> Found:
        columns, others, labels = self.columns, self.others, self.labels
        due, self.due, each = self.due, set(), range(len(labels))
        for j, row in zip(sites.moved.tolist(), sites.rows(sites.moved), strict=True):
            column = columns[j] = self.column(*row)
            for i in compress(each, map(lt, column, others)):
                if labels[i] != j:
                    others[i] = column[i]
                    if column[i] <= columns[labels[i]][i]:
                        due.add(i)
            due.update([i for i in self.members[j] if column[i] >= others[i]])
        return self.settle(due, self._nearest)
