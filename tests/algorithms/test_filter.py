"""The bounds of docs/filter.md themselves, and what they assume of the libraries."""

import numpy as np
import pytest
from algorithms.tricky import KINDS
from gmpy2 import mpq

from exactgeo import Point, PointSet
from exactgeo.algorithms.engine.candidates import Candidates
from exactgeo.algorithms.engine.exact import as_objects
from exactgeo.algorithms.engine.filter.frame import CAP, CenterFrame, TargetFrame
from exactgeo.algorithms.engine.filter.products import Products
from exactgeo.algorithms.engine.filter.search import FilteredSearch
from exactgeo.algorithms.engine.filter.tree import Tree
from exactgeo.algorithms.engine.sites import Centers, Targets
from exactgeo.algorithms.engine.sums import GroupSums, inner, row_total
from exactgeo.core.lattice import Lattice
from exactgeo.core.tuning import tuning


def check_bounds(frame, unit, points, sites):
    squares = [[p.squared_distance(c) * (unit * frame.scale) ** 2 for c in sites] for p in points]
    rows = np.arange(len(points))
    for locator in (Products(frame), Tree(frame)):
        locator.follow()
        best, upper, lower = locator.locate(rows, np.full(len(rows), -1))
        for row, j, high, low in zip(squares, best, upper.tolist(), lower.tolist(), strict=True):
            assert low <= CAP
            assert high >= CAP or row[j] <= mpq(high) ** 2
            assert high >= CAP or mpq(max(low, 0)) ** 2 <= min(row[:j] + row[j + 1 :])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dimension", [1, 9])
def test_bounds_hold_the_true_distances(kind, dimension, monkeypatch):
    monkeypatch.setattr(tuning, "few_numbers", 0)
    rng = np.random.default_rng([dimension, *kind.encode()])
    points, sites = (PointSet(KINDS[kind](rng, (n, dimension))) for n in (20, 6))
    table, x = Lattice(points), (sites[0] - points[1]) * mpq(1, 3)
    frame = TargetFrame(Targets(table, Lattice(sites), x))
    check_bounds(frame, table.denominator, [p + x for p in points], sites)
    centers = PointSet([(c + sites[0] * 2) / 3 for c in sites])
    check_bounds(CenterFrame(Centers.of(centers, table, None)), table.denominator, points, centers)


def test_bounds_hold_when_bytes_are_read_as_they_are(monkeypatch):
    monkeypatch.setattr(tuning, "many_bytes", 0)
    points = PointSet(np.random.default_rng(0).integers([256] * 20 + [8] * 20, size=(150, 40)))
    table = Lattice(points)
    frame = TargetFrame(Targets(table, Lattice(PointSet(points[:9])), Point([-4] * 40)))
    assert Products(frame).points.bytes.size
    check_bounds(frame, 1, [p + [-4] * 40 for p in points], points[:9])
    sites = PointSet([(points[0] * 2 + p) / 3 for p in points[:9]] + [-points[1]])
    check_bounds(CenterFrame(Centers.of(sites, table, None)), 1, points, sites)


@pytest.mark.parametrize("power", [395, 401, 430, 457, 459, 461, 470])
def test_bounds_hold_around_the_cap_and_the_clamp(power):
    """Far points, far sites and a far shift, which may cancel, among many near ones."""
    far = [sign * n * 2**power for sign in (1, -1) for n in (1, 3, 7)]
    points = PointSet([*range(60), *far])
    sites = PointSet([mpq(x, 3) + 1 for x in (*range(60), *(3 * x for x in far))])
    table = Lattice(points)
    check_bounds(CenterFrame(Centers.of(sites, table, None)), 1, points, sites)
    for x in map(Point, [0, *far[1:5]]):
        frame = TargetFrame(Targets(table, Lattice(sites), x))
        shifted = [p + x for p in points]
        check_bounds(frame, 1, shifted, sites)
        floats = frame.points(slice(None))
        lower = frame.below(abs(frame.placed(floats) - frame.sites.T), abs(floats))
        for place, bounds in zip(shifted, lower.tolist(), strict=True):
            assert all(low <= abs(place[0] - c[0]) for low, c in zip(bounds, sites, strict=True))


