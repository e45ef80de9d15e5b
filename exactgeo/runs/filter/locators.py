"""Two ways to find a point's likely site: a matrix product, and a k-d tree.

`locate(rows)` gives a site for each row, an upper bound on its true distance, and a lower bound
on that of every other site. `within(rows, limits)` gives, in batches, all pairs of a position in
`rows` and a site that may be no farther apart than the limit.
"""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from exactgeo.arrays import Array
from exactgeo.runs.filter.frame import DOWN, Frame, lengths
from exactgeo.runs.sites import Pairs
from exactgeo.runs.tables import ALL, batches

Located = tuple[Array, Array, Array]

_FLOOR = 2.0**-90  # covers all underflow in a float32 product
_KEPT = 6  # the neighbours that a point remembers


def _two_least(scores: Array) -> Located:
    """For each column, the row of the least score, that score, and the next. Spoils `scores`.

    The row's number replaces the last bits of each score, so two integer minima find all three.
    """
    keys = scores.view(f"i{scores.itemsize}")
    count, width = keys.shape
    mask = (1 << (count - 1).bit_length()) - 1
    keys &= ~mask
    keys |= np.arange(count, dtype=keys.dtype)[:, None]
    first = keys.min(axis=0)
    rows = (first & mask).astype(np.intp)
    scores.reshape(-1)[rows * width + np.arange(width)] = np.inf
    return rows, first.view(scores.dtype), keys.min(axis=0).view(scores.dtype)


def _gathered(parts: list[Located]) -> Located:
    if len(parts) == 1:
        return parts[0]
    rows, first, second = map(np.concatenate, zip(*parts, strict=True))
    return rows, first, second


