"""The sign of a polynomial with integer coefficients, while each variable stays in its span.

`holds` is sound. In one variable it is complete too. `violations` finds values at which a
relation is false, and in one variable it finds some whenever there are any.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import lcm, prod
from typing import Any, Literal, NamedTuple

from gmpy2 import mpq

from proofs_check.symbolic.roots import RealRoot, decimal_between, representatives, sign_at

Polynomial = Any  # an element of a sympy ring over the integers
Relation = Literal[">", ">=", "=", "!="]  # to 0

SIGNS: dict[Relation, set[int]] = {">": {1}, ">=": {0, 1}, "=": {0}, "!=": {-1, 1}}
MOST_PIECES = 300  # into which `holds` cuts a box
FEW_BOUNDED = 2  # variables between two ends, which `holds` leaves to the coefficients
MOST_LINES = 60  # that `violations` searches along each variable


def negated(value: Any, relation: Relation) -> tuple[Any, Relation]:
    """What holds exactly where `value relation 0` does not."""
    opposite: dict[Relation, Relation] = {">": ">=", ">=": ">", "=": "!=", "!=": "="}
    return -value, opposite[relation]


class Span(NamedTuple):
    """An interval that is not empty. None is an infinite end."""

    low: mpq | None = None
    high: mpq | None = None
    low_open: bool = False
    high_open: bool = False

    def closed_ends(self) -> list[mpq]:
        ends = (self.low, self.low_open), (self.high, self.high_open)
        return [end for end, is_open in ends if end is not None and not is_open]

    def middle(self) -> mpq:
        """Where to cut. Cuts of an unbounded span move outwards geometrically."""
        if self.low is None:
            return mpq(0) if self.high is None else self.high - 1 - 2 * abs(self.high)
        return self.low + 1 + 2 * abs(self.low) if self.high is None else (self.low + self.high) / 2

    def halves(self) -> tuple["Span", "Span"]:
        cut = self.middle()
        return self._replace(high=cut, high_open=False), self._replace(low=cut, low_open=False)

    def inner(self) -> mpq:
        """A short number in the span, and off its ends unless it is a single point."""
        if self.low is not None and self.low == self.high:
            return self.low
        ends = (None if end is None else RealRoot.of(end) for end in (self.low, self.high))
        return decimal_between(*ends)

    def outer(self, cuts: int = 12) -> tuple[mpq, mpq]:
        """Short numbers in the span, so many cuts towards each end."""
        lower, upper = self.halves()
        for _ in range(cuts):
            lower, upper = lower.halves()[0], upper.halves()[1]
        return upper.inner(), lower.inner()

    def probes(self) -> list[mpq]:
        """Values to try: the ends, some inside, and some far along each way."""
        return list(
            dict.fromkeys([*self.closed_ends(), self.inner(), self.middle(), *self.outer()])
        )


Box = Sequence[Span]  # one span for each variable of the ring


def holds(polynomial: Polynomial, relation: Relation, box: Box) -> bool:
    """True only if `polynomial relation 0` throughout the box."""
    if relation == "!=":
        leans_up = _value(polynomial, [span.inner() for span in box]) > 0
        return holds(polynomial if leans_up else -polynomial, ">", box)
    if not polynomial or relation == "=":
        return not polynomial and relation != ">"
    strict = relation == ">"
    if (lowest := _at_lowest_end(polynomial, strict, box)) is not None:
        return holds(lowest, relation, box)
    if by_coefficients(polynomial, strict, box):
        return True
    if len(_variables(polynomial)) <= 1:
        return next(violations(polynomial, relation, box), None) is None
    if _value(polynomial, [span.inner() for span in box]) < 0:
        return False
    return (
        _by_factors(polynomial, relation, box)
        or _by_subdivision(polynomial, strict, box)
        or _by_completing_a_square(polynomial, relation, box)
    )


def _variables(polynomial: Polynomial) -> list[int]:
    return [i for i, degree in enumerate(polynomial.degrees()) if degree > 0]


def _value(polynomial: Polynomial, point: Sequence[mpq]) -> mpq:
    terms = (mpq(int(c)) * prod(map(pow, point, powers)) for powers, c in polynomial.items())
    return sum(terms, mpq(0))


def _at_lowest_end(polynomial: Polynomial, strict: bool, box: Box) -> Polynomial | None:
    """A positive multiple of it with one variable fixed at the end towards which it never rises.

    Each variable between two ends multiplies the work of `by_coefficients`, so with several it
    pays to look for one. A strict relation may fail at an open end and yet hold in the span.
    """
    bounded = [i for i in _variables(polynomial) if None not in box[i][:2]]
    for i in bounded if len(bounded) > FEW_BOUNDED else ():
        slope, span = polynomial.diff(polynomial.ring.gens[i]), box[i]
        rises = _value(slope, [each.middle() for each in box]) > 0
        end: Any = span.low if rises else span.high
        if strict and end not in span.closed_ends():
            continue
        if _is_plainly_not_negative(slope if rises else -slope, box):
            top, bottom, degree = int(end.numerator), int(end.denominator), polynomial.degree(i)
            shares = (top**p * bottom ** (degree - p) for p in range(degree + 1))
            return sum(share * polynomial.coeff_wrt(i, p) for p, share in enumerate(shares))
    return None


def _is_plainly_not_negative(polynomial: Polynomial, box: Box) -> bool:
    """Without the slower methods of `holds`."""
    while (lowest := _at_lowest_end(polynomial, False, box)) is not None:
        polynomial = lowest
    return by_coefficients(polynomial, False, box)


def _times(line: list[Any], constant: Any, slope: Any) -> list[Any]:
    return [constant * c + slope * lower for c, lower in zip([*line, 0], [0, *line], strict=True)]


def _in_basis(line: list[Any], span: Span) -> list[Any]:
    """From the coefficients of 1, x, … x^d, a positive multiple of those of e_0 … e_d.

    The multiple depends on the span and d alone. As t goes up from 0, x = (a + bt)/(q + rt) goes
    through the span, and e_j is t^j/(q + rt)^d. On the whole line, x = t.
    """
    q = lcm(*(end.denominator for end in span[:2] if end is not None))
    low, high = (None if end is None else int(end * q) for end in span[:2])
    if high is None:
        a, b, r = low or 0, q, 0
    else:
        a, b, r = (high, -q, 0) if low is None else (low, high, q)
    found, power = line[-1:], [1]
    for c in line[-2::-1]:  # Horner's rule
        power = _times(power, q, r)
        found = [x + c * y for x, y in zip(_times(found, a, b), power, strict=True)]
    return found


def _survivors(span: Span, degree: int) -> list[int | None]:
    """For each point of the span at which all e_j but one vanish, that j. [None] if it has none."""
    if span.low is None and span.high is None:
        return [0]
    found: list[int | None] = []
    if span.low is not None and not span.low_open:
        found.append(0)
    if span.high is not None and not span.high_open:
        found.append(0 if span.low is None else degree)
    return found or [None]


def by_coefficients(polynomial: Polynomial, strict: bool, box: Box) -> bool:
    """The polynomial is a positive combination of products of e_j, and none of those is below 0."""
    terms: dict[tuple[int, ...], Any] = {powers: int(c) for powers, c in polynomial.items()}
    degrees = {i: polynomial.degree(i) for i in _variables(polynomial)}
    for i, degree in degrees.items():
        lines: dict[tuple[int, ...], list[Any]] = {}
        for powers, c in terms.items():
            lines.setdefault(powers[:i] + powers[i + 1 :], [0] * (degree + 1))[powers[i]] = c
        terms = {
            (*others[:i], j, *others[i:]): c
            for others, line in lines.items()
            for j, c in enumerate(_in_basis(line, box[i]))
            if c
        }
    free = [i for i in degrees if box[i].low is None and box[i].high is None]
    if any(c < 0 for c in terms.values()) or any(p[i] % 2 for p in terms for i in free):
        return False
    corners = product(*(_survivors(box[i], degree) for i, degree in degrees.items()))
    return not strict or all(
        any(all(j in (None, p[i]) for i, j in zip(degrees, corner, strict=True)) for p in terms)
        for corner in corners
    )


def _by_factors(polynomial: Polynomial, relation: Relation, box: Box) -> bool:
    """Each factor keeps its sign, or is squared."""
    sign, factors = polynomial.factor_list()
    if sum(times for _, times in factors) == 1:
        return False
    for factor, times in factors:
        if times % 2 == 0:
            if relation == ">" and not holds(factor, "!=", box):
                return False
        elif holds(-factor, relation, box):
            sign = -sign
        elif not holds(factor, relation, box):
            return False
    return bool(sign > 0)


def _by_subdivision(polynomial: Polynomial, strict: bool, box: Box) -> bool:
    """The coefficients decide on each piece of the box, halved along one variable after another."""
    variables, pieces = _variables(polynomial), [(list(box), 0)]
    for _ in range(MOST_PIECES):
        piece, depth = pieces.pop(0)
        if not by_coefficients(polynomial, strict, piece):
            if _value(polynomial, [span.middle() for span in piece]) < 0:
                return False
            i = variables[depth % len(variables)]
            halves = piece[i].halves()
            pieces += [([*piece[:i], half, *piece[i + 1 :]], depth + 1) for half in halves]
        if not pieces:
            return True
    return False


def _by_completing_a_square(polynomial: Polynomial, relation: Relation, box: Box) -> bool:
    """4a·(ax² + bx + c) = (2ax + b)² + (4ac − b²), with a > 0."""
    for i in _variables(polynomial):
        if polynomial.degree(i) == 2:
            c, b, a = (polynomial.coeff_wrt(i, power) for power in range(3))
            if holds(a, ">", box) and holds(4 * a * c - b * b, relation, box):
                return True
    return False


def along(polynomial: Polynomial, i: int, point: Sequence[mpq]) -> list[mpq]:
    """The coefficients in variable i, with the others fixed as in `point`."""
    line = [mpq(0)] * (max(polynomial.degree(i), 0) + 1)
    fixed = [*point[:i], mpq(1), *point[i + 1 :]]
    for powers, c in polynomial.items():
        line[powers[i]] += int(c) * prod(map(pow, fixed, powers))
    return line[::-1]


def violations(polynomial: Polynomial, relation: Relation, box: Box) -> Iterator[list[RealRoot]]:
    """Points of the box at which the relation is false, from lines parallel to the axes."""
    variables, start = _variables(polynomial), [span.inner() for span in box]
    value = _value(polynomial, start)
    if (value > 0) - (value < 0) not in SIGNS[relation]:
        yield list(map(RealRoot.of, start))
    for i in variables:
        span = box[i]
        others = (
            box[j].probes() if j in variables and j != i else [start[j]] for j in range(len(box))
        )
        for point in islice(product(*others), MOST_LINES):
            line = along(polynomial, i, point)
            xs = list(map(RealRoot.of, span.closed_ends()))
            if span.low is None or span.low != span.high:
                xs += representatives(line, span.low, span.high)
            for x in xs:
                if sign_at(line, x) not in SIGNS[relation]:
                    yield [x if j == i else RealRoot.of(y) for j, y in enumerate(point)]
