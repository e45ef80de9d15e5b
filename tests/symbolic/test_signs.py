"""Signs of polynomials, against sympy's own inequalities and against values on a grid."""

from itertools import product

import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_check.symbolic.roots import RealRoot, decimal_between
from proofs_check.symbolic.signs import (
    SIGNS,
    Span,
    _at_lowest_end,
    _by_completing_a_square,
    _by_factors,
    along,
    by_coefficients,
    holds,
    negated,
    violations,
)

RING, X, Y = sympy.ring("x y", sympy.ZZ)
end = st.none() | st.integers(-2, 2).map(mpq)
spans = st.builds(Span, end, end, st.booleans(), st.booleans()).filter(
    lambda s: s.low is None or s.high is None or s.low < s.high
)
relations = st.sampled_from(list(SIGNS))
small = st.integers(-2, 2)


def as_interval(span):
    low = -sympy.oo if span.low is None else int(span.low)
    high = sympy.oo if span.high is None else int(span.high)
    return sympy.Interval(low, high, span.low_open, span.high_open)


def sign(polynomial, *point):
    return sympy.sign(polynomial.as_expr(*point).expand())


@settings(max_examples=150)
@given(st.lists(st.tuples(small, small, small), max_size=3), small, relations, spans)
def test_one_variable_is_decided_completely(factors, scale, relation, span):
    polynomial = scale * RING.one
    for a, b, c in factors:
        polynomial *= a * X**2 + b * X + c
    poly = sympy.Poly(polynomial.as_expr(), sympy.Symbol("x"))
    true_on = sympy.Union(*sympy.solve_poly_inequality(poly, "==" if relation == "=" else relation))
    box = [span, Span()]
    truth = (as_interval(span) - true_on).is_empty
    assert holds(polynomial, relation, box) == truth
    witness = next(violations(polynomial, relation, box), None)
    assert (witness is None) == truth
    if witness:
        x = witness[0].to_sympy()
        assert x in as_interval(span) and sign(polynomial, x, 0) not in SIGNS[relation]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(small, small, small, st.integers(1, 2)), max_size=3),
    small,
    relations,
    spans,
    spans,
)
def test_what_holds_in_two_variables_holds_on_a_grid(factors, shift, relation, first, second):
    polynomial = RING.one
    for a, b, c, times in factors:
        polynomial *= (a * X + b * Y + c) ** times
    polynomial += shift
    if holds(polynomial, relation, [first, second]):
        grid = [-99, *(sympy.Rational(i, 2) for i in range(-4, 5)), 99]
        inside = ([x for x in grid if x in as_interval(span)] for span in (first, second))
        assert {sign(polynomial, *point) for point in product(*inside)} <= SIGNS[relation]


def test_subdivision_proves_what_coefficients_and_squares_do_not():
    box = [Span(mpq(0), mpq(1))] * 2
    bowl = 100 * ((2 * X - 1) ** 4 + (3 * Y - 1) ** 4)
    assert holds(bowl + 1, ">", box) and not holds(bowl, ">", box)
    assert not holds(10**9 * bowl - 1, ">=", box)


CUBE, U, V, W = sympy.ring("u v w", sympy.ZZ)
HALF = Span(mpq(1, 2), mpq(3, 2))


