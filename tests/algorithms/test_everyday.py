"""Inputs large enough to take each route at its real threshold, against all pairs in integers."""

import multiprocessing
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import wraps
from itertools import islice
from math import lcm

import numpy as np
import pytest

import exactgeo as eg
from exactgeo.algorithms.engine import copies, threads
from exactgeo.algorithms.engine.filter import frame, products, tree
from exactgeo.algorithms.engine.limbs import Limbs
from exactgeo.algorithms.icp import icp_problem
from exactgeo.algorithms.interface import reference_passes
from exactgeo.algorithms.kmeans import kmeans_problem
from exactgeo.algorithms.running import passes
from exactgeo.core.lattice import Lattice
from exactgeo.core.tuning import tuning

ROUTES = {
    "merging": (Lattice, "take"),
    "ties in limbs": (Limbs, "carried"),
    "rivals": (frame.CenterFrame, "_rival_steps"),
    "all sites": (tree.Tree, "_all_sites"),
    "labels first": (products.Products, "_checked"),
    "tree": (tree.Tree, "locate"),
    "threads": (threads, "_pool"),
}


@pytest.fixture
def taken(monkeypatch):
    """Counts the routes that a run takes."""
    counts = Counter()

    def counting(name, function):
        @wraps(function)
        def counted(*arguments):
            counts[name] += 1
            return function(*arguments)

        return counted

    for name, (owner, attribute) in ROUTES.items():
        monkeypatch.setattr(owner, attribute, counting(name, getattr(owner, attribute)))
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    return counts


def whole(rows):
    unit = lcm(*{int(x.denominator) for row in rows for x in row})
    return np.array([[int(x * unit) for x in row] for row in rows], object), unit


def all_pairs(problem):
    """As `nearest` for each point, in Python's integers."""
    points, unit = whole(list(problem.assigned))

    def find(state):
        sites, scale = whole([c - problem.shift(state) for c in problem.candidates(state)])
        scores = (sites * sites).sum(axis=1) * unit - points @ (sites.T * (2 * scale))
        least = scores == scores.min(axis=1)[:, None]
        return [tuple(np.flatnonzero(row).tolist()) for row in least]

    return find


