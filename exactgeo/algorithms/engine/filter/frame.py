"""Float positions of the points and sites, and how far a distance between them can be off.

With u = 2⁻⁵³, a coordinate x becomes a float within 10u|x| + 2⁻³⁹⁸, which includes the tree's
rounding to 400 binary places. There are three ways, and the targets of ICP are then multiplied by
one rounded constant, for 2u more:

- Floats and integers, 2u: exact scaling by 2ⁿ, and one rounded subtraction or one conversion.
- Limbs, 8u: an exact subtraction. The limbs of a sum and of its weight are added from the top,
  which is exact until a partial sum passes 53 bits. From there on only three more limbs count, for
  3.5u. Then one division.
- Objects, 2u: an exact subtraction, a cut to 400 binary places, and one conversion.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, partial
from math import dist, hypot
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.exact import Exact, as_objects, integers, numerators
from exactgeo.algorithms.engine.limbs import Limbs
from exactgeo.algorithms.engine.sites import Centers, Sites, Targets
from exactgeo.core.arrays import Array, power_scaled
from exactgeo.core.floats import require_nearest_rounding, require_readable
from exactgeo.core.lattice import ALL, Lattice, Rows, largest
from exactgeo.core.tuning import tuning

TINY = 2.0**-380  # covers all underflow in float64
UP, DOWN = 1 + 2.0**-50, 1 - 2.0**-50  # outweigh the rounding of one sum
PLACES = 400  # binary places that count, on either side of the point
CAP = 2.0**PLACES  # the bounds are on a distance or this, whichever is less
FAR = 2.0**460  # a larger coordinate is clamped to this, where the slack is above CAP


def binary_exponent(value: Any) -> int:
    """A power of two that is within a factor 2 of this positive number."""
    return int(value.numerator.bit_length() - value.denominator.bit_length())


def lengths(rows: Array) -> Array:
    found: Array = np.sqrt(np.vecdot(rows, rows))
    return found


def quotients(tops: Exact, bottoms: Exact, power: int) -> Array:
    """`tops / bottoms · 2**power` as floats, for exact numbers of any size. Clamps the far ones."""
    if isinstance(tops, Limbs) and max(tops.parts) + power < PLACES:
        floats: Array = tops.floats(power) / bottoms.floats(0)
        return floats
    up, down = (1 << max(0, sign * (power + PLACES)) for sign in (1, -1))
    cut, far = as_objects(tops) * up // (as_objects(bottoms) * down), int(FAR) << PLACES
    return power_scaled(cut.clip(-far, far).astype(float), -PLACES)


class Centred:
    """A table less its `origin`, which is 0 unless most points lie far from there.

    `reach` bounds what is left of each coordinate, and `spread` is the like for most of them.
    """

    def __init__(self, table: Lattice) -> None:
        self.table = table
        sample = np.sort(table.values[:: table.count // 32 + 1], axis=0)
        low, self.middle, high = sample[[len(sample) // 8, len(sample) // 2, ~(len(sample) // 8)]]
        self.spread = largest(table.objects(high) - table.objects(low))
        if largest(table.objects(self.middle)) <= self.spread * 2**12:
            self.middle = self.middle * 0  # float64 has bits to spare for that
        self.origin = table.objects(self.middle)
        self.has_origin = any(self.origin)
        self.reach = largest(table.extremes[:, None] - self.origin)

    def scaled(self, power: int) -> Callable[[Rows], Array]:
        """Gives any rows as floats, times 2**power."""
        table, floats = self.table, partial(self._quotients, power)
        short = table.integral and table.width <= (52 if self.has_origin else 1000)
        if short or table.values.dtype.kind == "f":
            clamping = binary_exponent(self.reach) + power > PLACES
            floats = partial(self._floats, power + table.shift, clamping)
        return floats if table.machine else floats(ALL).__getitem__

    def _quotients(self, power: int, rows: Rows) -> Array:
        bulk = self.table.machine
        tops = numerators(self.table, rows, bulk) - integers(self.origin, bulk)
        return quotients(tops, integers([1], bulk), power)

    @np.errstate(over="ignore")
    def _floats(self, power: int, clamping: bool, rows: Rows) -> Array:
        values = self.table.values[rows]
        require_readable(values)
        if self.has_origin:  # in this order, only the result can overflow
            require_readable(self.middle)
            down = min(power, 0)
            values = power_scaled(values, down) - power_scaled(self.middle, down)
            power -= down
        found = power_scaled(values, power)
        return found.clip(-FAR, FAR) if clamping else found


class Frame(ABC):
    """Point i is at `points(i) + shift` and site j at `sites[j]`, all centred and scaled alike.

    The scale suits the bulk of the input. If the frame is `wide`, outliers lie far beyond that.
    """

    sites: Array
    fixed: bool  # the sites stay where they are, and only `shift` changes
    horizon = np.inf  # if all sites are further than this, it does not matter which is nearest
    turns = False  # the points turn too
    travel = 0.0  # bounds the length of the shift's path

    def __init__(self, source: Centred, sites: Sites, spread: Any, reach: Any) -> None:
        """`spread` is that of the sites. `reach` bounds their coordinates and the shift's."""
        self.source, (self.count, self.dimension) = source, source.table.values.shape
        self.error = (self.dimension + 64) * 2.0**-48
        self.pruning = sites.size * 2.0**-52  # a k-d tree rounds at each level of its depth
        reach = max(reach, source.reach) or 1
        power = binary_exponent(max(spread, source.spread) or reach)
        self.power = 0 if 0 <= power <= 20 else -power  # so that bytes stay as they are
        self.scale = mpq(2) ** self.power
        self.wide = binary_exponent(reach) + self.power > 50
        self.points = source.scaled(self.power)
        self.shift, self.offset = np.zeros(self.dimension), 0.0

    def _targets(self, target: Centred, ratio: mpq) -> Array:
        """As floats, where one of their units is `ratio` of the points' units."""
        power = binary_exponent(ratio)
        return target.scaled(self.power + power)(ALL) * float(ratio / mpq(2) ** power)

    def placed(self, points: Array) -> Array:
        """Where these points now are, among the sites."""
        placed = self.shift[None].repeat(len(points), axis=0)  # short rows are slow to broadcast
        placed += points
        return placed

    @abstractmethod
    def move(self, sites: Any, spent: float) -> Any:
        """Follow the sites. Gives for each a bound on what the margins of its points have lost.

        `spent` is about the microseconds that the last search took.
        """

    def note(self, labels: Array, distances: Array) -> None:  # noqa: B027 (only centres care)
        """Points have taken these sites, which are at most so far away."""

    def slack(self, norms: Any) -> Any:
        require_nearest_rounding()  # every bound passes through here
        return norms * self.error + (self.offset * self.error + TINY)

    def above(self, distances: Any, norms: Any) -> Any:
        """Upper bounds on min(true distance, CAP), from computed ones and their points' norms."""
        return distances * (1 + self.error) + self.slack(norms)

    def below(self, distances: Any, norms: Any) -> Any:
        return np.minimum(distances * (1 - self.error - self.pruning), CAP) - self.slack(norms)


