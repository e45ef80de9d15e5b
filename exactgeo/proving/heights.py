"""The heights of a Reset Chain, which are rounded roots of Q(h) = k·h²/2 − u·h + c.

No range with rational ends is narrow enough for a height: as k grows it must come ever closer to
an irrational number. So a height h gets a wide range, its residual e = Q(h) gets a narrow one, and
margins are rewritten by the identity Q(h) − e = 0.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from gmpy2 import mpq

from exactgeo.constructions.families.icp_chain import LEAST_K, smaller_root
from exactgeo.proving.values import form_of
from proofs_check.symbolic.domain import Domain
from proofs_check.symbolic.expressions import Form
from proofs_check.symbolic.quotients import Quotient, divided

PREMISE = "bound on a rounded height"
MOST_LINKS = 2  # each link adds six variables, and the work is exponential in those
LOW, HIGH = mpq(3, 4), mpq(2)  # of h/H
RESIDUAL = mpq(1, 4)  # above |e|/γ


class RoundedRoot(sympy.Function):  # type: ignore[misc]
    """The builder's `smaller_root(k, u, c, γ)`, which is worked out once all four are numbers."""

    @classmethod
    def eval(cls, *forms: Form) -> Form:
        if all(form.is_Rational for form in forms):
            numbers: list[Any] = [mpq(form.p, form.q) for form in forms]
            return form_of(smaller_root(*numbers))
        return None


def quadratic(k: Any, u: Any, c: Any, h: Any) -> Any:
    return k * h**2 / 2 - u * h + c


def premises(k: Any, u: Any, c: Any, gap: Any, height: Any) -> list[Any]:
    """If none of these is negative and γ ≠ 0, then h and e are in their ranges.

    The first two rows are the hypotheses of the lemma "chain rounding", which runs `smaller_root`
    on symbols and gives |e| < γ/4 and h ≤ u/k. Q falls up to u/k, so the last row then puts h
    between `low` and `high`.
    """
    low, high, most = LOW * height, HIGH * height, RESIDUAL * gap
    return [
        *(k - LEAST_K, gap, 1 - gap),
        *(u - k, c, u**2 - 2 * k * c - 1),
        *(low, u - k * low, quadratic(k, u, c, low) - most, -most - quadratic(k, u, c, high)),
    ]


class Identities:
    """Forms that are 0 at the true values of the variables, one for each height's variable."""

    def __init__(self, domain: Domain, zeros: Mapping[Form, Form]) -> None:
        symbols = [variable.symbol for variable in domain.variables]
        self.zeros = {symbols.index(h): domain.quotient(zero) for h, zero in zeros.items()}
        self.slopes = {i: dict(self._slopes(zero))[i] for i, zero in self.zeros.items()}

    def _slopes(self, value: Quotient) -> Iterator[tuple[int, Quotient]]:
        """For each height, the terms in which it stands once and no other height does."""
        linear = {p: c for p, c in value.numer.items() if sum(p[i] for i in self.zeros) == 1}
        for i in self.zeros:
            if terms := {p: c for p, c in linear.items() if p[i]}:
                yield i, divided(value.numer.new(terms), value.denom)

    def applied(self, value: Quotient) -> Quotient:
        """The value less constant multiples of the zeros.

        Any multiples would be sound. These take out Q(h) for each link that a margin spans.
        """
        for i, slope in list(self._slopes(value)):
            times = slope / self.slopes[i]
            if times.numer.is_ground and times.denom.is_ground:
                value -= times * self.zeros[i]
        return value