def test_a_site_loses_its_own_step_and_the_longest_other():
    table = Lattice(PointSet([0, 99]))
    before, after = (Centers.of(PointSet(x), table, None) for x in ([0, 10, 20], [1, 13, 27]))
    assert CenterFrame(before).move(after, 0) == pytest.approx([8, 10, 10])


@pytest.mark.parametrize(("radius", "loss"), [(1, 1 + 3), (44, 1 + 3), (47, 1 + 7)])
def test_only_a_centre_that_may_be_second_nearest_counts(radius, loss):
    """The centres end at 1, 13 and 107, so the last matters once 106 ≤ 2(radius + 1) + 12."""
    table = Lattice(PointSet([0, 99]))
    before, after = (Centers.of(PointSet(x), table, None) for x in ([0, 10, 100], [1, 13, 107]))
    frame = CenterFrame(before)
    frame.note(np.array([0]), np.array([radius]))
    assert frame.move(after, np.inf)[0] == pytest.approx(loss)


def test_an_outlier_does_not_set_the_scale():
    rng = np.random.default_rng(0)
    points, sites = PointSet(rng.random(30)), PointSet(np.append(rng.random(30), 1.7e308))
    frame = TargetFrame(Targets(Lattice(points), Lattice(sites), Point(0)))
    for locator in (Products(frame), Tree(frame)):
        locator.follow()
        _, upper, lower = locator.locate(np.arange(30), np.full(30, -1))
        assert (upper < lower).all()


def test_bounds_hold_when_indices_take_many_bits():
    rng = np.random.default_rng(0)
    points, sites = PointSet(rng.random(20)), PointSet(9 + rng.random(1000))
    table = Lattice(points)
    check_bounds(CenterFrame(Centers.of(sites, table, None)), table.denominator, points, sites)


def test_a_margin_ends_where_the_shortlist_does():
    table = Lattice(PointSet([0, 9]))
    sites = Centers.of(PointSet([1, 3, 8]), table, None)
    settle = FilteredSearch(sites, last=False)._settle
    best, margins = settle(
        sites, Candidates(*map(np.array, ([0], [2], [2, 0]))), np.array([2.0]), []
    )
    assert best == [0]
    assert 0.99 < margins[0] <= 1


def test_bounds_hold_when_a_long_shift_cancels():
    points = PointSet([[0], [0], [mpq(1, 3)], [mpq(1, 7)]])
    sites = PointSet([*([i] for i in range(5)), *([10**12 + mpq(i, 11)] for i in range(3))])
    table, x = Lattice(points), Point(10**12 + mpq(1, 13))
    frame = TargetFrame(Targets(table, Lattice(sites), x))
    check_bounds(frame, table.denominator, [p + x for p in points], sites)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_this_blas_keeps_full_precision(kind):
    rng, bits = np.random.default_rng(0), np.finfo(kind).nmant + 1
    left, right = rng.integers(2 ** (bits - 7), size=(300, 128)), rng.integers(2, size=(128, 300))
    assert np.array_equal(left.astype(kind) @ right.astype(kind), left @ right)


@pytest.mark.parametrize("top", [255, 2**24 - 1, 2**63 - 1, 1 - 2.0**-53, -(2**63)])
@pytest.mark.parametrize("count", [4095, 70_000])
def test_sums_at_the_top_of_their_range(top, count):
    values = np.full((count, 1), top)
    table, size = Lattice(PointSet(values)), Point(top)[0]
    each = np.arange(count)
    assert table.point(row_total(table, each, each * 0 + 1)) == Point(size * count)
    assert inner(table, table) == size**2 * count
    assert inner(table, table, table) == size**3 * count
    found = GroupSums(table, table, 1, bulk=True).move(each, each * 0 - 1, each * 0)
    assert [as_objects(x).item() for x in found] == [
        (size * table.denominator) ** n * count for n in (2, 1)
    ]
