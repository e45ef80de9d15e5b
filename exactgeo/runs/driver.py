"""Running a problem, whole or one pass at a time."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, overload

from exactgeo.numbers import integer
from exactgeo.problems import IcpProblem, KMeansProblem, Problem
from exactgeo.runs import brute
from exactgeo.runs.results import IcpResult, KMeansResult, Result
from exactgeo.runs.steps import IcpStep, KMeansStep, Step

Tick = Callable[[], object] | None  # called once for each pass


@overload
def steps(problem: IcpProblem, max_iter: Any = None, first: int = 0) -> Iterator[IcpStep]: ...
@overload
def steps(problem: KMeansProblem, max_iter: Any = None, first: int = 0) -> Iterator[KMeansStep]: ...
def steps(problem: Problem, max_iter: Any = None, first: int = 0) -> Iterator[Step]:
    """Passes 0 … T, lazily, numbered from `first`. The last one confirms the fixed point."""
    from dataclasses import replace

    stop = None if max_iter is None else integer(max_iter, "max_iter") + 1
    icp = isinstance(problem, IcpProblem)
    passes = islice(brute.icp_steps(problem) if icp else brute.kmeans_steps(problem), stop)
    return (replace(step, iteration=step.iteration + first) for step in passes)


@overload
def run(problem: IcpProblem, max_iter: Any = None, tick: Tick = None) -> IcpResult: ...
@overload
def run(problem: KMeansProblem, max_iter: Any = None, tick: Tick = None) -> KMeansResult: ...
def run(problem: Problem, max_iter: Any = None, tick: Tick = None) -> Result:
    tie_count, empty = 0, set()
    for step in steps(problem, max_iter):
        tie_count += len(step.ties)
        if isinstance(step, KMeansStep):
            empty.update(step.empty_clusters)
        if tick:
            tick()
    if isinstance(step, IcpStep):
        return IcpResult(step, tie_count)
    return KMeansResult(step, tie_count, sorted(empty))
