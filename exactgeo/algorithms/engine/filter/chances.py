"""Float bounds on the chances in a draw of starting centres.

The draw takes the first row at which the masses add up to more than a seeded share of their total.
The bound for differences encloses each mass. The n masses are added in runs of 1,024, so each goes
through fewer than h = 1,024 + n/1,024 + 32 roundings, and a share 4h·2⁻⁵³ covers both the running
sum and the total. If the enclosures do not single out one row, exact sums do.
"""

import numpy as np
from gmpy2 import mpq

from exactgeo.algorithms.engine.filter.frame import (
    CAP,
    TINY,
    CenterFrame,
    binary_exponent,
    lengths,
    quotients,
)
from exactgeo.algorithms.engine.sites import Centers
from exactgeo.core.arrays import Array, batches
from exactgeo.core.lattice import Lattice

_STRIDE = 1024


def _running_sums(masses: Array) -> Array:
    """As `cumsum`, but no term goes through more than _STRIDE + n/_STRIDE + 1 additions."""
    sums = np.pad(masses, (0, -len(masses) % _STRIDE)).reshape(-1, _STRIDE).cumsum(axis=1)
    sums[1:] += sums[:-1, -1:].cumsum(axis=0)
    return sums.ravel()[: len(masses)]


class Chances:
    """A row's mass is its weight, perhaps times its squared distance from the rows drawn."""

    def __init__(self, sites: Centers, weights: Lattice | None) -> None:
        self.frame = frame = CenterFrame(sites)
        self.parts = list(batches(frame.count, frame.dimension))
        self.norms = np.concatenate([lengths(frame.points(part)) for part in self.parts])
        self.distances = np.full(frame.count, np.inf)
        self.left = np.ones(frame.count)
        self.weights: Array | float = 1.0
        if weights:
            numerators = weights.objects(weights.values[:, 0])
            self.weights = quotients(numerators, 1, -binary_exponent(max(numerators)))
        self.error = (_STRIDE + frame.count / _STRIDE + 32) * 2.0**-51

    def remove(self, row: int, measure: bool) -> None:
        self.left[row] = 0
        if measure:
            site = self.frame.points(slice(row, row + 1))
            for part in self.parts:
                new = lengths(self.frame.points(part) - site)
                np.minimum(self.distances[part], new, out=self.distances[part])
            # Copies of the row are at no distance, however large they are.
            values, near = self.frame.source.table.values, np.flatnonzero(self.distances == 0)
            self.norms[near[(values[near] == values[row]).all(axis=1)]] = 0

    def winner(self, share: mpq, by_distance: bool) -> int | None:
        """The first row at which the masses add up to more than this share, if floats can tell."""
        low = np.maximum(self.weights - TINY, 0) * self.left
        high = (self.weights + TINY) * self.left
        if by_distance:
            low *= np.maximum(self.frame.below(self.distances, self.norms), 0) ** 2
            upper = self.frame.above(self.distances, self.norms) * self.left
            if upper.max() >= CAP:  # a far outlier has yet to be drawn
                return None
            high *= upper**2
        low, high = _running_sums(low), _running_sums(high)
        least = float(share) * low[-1] * (1 - self.error) - TINY**2
        most = float(share) * high[-1] * (1 + self.error) + TINY**2
        row = int((low > most).argmax())
        return row if low[row] > most and (row == 0 or high[row - 1] < least) else None
