"""The margin of a choice: ‖point − rival‖² − ‖point − chosen‖².

It is affine in the point. With the denominators of the point and of that function cleared once,
each margin takes a few products of polynomials and one gcd, where each step of arithmetic on
quotients would take a gcd of its own.
"""

from functools import reduce
from typing import NamedTuple

from proofs_check.symbolic.domain import Vector
from proofs_check.symbolic.quotients import Quotient, divided
from proofs_check.symbolic.signs import Polynomial


class Cleared(NamedTuple):
    """A vector as polynomials over one denominator."""

    numerators: list[Polynomial]
    denominator: Polynomial


def cleared(vector: Vector) -> Cleared:
    common = reduce(lambda p, q: p.lcm(q), {x.denom for x in vector})
    return Cleared([x.numer * common.exquo(x.denom) for x in vector], common)


def bisector(chosen: Vector, rival: Vector) -> Cleared:
    """The margin's slope along each axis, and then its value at 0."""
    gaps = [c - r for c, r in zip(chosen, rival, strict=True)]
    first, *rest = (gap * (c + r) for gap, c, r in zip(gaps, chosen, rival, strict=True))
    return cleared((*(gap + gap for gap in gaps), -sum(rest, first)))


def margin(point: Cleared, plane: Cleared) -> Quotient:
    *slopes, at_zero = plane.numerators
    products = (x * slope for x, slope in zip(point.numerators, slopes, strict=True))
    top = sum(products, at_zero * point.denominator)
    return divided(top, point.denominator * plane.denominator)
