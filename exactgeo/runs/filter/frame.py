"""Float positions of the points and sites, and how far a distance between them can be off."""

from functools import cached_property
from math import hypot
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactgeo.arrays import Array, power_scaled
from exactgeo.runs.sites import Centers, Sites, Targets
from exactgeo.runs.tables import ALL, Rows, Table, largest

TINY = 2.0**-390  # covers all underflow in float64
UP, DOWN = 1 + 2.0**-50, 1 - 2.0**-50  # outweigh the rounding of one sum
_MANY_BYTES = 1 << 22  # more than these are not centred, and so need no copy
_PLACES = 400  # binary places to which a long number is cut before it becomes a float


def magnitude(value: Any) -> int:
    """A power of two that is within a factor 2 of this positive number."""
    return int(value.numerator.bit_length() - value.denominator.bit_length())


def lengths(rows: Array) -> Array:
    return np.sqrt(np.vecdot(rows, rows))  # type: ignore[no-any-return]


def quotients(tops: Array, bottoms: Any, power: int) -> Array:
    """`tops / bottoms · 2**power` as floats, for exact numbers of any size."""
    if tops.dtype != object:
        return power_scaled(tops / bottoms, power) if power else tops / bottoms
    up, down = (1 << max(0, sign * (power + _PLACES)) for sign in (1, -1))
    return power_scaled((tops * up // (bottoms * down)).astype(float), -_PLACES)


class _Centred:
    """A table less its `origin`, which is near the middle of the points whatever the outliers."""

    def __init__(self, table: Table) -> None:
        self.table = table
        sample = np.sort(table.values[:: table.count // 32 + 1], axis=0)
        self.bytes = sample.dtype == np.uint8 and table.values.size > _MANY_BYTES
        self.middle = sample[len(sample) // 2] * (not self.bytes)
        self.origin = table.objects(self.middle)
        if table.machine:
            self.reach = table.extremes[1] - (0 if self.bytes else table.extremes[0])
            self.reach = self.reach or abs(table.extremes[1])
        else:
            self.reach = largest(table.values - self.middle)

    def floats(self, rows: Rows, factor: mpq) -> Array:
        table, middle = self.table, self.middle
        values = table.values[rows]
        if not table.machine:
            return quotients((values - middle) * factor.numerator, factor.denominator, 0)
        power = magnitude(factor)
        if values.dtype.kind == "f":
            found = power_scaled(values, power + table.shift)
            found -= power_scaled(middle, power + table.shift)
        elif table.width > 52:
            high, low = (
                np.subtract(part(values, mask), part(middle, mask), dtype=float)
                for part, mask in ((np.right_shift, 32), (np.bitwise_and, 2**32 - 1))
            )
            found = power_scaled(high * 2.0**32 + low, power)
        else:
            found = values.astype(float)
            found -= middle.astype(float)
            found = power_scaled(found, power) if power else found
        rest = factor / mpq(2) ** power
        return found if rest == 1 else found * float(rest)


class Frame:
    """Point i is at `points(i) + shift` and site j at `sites[j]`, all centred and scaled alike."""

    def __init__(self, sites: Sites) -> None:
        self.source = source = _Centred(sites.points)
        self.count, self.dimension = sites.points.values.shape
        self.error = (self.dimension + 64) * 2.0**-48
        if isinstance(sites, Targets):
            target = _Centred(sites.table)
            ratio = mpq(sites.points.denominator, sites.table.denominator)
            self.apart = (source.origin - target.origin * ratio).tolist()
            reach = max(target.reach * ratio, *map(abs, self.apart + self._shift(sites)))
        else:
            tops, bottoms = self._centred(sites.rows)
            reach = (
                largest(tops // bottoms) + 1
                if sites.integral
                else largest(tops / (bottoms * mpq(1)))
            )
        power = magnitude(max(reach, source.reach) or 1)
        self.power = 0 if 0 <= power <= 30 else 30 - power
        self.scale = mpq(2) ** self.power
        self.held = None if sites.points.machine else source.floats(ALL, self.scale)
        self.shift, self.offset = np.zeros(self.dimension), 0.0
        if isinstance(sites, Targets):
            self.sites = target.floats(ALL, ratio * self.scale)
        else:
            self.sites = np.zeros((sites.size, self.dimension))
        self.travel = 0.0  # no site has gone farther than this, as the points see it
        self.move(sites)
        self.travel = 0.0

    def points(self, rows: Rows) -> Array:
        return self.source.floats(rows, self.scale) if self.held is None else self.held[rows]

    def _shift(self, sites: Targets) -> list[mpq]:
        return [x * sites.points.denominator + y for x, y in zip(sites.x, self.apart, strict=True)]

    def _centred(self, rows: Array) -> tuple[Array, Array]:
        origin = self.source.origin if rows.dtype == object else self._short_origin
        return rows[:, :-1] - rows[:, -1:] * origin, rows[:, -1:]

    @cached_property
    def _short_origin(self) -> Array:
        return self.source.origin.astype(np.int64)

    def move(self, sites: Sites) -> tuple[Any, float]:
        """Follow the sites. Gives bounds on the step of each, and on the longest."""
        if isinstance(sites, Centers):
            moved = sites.moved
            after = quotients(*self._centred(sites.rows.take(moved, axis=0)), self.power)
            steps: Any = np.zeros(sites.size)
            steps[moved] = self.above(
                lengths(after - self.sites.take(moved, axis=0)), lengths(after)
            )
            self.sites[moved] = after
            longest = max(steps.tolist())
        else:
            before, self.shift = (
                self.shift,
                np.array([float(x * self.scale) for x in self._shift(sites)]),
            )
            self.offset = hypot(*self.shift.tolist())
            steps = longest = self.above(hypot(*(self.shift - before).tolist()), 0)
        self.travel = (self.travel + longest) * UP
        return steps, longest

    def above(self, distances: Any, norms: Any) -> Any:
        """An upper bound on true distances, from computed ones and the norms of their points."""
        return distances * (1 + self.error) + (
            norms * self.error + (self.offset * self.error + TINY)
        )

    def below(self, distances: Any, norms: Any) -> Any:
        return distances * (1 - self.error) - (
            norms * self.error + (self.offset * self.error + TINY)
        )
