"""Bounds that depend on earlier variables, poles, and the divisors that expressions remember."""

import pytest
import sympy

from proofs_check.symbolic.domain import Domain, Variable
from proofs_check.symbolic.expressions import Expression, Unproved

S, (x, y) = sympy.S, sympy.symbols("x y")
FIRST, TINY = Variable(x, S(1), S(2)), S("1/1000")


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize(("low", "high"), [(x, None), (None, x), (x, 3 * x), (S(0), x)])
def test_a_variable_reaches_its_bounds_and_no_further(low, high, is_open):
    domain = Domain([FIRST, Variable(y, low, high, is_open, is_open)])
    for room in [y - end for end in [low] if end is not None] + [end - y for end in [high] if end]:
        value = domain.quotient(room)
        assert domain.holds(value, ">=") and domain.holds(value, ">") == is_open
        assert not domain.holds(domain.quotient(room - TINY), ">=")
        at = next(domain.violations(domain.quotient(room - TINY), ">="))
        assert 0 <= room.subs(at) < TINY and (room.subs(at) > 0 or not is_open)
    assert sympy.cancel(domain.quotient(y).numer.as_expr(*domain.coordinates())) == y


@pytest.mark.parametrize("form", [1 / (2 * x - 3) ** 2, 1 / (x - 1), 1 / (2 * x - 3)])
def test_nothing_holds_at_a_pole(form):
    domain = Domain([FIRST])
    assert not domain.holds(domain.quotient(form), ">=")
    poles = [at for at in domain.violations(domain.quotient(form), ">=") if not (1 / form).subs(at)]
    assert poles


def test_an_expression_remembers_each_divisor():
    a, b = Expression(x), Expression.of(1 / y)
    assert ((a / a + b).form, (a / a + b).divisors) == (1 + 1 / y, {x, y})
    assert ((-(a**-2)).form, (a**-1).divisors, (a**0).divisors) == (-1 / x**2, {x}, set())
    assert ((a * a / 2).divisors, (a / 0).divisors) == (set(), {0})


@pytest.mark.parametrize(
    "misuse", [float, bool, lambda a: a == 0, lambda a: a + 0.5, lambda a: a**0.5]
)
def test_an_expression_refuses_what_is_not_exact_arithmetic(misuse):
    with pytest.raises(Unproved):
        misuse(Expression(x))


def test_an_expression_has_no_square_root():
    with pytest.raises(Unproved):
        Expression(x) ** S.Half
