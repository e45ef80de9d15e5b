"""Arrays of long integers, cut into limbs so short that floats add and multiply them exactly.

A limb has 36 or 18 bits. Each array of limbs carries a bound on its entries, and is cut further
before any sum or product could pass 2⁵².
"""

from __future__ import annotations

from collections.abc import Callable
from math import frexp
from operator import itemgetter
from typing import Any

import numpy as np

from exactgeo.core.arrays import Array, power_scaled
from exactgeo.core.floats import require_readable
from exactgeo.core.lattice import WORD, largest

DIGIT = WORD // 2  # the bits of a limb that is to be multiplied
MOST_TERMS = 1 << 18  # in one sum of products of two balanced digits
_ROOM = 2.0**52

Product = Callable[[Array, Array], Array]


class Limbs:
    """The integers Σ 2**power · parts[power], where each power is a multiple of `DIGIT`.

    The parts are float64 arrays of one shape. They hold whole numbers no larger than `size`, and
    each operation carries first if that would pass 2**52. So nothing is ever rounded.
    """

    __slots__ = ("parts", "size")

    def __init__(self, parts: dict[int, Array], size: float) -> None:
        self.parts, self.size = parts, size

    @classmethod
    def of(cls, values: Array, shift: int = 0, bits: int = DIGIT) -> Limbs:
        """The integers `values · 2**shift`. Only floats have a shift."""
        if values.dtype.kind == "f":
            return cls(_float_parts(values, shift, bits), 2.0**bits)
        most = int(largest(values))
        top = max(0, most.bit_length() - 1) // bits * bits
        parts = {power: (values >> power) & ((1 << bits) - 1) for power in range(0, top, bits)}
        parts[top] = values >> top
        return cls({p: x.astype(float) for p, x in parts.items()}, float(min(most, 1 << bits)))

    @property
    def shape(self) -> tuple[int, ...]:
        return next(iter(self.parts.values())).shape

    def _each(self, change: Callable[[Array], Array], growth: int = 1) -> Limbs:
        return Limbs({p: change(part) for p, part in self.parts.items()}, self.size * growth)

    @property
    def T(self) -> Limbs:
        return self._each(np.transpose)

    def __getitem__(self, index: Any) -> Limbs:
        return self._each(itemgetter(index))

    def take(self, rows: Array, axis: int) -> Limbs:
        return self._each(lambda part: part.take(rows, axis))

    def __add__(self, other: Limbs) -> Limbs:
        """`other` may have a shape that broadcasts to this one."""
        if self.size + other.size > _ROOM:
            return self.carried(WORD) + other.carried(WORD)
        parts, shape = dict(self.parts), self.shape
        for power, part in other.parts.items():
            if power in parts:
                parts[power] = parts[power] + part
            else:
                parts[power] = part if part.shape == shape else np.broadcast_to(part, shape)
        return Limbs(parts, self.size + other.size)

    def __sub__(self, other: Limbs) -> Limbs:
        return self + other._each(np.negative)

    def __mul__(self, other: Limbs) -> Limbs:
        return self.times(other, np.multiply, 1)

    def times(self, other: Limbs, product: Product, terms: int) -> Limbs:
        """Each entry of `product` is a sum of at most `terms` products of two entries."""
        if terms > MOST_TERMS:
            raise OverflowError("a sum of products is too long to be exact")
        left, right = self, other
        while (size := left.size * right.size * terms) > _ROOM:
            if left.size > right.size:
                left = left.carried(DIGIT)
            else:
                right = right.carried(DIGIT)
        rows = (
            Limbs({p + q: product(a, b) for q, b in right.parts.items()}, size)
            for p, a in left.parts.items()
        )
        return sum(rows, next(rows))

    def summed(self, add: Callable[[Array], Array], terms: int) -> Limbs:
        """Each entry of `add` is a sum of at most `terms` entries, with either sign."""
        short = self if self.size * terms <= _ROOM else self.carried(DIGIT)
        return short._each(add, terms)

    def carried(self, bits: int) -> Limbs:
        """With each limb in [−2**bits / 2, 2**bits / 2). For `DIGIT`, that form is unique."""
        left, parts = dict(self.parts), {}
        while left:
            power = min(left)
            part = left.pop(power)
            carry = np.floor(part * 2.0**-bits + 0.5)
            if carry.any():
                part = part - carry * 2.0**bits
                left[power + bits] = left[power + bits] + carry if power + bits in left else carry
            parts[power] = part
        return Limbs(parts, 2.0 ** (bits - 1))

    def item(self, *index: int) -> int:
        return sum(int(part.item(*index)) << power for power, part in self.parts.items())

    def objects(self) -> Array:
        parts = (x.astype(np.int64).astype(object) << power for power, x in self.parts.items())
        objects: Array = sum(parts, next(parts))
        return objects

    def floats(self, exponent: int) -> Array:
        """The integers times 2**exponent, rounded. filter/frame.py bounds the error."""
        powers = sorted(self.parts, reverse=True)
        parts = (power_scaled(self.parts[power], power + exponent) for power in powers)
        return sum(parts, next(parts))


def _float_parts(values: Array, shift: int, bits: int) -> dict[int, Array]:
    """From the top down, so that the empty limbs around an outlier cost nothing."""
    require_readable(values)
    parts, rest = {}, values
    while size := max(rest.max(), -rest.min()):
        power = max(0, frexp(size)[1] + shift - 1) // bits * bits
        parts[power] = part = power_scaled(rest, shift - power)
        if not power:
            break
        taken = power_scaled(np.trunc(part, out=part), power - shift)
        rest = np.subtract(rest, taken, out=taken)
    return parts or {0: np.zeros(values.shape)}
