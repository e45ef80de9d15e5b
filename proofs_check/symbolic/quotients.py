"""Quotients of polynomials with integer coefficients.

sympy's own take the gcd of a whole numerator and denominator, at a cost that is exponential in the
number of variables. But most variables, such as heights, stand in numerators alone.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from proofs_check.symbolic.signs import Polynomial


def _coefficients(top: Polynomial, bottom: Polynomial) -> list[Polynomial]:
    """Those of `top`, as a polynomial in the variables that `bottom` lacks."""
    lacks = [degree == 0 for degree in bottom.degrees()]
    found: dict[Any, dict[Any, Any]] = defaultdict(dict)
    for powers, c in top.items():
        outer = tuple(p if out else 0 for p, out in zip(powers, lacks, strict=True))
        inner = tuple(0 if out else p for p, out in zip(powers, lacks, strict=True))
        found[outer][inner] = c
    return sorted(map(top.new, found.values()), key=len)


def divided(top: Polynomial, bottom: Polynomial) -> Quotient:
    if not bottom:
        raise ZeroDivisionError("a divisor is 0 for all values")
    if len(bottom) == 1:
        return Quotient(*top.cancel(bottom))
    common = bottom  # the gcd is that of `bottom` and all those coefficients
    for each in _coefficients(top, bottom):
        if each.rem(common):
            common = common.gcd(each)
    if common.LC * bottom.LC < 0:
        common = -common
    # sympy's division and powers leave a stale hash on their results, which a copy drops.
    return Quotient(top.exquo(common).copy(), bottom.exquo(common).copy())


@dataclass(frozen=True, slots=True)
class Quotient:
    """In lowest terms, with a positive leading coefficient below, so a value has just one form."""

    numer: Polynomial
    denom: Polynomial

    def like(self, value: Quotient | int) -> Quotient:
        """An integer as a quotient in the same variables."""
        ring = self.numer.ring
        return value if isinstance(value, Quotient) else Quotient(ring(value), ring.one)

    def __bool__(self) -> bool:
        return bool(self.numer)

    def __neg__(self) -> Quotient:
        return Quotient(-self.numer, self.denom)

    def __add__(self, value: Quotient | int) -> Quotient:
        other = self.like(value)
        if not self or not other:
            return self or other
        if self.denom == other.denom:
            return divided(self.numer + other.numer, self.denom)
        top = self.numer * other.denom + other.numer * self.denom
        return divided(top, self.denom * other.denom)

    def __sub__(self, value: Quotient | int) -> Quotient:
        return self + -value

    def __mul__(self, value: Quotient | int) -> Quotient:
        other = self.like(value)
        return divided(self.numer * other.numer, self.denom * other.denom)

    def __truediv__(self, value: Quotient | int) -> Quotient:
        other = self.like(value)
        return divided(self.numer * other.denom, self.denom * other.numer)

    def __pow__(self, exponent: int) -> Quotient:
        """The exponent must not be negative."""
        return Quotient((self.numer**exponent).copy(), (self.denom**exponent).copy())
