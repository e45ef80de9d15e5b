"""A comparison is left out only if it follows from the others, for all values in the domain."""

import pytest
import sympy
from gmpy2 import mpq

from proofs_check.symbolic import runs
from proofs_check.symbolic.domain import Domain, Variable
from proofs_check.symbolic.implied import comparisons, straight_passes
from proofs_check.symbolic.runs import RegionRows, SymbolicIcp, SymbolicLloyd, TooManyComparisons
from proofs_check.symbolic.signs import Span

S, t = sympy.S, sympy.Symbol("t")
DOMAIN = Domain([Variable(t, S(0), S(1))])


def forms(rows):
    return [[S(x) for x in (row if isinstance(row, tuple) else [row])] for row in rows]


def vectors(rows):
    return [tuple(map(DOMAIN.quotient, row)) for row in forms(rows)]


@pytest.mark.parametrize(
    ("states", "straight"),
    [
        ([0, 1, 2 + t, 4], {1, 2}),
        ([0, 1 / (t - 2), -3], {1}),
        ([(t, 0), (t, 1), (t, 2)], {1}),
        ([0, 1, 2, 1, 0], {1, 3}),  # it turns back
        ([0, 1, 1, 1, 0], set()),  # it rests before it does
        ([0, 1, 1 + t - S("1/1000")], set()),  # it turns back for a few values
        ([0, 1, 1 + 1 / (2 * t - 1) ** 2], set()),  # a pole
        ([(0, 0), (1, 0), (1, 1)], set()),  # a corner
        ([(0, 0), (1, t), (2, 0)], set()),  # straight on the first axis alone
    ],
)
def test_a_pass_is_straight_only_if_the_state_keeps_its_heading(states, straight):
    assert straight_passes(DOMAIN, vectors(states)) == straight


@pytest.mark.parametrize(
    ("labels", "passes"),
    [
        ([0, 0, 0, 0, 0], [0, 3, 4]),
        ([1, 0, 0, 0, 0], [0, 1, 3, 4]),
        ([0, 0, 0, 1, 1], [0, 2, 3, 4]),
    ],
)
def test_a_choice_is_compared_where_it_begins_and_ends(labels, passes):
    targets, choices = dict(enumerate(vectors([0, 1]))), [[j] for j in labels]
    found = comparisons(DOMAIN, [0], targets, choices, straight={1, 2})
    assert list(found) == [(when, 0, 1 - labels[when]) for when in passes]


@pytest.mark.parametrize(
    ("targets", "rivals"),
    [
        ([0, 2, 4 + t, 6], [1]),
        ([4, 9, 0, 2, 5 + t], [3, 4]),
        ([(t, 6), (t, 4), (t, 0)], [1]),
        ([0, 2, 3 - t], [1, 2]),  # two targets meet at one end of the range
        ([0, 2, 1 + 2 * t], [1, 2]),  # they change places
        ([0, 0, 0], [1, 2]),
        ([(0, 0), (2, 0), (2, 1)], [1, 2]),
        ([(0, 0), (2, 9 * t), (3, 0)], [1, 2]),
    ],
)
def test_only_targets_in_a_row_are_compared_with_their_neighbours_alone(targets, rivals):
    found = comparisons(DOMAIN, [0], dict(enumerate(vectors(targets))), [[0]], set())
    assert [rival for _, _, rival in found] == rivals


def test_a_run_is_compared_at_both_ends_of_a_straight_stretch_and_not_between():
    whole = [RegionRows("all", "free", [0, 1], range(5))]
    given = SymbolicIcp(forms([0, 0]), forms(range(5)), S(2), [S(0)], "first", whole)
    found = given.requirements(DOMAIN, [[j, 0] for j in range(1, 5)])
    assert [each.iteration for each in found if each.point == 1] == [0, 3]


def test_signs_carry_over_only_to_where_they_hold():
    at_zero = DOMAIN.narrowed(Span(mpq(0), mpq(0)))
    assert [at_zero.sign(at_zero.quotient(form)) for form in (2 * t - 1, t)] == [-1, 0]
    assert DOMAIN.narrowed(Span(mpq(1, 4), mpq(1, 2), high_open=True)).has_signs_of(at_zero)
    assert not DOMAIN.narrowed(Span(mpq(0), mpq(1, 2))).has_signs_of(at_zero)
    assert not DOMAIN.narrowed(Span(mpq(1), mpq(1))).has_signs_of(at_zero)


def test_too_many_comparisons_are_refused_and_long_formulas_count_for_more(monkeypatch):
    def icp(x):
        regions = [RegionRows(name, "free", [i], [2 * i, 2 * i + 1]) for i, name in enumerate("ab")]
        sets = forms([0, 99]), forms([0, x, 99, 100])
        return SymbolicIcp(*sets, S(2), [S(0)], "first", regions, S(1)), [[0, 2]] * 2

    def one_region(x):
        whole = [RegionRows("all", "free", [0, 1], [0, 1])]
        given = SymbolicIcp(forms([0, 0]), forms([0, x]), S(2), [S(0)], "first", whole)
        return given, [[0, 0]] * 2

    def lloyd(x):
        given = SymbolicLloyd(forms([0, x]), [S(1)] * 2, forms([0, 1]), "first", ["all"] * 2)
        return given, [[0, 1]] * 2

    def is_refused(given, choices, most):
        monkeypatch.setattr(runs, "MOST_COMPARISONS", most)
        try:
            return not list(given.requirements(DOMAIN, choices))
        except TooManyComparisons:
            return True

    for make in icp, one_region, lloyd:
        assert [is_refused(*make((1 + t) ** 4), most) for most in (3, 4)] == [True, False]
        assert [is_refused(*make((1 + t) ** 9), most) for most in (7, 8)] == [True, False]
    assert is_refused(lloyd(t)[0], [[0, 1]] * 3, 5)
