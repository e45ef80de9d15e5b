"""Long runs need few obligations, orders that may change spare none, and limits refuse."""

import math
from contextlib import suppress
from functools import reduce

import pytest
import sympy
from gmpy2 import mpq
from proving.builders import brute_force, line, twice

import exactgeo as eg
from exactgeo.proving import instances


def paper(k):
    return eg.build("icp-paper", n=20, k=k)


def test_a_long_line_needs_fewer_obligations_than_it_takes_iterations():
    proof = eg.prove(paper, k=(1000, None))
    assert proof and len(proof.obligations) < proof.iterations == 441
    assert eg.solve(paper, k=1000).interval == sympy.Interval(62, sympy.oo)
    assert eg.prove(paper, k=(0, None)).status == "refuted"


def passing(x):
    """The point keeps the target 0 until x, which first passes 10 and 20, comes within 1 of it."""
    return eg.Construction([eg.Region("row", [0], [-1, 10, 20, x])])


def test_a_target_that_passes_its_neighbours_is_still_compared():
    assert eg.solve(passing, x=30).interval == sympy.Interval(1, sympy.oo)
    assert eg.prove(passing, x=(1, None))
    dipping = eg.prove(lambda t: passing((t - 500) ** 2), t=(0, None))
    assert dipping.status == "refuted" and abs(dipping.counterexample["t"] - 500) < 1


def turning(x):
    """For x < 10 the translation turns back after its first step, and else it goes straight on."""
    switch = eg.Region("switch", [0], [-20, (x - 10) * 3 / 100 - 20])
    return eg.Construction([eg.Region("pull", [0], [30]), switch])


@pytest.mark.parametrize("value", [5, 15])
def test_solve_agrees_with_exact_runs_where_an_order_changes(value):
    found, choices = eg.solve(turning, x=value), brute_force(turning(mpq(value)))
    for x in range(-30, 50, 2):
        assert (brute_force(turning(mpq(x))) == choices) == (x in found.interval)


def test_the_diameter_bound_and_a_default_height_take_numbers():
    proof = eg.prove(lambda k: twice(k), k=(10, None))
    separation = next(each for each in proof.obligations if each.name == "region separation")
    assert separation.margin.subs("k", 12) == twice(12).proposed.unit
    assert proof.names[sympy.Symbol("rho")].subs("k", 12) == line(12).summary.radius


def catching(t):
    with suppress(eg.LimitError):
        return twice(H=9 + t**201)
    return twice(H=9 + t**2)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda t, u: twice(H=9 + t**201), "degree over 200 in one"),
        (lambda t, u: twice(H=9 + u * t**101 * (t + 1) ** 50 * (t + 2) ** 50), "degree over 200"),
        (lambda t, u: twice(H=9 + (t + 1) ** 51), "power over 50"),
        (lambda t, u: twice(H=9 + (t * u) ** 21), "over 20 in two"),
        (lambda t, u: eg.Construction([eg.Region("r", *cloud(t))]), "1,000,000 pairs"),
    ],
)
def test_past_a_limit(make, words):
    with pytest.raises(eg.LimitError, match=words):
        eg.prove(make, t=(1, 2), u=(1, 2))


def nested(t, depth):
    return reduce(lambda x, _: 1 + x / t, range(depth), t)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda k: eg.Construction([eg.LinearShifter(4000, k), eg.Ballast(1, k)]), "degree over"),
        (lambda k: twice(H=(k + 1) ** 50 * k**151), "degree over"),
        (lambda k: passing(30 + sum(1 / (k + i) for i in range(201))), "degree over"),
        (lambda k: twice(H=nested(k, 2000)), "nested deeper"),
    ],
)
@pytest.mark.parametrize(("ask", "k"), [(eg.prove, (9, None)), (eg.solve, 9)])
def test_a_high_degree_is_refused_before_any_exact_run(make, words, ask, k, monkeypatch):
    monkeypatch.setattr(instances, "EARLY_SECONDS", math.inf)
    monkeypatch.setattr("exactgeo.proving.deciding.ExactRun", None)
    with pytest.raises(eg.LimitError, match=words):
        ask(make, k=k)


def test_a_denominator_that_many_terms_share_counts_once():
    def make(k):
        return passing(30 + sum(1 / (i * k + i) for i in range(1, 300)))

    assert eg.prove(make, k=(9, None))


def test_a_call_on_symbols_that_was_cut_short_is_not_used(monkeypatch):
    def make(x):
        with suppress(Exception):
            return passing(x + 0)
        return passing(30)

    monkeypatch.setattr(instances, "EARLY_SECONDS", -1)
    assert eg.solve(make, x=30).interval == sympy.Interval(1, sympy.oo)


def test_the_trace_is_made_again_where_a_later_sample_runs_longer():
    def make(x):
        return eg.Construction([eg.Region("r", [0], [x if x > 5 else 0])])

    proof = eg.prove(make, x=(0, 100))
    assert (proof.status, proof.iterations) == ("refuted", 1)


def test_a_pole_in_a_default_height_refutes():
    def make(t):
        inner = eg.Construction([eg.LinearShifter(2, 20), eg.Ballast(1 + 1 / t, 20)])
        return eg.Construction([inner, eg.ResetWidget(inner.summary, 20)])

    assert eg.prove(make, t=(0, None)).status == "refuted"


def cloud(t):
    points = [(i, i % 2) for i in range(1001)]
    return points, [*points, (-9 - t, 0)]


def test_a_limit_that_the_function_catches_still_refuses():
    with pytest.raises(eg.InputError, match="degree over 200"):
        eg.prove(catching, t=(1, 2))
