"""Finding each point's likely site by one matrix product with all the sites."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from exactgeo.algorithms.engine.candidates import Candidates
from exactgeo.algorithms.engine.filter.frame import CAP, Frame, lengths
from exactgeo.algorithms.engine.filter.locators import Located, gathered, two_least
from exactgeo.algorithms.engine.threads import shared_out
from exactgeo.core.arrays import Array, batches
from exactgeo.core.tuning import tuning

_FLOOR = 2.0**-90  # covers all underflow in a float32 product
_BLOCK = 1200  # OpenBLAS makes up to this many scores of long rows without first copying them

np.empty(1 << 24, np.uint8)  # once this is freed, glibc reuses the pages of our temporary arrays


class _PointRows:
    """Each point p, less a `middle` since errors grow with the norms, as a row (p, ‖p‖², 1).

    Many bytes are read sooner as they are than from a copy four times their size.
    """

    def __init__(self, frame: Frame, kind: Any, shrink: float) -> None:
        self.frame, self.shrink, values = frame, shrink, frame.source.table.values
        plain = values.dtype == np.uint8 and not frame.power and not frame.source.has_origin
        if plain and values.size > tuning.many_bytes:
            self.bytes, self.middle = values, np.zeros(frame.dimension)
        else:
            sample = np.sort(frame.points(slice(0, None, frame.count // 32 + 1)), axis=0)
            self.bytes, self.middle = values[:, :0], sample[len(sample) // 2]
        self.floats = np.empty((frame.count, frame.dimension - self.bytes.shape[1] + 2), kind)
        shared_out(
            self._load, list(batches(frame.count, frame.dimension, 1 << 18)), values.size * 0.002
        )

    def _load(self, parts: list[slice]) -> None:
        for part in parts:
            rows = self.floats[part]
            points = (self.frame.points(part) - self.middle).astype(rows.dtype)
            rows[:, :-2] = points[:, self.bytes.shape[1] :]
            rows[:, -2], rows[:, -1] = np.vecdot(points, points) * (1 - self.shrink), 1

    def take(self, rows: Array) -> Array:
        floats = self.floats.take(rows, axis=0)
        return np.hstack([self.bytes.take(rows, axis=0), floats]) if self.bytes.size else floats


class Products:
    """All distances at once, as (p, ‖p‖², 1) · (−2c, 1, ‖c‖²), shrunk to be lower bounds."""

    order: Array | None = None

    def __init__(self, frame: Frame) -> None:
        self.frame, count, d = frame, len(frame.sites), frame.dimension
        short = count <= 1024 and d <= 4096 and not frame.wide
        kind, self.underflow = (np.float32, _FLOOR) if short else (np.float64, 0.0)
        unit, self.cap = float(np.finfo(kind).eps) / 2, min(CAP**2, float(np.finfo(kind).max))
        self.shrink = (3.1 * d + 16) * unit + 2.0**-46
        self.blur = 8 * count * unit + 2.0**-19
        self.points, self.sites = (
            _PointRows(frame, kind, self.shrink),
            np.ones((count, d + 2), kind),
        )
        self.slacks = self.points.floats[:, -2] * (2.01 * self.shrink)
        self.offset = float(lengths(self.points.middle))
        self.batch = max(tuning.cached_floats >> 13, tuning.cached_floats // count, 1)
        self.depth = max(tuning.cached_floats // d, 1)  # the points in one product
        self.block = _BLOCK // count if count <= 64 and d >= 30 else self.depth + 1
        self.effort = 0.015 + count * (d + 40) * 1e-5 + d * 2e-4

    def follow(self) -> None:
        frame = self.frame
        sites = frame.sites - (frame.shift + self.points.middle)
        np.multiply(sites, -2, out=self.sites[:, :-2], casting="same_kind")
        self.sites[:, -1] = np.vecdot(sites, sites) * (1 - self.shrink)
        self.floor = self.underflow + 2.0**22 * frame.slack(self.offset) ** 2
        self.spares = self.sites[:, -1] * (2.01 * self.shrink) + self.floor

    def _scores(self, rows: Array) -> Array:
        """One row for each site, and one column for each of the rows."""
        scores = np.empty((len(self.sites), len(rows)), self.sites.dtype)
        for part in batches(len(rows), 1, self.depth):
            self._multiply(self.points.take(rows[part]), scores[:, part])
        return scores

    def _multiply(self, points: Array, scores: Array) -> None:
        if whole := len(points) - len(points) % self.block:
            blocks = points[:whole].reshape(-1, self.block, points.shape[1])
            places = scores[:, :whole].reshape(len(scores), -1, self.block)
            np.matmul(self.sites, blocks.mT, out=places.swapaxes(0, 1))
        np.matmul(self.sites, points[whole:].T, out=scores[:, whole:])

    def _searched(self, rows: Array) -> Located:
        parts = batches(len(rows), 1, self.batch)
        return gathered([two_least(self._scores(rows[part])) for part in parts])

    def _checked(self, rows: Array, labels: Array) -> Located:
        """As `_searched`, but it takes the labels to be right, which most of them still are."""
        first, second = np.empty((2, len(rows)), self.sites.dtype)
        for part in batches(len(rows), 1, self.batch):
            scores = self._scores(rows[part])
            own = labels[part] * scores.shape[1] + np.arange(scores.shape[1])
            first[part], scores.ravel()[own] = scores.take(own), np.inf
            np.minimum.reduce(scores, out=second[part])
        best, wrong = labels.copy(), (second < first).nonzero()[0]
        if len(wrong):
            best[wrong], first[wrong], second[wrong] = self._searched(rows[wrong])
        return best, first, second

    def locate(self, rows: Array, labels: Array) -> Located:
        many = 3 * len(rows) > self.batch and len(self.sites) > self.frame.dimension
        known = many and labels[0] >= 0
        best, first, second = self._checked(rows, labels) if known else self._searched(rows)
        upper = (first + (self.slacks.take(rows) + self.spares.take(best))) * (1 + self.blur)
        lower = np.minimum(np.maximum(second * (1 - self.blur) - self.floor, 0), self.cap)
        return best, np.sqrt(upper), np.sqrt(lower)

    def within(self, rows: Array, limits: Array) -> Iterator[Candidates]:
        squares, each = (limits * limits + self.floor) * (1 + self.blur), np.arange(len(rows))
        for part in batches(len(rows), self.sites.size, 1 << 20):
            near = np.minimum(self._scores(rows[part]), self.cap) <= squares[part]
            points, sites = near.T.nonzero()
            yield Candidates(each[part], np.bincount(points), sites)