class TargetFrame(Frame):
    """Source and target each have their own origin, and the shift makes up the difference."""

    fixed = True

    def __init__(self, sites: Targets) -> None:
        source, target = Centred(sites.points), Centred(sites.table)
        ratio = mpq(sites.points.denominator, sites.table.denominator)
        self.apart = (source.origin - target.origin * ratio).tolist()
        reach = max(target.reach * ratio, *map(abs, self.apart + self._shift(sites)))
        super().__init__(source, sites, target.spread * ratio, reach)
        self.sites = self._targets(target, ratio)
        self.move(sites, 0)
        self.travel = 0.0

    def _shift(self, sites: Targets) -> list[mpq]:
        return [x * sites.points.denominator + y for x, y in zip(sites.x, self.apart, strict=True)]

    def move(self, sites: Targets, spent: float) -> float:
        far = mpq(FAR)
        shift = [float(max(-far, min(x * self.scale, far))) for x in self._shift(sites)]
        self.offset = hypot(*shift)
        step: float = self.above(dist(shift, self.shift.tolist()), 0)
        self.shift, self.travel = np.array(shift), (self.travel + step) * UP
        return 2 * step


class CenterFrame(Frame):
    """No point is further from its centre j than `radii[j]`."""

    fixed = False

    def __init__(self, sites: Centers) -> None:
        source = Centred(sites.points)
        self.origin = cache(partial(integers, source.origin))  # in limbs or not, as the sums are
        super().__init__(source, sites, 0, 0)
        self.sites = self._floats(sites, np.arange(sites.size))
        self.wide |= abs(self.sites).max() > 2.0**50
        self.radii = np.zeros(sites.size)

    def _floats(self, sites: Centers, which: Array) -> Array:
        sums, weights = sites.sums.take(which, 0), sites.weights.take(which, 0)
        if self.source.has_origin:
            sums = sums - weights * self.origin(sites.bulk)
        return quotients(sums, weights, self.power)

    def placed(self, points: Array) -> Array:
        return points

    def note(self, labels: Array, distances: Array) -> None:
        np.maximum.at(self.radii, labels, distances.astype(float))

    def move(self, sites: Centers, spent: float) -> Array:
        moved, steps = sites.moved, np.zeros(sites.size)
        after = self._floats(sites, moved)
        steps[moved] = self.above(lengths(after - self.sites.take(moved, axis=0)), lengths(after))
        self.sites[moved] = after
        self.radii = (self.radii + steps) * UP
        price = (sites.size**2 * self.dimension + 20_000) * tuning.centre_pair_time
        if price < spent:
            losses: Array = steps + self._rival_steps(steps)
        else:
            second, longest = sorted([0.0, *steps.tolist()])[-2:]
            losses = np.minimum(steps, second) + longest
        return losses

    def _rival_steps(self, steps: Array) -> Array:
        """For each centre, the longest step of another that may be second nearest to its points."""
        axes = self.sites.T.copy()
        gaps = axes[:, :, None] - axes[:, None]
        norms, apart = lengths(self.sites), np.sqrt(np.einsum("aij,aij->ij", gaps, gaps))
        np.fill_diagonal(apart, np.inf)
        reach = 2 * self.radii + self.above(apart.min(axis=0), norms)
        rivals = self.below(apart, norms) <= reach * UP  # one column for each centre
        longest_steps: Array = (rivals * steps[:, None]).max(axis=0)
        return longest_steps
