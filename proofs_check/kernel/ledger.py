"""Obligations, the limits on checking, and the ways in which a check stops short."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import isqrt, mpq, mpz

Exact = int | mpz | mpq
# Bits of margin kept under one name, at 2,000 or more each. Later ones are checked and counted.
LISTED = 50_000_000


class Malformed(Exception):
    """The input is not a certificate."""


class Undecided(Exception):
    """A limit was reached."""


class Limits(NamedTuple):
    max_bytes: int = 500_000_000
    max_digits: int = 100_000
    max_work: int = 2_000_000_000

    def require(self, limit: str, amount: int, what: str) -> None:
        if amount > getattr(self, limit):
            option = limit.replace("_", "-")
            raise Undecided(
                f"{what} is past the limit of {getattr(self, limit):,}; raise it with --{option}"
            )


def cost(products: int, bits: int) -> int:
    """Work, in multiplications of one machine word, for products of numbers of this size."""
    return products * (1 + bits // 256) * (1 + int(isqrt(bits // 2048)))


class Rule(NamedTuple):
    """A kind of obligation: its name, what its margin measures, and the lemma that needs it."""

    name: str
    margin: str
    lemma: str


class Place(NamedTuple):
    region: str = ""
    iteration: int | None = None
    about: str = ""


@dataclass(frozen=True, slots=True)
class Obligation:
    """`inequality` compares a quantity with 0, and `margin` is that quantity's exact value."""

    name: str
    region: str
    iteration: int | None
    inequality: str
    margin: mpq
    lemma: str
    holds: bool

    def __repr__(self) -> str:  # Python refuses to print an int of over 4,300 digits
        when = "" if self.iteration is None else f" at iteration {mpz(self.iteration)}"
        place = f"{self.name}{self.region and ' in '}{self.region}{when}"
        return f"<{place} {'holds' if self.holds else 'FAILS'}, with margin {self.margin}>"


class Rejected(Exception):
    """An obligation fails. `values` holds the two sides, if it is an equation."""

    def __init__(self, obligation: Obligation, values: Sequence[Sequence[Exact]]) -> None:
        self.obligation = obligation
        self.values = values


class Refuted(Rejected):
    """A replay contradicts the claim."""


class Ledger:
    """Every comparison that a proof depends on passes through here."""

    def __init__(self, limits: Limits, tick: Callable[[], object] | None = None) -> None:
        self.limits = limits
        self.tick = tick
        self.obligations: list[Obligation] = []
        self.listed: Counter[str] = Counter()
        self.checked = 0
        self.work = 0

    def afford(self, work: int, what: str) -> None:
        self.limits.require("max_work", self.work + work, f"the work of {what}")

    def spend(self, work: int, what: str) -> None:
        self.afford(work, what)
        self.work += work
        if self.tick:
            self.tick()

    def positive(
        self, rule: Rule, place: Place, margin: Exact, or_zero: bool = False, unit: Exact = 1
    ) -> None:
        """Require that margin / unit is above 0, or at least 0. The unit must be positive."""
        holds = margin >= 0 if or_zero else margin > 0
        self._enter(rule, place, "≥" if or_zero else ">", margin, unit, holds, ())

    def equal(
        self, rule: Rule, place: Place, found: Sequence[Exact], wanted: Sequence[Exact]
    ) -> None:
        """Require equal vectors. The margin is the first difference between them."""
        pairs = zip(found, wanted, strict=True)
        margin = next((mpq(x) - y for x, y in pairs if x != y), mpq(0))
        self._enter(rule, place, "=", margin, 1, margin == 0, (found, wanted))

    def _enter(
        self,
        rule: Rule,
        place: Place,
        relation: str,
        margin: Exact,
        unit: Exact,
        holds: bool,
        values: Sequence[Sequence[Exact]],
    ) -> None:
        self.checked += 1
        if holds and self.listed[rule.name] >= LISTED:
            return
        parts = margin.numerator, margin.denominator, unit.numerator
        self.listed[rule.name] += max(2000, sum(part.bit_length() for part in parts))
        inequality = f"{place.about and place.about + ': '}{rule.margin} {relation} 0"
        where = place.region, place.iteration
        entry = Obligation(rule.name, *where, inequality, mpq(margin, unit), rule.lemma, holds)
        self.obligations.append(entry)
        if not holds:
            raise Rejected(entry, values)
