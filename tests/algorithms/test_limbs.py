"""Limbs give what Python's integers give."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactgeo.algorithms.engine.exact import least_in_runs, pair_dots, row_dots
from exactgeo.algorithms.engine.limbs import DIGIT, MOST_TERMS, Limbs
from exactgeo.core.lattice import WORD

# Numbers next to a power of 2 have the longest carries.
edgy = st.builds(
    lambda sign, power, off: sign * 2**power + off,
    st.sampled_from([-1, 1]),
    st.sampled_from([0, 17, 18, 35, 36, 52, 53, 54, 71, 72, 200]),
    st.integers(-2, 2),
)
number = edgy | st.integers(-(2**90), 2**90)
matrix = st.lists(number, min_size=6, max_size=6).map(lambda x: np.array(x, object).reshape(3, 2))
bits = st.sampled_from([DIGIT, WORD])


@given(matrix, matrix, matrix, bits)
def test_arithmetic(a, b, c, width):
    x, y, z = (Limbs.of(each, 0, width) for each in (a, b, c))
    assert ((x * y - z) * z + x[0]).objects().tolist() == ((a * b - c) * c + a[0]).tolist()
    assert row_dots(x * y, z).objects().tolist() == (a * b * c).sum(axis=1).tolist()
    assert (x * y).item(2, 1) == a[2, 1] * b[2, 1]


@given(matrix, matrix, st.sampled_from([1, 9]))
def test_pairs_whether_few_or_many(a, b, copies):
    a, i, j = np.tile(a, (copies, 1)), np.array([0, 2]), np.array([1, 1])
    found = pair_dots(Limbs.of(a), Limbs.of(b), i, j).objects()
    assert found.tolist() == (a[i] * b[j]).sum(axis=1).tolist()


@given(matrix, matrix)
def test_the_least_of_each_run(a, b):
    """Adding b and taking it away gives equal numbers different limbs."""
    values, noise, counts = np.append(a, a[::-1]), np.append(b, b * 3), np.array([2, 8, 2])
    limbs = Limbs.of(values + noise, 0, WORD) - Limbs.of(noise)
    runs = np.split(values, counts.cumsum()[:-1])
    assert least_in_runs(limbs, counts).tolist() == [x == min(run) for run in runs for x in run]


@given(matrix, matrix)
def test_floats_are_near_however_much_cancels(a, b):
    found = (Limbs.of(a + b * b, 0, WORD) - Limbs.of(b) * Limbs.of(b)).floats(-7)
    for rounded, exact in zip(found.flat, a.flat, strict=True):
        assert abs(Fraction(rounded) * 2**7 - exact) <= abs(exact) * Fraction(4, 2**53)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5), bits)
def test_any_floats_are_cut_exactly(values, width):
    found = Limbs.of(np.array(values), 1074, width).objects()
    assert found.tolist() == [Fraction(x) * 2**1074 for x in values]


@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.int32, np.int64, np.uint64])
def test_the_ends_of_each_integer_type(kind):
    ends = np.array([np.iinfo(kind).min, np.iinfo(kind).max], kind)
    assert (Limbs.of(ends) * Limbs.of(ends, 0, WORD)).objects().tolist() == [
        int(x) ** 2 for x in ends
    ]


def test_a_long_sum_carries_before_it_could_round():
    step = total = Limbs.of(np.array([2**WORD - 1]), 0, WORD).summed(lambda x: x * 2**15, 2**15)
    for _ in range(99):
        total += step
    assert total.item() == 100 * 2**15 * (2**WORD - 1)
    with pytest.raises(OverflowError):
        step.times(step, np.multiply, MOST_TERMS + 1)
