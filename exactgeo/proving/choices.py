"""The choices of an exact run: each point's target or centre in each pass."""

from itertools import islice
from typing import Any

from exactgeo.algorithms.interface import Problem
from exactgeo.algorithms.running import passes
from exactgeo.proving.limits import MOST_ITERATIONS, require_short, too_many_comparisons
from proofs_check.symbolic.runs import MOST_COMPARISONS

Choices = list[list[Any]]  # None for a point of weight 0, which is as if absent


def first_choices(problem: Problem[Any], count: int) -> Choices:
    absent = problem.weightless
    made = islice(passes(problem), count)
    return [[None if i in absent else j for i, j in enumerate(each.assignment)] for each in made]


def choices_of(problem: Problem[Any]) -> Choices:
    """Those of passes 0 … T."""
    points = len(problem.assigned)
    choices = first_choices(problem, min(MOST_ITERATIONS + 1, MOST_COMPARISONS // points) + 1)
    require_short(len(choices) - 1)
    if len(choices) * points > MOST_COMPARISONS:
        raise too_many_comparisons(MOST_COMPARISONS)
    return choices
