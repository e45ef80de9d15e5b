"""Quotients and margins, against sympy's own field."""

from operator import add, mul, sub, truediv

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_check.symbolic.margins import bisector, cleared, margin
from proofs_check.symbolic.quotients import Quotient, divided

FIELD, *_ = sympy.field("x y z", sympy.ZZ)
X, Y, Z = FIELD.ring.gens
ONE = FIELD.ring.one
TOPS = [0 * ONE, ONE, -2 * X, (X + 1) * (Y - Z), 2 * (X * X - 1) * Y + 4 * (X + 1), X * Y + 1]
BOTTOMS = [ONE, -2 * ONE, X, 1 - X * X, 6 * X + 6, Y - Z, X * (X + 1)]
fractions = st.tuples(st.sampled_from(TOPS), st.sampled_from(BOTTOMS))


def assert_same(ours, theirs):
    expected = Quotient(theirs.numer.copy(), theirs.denom.copy())
    assert ours == expected and hash(ours) == hash(expected)


@pytest.mark.parametrize("top", TOPS, ids=str)
def test_arithmetic_gives_lowest_terms(top):
    for bottom in BOTTOMS:
        x, reference = divided(top, bottom), FIELD.new(top, bottom)
        assert_same(x, reference)
        assert_same(x**2, reference**2)
        for operation in add, sub, mul, truediv:
            assert_same(operation(x, 3), operation(reference, FIELD(3)))
            for other in (Y, X + 1), (X + 1, X):
                assert_same(operation(x, divided(*other)), operation(reference, FIELD.new(*other)))


@pytest.mark.parametrize("top", TOPS[:2], ids=str)
def test_nothing_is_divided_by_zero(top):
    with pytest.raises(ZeroDivisionError, match="0 for all values"):
        divided(top, ONE) / 0


@settings(max_examples=25)
@given(st.lists(st.tuples(fractions, fractions, fractions), min_size=1, max_size=2))
def test_a_margin_is_the_difference_of_squared_distances(axes):
    point, chosen, rival = ([divided(*x) for x in vector] for vector in zip(*axes, strict=True))
    reference = ([FIELD.new(*x) for x in axis] for axis in axes)
    expected = sum((p - r) ** 2 - (p - c) ** 2 for p, c, r in reference)
    assert_same(margin(cleared(point), bisector(chosen, rival)), FIELD(expected))
