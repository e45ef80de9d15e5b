"""Finding each point's likely site in a k-d tree."""

from collections.abc import Iterator

import numpy as np
from pykdtree.kdtree import KDTree

from exactgeo.algorithms.engine.candidates import Candidates
from exactgeo.algorithms.engine.filter.frame import DOWN, PLACES, Frame, lengths
from exactgeo.algorithms.engine.filter.locators import Located, gathered, two_least
from exactgeo.algorithms.engine.threads import libraries
from exactgeo.core.arrays import Array, batches
from exactgeo.core.lattice import ALL
from exactgeo.core.tuning import tuning

# The bits of each number below 1,024, spread out to every third place.
_SPREAD = np.sum([(np.arange(1024) >> bit & 1) << 3 * bit for bit in range(10)], axis=0)
# Adding this and taking it away rounds to the places that count, which bounds the tree's depth.
_SNAP = 2.0 ** (52 - PLACES)


def _spatial_order(points: Array) -> Array:
    """Along a Z-order curve: neighbours that follow each other keep the processor's cache warm."""
    keys = np.arange(len(points))
    if len(points) <= tuning.many_points:
        return keys
    sample = np.sort(points[:: len(points) // 256 + 1, :3], axis=0)
    low, high = sample[[len(sample) // 64, ~(len(sample) // 64)]]
    unit = 1023 / ((high - low).max() + _SNAP)
    for axis, start in enumerate(low):
        cells = ((points[:, axis] - start) * unit).clip(0, 1023).astype(np.intp)
        keys |= _SPREAD.take(cells) << 32 + axis
    return np.sort(keys) & (1 << 32) - 1


def _each_with(points: Array, sites: Array) -> Candidates:
    return Candidates(points, np.full(len(points), sites.shape[1]), sites.ravel())


class Tree:
    """A k-d tree on the sites. Once steps are short, each point remembers its few nearest."""

    effort = 0.1

    def __init__(self, frame: Frame) -> None:
        self.frame, points = frame, frame.points(ALL)
        self.order = order = _spatial_order(points)
        self.places = np.empty_like(order)  # each point's row in the arrays below
        self.places[order] = np.arange(frame.count)
        self.points = points.take(order, axis=0)
        self.norms = lengths(self.points)
        self.kept = np.zeros((frame.count, tuning.kept_neighbours), np.intp)
        self.fences = np.full(frame.count, -np.inf)  # less `travel`, bounds the sites not kept
        self.travel, self.spacing, self.keeping = 0.0, 0.0, False
        self.tree: KDTree

    def follow(self) -> None:
        frame = self.frame
        if not hasattr(self, "tree") or not frame.fixed:
            self.names = _spatial_order(frame.sites)
            sites = frame.sites.take(self.names, axis=0) + _SNAP - _SNAP
            self.tree, self.axes = KDTree(sites, leafsize=16), sites.T.copy()
        elif len(self.names) > tuning.kept_neighbours:
            self.keeping |= frame.travel - self.travel < 4 * self.spacing
        self.travel = frame.travel

    def _query(self, points: Array, count: int) -> tuple[Array, Array]:
        with libraries("pykdtree.kdtree", "openmp").limit(limits=1):  # it hangs after a fork
            distances, sites = self.tree.query(points, count)
        return distances, sites.astype(np.intp)

    def _all_sites(self, rows: Array) -> Iterator[Candidates]:
        for part in batches(len(rows), self.frame.sites.size, 1 << 18):
            yield _each_with(rows[part], np.tile(self.names, (len(rows[part]), 1)))

    def _recall(self, rows: Array, points: Array) -> Located:
        kept = self.kept.take(rows, axis=0).T.copy()
        gaps = self.axes.take(kept, axis=1)
        gaps -= points.T.copy()[:, None]
        gaps *= gaps
        best, first, second = two_least(np.add.reduce(gaps))
        return kept[best, np.arange(len(rows))], np.sqrt(first), np.sqrt(second)

    def locate(self, rows: Array, labels: Array) -> Located:
        frame, rows = self.frame, self.places.take(rows)
        points, norms = frame.placed(self.points.take(rows, axis=0)), self.norms.take(rows)
        if not self.keeping:
            distances, sites = self._query(points, 2)
            first, second = distances.T
            self.spacing = float((second - first).mean())
            return self.names[sites[:, 0]], frame.above(first, norms), frame.below(second, norms)
        parts = batches(len(rows), tuning.kept_neighbours * frame.dimension)
        best, first, second = gathered([self._recall(rows[part], points[part]) for part in parts])
        fences = self.fences.take(rows) - frame.travel
        lost = (first >= fences).nonzero()[0]
        if len(lost):
            distances, sites = self._query(points[lost], tuning.kept_neighbours + 1)
            best[lost], first[lost], second[lost] = sites[:, 0], distances[:, 0], distances[:, 1]
            fences[lost] = fence = frame.below(distances[:, -1], norms[lost])
            self.kept[rows[lost]] = sites[:, :-1]
            self.fences[rows[lost]] = (fence + frame.travel) * DOWN
        lower = np.minimum(frame.below(second, norms), fences)
        return self.names.take(best), frame.above(first, norms), lower

    def within(self, rows: Array, limits: Array) -> Iterator[Candidates]:
        rows = self.places.take(rows)
        left, count = np.arange(len(rows)), 2 ** min(self.frame.dimension, 3) + 1
        while len(left):
            if count * count > 16 * len(self.names) or count >= len(self.names):
                yield from self._all_sites(left)  # the tree's time would grow as count²
                return
            later = []
            for part in batches(len(left), count * self.frame.dimension, 1 << 15):
                asked = left[part]
                distances, sites = self._query(self.frame.placed(self.points[rows[asked]]), count)
                done = self.frame.below(distances[:, -1], self.norms[rows[asked]]) > limits[asked]
                later.append(asked[~done])
                if done.any():
                    yield _each_with(asked[done], self.names[sites[done]])
            left, count = np.concatenate(later), 4 * count