class Products:
    """All distances at once, as (p, ‖p‖², 1) · (−2c, 1, ‖c‖²), shrunk to be lower bounds."""

    order = None

    def __init__(self, frame: Frame) -> None:
        self.frame, count, d = frame, len(frame.sites), frame.dimension
        self.kind: Any = np.float32 if count <= 1024 and d <= 4096 else np.float64
        unit = float(np.finfo(self.kind).eps) / 2
        self.shrink = (3.1 * d + 64) * unit
        self.blur = 8 * count * unit  # what `_two_least` does to a score
        self.batch = max(32, min((1 << 17) // count, (1 << 17) // d))
        # Many bytes are read sooner as they are than from a copy four times their size.
        self.raw = frame.source.bytes and not frame.power
        held = self.batch if self.raw and frame.count * d > 1 << 22 else frame.count
        self.rows = np.ones((held, d + 2), self.kind)
        self.norms = np.empty(frame.count, self.kind)
        for part in batches(frame.count, d, self.batch * d):
            points = frame.source.table.values[part] if self.raw else frame.points(part)
            rows = self.rows[part] if held == frame.count else self.rows[: len(points)]
            rows[:, :d] = points
            self.norms[part] = np.einsum("ij,ij->i", rows[:, :d], rows[:, :d])
            rows[:, d] = self.norms[part] = self.norms[part] * (1 - self.shrink)
        self.sites = np.ones((count, d + 2), self.kind)

    def follow(self, moved: bool) -> None:
        sites = self.frame.sites - self.frame.shift
        self.sites[:, :-2] = -2 * sites
        self.sites[:, -1] = np.einsum("ij,ij->i", sites, sites) * (1 - self.shrink)

    def _scores(self, rows: Array) -> Array:
        if len(self.rows) == self.frame.count:
            points = self.rows.take(rows, axis=0)
        else:
            points = self.rows[: len(rows)]
            points[:, :-2] = self.frame.source.table.values.take(rows, axis=0)
            points[:, -2] = self.norms[rows]
        return self.sites @ points.T  # type: ignore[no-any-return]

    def locate(self, rows: Array) -> Located:
        parts = batches(len(rows), 1, self.batch)
        best, first, second = _gathered([_two_least(self._scores(rows[part])) for part in parts])
        sizes = self.norms.take(rows) + self.sites[:, -1].take(best)
        upper = np.maximum(first, 0) * (1 + self.blur) + sizes * (2.01 * self.shrink) + _FLOOR
        lower = np.maximum(second * (1 - self.blur) - _FLOOR, 0)
        above, below = self.frame.above, self.frame.below
        return best, above(np.sqrt(upper, dtype=float), 0), below(np.sqrt(lower, dtype=float), 0)

    def within(self, rows: Array, limits: Array) -> Iterator[Pairs]:
        squares = self.frame.above(limits, 0) ** 2 + _FLOOR
        size = min(self.batch, (1 << 20) // self.sites.size + 1)
        for part in batches(len(rows), 1, size):
            found, sites = np.nonzero((self._scores(rows[part]) <= squares[part]).T)
            yield found + part.start, sites


def _kd_tree(points: Array) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, leafsize=48, balanced_tree=False, compact_nodes=False)


class Tree:
    """A k-d tree on the sites. Once steps are short, each point remembers its few nearest."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.points = frame, frame.points(ALL)
        self.norms = lengths(self.points)
        self.order = _kd_tree(self.points).indices  # neighbours in turn keep the cache warm
        self.kept = np.zeros((frame.count, _KEPT), np.intp)
        self.fences = np.full(frame.count, -np.inf)  # less `travel`, bounds the sites not kept
        self.travel, self.spacing, self.keeping = 0.0, 0.0, False
        threads = os.environ.get("OMP_NUM_THREADS", "")
        self.workers = max(1, int(threads)) if threads.isdecimal() else -1
        self.tree: Any = None

    def follow(self, moved: bool) -> None:
        frame = self.frame
        if moved or self.tree is None:
            self.names = _kd_tree(frame.sites).indices
            self.tree = _kd_tree(frame.sites.take(self.names, axis=0))
            self.axes = self.tree.data.T.copy()
            self.keeping, self.spacing = False, 0.0
        else:
            self.keeping |= frame.travel - self.travel < 2 * self.spacing
        self.travel = frame.travel

    def _query(self, rows: Array, count: int) -> tuple[Array, Array]:
        points = self.points.take(rows, axis=0) + self.frame.shift
        return self.tree.query(points, count, workers=self.workers if len(rows) > 4096 else 1)  # type: ignore[no-any-return]

    def _recall(self, rows: Array) -> Located:
        kept = self.kept.take(rows, axis=0).T.copy()
        squares = np.zeros(kept.shape)
        points = self.points.take(rows, axis=0) + self.frame.shift
        for axis, column in zip(self.axes, points.T.copy(), strict=True):
            gaps = axis.take(kept)
            gaps -= column
            gaps *= gaps
            squares += gaps
        best, first, second = _two_least(squares)
        return kept[best, np.arange(len(rows))], np.sqrt(first), np.sqrt(second)

    def locate(self, rows: Array) -> Located:
        frame, norms = self.frame, self.norms.take(rows)
        if not self.keeping:
            distances, sites = self._query(rows, 2)
            first, second = distances.T
            self.spacing = float((second - first).mean())
            return self.names[sites[:, 0]], frame.above(first, norms), frame.below(second, norms)
        best, first, second = _gathered(
            [self._recall(rows[part]) for part in batches(len(rows), 16)]
        )
        fences = self.fences.take(rows) - frame.travel
        lost = np.flatnonzero(first >= fences)
        if len(lost):
            distances, sites = self._query(rows[lost], _KEPT + 1)
            best[lost], first[lost], second[lost] = sites[:, 0], distances[:, 0], distances[:, 1]
            fences[lost] = frame.below(distances[:, -1], norms[lost])
            self.kept[rows[lost]] = sites[:, :-1]
            self.fences[rows[lost]] = (fences[lost] + frame.travel) * DOWN
        lower = np.minimum(frame.below(second, norms), fences)
        return self.names[best], frame.above(first, norms), lower

    def within(self, rows: Array, limits: Array) -> Iterator[Pairs]:
        left, count = np.arange(len(rows)), 2 ** min(self.frame.dimension, 3) + 1
        while len(left):
            count, later = min(count, len(self.names)), []
            for part in batches(len(left), count * self.frame.dimension, 1 << 18):
                asked = left[part]
                distances, sites = self._query(rows[asked], count)
                near = (
                    self.frame.below(distances, self.norms[rows[asked], None])
                    <= limits[asked, None]
                )
                more = near[:, -1] & (count < len(self.names))
                near[more] = False
                later.append(asked[more])
                if not more.all():
                    yield asked[np.nonzero(near)[0]], self.names[sites[near]]
            left, count = np.concatenate(later), 4 * count


def locator(frame: Frame) -> Products | Tree:
    sites = len(frame.sites)
    sparse = sites > 256 and frame.dimension <= min(16, sites.bit_length() - 5)
    return Tree(frame) if sparse and sites * frame.count > 1 << 17 else Products(frame)