@pytest.mark.parametrize(
    ("polynomial", "first", "strictly", "weakly"),
    [
        (U + V + W - 1, HALF, True, True),
        (4 * U**2 + 2 * V - 2 * W + 1, HALF, False, True),  # 0 at one corner
        (4 * U**2 + 2 * V - 2 * W + 1, HALF._replace(low_open=True), True, True),
        (4 * U**2 + 2 * V - 2 * W + 1, HALF._replace(high_open=True), False, True),
        (4 * U**2 + 2 * V - 2 * W, HALF, False, False),
        (1 - 2 * U + 2 * V + 2 * W, HALF, False, True),
        (100 * (U - 1) ** 2 + V + W - 2, HALF, False, False),  # least between the ends
        (100 * (4 * U - 3) ** 2 + V + W - 2, HALF, False, False),
        (100 * (U - 1) ** 3 + V + W - 1, HALF, False, False),  # it rises, but not in the middle
        (9 * U * (V - W) + 13, HALF, False, False),  # the slope in u depends on the others
        (9 * U * (V - W) + 14, HALF, True, True),
        (V + W + 9 - U, Span(mpq(0)), False, False),
    ],
)
def test_a_variable_is_fixed_only_at_an_end_where_the_value_is_least(
    polynomial, first, strictly, weakly
):
    box = [first, HALF, HALF]
    assert (holds(polynomial, ">", box), holds(polynomial, ">=", box)) == (strictly, weakly)


@pytest.mark.parametrize(("rest", "way"), [(V + W, 1), (V + W, -1), (V * W * (2 * U - 1) ** 2, 1)])
def test_an_open_end_will_do_for_a_weak_relation(rest, way):
    polynomial, box = way * (2 * U - 1) ** 2 + rest, [HALF._replace(low_open=True), HALF, HALF]
    assert _at_lowest_end(polynomial, False, box).degree(U) <= 0


def test_many_bounded_variables_are_decided():
    ring, *xs = sympy.ring([f"x{i}" for i in range(12)], sympy.ZZ)
    square, box = sum(xs, ring.zero) ** 2 - 36, [HALF] * 12
    assert holds(square, ">=", box) and not holds(square, ">", box)


SQUARE = [Span(mpq(0), mpq(1))] * 2
DIP = (7 * X - 2) ** 2 + (7 * Y - 3) ** 2  # 0 at one point, which is on no line that is searched


@pytest.mark.parametrize(
    ("polynomial", "relation", "truth"),
    [
        (DIP, ">=", True),
        (DIP, ">", False),
        (DIP, "!=", False),
        (10**9 * DIP - 1, ">=", False),
        (10**9 * DIP + 1, ">", True),
        ((7 * X - 2 - Y) ** 4 * (Y + 1), ">=", True),
        ((7 * X - 2 - Y) ** 4 * (Y + 1), ">", False),
        ((7 * X - 2 - Y) ** 4 * (Y - 2) * (X - 2), ">=", True),
        ((2 * X - 1) ** 2 * (2 * Y - 1) ** 4 * (Y - 2), ">=", False),
        ((X + 1) * (9 * Y - 1), ">=", False),
        ((X + 1) * (9 * Y - 1) ** 3, ">=", False),
        (-((2 * X - 1) ** 2) * (Y + 1), ">=", False),
    ],
)
def test_a_near_miss_in_two_variables(polynomial, relation, truth):
    assert holds(polynomial, relation, SQUARE) == truth


def test_a_zero_on_a_cut_is_not_lost():
    assert not holds((2 * X - 1) ** 4 + (2 * Y - 1) ** 4, ">", SQUARE)
    assert not holds((4 * X - 1) ** 4 + (4 * Y - 1) ** 4, ">", SQUARE)


@given(spans)
def test_a_span_is_cut_inside(span):
    assert span.middle() in as_interval(span._replace(low_open=True, high_open=True))


@pytest.mark.parametrize("relation", SIGNS)
def test_a_negation_holds_just_where_the_relation_fails(relation):
    for value in -1, 0, 1:
        other, opposite = negated(value, relation)
        assert (other in SIGNS[opposite]) != (value in SIGNS[relation])


def test_coefficients_do_not_overlook_a_zero_or_an_odd_power():
    line, inside = Span(), Span(mpq(0), mpq(1), True, True)
    assert not holds(X**2, ">", [line, line]) and not holds(X**3, ">=", [line, line])
    assert not holds(X * Y, ">", [SQUARE[0], inside]) and holds(X * Y, ">", [inside, inside])


