"""Exact arithmetic on rows of a lattice: in limbs if it is `bulk` work, and else in objects."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from exactgeo.algorithms.engine.limbs import DIGIT, MOST_TERMS, Limbs, Product
from exactgeo.core.arrays import Array
from exactgeo.core.lattice import Lattice

Exact = Any  # `Limbs`, or an array of `int`, `mpz` or `mpq` objects. They have the same operators.

_LONG = 1 << 400  # objects are quicker than limbs for numbers past this


def suits_limbs(*tables: Lattice | None, factors: Sequence[Any] = ()) -> bool:
    return all(abs(factor) < _LONG for factor in factors) and all(
        table.dimension <= MOST_TERMS
        and (table.machine or (table.integral and 1 << table.width < _LONG))
        for table in tables
        if table
    )


def numerators(table: Lattice, rows: Array | slice, bulk: bool, bits: int = DIGIT) -> Exact:
    values = table.values[rows] if isinstance(rows, slice) else table.values.take(rows, axis=0)
    return Limbs.of(values, table.shift, bits) if bulk else table.objects(values)


def integers(numbers: Iterable[Any], bulk: bool) -> Exact:
    values = np.fromiter(numbers, object)
    return Limbs.of(values) if bulk else values


def full(shape: tuple[int, ...], digit: int, bulk: bool) -> Exact:
    if bulk:
        return Limbs({0: np.full(shape, digit, float)}, digit)
    return np.full(shape, digit, object)


def as_objects(numbers: Exact) -> Array:
    objects: Array = numbers.objects() if isinstance(numbers, Limbs) else numbers
    return objects


def multiplied(left: Exact, right: Exact, product: Product, terms: int) -> Exact:
    """Each entry of `product` is a sum of at most `terms` products of two entries."""
    return left.times(right, product, terms) if isinstance(left, Limbs) else product(left, right)


def row_dots(left: Exact, right: Exact) -> Exact:
    return multiplied(left, right, partial(np.einsum, "ij,ij->i"), left.shape[1])


def pair_dots(left: Exact, right: Exact, i: Array, j: Array) -> Exact:
    """left[i] · right[j], for each pair of an i and a j."""
    terms = left.shape[1]
    if isinstance(left, Limbs) and left.shape[0] * right.shape[0] <= 16 * len(i):
        places = i * right.shape[0] + j
        return multiplied(left, right, lambda a, b: (a @ b.T).take(places), terms)
    # With one row for each coordinate, NumPy's inner loops are long.
    return multiplied(left.T.take(i, 1), right.T.take(j, 1), partial(np.einsum, "ij,ij->j"), terms)


def least_in_runs(numbers: Exact, counts: Array) -> Array:
    """Which numbers are the least of their run. The runs follow each other, `counts` long."""
    parts = numbers.carried(DIGIT).parts if isinstance(numbers, Limbs) else {0: numbers}
    starts, least = counts.cumsum() - counts, np.ones(numbers.shape, bool)
    for power in sorted(parts, reverse=True):
        digits = np.where(least, parts[power], np.inf)
        least = digits == np.minimum.reduceat(digits, starts).repeat(counts)
    return least
