"""Bounds that depend on earlier variables, poles, and the divisors that expressions remember."""

import pytest
import sympy
from gmpy2 import mpq

from proofs_check.symbolic.domain import Domain, Variable, unnamed
from proofs_check.symbolic.expressions import Expression, Named, Unproved, evaluate
from proofs_check.symbolic.signs import Span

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


def test_whole_powers_and_names_have_their_values():
    assert [(Expression(x) ** n).form for n in (1, 2)] == [x, x**2]
    assert (Expression(x) ** 1).divisors == set()
    name, once = Named(y, x + 1), sympy.Pow(x, 1, evaluate=False)
    assert [evaluate(form, {x: S(3)}, S.One) for form in (name**2, once)] == [16, 3]
    assert (str(name), unnamed(2 * name), name * x) == ("y", 2 * x + 2, x * name)
    assert name.is_commutative


def test_an_end_belongs_unless_it_is_said_to_be_open():
    assert Variable(x, S(0), y).hypotheses == [x >= 0, x <= y]
    assert Variable(x, S(0), y, True, True).hypotheses == [x > 0, x < y]


def test_a_domain_is_narrowed_in_terms_of_the_variable_itself():
    upper = Domain([FIRST]).narrowed(Span(mpq(3, 2), mpq(2)))
    assert upper.holds(upper.quotient(2 - x), ">=")
    assert not upper.holds(upper.quotient(x - S("3/2")), ">")


def test_a_violation_beside_a_pole_is_one():
    domain, form = Domain([FIRST]), -9 / (2 * x - 3)
    found = [at[x] for at in domain.violations(domain.quotient(form), ">")]
    assert min(found) == S("3/2") < max(found)


@pytest.mark.parametrize(("low", "high"), [(1 / (x - 1), None), (x, 3 - x), (x + 2, 5 - x)])
def test_no_violation_is_given_where_a_bound_has_a_pole_or_bounds_cross(low, high):
    domain = Domain([FIRST, Variable(y, low, high)])
    found = [at[x] for at in domain.violations(domain.quotient(-x * y), ">")]
    assert found and all(at > 1 if high is None else at <= S("3/2") for at in found)
