"""The frame of rigid ICP, in which the points turn as well as shift.

The tree always finds the sites. The entries of the rotation R and the shift t are correctly
rounded. So with u = 2⁻⁵³, Rp is off by 10.2u‖p‖ for the position, 1.8u‖p‖ for the entries and
5.4u‖p‖ for the sums of three products. That gives the 30u(‖p‖ + ‖t‖) of docs/filter.md.

The same bound says which pairs are surely in range, and which are surely not. Where all sites but
one are surely out of range, no others are compared. The length of a point's step is convex in the
point, so the longest step of a corner of the points' box bounds all steps.
"""

from functools import cached_property
from itertools import product
from math import hypot

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.filter.frame import CAP, DOWN, FAR, UP, Centred, Frame, lengths
from exactgeo.algorithms.engine.sites import TurnedTargets
from exactgeo.algorithms.motions import dot
from exactgeo.core.algebraic import Real, nearest_float, rounded_quotient
from exactgeo.core.arrays import Array
from exactgeo.core.lattice import ALL


def _clamped(value: mpq) -> float:
    return nearest_float(max(-mpq(FAR), min(value, mpq(FAR))))


def _whole(value: mpq) -> mpq:
    return mpq((2 * value + 1) // 2)


class TurningFrame(Frame):
    """Point i is at `points(i) @ turn + shift`. The turn stretches no vector by more than 2%."""

    fixed = turns = True

    def __init__(self, sites: TurnedTargets) -> None:
        source, target = Centred(sites.points), Centred(sites.table)
        ratio = mpq(sites.points.denominator, sites.table.denominator)
        self.origins = [*source.origin, sites.points.denominator], target.origin * ratio
        apart = [rounded_quotient(abs(x), sites.motion.divisor, _whole) for x in self._shift(sites)]
        super().__init__(source, sites, target.spread * ratio, max(target.reach * ratio, *apart))
        self.sites = self._targets(target, ratio)
        self.all_points = self.points(ALL)
        box = [(axis.min(), axis.max()) for axis in self.all_points.T]
        self.corners = np.array(list(product(*box)))
        self.radius = lengths(self.corners).max()
        if sites.reach is not None:
            self.reach = _clamped(sites.reach * sites.points.denominator * self.scale)
            self.horizon = self.reach * UP
        self.turn: Array = np.eye(self.dimension)
        self.move(sites, 0)
        self.travel = 0.0

    def _shift(self, sites: TurnedTargets) -> list[Real]:
        """Where the source's origin goes, seen from the target's, times the motion's divisor."""
        (rows, divisor), (ours, theirs) = sites.motion, self.origins
        return [dot(row, ours) - divisor * x for row, x in zip(rows, theirs, strict=True)]

    def placed(self, points: Array) -> Array:
        return super().placed(points @ self.turn)

    def move(self, sites: TurnedTargets, spent: float) -> float:
        (rows, divisor), before = sites.motion, self.placed(self.corners)
        turn = [[rounded_quotient(x, divisor, nearest_float) for x in row[:-1]] for row in rows]
        shift = [rounded_quotient(x * self.scale, divisor, _clamped) for x in self._shift(sites)]
        self.turn, self.shift, self.offset = np.array(turn).T.copy(), np.array(shift), hypot(*shift)
        # A step's length is convex in the point, so no point moves further than some corner.
        step = float(self.above(lengths(self.placed(self.corners) - before).max(), self.radius))
        self.travel = (self.travel + step) * UP
        return 2 * step

    @cached_property
    def _norms(self) -> Array:
        return lengths(self.all_points)

    def in_range(self, labels: Array) -> tuple[Array, Array]:
        """Which points are surely within reach of their sites, and which are surely not."""
        distances = lengths(self.placed(self.all_points) - self.sites.take(labels, axis=0))
        upper, lower = self.above(distances, self._norms), self.below(distances, self._norms)
        return upper < min(self.reach, CAP) * DOWN, lower > self.horizon
