"""Every fast path gives the passes of brute force, on inputs made to trip floats up."""

import random
from itertools import islice

import numpy as np
import pytest
from runs.tricky import KINDS, WEIGHTS

from exactgeo import PointSet
from exactgeo.problems import icp_problem, kmeans_problem
from exactgeo.runs import brute, fast, kinetic, search, sums, tables
from exactgeo.runs.filter import locators
from exactgeo.runs.filter import search as filtered

ROUTES = ["products", "tree", "kinetic", "handover"]


def take_route(patch, route):
    """Small inputs go where large ones would, so that brute force can keep up."""
    patch.setattr(tables, "_SMALL", 0)
    patch.setattr(tables, "_LATTICE_BITS", 0)
    patch.setattr(locators, "_BLOCK", 16)
    patch.setattr(locators, "_MANY", 4)
    patch.setattr(locators, "_FEW_PAIRS", 20)
    patch.setattr(search, "_START", np.inf if route == "kinetic" else 0)
    if route != "kinetic":
        patch.setattr(filtered, "locator", locators.Tree if route == "tree" else locators.Products)
        for kind in (kinetic.CellSearch, kinetic.ColumnSearch):
            patch.setattr(kind, "cost", lambda *_: 0 if route == "handover" else np.inf)
    if route == "tree":
        patch.setattr(sums, "_HELD", 0)
        patch.setattr(locators, "_KEPT", 2)


def compare(problem, passes=12):
    icp = problem.algorithm == "icp"
    expected = list(islice((brute.icp_steps if icp else brute.kmeans_steps)(problem), passes))
    # All are drawn before any is read: a step must outlive the later ones.
    found = list(islice((fast.icp_steps if icp else fast.kmeans_steps)(problem), passes))
    names = ["iteration", "changed", "ties", "tie_count", "converged"]
    if icp:
        names += ["matches", "translation", "next_translation", "potential", "objective"]
    else:
        names += ["labels", "centers", "next_centers", "inertia", "empty_clusters"]
    for step, oracle in zip(found, expected, strict=True):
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
    weights = WEIGHTS[rng.choice([0, 0, 0, 1, 1, 2, 3])](rng, sizes[0])
    return kmeans_problem(points, centers, weights, rng.choice(["first", "last"]))


def check_routes(kinds, seed):
    rng = np.random.default_rng(seed)
    problems = random_icp(kinds, rng, (12, 14)), random_kmeans(kinds, rng, (24, rng.integers(1, 9)))
    for route in ROUTES:
        with pytest.MonkeyPatch.context() as patch:
            take_route(patch, route)
            for problem in problems:
                compare(problem)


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
