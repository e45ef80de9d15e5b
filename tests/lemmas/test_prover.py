"""The prover accepts what follows from the ranges, and nothing else."""

from itertools import product

import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_check.lemmas.prover import Lemma, Unproved

R = sympy.Rational


def variables():
    lemma = Lemma("test", "")
    k = lemma.at_least("k", 2)
    return lemma, k, lemma.above("p", 0), lemma.between("u", 0, 1 / k), lemma.real("x")


@pytest.mark.parametrize(
    "claim",
    [
        lambda m, k, p, u, x: m.greater("", k - 100),
        lambda m, k, p, u, x: m.greater("", k, 2),
        lambda m, k, p, u, x: m.greater("", u),
        lambda m, k, p, u, x: m.greater("", 1 / k, u),
        lambda m, k, p, u, x: m.greater("", x**2),
        lambda m, k, p, u, x: m.greater("", k - k),
        lambda m, k, p, u, x: m.greater("", -p),
        lambda m, k, p, u, x: m.greater("", p / (1 - k)),
        lambda m, k, p, u, x: m.no_less("", x),
        lambda m, k, p, u, x: m.no_less("", x**3 + 1),
        lambda m, k, p, u, x: m.no_less("", 1 / (k - 2)),
        lambda m, k, p, u, x: m.equal("", (x**2 - 1) / (x - 1), x + 1),
        lambda m, k, p, u, x: m.equal("", k, 2),
        lambda m, k, p, u, x: m.greater("", sympy.sqrt(k)),
        lambda m, k, p, u, x: m.greater("", sympy.Symbol("stranger") ** 2 + 1),
        lambda m, k, p, u, x: m.greater("", k * 0.5),
        lambda m, k, p, u, x: m.greater("", mpq(1, 3)),
        lambda m, k, p, u, x: m.greater("", 1 / 2),
        lambda m, k, p, u, x: m.greater("", -1 / (k - 100)),
        lambda m, k, p, u, x: m.greater("", (k - 100) / (k - 50)),
        lambda m, k, p, u, x: m.real("k"),
        lambda m, k, p, u, x: m.greater("", sympy.I + 1, sympy.I),
        lambda m, k, p, u, x: m.no_less("", sympy.sqrt(x) + 1, sympy.sqrt(x)),
        lambda m, k, p, u, x: m.at_least("y", 1 / x),
    ],
)
def test_refused(claim):
    lemma, *symbols = variables()
    with pytest.raises(Unproved):
        claim(lemma, *symbols)
    assert not lemma.facts


def test_accepted():
    lemma, k, p, u, x = variables()
    lemma.no_less("", k, 2)
    lemma.greater("", p + x**2)
    lemma.no_less("", 1 / k, u)
    lemma.greater("", 1, u)
    lemma.greater("", -p / (1 - k))
    lemma.greater("", 0, lemma.below("b", 0))
    lemma.equal("", (k**2 - 1) / (k - 1), k + 1)
    assert len(lemma.facts) == 7 and lemma.facts[0].latex() == r"k \ge 2"


def test_a_lemma_reports_its_hypotheses_its_facts_and_what_is_on_paper():
    lemma, k, p, _, _ = variables()
    lemma.greater("more", p)
    lemma.no_less("level", k, k)
    lemma.equal("same", k + k, 2 * k)
    lemma.equal("expanded", k * (k + 1), k**2 + k)
    lemma.argued("induction")
    assert list(map(str, lemma.hypotheses)) == ["k >= 2", "p > 0", "u >= 0", "u <= 1/k"]
    assert list(map(str, lemma.facts)) == [
        "more: p > 0",
        "level: k >= k",
        "same: both sides reduce to 2*k",
        "expanded: k*(k + 1) = k**2 + k",
    ]
    assert (lemma.facts[0].latex(), lemma.on_paper) == ("p > 0", ["induction"])


powers = st.tuples(*[st.integers(0, 2)] * 4)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(-2, 4), powers), min_size=1, max_size=3), st.booleans())
def test_whatever_is_proved_holds_at_the_edges_of_the_ranges(terms, strict):
    lemma, *symbols = variables()

    def value(at):
        return sum(c * sympy.prod(x**e for x, e in zip(at, es, strict=True)) for c, es in terms)

    try:
        (lemma.greater if strict else lemma.no_less)("", value(symbols))
    except Unproved:
        return
    for k, p, share, x in product((2, 99), (R(1, 99), 99), (0, R(1, 2), 1), (-9, 0)):
        found = value((k, p, R(share, k), x))
        assert found > 0 if strict else found >= 0