def unit_rows(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def one_colour(rng):
    pixels = np.where(rng.random((5000, 1)) < 0.6, 255, rng.integers(256, size=(5000, 3)))
    return kmeans_problem(pixels, pixels[:8], ties="last")


def sparse_rows(rng):
    rows = unit_rows(rng.random((300, 60)) * (rng.random((300, 60)).argsort() < 3))
    return kmeans_problem(rows, rows[:6])


def sorted_line(rng):
    values = np.sort(rng.lognormal(size=(56_000, 1)), axis=0)
    return kmeans_problem(values, values[rng.choice(56_000, 6)])


def far_point(rng):
    points = rng.random((3000, 2))
    points[7] = -1.7e308
    return kmeans_problem(points, points[:5])


def long_integers(rng):
    """Times in nanoseconds, which floats cannot hold."""
    points = 1_700_000_000 * 10**9 + rng.integers(2**20, size=(2000, 2))
    return kmeans_problem(points, points[:6])


def long_decimals(rng):
    tops = rng.integers(50, size=(2000, 2)).astype(object) * (10**20 + 1)
    points = eg.PointSet.scaled(tops, 10**22)
    return kmeans_problem(points, points[:6], weights=rng.integers(1, 4, 2000))


def many_centres(rng):
    points = 1e9 + rng.integers(400, size=(7000, 2)) * 0.1
    return kmeans_problem(points, points[:40])


def voxels(rng):
    cells = rng.permutation(np.indices((20, 20)).reshape(2, -1).T)
    return icp_problem((cells + 0.5) * 0.1, cells * 0.1)


def no_data_mark(rng):
    target = rng.random((400, 2))
    target[5] = sys.float_info.max
    return icp_problem(rng.random((400, 2)) + 0.2, target, ties="last")


def circle_and_centre(rng):
    source = unit_rows(rng.normal(size=(450, 2))) * (rng.random((450, 1)) > 0.1)
    return icp_problem(source, np.tile(unit_rows(rng.normal(size=(400, 2))), (2, 1)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("make", "routes"),
    [
        (one_colour, {"merging"}),
        (sparse_rows, {"ties in limbs"}),
        (sorted_line, {"rivals", "threads"}),
        (far_point, set()),
        (long_integers, set()),
        (long_decimals, set()),
        (many_centres, {"labels first"}),
        (voxels, {"tree", "ties in limbs"}),
        (no_data_mark, {"tree"}),
        (circle_and_centre, {"merging", "all sites"}),
    ],
)
def test_each_pass_is_that_of_brute_force(make, routes, taken):
    problem = make(np.random.default_rng(0))
    found = list(islice(passes(problem), 4))
    for made, oracle in zip(found, reference_passes(problem, all_pairs(problem)), strict=False):
        for name in ("assignment", "changed", "ties", "tie_count", "next_state", "converged"):
            assert getattr(made, name) == getattr(oracle, name), name
    assert made.potential == oracle.potential
    assert routes <= set(taken)


def test_many_bytes_in_threads_give_the_passes_of_brute_force(taken):
    """Sums and scores are small enough here for int64."""
    images = np.random.default_rng(0).integers(2, size=(9000, 500), dtype=np.uint8)
    points, sums, counts = images.astype(int), images[:7].astype(int), np.ones(7, int)
    assert images.size > tuning.many_bytes
    for step in islice(eg.kmeans_steps(images, images[:7]), 3):
        assert step.centers == eg.PointSet(np.frompyfunc(Fraction, 2, 1)(sums, counts[:, None]))
        tops = (sums * sums).sum(axis=1) - 2 * counts * (points @ sums.T)
        scores = tops.astype(object) * (lcm(*counts.tolist()) // counts.astype(object)) ** 2
        least = scores == scores.min(axis=1)[:, None]
        assert step.labels == least.argmax(axis=1).tolist()
        assert step.tie_count == (least.sum(axis=1) > 1).sum()
        members = np.eye(7, dtype=int)[step.labels].T
        sums, counts = members @ points, members.sum(axis=1)
    assert taken["threads"]


def test_rows_whose_hashes_collide_are_not_merged():
    mixer = 0x9E3779B97F4A7C15
    rows = np.array([[mixer % 2**32, 0], [0, 1], [mixer % 2**32, 0]], np.uint32)
    kinds = copies._kinds(np.vstack([rows] * 2))
    assert kinds[0] == kinds[2] != kinds[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np, "cumprod", np.zeros_like)
        assert copies._kinds(rows).tolist() == [1, 0, 1]


def test_geometrically_spaced_targets_fit_a_small_stack():
    code = """
import threading, numpy as np, exactgeo as eg
import exactgeo.algorithms.engine.filter.tree, exactgeo.algorithms.engine.passes
steps = 0.5 ** np.arange(-480.0, 1000)[:, None, None] * np.eye(3)
target = np.vstack([*steps, np.random.default_rng(0).random((40_000, 3))])
run = lambda: print(eg.icp(target[-300:], target).iterations)
threading.stack_size(1 << 19)
threading.Thread(target=run).start()
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout == b"0\n"


def test_a_thread_can_run_after_the_main_one_has_ended(monkeypatch):
    code = """
import threading, numpy as np, exactgeo as eg
points = np.random.default_rng(0).random((100_000, 5))
def run():
    threading.main_thread().join()
    print(eg.kmeans(points, points[:8], max_iter=1).iterations)
threading.Thread(target=run).start()
"""
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout == b"1\n"


def test_an_error_in_another_thread_reaches_the_caller(taken):
    with pytest.raises(ZeroDivisionError):
        threads.shared_out(lambda items: 1 / items[0], [1, 0], 1e9)


@pytest.mark.parametrize("count", [128, 32_768])
def test_a_repeated_target_whose_label_fills_its_type(count):
    step = next(eg.icp_steps([count - 1], [*range(count), count - 1]))
    assert step.ties == [(0, (count - 1, count))]


def large_icp():
    return eg.icp(*np.random.default_rng(0).random((2, 20_000, 3)), max_iter=1).matches


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_run_after_its_parent_has(taken):
    expected, fork = large_icp(), multiprocessing.get_context("fork")
    child = fork.Process(target=lambda: sys.exit(large_icp() != expected), daemon=True)
    child.start()
    child.join(120)
    assert taken["threads"] and child.exitcode == 0
