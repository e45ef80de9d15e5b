"""Variables with their ranges, and deciding a relation for all their values.

A bound may depend on earlier variables. Such a variable is written through its bounds in terms of
a fresh coordinate, so that all coordinates range over a box. A form then becomes a quotient of
polynomials in the coordinates, whose signs `signs` decides.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import sympy
from gmpy2 import mpq

from proofs_check.symbolic import signs
from proofs_check.symbolic.expressions import Form, Named, evaluate
from proofs_check.symbolic.quotients import Quotient
from proofs_check.symbolic.signs import Polynomial, Relation, Span

Vector = tuple[Quotient, ...]
Values = dict[Form, Any]  # a sympy number for each variable's symbol


def unnamed(form: Form) -> Form:
    return form.replace(Named, lambda _, meaning: meaning)


class Variable(NamedTuple):
    """A symbol between two forms. None is no bound."""

    symbol: Form
    low: Form | None = None
    high: Form | None = None
    low_open: bool = False
    high_open: bool = False

    @property
    def hypotheses(self) -> list[Form]:
        above = sympy.Gt if self.low_open else sympy.Ge
        below = sympy.Lt if self.high_open else sympy.Le
        bounds = (above, self.low), (below, self.high)
        return [rule(self.symbol, end, evaluate=False) for rule, end in bounds if end is not None]

    def through_coordinate(self) -> tuple[Form, Form, Span]:
        """(origin, unit, span): the variable is origin + unit·t, for some t in the span."""
        low, high = self.low, self.high
        if all(end is None or end.is_Rational for end in (low, high)):
            first, last = (None if end is None else mpq(end.p, end.q) for end in (low, high))
            return sympy.S.Zero, sympy.S.One, Span(first, last, self.low_open, self.high_open)
        if high is None:
            return low, sympy.S.One, Span(mpq(0), None, self.low_open)
        if low is None:
            return high, -sympy.S.One, Span(mpq(0), None, self.high_open)
        return low, high - low, Span(mpq(0), mpq(1), self.low_open, self.high_open)


class Domain:
    """All values that some variables can take together."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables = list(variables)
        ring, *coordinates = sympy.ring([v.symbol for v in self.variables], sympy.ZZ)
        self.zero, self.one = Quotient(ring.zero, ring.one), Quotient(ring.one, ring.one)
        self.box: list[Span] = []
        self._known: dict[Form, Quotient] = {}
        self._signs: dict[Polynomial, int] = {}
        self._proved: set[tuple[Quotient, Relation]] = set()
        for variable, t in zip(self.variables, coordinates, strict=True):
            origin, unit, span = variable.through_coordinate()
            step = self.quotient(unit) * Quotient(t, ring.one)
            self._known[variable.symbol] = self.quotient(origin) + step
            self.box.append(span)

    def quotient(self, form: Form) -> Quotient:
        value: Quotient = evaluate(form, self._known, self.one)
        return value

    def coordinates(self) -> list[Form]:
        """Each coordinate in terms of the variables."""
        shapes = ((v.symbol, *v.through_coordinate()) for v in self.variables)
        return [(symbol - unnamed(origin)) / unnamed(unit) for symbol, origin, unit, _ in shapes]

    def narrowed(self, *first: Span) -> "Domain":
        """The same, with other spans for the first variables."""
        other = Domain(self.variables)
        other.box[: len(first)], other._known = first, self._known
        return other

    def has_signs_of(self, other: "Domain") -> bool:
        """Whether each sign that the other has proved so far holds here too."""
        return all(self._strict_sign(p) == sign for p, sign in other._signs.items() if sign)

    def _strict_sign(self, polynomial: Polynomial) -> int:
        """1 or −1 if it provably has that sign throughout, and otherwise 0."""
        if polynomial not in self._signs:
            proved = (sign for sign in (1, -1) if signs.holds(sign * polynomial, ">", self.box))
            self._signs[polynomial] = next(proved, 0)
        return self._signs[polynomial]

    def sign(self, value: Quotient) -> int:
        """1 or −1 if the quotient is provably defined, with that sign, throughout. Otherwise 0."""
        return self._strict_sign(value.numer) * self._strict_sign(value.denom)

    def holds(self, value: Quotient, relation: Relation) -> bool:
        """True only if the quotient is defined, and in this relation to 0, for all values."""
        if (value, relation) not in self._proved:
            sign = self._strict_sign(value.denom)
            if not sign or not signs.holds(sign * value.numer, relation, self.box):
                return False
            self._proved.add((value, relation))
        return True

    def violations(self, value: Quotient, relation: Relation) -> Iterator[Values]:
        """Values of the variables at which the quotient is undefined, or the relation is false."""
        if sign := self._strict_sign(value.denom):
            searches = [(sign * value.numer, relation)]
        else:
            searches = [(value.numer * value.denom, relation), (value.denom, "!=")]
        for polynomial, wanted in searches:
            for point in signs.violations(polynomial, wanted, self.box):
                if (values := self._values([x.to_sympy() for x in point])) is not None:
                    yield values

    def _values(self, point: list[Any]) -> Values | None:
        """The variables at a point of the box, or None if a bound has a pole or bounds cross."""
        at: dict[Form, Any] = {}
        for variable, t in zip(self.variables, point, strict=True):
            origin, unit, _ = variable.through_coordinate()
            at[variable.symbol] = unnamed(origin + unit * t).xreplace(at)
            rooms = (unnamed(h.gts - h.lts).xreplace(at) for h in variable.hypotheses)
            if any(room.has(sympy.nan, sympy.zoo) or room < 0 for room in rooms):
                return None
        return at