@pytest.mark.parametrize(
    ("polynomial", "truth"),
    [
        ((X - Y) ** 2 * (X + 1), True),
        ((X - Y) ** 2 * (X - 2) * (Y - 2), True),
        ((X - Y) ** 2 * (X - 2), False),
        ((X - Y) ** 2 * (9 * X - 1), False),
    ],
)
def test_each_factor_that_is_not_squared_needs_a_sign(polynomial, truth):
    assert _by_factors(polynomial, ">=", SQUARE) == truth


def test_a_squared_factor_must_not_vanish_for_a_strict_relation():
    assert _by_factors((X - Y + 2) ** 2 * (X + 1), ">", SQUARE)
    assert not _by_factors((X - Y + 1) ** 2 * (X + 1), ">", SQUARE)


def test_a_completed_square_must_open_upwards():
    assert _by_completing_a_square((X - Y) ** 2 + 1, ">", SQUARE)
    assert not _by_completing_a_square(-((X - Y) ** 2) - 1, ">", SQUARE)


@pytest.mark.parametrize(
    ("polynomial", "relation", "truth"),
    [
        ((X**2 - 2) ** 2, ">", False),  # 0 at irrationals alone
        ((X**2 - 2) ** 2, ">=", True),
        (10**200 * (X**2 - 2) ** 2 + 1, ">", True),  # too near 0 for subdivision
        (X**2 + 1, "!=", True),
        ((X - Y) ** 2, ">=", True),  # 0 at the first point that is tried
    ],
)
def test_a_near_miss_on_the_whole_line(polynomial, relation, truth):
    assert holds(polynomial, relation, [Span(), Span()]) == truth


@pytest.mark.parametrize(
    ("polynomial", "span", "truth"),
    [
        (X**2 + 1, Span(), True),
        (X**2, Span(), False),
        (X, Span(mpq(0), None, True), True),
        (X, Span(mpq(0)), False),
        (-X, Span(None, mpq(0), high_open=True), True),
        (-X, Span(None, mpq(0)), False),
        (1 - X, Span(mpq(0), mpq(1), high_open=True), True),
        (1 - X, Span(mpq(0), mpq(1)), False),
    ],
)
def test_coefficients_alone_tell_an_open_end_from_a_closed_one(polynomial, span, truth):
    assert by_coefficients(polynomial, True, [span, Span()]) == truth


def test_a_line_has_each_other_variable_at_its_own_value():
    polynomial, point = U + 10 * V + 100 * W + U * V * W, [mpq(2), mpq(3), mpq(5)]
    assert [along(polynomial, i, point) for i in range(3)] == [[16, 530], [20, 502], [106, 32]]
    assert (along(V, 0, point), along(CUBE.zero, 0, point)) == ([3], [0])


def witnesses(polynomial, relation, box):
    return [tuple(x.to_sympy() for x in at) for at in violations(polynomial, relation, box)]


def test_a_violation_is_found_in_a_corner_and_in_a_span_of_one_point():
    assert witnesses(2 - X - Y, ">", SQUARE) == [(1, 1)] * 2
    assert set(witnesses(X, ">", [Span(mpq(0), mpq(0)), Span(mpq(1), mpq(1))])) == {(0, 1)}


def test_a_variable_that_is_absent_is_not_varied():
    assert len(witnesses(X, ">", SQUARE)) == 1


@pytest.mark.parametrize(
    ("low", "high", "between"),
    [(None, None, 0), (None, "-21/2", -11), ("21/2", None, 11), (0, 9, 1), (0, 1, "1/10")],
)
def test_a_number_between_two_is_short(low, high, between):
    ends = (None if end is None else RealRoot.of(mpq(end)) for end in (low, high))
    assert decimal_between(*ends) == mpq(between)


def test_an_unbounded_span_is_probed_far_out():
    assert min(Span().probes()) < -(10**5) and max(Span().probes()) > 10**5
