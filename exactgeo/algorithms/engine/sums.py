"""Exact sums over many points."""

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.exact import (
    Exact,
    as_objects,
    full,
    multiplied,
    numerators,
    suits_limbs,
)
from exactgeo.algorithms.engine.threads import serial_blas, shared_out
from exactgeo.core.arrays import Array, batches
from exactgeo.core.lattice import ALL, WORD, Lattice, Rows
from exactgeo.core.numbers import summed
from exactgeo.core.tuning import tuning


@serial_blas
@np.errstate(under="ignore")
def total(term: Callable[..., Exact], *tables: Lattice) -> Any:
    """Adds up what `term` makes of the tables' numerators, a batch of rows at a time."""
    count, dimension = tables[0].values.shape
    bulk, terms = _is_bulk(tables[0], count) and suits_limbs(*tables), []
    # Short batches of objects keep unrelated denominators from costing quadratic time.
    for rows in batches(count, dimension, 1 << 15 if bulk else 1 << 8):
        cut = {table: numerators(table, rows, bulk) for table in set(tables)}
        terms.append(as_objects(term(*map(cut.get, tables))))
    return summed(terms)


def _is_bulk(table: Lattice, rows: int) -> bool:
    return table.machine and rows * table.dimension > tuning.few_numbers // 8


def _dot(left: Exact, right: Exact, weights: Exact = None) -> Exact:
    right = right if weights is None else right * weights
    rows, columns = left.shape
    return multiplied(left, right, lambda a, b: a.reshape(1, -1) @ b.ravel(), rows * columns)


def inner(left: Lattice, right: Lattice, weights: Lattice | None = None) -> mpq:
    """Σ weights[i] · left[i] · right[i], where the second product is a dot product."""
    tables = list(filter(None, (left, right, weights)))
    return mpq(total(_dot, *tables)[0], prod(table.denominator for table in tables))


def _column_sums(rows: Array) -> Array:
    return np.fromiter(map(summed, rows.T.tolist()), object, rows.shape[1])


def row_total(table: Lattice, rows: Array, times: Array) -> Array:
    """The numerators of these rows, each taken some whole number of `times`, added up."""
    if not _is_bulk(table, len(rows)):
        return _column_sums(numerators(table, rows, False) * times.astype(object)[:, None])
    totals = [
        numerators(table, rows[some], True, WORD).summed(
            times[some].astype(float).dot, int(abs(times[some]).sum())
        )
        for some in batches(len(rows), table.dimension)
    ]
    return as_objects(sum(totals[1:], totals[0]))


class Totals(NamedTuple):
    """For each group, a row with Σ weight · point, and a row with Σ weight alone."""

    sums: Exact
    weights: Exact


def _added(totals: Iterable[Totals]) -> Totals:
    return reduce(lambda a, b: Totals(a.sums + b.sums, a.weights + b.weights), totals)


class GroupSums:
    """Keeps the totals of groups of weighted points, as points change group. −1 is no group."""

    def __init__(self, points: Lattice, weights: Lattice | None, groups: int, bulk: bool) -> None:
        self.points, self.weights, self.groups, self.bulk = points, weights, groups, bulk
        self.totals = Totals(full((groups, points.dimension), 0, bulk), full((groups, 1), 0, bulk))

    @cached_property
    def squared_norms(self) -> mpq:
        """Σ weight · ‖point‖²."""
        return inner(self.points, self.points, self.weights)

    def _shares(self, rows: Rows) -> Totals:
        """What each of these points adds to its group."""
        places = numerators(self.points, rows, self.bulk, WORD)
        if self.weights is None:
            return Totals(places, full((places.shape[0], 1), 1, self.bulk))
        weights = numerators(self.weights, rows, self.bulk)
        return Totals(places * weights, weights)

    def move(self, points: Array, before: Array, after: Array) -> Totals:
        """The new totals. Those given earlier stay as they were."""
        move = self._moved_limbs if self.bulk else self._moved_objects
        self.totals = move(points, before, after)
        return self.totals

    @cached_property
    def _all_shares(self) -> Array:
        return np.hstack(self._shares(ALL))

    def _moved_objects(self, points: Array, before: Array, after: Array) -> Totals:
        totals, shares = np.concatenate(self.totals, axis=1), self._all_shares
        if len(points) > 4 * self.groups:
            totals += self._by_group(points, after) - self._by_group(points, before)
        else:
            for point, old, new in zip(*(x.tolist() for x in (points, before, after)), strict=True):
                totals[new] += shares[point]
                if old >= 0:
                    totals[old] -= shares[point]
        return Totals(totals[:, :-1], totals[:, -1:])

    def _by_group(self, points: Array, labels: Array) -> Array:
        order = np.argsort(labels)
        groups = np.split(points[order], np.searchsorted(labels[order], range(self.groups)))
        return np.array([_column_sums(self._all_shares[group]) for group in groups[1:]])

    @serial_blas
    def _moved_limbs(self, points: Array, before: Array, after: Array) -> Totals:
        if not len(points):
            return self.totals

        def gains(some: slice) -> Totals:
            adder, count = self._adder(before[some], after[some]), len(points[some])
            return Totals(*(each.summed(adder, count) for each in self._shares(points[some])))

        d, k = self.points.dimension, self.groups
        parts = list(batches(len(points), 1, min(max((1 << 18) // max(d, k), 4 * k), 1 << 13)))
        totals = shared_out(lambda some: _added(map(gains, some)), parts, len(points) * d * 0.003)
        return _added([self.totals, *totals])

    def _adder(self, old: Array, new: Array) -> Callable[[Array], Array]:
        """From a row for each point that moves, to what each group gains."""
        size, each = self.groups + 1, np.arange(len(new))
        if self.groups <= 8 * self.points.dimension or len(new) * size <= 1 << 14:
            signs = np.zeros((size, len(new)))
            signs[new, each], signs[old, each] = 1, -1
            return signs[:-1].dot
        old, new = old + 1, new + 1

        def gains(rows: Array) -> Array:
            columns = [np.bincount(new, x, size) - np.bincount(old, x, size) for x in rows.T]
            return np.array(columns).T[1:]

        return gains
