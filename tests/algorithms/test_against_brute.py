"""Every fast path gives the passes of brute force, on inputs made to trip floats up."""

import random
from dataclasses import asdict
from itertools import islice
from math import lcm

import numpy as np
import pytest
from algorithms.tricky import KINDS, WEIGHTS

from exactgeo import PointSet, build
from exactgeo.algorithms.engine import kinetic
from exactgeo.algorithms.engine.filter import search as filtered
from exactgeo.algorithms.engine.filter.products import Products
from exactgeo.algorithms.engine.filter.tree import Tree
from exactgeo.algorithms.icp import icp_problem
from exactgeo.algorithms.interface import Pass
from exactgeo.algorithms.kmeans import kmeans_problem
from exactgeo.algorithms.running import PLAIN, reference_steps, steps
from exactgeo.core.tuning import Tuning, tuning

ROUTES = ["products", "tree", "threads", "kinetic", "handover"]


def take_route(patch, route):
    """Small inputs go where large ones would, so that brute force can keep up."""
    small = Tuning(
        few_numbers=0,
        spare_bits=0,
        many_bytes=0,
        cached_floats=16,
        many_points=4 if route == "tree" else 100,
        kept_neighbours=2,
        centre_pair_time=0 if route != "handover" else np.inf,
        thread_time=0.05 if route == "threads" else np.inf,
        few_pairs_in_all=0,
        setup_time=np.inf if route == "kinetic" else 0,
    )
    for name, value in asdict(small).items():
        patch.setattr(tuning, name, value)
    patch.setenv("OMP_NUM_THREADS", "3")
    if route != "kinetic":
        patch.setattr(filtered, "locator", Tree if route == "tree" else Products)
        for kind in (kinetic.CellSearch, kinetic.ColumnSearch):
            patch.setattr(kind, "cost", lambda *_: 0 if route == "handover" else np.inf)


def passes(run, problem):
    """All are drawn before any is read: a step must outlive the later ones."""
    return list(islice(run(problem), 12))


def compare(problem, expected):
    names = ["iteration", "changed", "ties", "tie_count", "converged"]
    if problem.algorithm == "icp":
        names += ["matches", "translation", "next_translation", "potential", "objective"]
    else:
        names += ["labels", "centers", "next_centers", "inertia", "empty_clusters"]
    for step, oracle in zip(passes(steps, problem), expected, strict=True):
        for name in names:
            assert getattr(step, name) == getattr(oracle, name), (name, step.iteration)


def random_icp(kinds, rng, sizes):
    d, n = rng.integers(1, 4), sizes[0]
    source, target = (KINDS[kind](rng, (size, d)) for kind, size in zip(kinds, sizes, strict=True))
    start = PointSet(KINDS[kinds[0]](rng, (1, d)))[0] / 2 if rng.integers(2) else None
    return icp_problem(
        source, target, rng.choice([n, n, n + 3]), start, rng.choice(["first", "last"])
    )


def random_kmeans(kinds, rng, sizes):
    d = rng.integers(1, 4)
    points, centers = (KINDS[kind](rng, (size, d)) for kind, size in zip(kinds, sizes, strict=True))
    weights = WEIGHTS[rng.choice([0, 0, 0, 1, 1, 2, 3, 4, 5])](rng, sizes[0])
    return kmeans_problem(points, centers, weights, rng.choice(["first", "last"]))


def check_routes(kinds, seed):
    rng = np.random.default_rng(seed)
    problems = random_icp(kinds, rng, (12, 14)), random_kmeans(kinds, rng, (24, rng.integers(1, 9)))
    for problem in problems:
        expected = passes(reference_steps, problem)
        compare(problem, expected)
        for route in ROUTES:
            with pytest.MonkeyPatch.context() as patch:
                take_route(patch, route)
                compare(problem, expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_every_route(kind):
    for seed in range(3):
        check_routes((kind, kind), [seed, *kind.encode()])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_sites_of_another_kind(kind):
    other = random.Random(kind).choice(list(KINDS))
    check_routes((kind, other), [*kind.encode()])


def all_nearest(points, sites):
    """As `nearest` for each point, in Python integers, which are quick enough here."""
    unit = lcm(*{int(x.denominator) for row in (*points, *sites) for x in row})
    a, b = (
        np.array([[int(x * unit) for x in row] for row in rows], object) for rows in (points, sites)
    )
    squares = (b * b).sum(axis=1) - (2 * a) @ b.T
    return [tuple(np.flatnonzero(row == row.min()).tolist()) for row in squares]


LARGE = ["gaussian", "tenths", "one ulp off a tie", "offset 1e9", "subnormal", "int64", "1e-400"]


@pytest.mark.parametrize("kind", LARGE)
def test_large_icp_as_users_get_it(kind):
    rng = np.random.default_rng([*kind.encode()])
    source, target = PointSet(KINDS[kind](rng, (330, 4))), KINDS[kind](rng, (480, 4))
    problem = icp_problem(source, target, rng.choice([330, 400]), source[0] - source[1], "last")
    x, before = problem.start, None
    for t, step in enumerate(islice(steps(problem), 7)):
        found = all_nearest([a + x for a in source], list(problem.target))
        oracle = problem.step(t, Pass(problem, x, before, found), PLAIN)
        assert step == oracle
        x, before = oracle.next_translation, oracle.matches
    assert step.potential == oracle.potential


@pytest.mark.parametrize("kind", LARGE)
def test_large_kmeans_as_users_get_it(kind, monkeypatch):
    rng = np.random.default_rng([*kind.encode()])
    points = PointSet(KINDS[kind](rng, (600, 2)))
    weights = WEIGHTS[LARGE.index(kind) % 2](rng, 600)
    problem = kmeans_problem(points, points[:8], weights)
    monkeypatch.setattr(tuning, "cached_floats", 1024)  # as if there were many more points
    compare(problem, passes(reference_steps, problem))


@pytest.mark.parametrize(
    ("family", "parameters"),
    [
        ("icp-chain", {"p": 3, "q": 3, "d": 2}),
        ("icp-paper", {"n": 6}),
        ("kmeans-plane", {"gadgets": 4}),
        ("kmeans-doubling", {"rounds": 2}),
    ],
)
def test_whole_constructions(family, parameters):
    problem = build(family, **parameters).problem
    assert list(steps(problem)) == list(reference_steps(problem))
