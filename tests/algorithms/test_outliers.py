"""Far outliers, at sizes around the cap on the filter's bounds and the clamp on its coordinates."""

import numpy as np
import pytest
from algorithms.test_against_brute import compare, passes, take_route
from algorithms.test_seeding import by_definition
from gmpy2 import mpq

from exactgeo import Point, PointSet, certified_radius, kmeans
from exactgeo.algorithms.engine import seed_draws
from exactgeo.algorithms.engine.rigid import Matcher
from exactgeo.algorithms.engine.seed_draws import winners
from exactgeo.algorithms.icp import icp_problem
from exactgeo.algorithms.kmeans import kmeans_problem
from exactgeo.algorithms.motions import Motion
from exactgeo.algorithms.running import reference_steps

pytestmark = pytest.mark.filterwarnings("error")

POWERS = [52, 399, 402, 445, 459, 462, 520]


def scattered(rng, count, power):
    """Rows on a small grid. The last three are far off, and too few to set the scale."""
    rows = rng.integers(-6, 7, (count, 2)).astype(object)
    rows[-3:] += rng.integers(-4, 5, (3, 2)).astype(object) << power
    return PointSet(rows)


@pytest.mark.parametrize("route", ["products", "tree"])
@pytest.mark.parametrize("power", POWERS)
def test_runs_with_far_points_sites_and_starts(power, route, monkeypatch):
    take_route(monkeypatch, route)
    rng = np.random.default_rng(power)
    points, sites = scattered(rng, 26, power), scattered(rng, 26, power)
    for problem in (
        icp_problem(points, sites, start=sites[-1] - points[-1]),
        icp_problem(points, sites, start=sites[0] - points[-1]),
        kmeans_problem(points, sites[-6:]),
        kmeans_problem(points[:-3], sites[-3:]),
    ):
        compare(problem, passes(reference_steps, problem))


@pytest.mark.parametrize("route", ["products", "tree"])
def test_clamping_may_reverse_the_order_of_two_sites(route, monkeypatch):
    take_route(monkeypatch, route)
    centers = [[2**500, 0], [2**470, 2**470]]
    problem = kmeans_problem([[i, 0] for i in range(9)], centers)
    compare(problem, passes(reference_steps, problem))


@pytest.mark.parametrize("power", POWERS)
def test_rigid_matches_within_a_far_cut_off(power):
    rng = np.random.default_rng(power)
    source, target = scattered(rng, 26, power), scattered(rng, 26, power)
    for reach in (5, 2**power, 3 * 2**power):
        matcher = Matcher(source, target, mpq(reach), last=False)
        for x, y in (target[0] - source[0], target[-1] - source[-1], target[0] - source[-1]):
            found = matcher.matching(Motion([Point(1, 0, x), Point(0, 1, y)])).targets
            for a, j in zip(source, found.tolist(), strict=True):
                squares = [(a + Point(x, y)).squared_distance(b) for b in target]
                assert j == (squares.index(min(squares)) if min(squares) <= reach**2 else -1)


@pytest.mark.parametrize("power", POWERS)
def test_draws_among_far_rows(power):
    points = scattered(np.random.default_rng(power), 26, power)
    for sixteenths in range(16):
        shares = [mpq(0), mpq(sixteenths, 16), mpq(1, 2)]
        expected = by_definition(points, None, shares, True)
        assert list(winners(points, None, shares, True)) == expected


def test_a_clamped_row_has_its_whole_mass():
    points = PointSet([*range(26), 2**399, 2**1000])
    assert list(winners(points, None, [mpq(0), mpq(1, 2**200)], True)) == [0, 27]


def test_rows_within_a_few_ulps_of_a_middle_that_is_not_0(monkeypatch):
    take_route(monkeypatch, "products")
    near = [50_000 + mpq(i, 7 << 37) for i in range(-20, 21)]
    problem = kmeans_problem([*range(49_980, 50_000), *near, *range(50_001, 50_021)], near[2::9])
    compare(problem, passes(reference_steps, problem))


def test_the_radius_of_weighted_points_does_not_depend_on_where_they_lie():
    rng = np.random.default_rng(0)
    points, weights = rng.integers(2**30, size=(600, 2)), rng.random(600)
    near, far = (kmeans(x, x[:10], weights=weights) for x in (points, points + 2**50))
    assert certified_radius(far) == pytest.approx(certified_radius(near), rel=0.01)


def test_a_gap_too_large_for_a_float():
    radius = certified_radius(kmeans([0, 1e-10, 2e-10, 3e-10], [0, 1e308]))
    assert 2e307 < radius <= 2.5e307


def test_copies_of_a_drawn_outlier_leave_the_later_draws_to_floats(monkeypatch):
    values = np.random.default_rng(0).normal(size=(500, 3))
    values[50::97] = -3.4e38
    points, shares = PointSet(values), [mpq(n, 7) for n in range(1, 7)]
    monkeypatch.delattr(seed_draws, "_distances")
    assert list(winners(points, None, shares, True)) == by_definition(points, None, shares, True)
