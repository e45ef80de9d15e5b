"""A Reset Chain on symbols: its rounded heights become variables that cover their true values."""

import dataclasses
import math
import pickle
from functools import cache

import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st
from proving.builders import brute_force, line

import exactgeo as eg
from exactgeo.constructions.families.icp_chain import smaller_root
from exactgeo.proving import heights
from exactgeo.proving.instances import ExactRun, SymbolicRun
from exactgeo.proving.values import form_of
from proofs_check.symbolic.domain import unnamed
from proofs_check.symbolic.signs import Span


def chained(k=20, early="1/2", p=1, q=1, late=0):
    """The chain is tuned for a run that ends `late` last steps past the true end."""
    inner = line(k, early)
    summary = inner.summary
    told = dataclasses.replace(summary, end=summary.end + eg.Point(late * summary.gap))
    return eg.Construction([inner, eg.ResetChain(told, k, p, q)])


@cache
def proved(p, q):
    def make(k, early):
        return chained(k, early, p, q)

    proof = eg.prove(make, k=(12, None), early=("1/100", 1))
    assert proof and proof.iterations == (p * q + 1) * 6 + 2 * p * q
    return brute_force(make(**proof.sample))


@pytest.mark.parametrize(("p", "q"), [(2, 1), (1, 2)])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(k=st.integers(12, 40) | st.integers(12, 10**30), early=st.integers(1, 100))
def test_draws_from_a_proved_range_agree_with_brute_force(p, q, k, early):
    assert brute_force(chained(k, mpq(early, 100), p, q)) == proved(p, q)


def test_the_true_values_are_in_the_box_and_rewriting_keeps_each_margin(monkeypatch):
    def make(k):
        return chained(k, q=2)

    def derived():
        run = SymbolicRun(ExactRun(make, {"k": mpq(13)}), {"k": Span(mpq(12))})
        return run, run.requirements(run.domain)

    def margins(run, requirements, k):
        at = {sympy.Symbol("k"): sympy.Integer(k)}
        for symbol, meaning in run.trace.meanings.items():
            at[symbol] = meaning.xreplace(at)
        for each in run.domain.variables:
            assert all(unnamed(h).xreplace(at) for h in each.hypotheses)
        point = [mpq(str(x.xreplace(at))) for x in run.domain.coordinates()]

        def value(polynomial):
            return sum(int(c) * math.prod(map(pow, point, p)) for p, c in polynomial.items())

        return [mpq(value(r.value.numer), value(r.value.denom)) for r in requirements]

    rewritten = derived()
    monkeypatch.setattr(heights.Identities, "applied", lambda _, value: value)
    raw = derived()
    assert not all(raw[0].domain.holds(r.value, r.relation) for r in raw[1])
    for k in 12, 97, 10**9:
        assert margins(*rewritten, k) == margins(*raw, k)


def test_a_mistuned_chain_is_proved_only_as_far_as_any_rounding_would_work():
    def make(late):
        return chained(late=late)

    assert eg.prove(make, late=("-1/5", "1/4"))
    assert eg.prove(make, late=(0, "26/100")).status == "undecided"
    wrong = eg.prove(make, late=(0, "3/4"))
    assert (wrong.status, wrong.failure.name) == ("refuted", "trigger fires")
    assert len(brute_force(make(**wrong.counterexample))) != wrong.iterations + 1
    with pytest.raises(eg.InputError, match=r"height of the Reset Chain.*use prove"):
        eg.solve(make, late=0)


@pytest.mark.parametrize("height", [mpq(9, 2), 15])
def test_a_height_outside_its_range_fails_a_premise(height):
    k, u, c, gap = 11, mpq(7040), mpq(70400), mpq(1, 121)
    assert min(heights.premises(k, u, c, gap, 10)) >= 0
    assert not heights.LOW <= smaller_root(k, u, c, gap) / height <= heights.HIGH
    assert min(heights.premises(k, u, c, gap, height)) < 0


def test_the_least_k_and_a_margin_in_k_alone():
    assert eg.prove(lambda k: chained(k), k=(10, None)).counterexample == {"k": 10}
    found = pickle.loads(pickle.dumps(eg.solve(lambda k: chained(k), k=20)))
    assert found.interval == sympy.Interval(11, sympy.oo)
    fires = next(o for o in found.obligations if o.title.startswith("trigger fires (Reset Chain"))
    built = chained(31)
    problem, x = built.problem, built.run(fires.iteration).last.state
    place = problem.source[fires.point] + x
    far, near = ((place - problem.target[j]).squared_norm() for j in (fires.rival, fires.chosen))
    assert fires.margin.subs("k", 31) == form_of(far - near)


def test_a_longer_chain_and_a_second_one_are_refused():
    def stacked(k):
        return eg.Construction([inner := chained(k), eg.ResetChain(inner.summary, k, 1, 1)])

    for make in stacked, lambda k: chained(k, q=3):
        with pytest.raises(eg.InputError, match="one Reset Chain, with q ≤ 2"):
            eg.prove(make, k=(20, None))
