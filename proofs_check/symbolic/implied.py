"""Which comparisons of ICP follow from others, and so need no requirement.

One is left out only where the order that it rests on is proved for all values in the domain. The
order is never required, since a run may well make the same choices without it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cmp_to_key
from itertools import pairwise
from typing import Any

from proofs_check.symbolic.domain import Domain, Vector

Choices = Sequence[Sequence[Any]]
Comparison = tuple[int, int, int]  # a pass, a point and a rival


def _heading(domain: Domain, p: Vector, q: Vector) -> tuple[int, int] | None:
    """(axis, sign), if for all values q is strictly to that side of p, and level on other axes."""
    axes = [axis for axis in range(len(p)) if p[axis] != q[axis]]
    if len(axes) == 1 and (sign := domain.sign(q[axes[0]] - p[axes[0]])):
        return axes[0], sign
    return None


def straight_passes(domain: Domain, states: Sequence[Vector]) -> set[int]:
    """The t for which state t is reached and left with the same heading.

    A margin is an affine function of the state. So while a point keeps its choice and the state
    keeps its heading, each of its margins is least in the first pass or in the last.
    """
    headings = [_heading(domain, p, q) for p, q in pairwise(states)]
    return {t for t, (old, new) in enumerate(pairwise(headings), 1) if old and old == new}


def _rivals(domain: Domain, targets: Mapping[int, Vector]) -> Mapping[int, Sequence[int]]:
    """For each target, those that it has to be compared with. It may be among them itself.

    If the targets lie in strict order along one axis, a point that is no nearer to a neighbour of
    its choice is strictly farther from each target beyond that neighbour.
    """

    def side(i: int, j: int) -> int:
        return (_heading(domain, targets[j], targets[i]) or (0, 0))[1]

    row = sorted(targets, key=cmp_to_key(side))  # only a guess, which the next line tests
    headings = {_heading(domain, targets[i], targets[j]) for i, j in pairwise(row)}
    if len(headings) == 1 and None not in headings:
        return {j: row[:n][-1:] + row[n + 1 : n + 2] for n, j in enumerate(row)}
    return dict.fromkeys(targets, tuple(targets))


def comparisons(
    domain: Domain,
    points: Sequence[int],
    targets: Mapping[int, Vector],
    choices: Choices,
    straight: set[int],
) -> Iterator[Comparison]:
    """Those of one region from which all its others follow."""
    rivals = _rivals(domain, targets)
    for t, row in enumerate(choices):
        for i in points:
            if not (t in straight and choices[t - 1][i] == row[i] == choices[t + 1][i]):
                yield from ((t, i, rival) for rival in rivals[row[i]] if rival != row[i])
