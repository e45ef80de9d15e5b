"""Every fast path gives the passes of brute force, on inputs made to trip floats up."""

import random
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from gmpy2 import mpq

from exactgeo import PointSet
from exactgeo.problems import icp_problem, kmeans_problem
from exactgeo.runs import brute, fast, search, tables
from exactgeo.runs.filter import locators
from exactgeo.runs.filter import search as filtered


def grid(rng, shape):
    return rng.integers(-3, 4, shape)


def objects(values, change):
    return [[change(int(x)) for x in row] for row in values]


def unrelated(rng, shape):
    pick = random.Random(int(rng.integers(2**32))).getrandbits
    return objects(grid(rng, shape), lambda x: x + (pick(2) == 0) * Fraction(1, 1 + pick(3000)))


# Each gives a table of numbers of this shape. Most lie on or next to a grid, so ties abound.
KINDS = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32),
    "ties": grid,
    "bytes": lambda rng, shape: (rng.integers(0, 6, shape) * 51).astype(np.uint8),
    "duplicates": lambda rng, shape: rng.integers(0, 2, shape) / 3,
    "all equal": lambda rng, shape: np.full(shape, 0.1),
    "tenths": lambda rng, shape: grid(rng, shape) * 0.1,
    "decimals": lambda rng, shape: PointSet.scaled(grid(rng, shape) * 7, 10 ** rng.integers(1, 3)),
    "one ulp apart": lambda rng, shape: 1 + grid(rng, shape) * 2.0**-52,
    "one ulp off a tie": lambda rng, shape: (grid(rng, shape) + 8) + grid(rng, shape) * 2.0**-49,
    "a float32 ulp off": lambda rng, shape: grid(rng, shape) + rng.normal(size=shape) * 1e-7,
    "offset 1e9": lambda rng, shape: 1e9 + grid(rng, shape) * 0.1,
    "groups 1e9 apart": lambda rng, shape: (
        rng.integers(0, 2, (shape[0], 1)) * 1e9 + rng.random(shape)
    ),
    "subnormal": lambda rng, shape: grid(rng, shape) * 5e-324,
    "near overflow": lambda rng, shape: grid(rng, shape) * 5.9e307,
    "mixed floats": lambda rng, shape: (
        grid(rng, shape) * rng.choice([5e-324, 1e-200, 1e-25, 1, 1e300], (shape[0], 1))
    ),
    "float32 underflow": lambda rng, shape: (
        rng.normal(size=shape) * rng.choice([1, 1e-31, 1e-31], (shape[0], 1))
    ),
    "int64": lambda rng, shape: rng.choice([-(2**63) + 3, 2**63 - 4], shape) + grid(rng, shape),
    "uint64": lambda rng, shape: np.uint64(2**64 - 1) - rng.integers(0, 6, shape, np.uint64),
    "31 bits": lambda rng, shape: grid(rng, shape) * 2**29 + grid(rng, shape),
    "1e400": lambda rng, shape: objects(grid(rng, shape), lambda x: x * 10**400),
    "1e-400": lambda rng, shape: objects(grid(rng, shape), lambda x: Fraction(x, 10**400)),
    "mixed rationals": lambda rng, shape: objects(
        rng.integers(0, 21, shape), lambda x: (x % 7 - 3) * Fraction(10) ** (400 * (x // 7 - 1))
    ),
    "unrelated denominators": unrelated,
}
WEIGHTS = [
    lambda rng, n: None,
    lambda rng, n: rng.integers(1, 4, n),
    lambda rng, n: rng.random(n) * rng.choice([1e-300, 1, 1, 1], n),
    lambda rng, n: [Fraction(1, int(x)) for x in rng.integers(1, 2**62, n)],
]
ROUTES = ["products", "tree", "kinetic", "handover"]


def take_route(patch, route):
    """Small inputs go where large ones would, so that brute force can keep up."""
    patch.setattr(tables, "_SMALL", 0)
    patch.setattr(tables, "_LATTICE_BITS", 0)
    patch.setattr(search, "_START", np.inf if route == "kinetic" else -np.inf)
    if route in ("products", "tree"):
        patch.setattr(search, "_MOST_PAIRS", 0)
        patch.setattr(filtered, "locator", getattr(locators, route.title()))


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
    d, (n, m) = rng.integers(1, 4), sizes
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
