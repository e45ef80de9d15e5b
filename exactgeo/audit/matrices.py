"""Point sets as matrices: exact ones for sums, and float64 ones for nearest neighbours."""

import numpy as np
from gmpy2 import mpz

from exactgeo.arrays import Array
from exactgeo.points import PointSet


def numerators(points: PointSet) -> tuple[Array, mpz]:
    """The points as `values / denominator`, where the values are integers or `mpq`."""
    if points.block is None:
        return np.array(list(points), object), mpz(1)
    values, denominator = points.block
    if values.dtype.kind != "f":
        return values, denominator
    fractions, exponents = np.frexp(values.astype(float))
    least = min(int(exponents.min()), 53)
    mantissas = (fractions * 2.0**53).astype(np.int64).astype(object)
    return mantissas << (exponents - least).astype(object), denominator << (53 - least)


def floats(points: PointSet) -> Array | None:
    """The nearest float64 values, or None if some are too large."""
    try:
        return np.asarray(points.to_numpy())
    except OverflowError:
        return None


class FloatSearch:
    """What plain float64 code finds: sums of squared differences, and the lowest index on a tie."""

    def __init__(self, candidates: Array) -> None:
        from scipy.spatial import KDTree

        self.candidates = candidates
        count, dimension = candidates.shape
        sparse = count > 200 and dimension <= 8 and abs(candidates).max() < 1e100
        self._tree = KDTree(candidates) if sparse else None

    def squares(self, queries: Array) -> Array:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(queries, self.candidates, "sqeuclidean"))

    def nearest(self, queries: Array) -> tuple[Array, Array]:
        """For each query its nearest candidate, and its distances to the nearest two."""
        found, distances = np.zeros(len(queries), int), np.zeros((len(queries), 2))
        if self._tree is not None and abs(queries).max() < 1e100:
            distances, pairs = self._tree.query(queries, 2)
            found = pairs[:, 0]
        # The tree breaks ties in its own way, so it only settles the clear cases.
        unsure = np.flatnonzero(distances[:, 1] <= distances[:, 0] * (1 + 1e-9) + 1e-140)
        step = max(1, 2**18 // max(self.candidates.shape))
        for start in range(0, len(unsure), step):
            rows = unsure[start : start + step]
            squares = self.squares(queries[rows])
            found[rows] = squares.argmin(axis=1)
            if len(self.candidates) > 1:
                distances[rows] = np.sqrt(np.partition(squares, 1, axis=1)[:, :2])
        return found, distances
