"""Exact sums and products over a whole point set, without an object for each coordinate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import chain, product
from typing import Any

import numpy as np
from gmpy2 import lcm, mpq, mpz

from exactgeo.arrays import Array, Block, as_mpz, narrowed, power_scaled
from exactgeo.numbers import summed
from exactgeo.points import Point, PointSet

Rows = Array | slice
ALL = slice(None)

_SMALL = 1024  # up to this many coordinates, objects are quicker than limbs
_LATTICE_BITS = 1 << 21  # a common denominator may always add this many bits to a whole set
_EXACT = 53  # float64 adds and multiplies integers exactly below 2**53


def batches(count: int, width: int, size: int = 1 << 16) -> Iterator[slice]:
    """Slices of `count` rows of `width` numbers, each of about `size` numbers."""
    step = max(1, size // width)
    return (slice(start, start + step) for start in range(0, count, step))


def largest(values: Any) -> Any:
    """The largest size among some exact numbers."""
    values = np.asarray(values)
    return max(map(abs, np.array([values.min(), values.max()], values.dtype).tolist()))


def _over_one_denominator(points: PointSet) -> Block:
    """Numerators over a common denominator, or `mpq` over 1 if that one would be far too long."""
    cells: list[Any] = list(chain.from_iterable(points))
    denominators = {x.denominator for x in cells}
    room = max(4 * max(denominators).bit_length(), _LATTICE_BITS // len(cells), 256)
    common = mpz(1)
    for denominator in denominators:
        common = lcm(common, denominator)
        if common.bit_length() > room:
            return Block(np.fromiter(cells, object).reshape(len(points), -1), mpz(1))
    values = np.fromiter((x.numerator * (common // x.denominator) for x in cells), object)
    return Block(
        (narrowed(values) if len(cells) > _SMALL else values).reshape(len(points), -1), common
    )


class Table:
    """A point set as numerators over one `denominator`. The numerators are `values · 2**shift`.

    They are integers, but for sets with many unrelated denominators, where they stay `mpq`.
    """

    def __init__(self, points: PointSet) -> None:
        self.values, self.denominator = points.block or _over_one_denominator(points)
        self.count, self.dimension = self.values.shape
        self.shift = 0
        if self.values.dtype.kind == "f":
            parts = (abs(self.values[rows]) for rows in batches(*self.values.shape))
            least = min(np.where(part, part, np.inf).min() for part in parts)
            self.shift = max(0, _EXACT - int(np.frexp(least)[1]))
            self.denominator <<= self.shift
        if self.values.size <= _SMALL:
            self.values, self.shift = self.objects(self.values), 0
        self.machine = self.values.dtype != object
        self.integral = type(self.values.flat[0]) is not mpq

    def objects(self, values: Array) -> Array:
        """The numerators of some of the `values`, as gmpy2 numbers."""
        if values.dtype.kind != "f":
            return values if values.dtype == object else as_mpz(values.astype(object))
        fraction, power = np.frexp(values.astype(float))
        whole = self.objects((fraction * 2.0**_EXACT).astype(np.int64))
        return whole << np.maximum(power + (self.shift - _EXACT), 0).astype(object)

    def take(self, rows: Array) -> "Table":
        """These rows, in the same units."""
        taken = copy(self)
        taken.values, taken.count = self.values.take(rows, axis=0), len(rows)
        return taken

    def numerators(self, rows: Array) -> Array:
        """The numerators of some rows, as machine integers where they are held so."""
        values = self.values.take(rows, axis=0)
        return self.objects(values) if values.dtype.kind == "f" else values

    @cached_property
    def extremes(self) -> Array:
        """The least and the greatest numerator."""
        return self.objects(np.array([self.values.min(), self.values.max()], self.values.dtype))

    @cached_property
    def width(self) -> int:
        """The bits in the longest numerator."""
        return max(1, mpz(largest(self.extremes)).bit_length())

    def limbs(self, values: Array, bits: int) -> Iterator[tuple[Array, int]]:
        """Numerators as Σ limb · 2**power. Limbs are floats, whole, and at most 2**bits in size."""
        if values.dtype.kind != "f":
            top = (self.width - 1) // bits * bits
            for power in range(0, top, bits):
                yield ((values.astype(np.int64) >> power) & ((1 << bits) - 1)).astype(float), power
            yield (values >> top if top else values).astype(float), top
            return
        rest = values.astype(float)
        while size := max(rest.max(), -rest.min()):
            above = self.width - self.shift - int(np.frexp(size)[1])
            power = max(0, self.width - (above // bits + 1) * bits)
            limb = np.trunc(power_scaled(rest, self.shift - power))
            yield limb, power
            rest -= power_scaled(limb, power - self.shift)

    def total(self, plus: Array, minus: Array) -> Array:
        """The numerators of the rows `plus`, less those of the rows `minus`."""
        if not self.machine:
            columns = zip(self.values[plus].T.tolist(), self.values[minus].T.tolist(), strict=True)
            return np.fromiter((summed(more) - summed(less) for more, less in columns), object)
        rows = np.concatenate([plus, minus])
        signs = np.repeat([1.0, -1.0], [len(plus), len(minus)])
        found: dict[int, Any] = defaultdict(int, {0: np.zeros(self.dimension)})
        for part in batches(len(rows), self.dimension):
            values = self.values.take(rows[part], axis=0)
            for limb, power in self.limbs(values, _EXACT - len(rows).bit_length()):
                found[power] += signs[part] @ limb
        return _joined(found.items())

    def point(self, numerators: Array, divisor: Any = 1) -> Point:
        scale = self.denominator * divisor
        return Point.of([mpq(x, scale) for x in numerators.tolist()])


def _joined(limbs: Iterable[tuple[int, Array]]) -> Any:
    """Σ limb · 2**power, in gmpy2 integers."""
    return sum(limb.astype(np.int64).astype(object) * (mpz(1) << power) for power, limb in limbs)


def inner(left: Table, right: Table, weights: Table | None = None) -> mpq:
    """Σ weights[i] · left[i] · right[i], where the middle product is a dot product."""
    tables = [left, right] if weights is None else [left, right, weights]
    machine, found = all(table.machine for table in tables), []
    for part in batches(left.count, left.dimension, 1 << 15):
        if not machine:
            a, b, *w = (table.objects(table.values[part]) for table in tables)
            found.append(summed((a * b * w[0] if w else a * b).ravel().tolist()))
            continue
        bits = (_EXACT - left.values[part].size.bit_length()) // len(tables)
        limbs = {table: list(table.limbs(table.values[part], bits)) for table in set(tables)}
        for (a, p), (b, q) in product(limbs[left], limbs[right]):
            if weights:
                dots = np.einsum("ij,ij->i", a, b)
                found += [mpz(int(dots @ w[:, 0])) << (p + q + r) for w, r in limbs[weights]]
            else:
                found.append(mpz(int(np.vdot(a, b))) << (p + q))
    scale = left.denominator * right.denominator * (weights.denominator if weights else 1)
    return mpq(summed(found), scale)


class Masses:
    """Weighted points, summed by cluster. A cluster's row holds Σ weight · point, then Σ weight."""

    def __init__(self, points: Table, weights: Table | None, clusters: int) -> None:
        self.points, self.weights, self.clusters = points, weights, clusters
        self.machine = points.machine and (weights is None or weights.machine)
        # Short sums stay in int64, with room to take a multiple of a point from them.
        self.short = self.machine and (
            points.width + (weights.width if weights else 0) + points.count.bit_length() < 62
        )

    def nothing(self) -> Array:
        shape = (self.clusters, self.points.dimension + 1)
        return np.zeros(shape, np.int64) if self.short else np.full(shape, mpz(0), object)

    def weight(self) -> Any:
        """The numerator of the total weight."""
        each = np.arange(self.points.count)
        return self.weights.total(each, each[:0])[0] if self.weights else len(each)

    @cached_property
    def squared_norms(self) -> mpq:
        """Σ weight · ‖point‖²."""
        return inner(self.points, self.points, self.weights)

    @cached_property
    def _rows(self) -> Array:
        rows = self.points.objects(self.points.values)
        rows = np.column_stack([rows, np.full(len(rows), mpz(1), object)])
        return rows if self.weights is None else rows * self.weights.objects(self.weights.values)

    def moved(self, sums: Array, points: Array, before: Array, after: Array) -> Array:
        """The sums once these points have changed cluster. The cluster −1 is none."""
        if self.machine:
            return sums + self._limb_changes(points, before, after) if len(points) else sums
        sums, rows = sums.copy(), self._rows
        if len(points) <= 4 * self.clusters:
            for point, old, new in zip(
                points.tolist(), before.tolist(), after.tolist(), strict=True
            ):
                sums[new] += rows[point]
                if old >= 0:
                    sums[old] -= rows[point]
            return sums
        for labels, sign in ((after, 1), (before, -1)):
            order = np.argsort(labels)
            groups = np.split(points[order], np.searchsorted(labels[order], range(self.clusters)))
            for row, group in zip(sums, groups[1:], strict=True):
                row += np.fromiter((sign * summed(x) for x in rows[group].T.tolist()), object)
        return sums

    def _limb_changes(self, points: Array, before: Array, after: Array) -> Any:
        table, weights, bits = self.points, self.weights, _EXACT - len(points).bit_length()
        weight_bits = min(weights.width, bits // 2) if weights else 0
        shape = (self.clusters, table.dimension + 1)
        found: dict[tuple[int, int], Array] = defaultdict(lambda: np.zeros(shape))
        for part in batches(len(points), table.dimension):
            rows, old, new = points[part], before[part], after[part]
            limbs = list(table.limbs(table.values.take(rows, axis=0), bits - weight_bits))
            ones = [(np.ones(len(rows)), 0)]
            for mass, p in weights.limbs(weights.values[rows, 0], weight_bits) if weights else ones:
                found[p, 0][:, -1] += self._shifted(mass, old, new)
                for limb, q in limbs:
                    found[p, q][:, :-1] += self._shifted_rows(limb, mass, old, new)
        if self.short:
            return sum(limb.astype(np.int64) << (p + q) for (p, q), limb in found.items())
        return _joined((p + q, limb) for (p, q), limb in found.items())

    def _shifted(self, amounts: Array, old: Array, new: Array) -> Array:
        """What each cluster gains when the amounts go from `old` to `new`."""
        lost = np.bincount(old + 1, amounts, self.clusters + 1)[1:]
        return np.bincount(new, amounts, self.clusters) - lost

    def _shifted_rows(self, rows: Array, mass: Array, old: Array, new: Array) -> Array:
        if self.clusters > 4 * rows.shape[1]:
            return np.column_stack([self._shifted(column * mass, old, new) for column in rows.T])
        flows, each = np.zeros((self.clusters + 1, len(rows))), np.arange(len(rows))
        flows[new, each], flows[old, each] = mass, -mass
        return flows[:-1] @ rows
