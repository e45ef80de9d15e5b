"""The passes of brute force, made by updating only what changed. Each is filled in when read."""

from collections.abc import Iterator
from contextvars import Context
from functools import cached_property, singledispatch
from typing import Any, TypeVar

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.copies import Copies
from exactgeo.algorithms.engine.exact import as_objects, row_dots
from exactgeo.algorithms.engine.search import Labelling, NearestSites
from exactgeo.algorithms.engine.sites import Centers, Targets
from exactgeo.algorithms.engine.sums import GroupSums, Totals, inner, row_total
from exactgeo.algorithms.icp import IcpProblem
from exactgeo.algorithms.interface import Change, Pass, Problem, S, Tie
from exactgeo.algorithms.kmeans import KMeansProblem
from exactgeo.algorithms.weights import weight_column
from exactgeo.core.arrays import Array
from exactgeo.core.lattice import Lattice
from exactgeo.core.numbers import summed
from exactgeo.core.points import Point, PointSet

Item = TypeVar("Item")


class _Searched(Pass[S]):
    """The parts of a pass that come from the search. Nothing that it holds is changed later.

    The search sees one of each kind of point, and one of each kind of candidate.
    """

    _now: Labelling
    _points: Copies
    _candidates: Copies

    def __init__(self, **known: Any) -> None:
        self.__dict__.update(known)

    @cached_property
    def assignment(self) -> list[int]:  # type: ignore[override]
        chosen: list[int] = self._candidates.names[self._now.labels[self._points.kinds]].tolist()
        return chosen

    def _changes(self) -> list[Change]:
        name = self._candidates.names.item
        return sorted(
            Change(point, name(old), name(new))
            for kind, old, new in self._now.changes()
            for point in self._points.members(kind)
        )

    def _ties(self) -> list[Tie]:
        ties = self._candidates.ties(self._now.labels, self._now.found.ties)
        return sorted(Tie(row, near) for kind, near in ties for row in self._points.members(kind))

    @property
    def tie_count(self) -> int:
        labels, _, found = self._now
        if not found.ties and not self._candidates.repeats:
            return 0
        if self.problem.weightless:
            return len(self.ties)
        return int(self._points.counts[self._candidates.tied(labels, found.ties)].sum())


class _IcpPass(_Searched[Point]):
    problem: IcpProblem
    _sites: Targets

    @cached_property
    def potential(self) -> mpq:
        """Σ ‖a − b‖² + 2x · Σ (a − b) + |A|‖x‖², where Σ (b − a) is k times the next x."""
        (a, target, x), problem = self._sites, self.problem
        b, counts = target.take(self._now.labels), self._points.weights
        squares = inner(a, a, counts) + inner(b, b, counts) - 2 * inner(a, b, counts)
        return squares + x.dot(x * len(problem.source) - self.next_state * (2 * problem.k))


class _KMeansPass(_Searched[PointSet]):
    _clusters: GroupSums
    _totals: Totals
    _sites: Centers
    _next: Centers

    @cached_property
    def state(self) -> PointSet:  # type: ignore[override]
        return PointSet(self._sites.positions())

    @cached_property
    def next_state(self) -> PointSet:  # type: ignore[override]
        moved = self._next.moved
        new = dict(zip(moved.tolist(), self._next.positions(moved), strict=True))
        return PointSet([new.get(j, center) for j, center in enumerate(self.state)])

    @cached_property
    def potential(self) -> mpq:
        """Σ w‖p‖², and for each cluster W‖c‖² − 2c · Σ wp."""
        (sums, masses), tops = self._totals, self._sites.sums
        squares, dots = (as_objects(row_dots(tops, other)) for other in (tops, sums))
        mass, q = (as_objects(each)[:, 0] for each in (masses, self._sites.weights))
        rest: mpq = summed(list(map(mpq, mass * squares - 2 * q * dots, q * q)))
        points, weights = self._clusters.points, self._clusters.weights
        scale = points.denominator**2 * (weights.denominator if weights else 1)
        return self._clusters.squared_norms + rest / scale


def quietly(items: Iterator[Item]) -> Iterator[Item]:
    """Run under NumPy's default settings: underflow, which the bounds allow for, must not raise."""
    context = Context()  # NumPy keeps its settings there
    context.run(np.setbufsize, 1024)  # it copies a broadcast operand if rows are far shorter
    while (item := context.run(next, items, None)) is not None:
        yield item


@singledispatch
def fast_passes(problem: Problem[Any]) -> Iterator[Pass[Any]]:
    """What `reference_passes` gives. Each algorithm registers its own way."""
    raise TypeError(f"the engine does not run {type(problem).__name__}")


@fast_passes.register
def _icp_passes(problem: IcpProblem) -> Iterator[Pass[Point]]:
    source, target, k = Lattice(problem.source), Lattice(problem.target), problem.k
    points, targets = Copies.among(source), Copies.among(target, problem.ties == "last")
    source, target, counts = points.distinct(source), targets.distinct(target), points.counts
    sites = Targets(source, target, problem.start)
    nearest = NearestSites(sites, problem.ties, lambda: k)
    pull = -source.point(row_total(source, np.arange(source.count), counts), k)
    matched = None  # the sum of the targets in use
    while True:
        now = nearest.update(sites)
        rows, times = now.found.labels, counts.take(now.found.points)
        if matched is None:
            matched = row_total(target, rows, times)
        elif len(rows):
            matched += row_total(target, np.append(rows, now.before), np.append(times, -times))
        x = pull + target.point(matched, k)
        converged = x == sites.x
        yield _IcpPass(
            problem=problem,
            state=sites.x,
            next_state=x,
            converged=converged,
            _now=now,
            _points=points,
            _candidates=targets,
            _sites=sites,
        )
        if converged:
            return
        sites = Targets(source, target, x)


@fast_passes.register
def _kmeans_passes(problem: KMeansProblem) -> Iterator[Pass[PointSet]]:
    points, each = Lattice(problem.points), Copies.ignored(len(problem.centers))
    merging = problem.weights is None and Copies.are_common(points)
    copies = Copies.among(points) if merging else Copies.ignored(points.count)
    points = copies.distinct(points)
    weights = Lattice(weight_column(problem.weights)) if problem.weights else copies.weights
    sites = Centers.of(problem.centers, points, weights)
    clusters = GroupSums(points, weights, sites.size, sites.bulk)
    nearest = NearestSites(sites, problem.ties, lambda: _total_weight(points, weights))
    while True:
        now = nearest.update(sites)
        totals = clusters.move(now.found.points, now.before, now.found.labels)
        following, empty = sites.followed_by(*totals, _touched(now, sites.size))
        converged = sites.same(following)
        yield _KMeansPass(
            problem=problem,
            converged=converged,
            unused=empty,
            _now=now,
            _points=copies,
            _candidates=each,
            _clusters=clusters,
            _totals=totals,
            _sites=sites,
            _next=following,
        )
        if converged:
            return
        sites = following


def _total_weight(points: Lattice, weights: Lattice | None) -> Any:
    each = np.arange(points.count)
    return row_total(weights, each, np.ones_like(each)).item() if weights else points.count


def _touched(now: Labelling, clusters: int) -> Array:
    """The clusters that gain or lose a point."""
    touched = np.zeros(clusters + 1, bool)
    touched[now.before] = touched[now.found.labels] = True
    return touched[:-1].nonzero()[0]
