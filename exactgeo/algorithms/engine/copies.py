"""Repeated rows, as pixels and meshes have them. The search sees only one of each kind."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from exactgeo.algorithms.engine.candidates import Candidates
from exactgeo.algorithms.interface import Tie
from exactgeo.core.arrays import Array
from exactgeo.core.lattice import Lattice
from exactgeo.core.points import PointSet
from exactgeo.core.tuning import tuning


def _kinds(values: Array) -> Array:
    """A number from 0 for each row, which only equal rows share."""
    if values.dtype == object:
        seen: dict[tuple[object, ...], int] = {}
        return np.array([seen.setdefault(tuple(row), len(seen)) for row in values.tolist()])
    words = (values + 0).view(f"u{values.itemsize}")  # −0.0 becomes 0.0
    mixers = np.cumprod(np.full(values.shape[1], 0x9E3779B97F4A7C15, np.uint64))
    hashes = (words ^ (words >> 32)) @ mixers
    # With its number in place of the last bits, one plain sort brings a row next to its copies.
    bits = len(values).bit_length()
    keys = np.sort(hashes >> bits << bits | np.arange(len(values), dtype=np.uint64))
    order, new = (keys & ((1 << bits) - 1)).astype(np.intp), np.diff(keys >> bits) != 0
    later = np.flatnonzero(~new)
    if not np.array_equal(values.take(order[later], axis=0), values.take(order[later + 1], axis=0)):
        return np.unique(values, axis=0, return_inverse=True)[1].ravel()  # two hashes collide
    kinds = np.zeros(len(values), np.intp)
    kinds[order[1:]] = new.cumsum()
    return kinds


class Copies:
    """Row i is of the kind `kinds[i]`, and `names[kinds[i]]` is the first or last such row.

    The names rise, so a tie rule picks the same among the kinds as among the rows.
    """

    def __init__(self, kinds: Array, last: bool = False) -> None:
        self.names = self.kinds = rows = np.arange(len(kinds))
        self.repeats = kinds.max() < rows[-1]
        if self.repeats:
            named = np.full(kinds.max() + 1, 0 if last else len(kinds))
            (np.maximum if last else np.minimum).at(named, kinds, rows)
            self.names = np.sort(named)
            ranks = np.empty_like(rows)
            ranks[self.names] = rows[: len(named)]
            self.kinds = ranks.take(named).take(kinds)

    @classmethod
    def among(cls, table: Lattice, last: bool = False) -> "Copies":
        return cls(_kinds(table.values), last)

    @classmethod
    def ignored(cls, count: int) -> "Copies":
        return cls(np.arange(count))

    @staticmethod
    def are_common(table: Lattice) -> bool:
        """Whether a sample shows that merging pays, even for rows that are cheap to search."""
        stride = max(table.count // tuning.many_points, table.values.size >> 14) + 1
        kinds = _kinds(table.values[::stride])
        return bool(kinds.max() < len(kinds) * 15 // 16)

    def distinct(self, table: Lattice) -> Lattice:
        return table.take(self.names) if self.repeats else table

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.kinds)

    @property
    def weights(self) -> Lattice | None:
        return Lattice(PointSet(self.counts)) if self.repeats else None

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        return self.kinds.argsort(kind="stable"), np.append(0, self.counts.cumsum())

    def members(self, kind: int) -> list[int]:
        rows, starts = self._runs
        members: list[int] = rows[starts[kind] : starts[kind + 1]].tolist()
        return members

    def tied(self, labels: Array, ties: list[Candidates]) -> Array:
        """For copies among sites: the points with several nearest kinds, or a repeated one."""
        tied = np.concatenate([np.empty(0, np.intp), *(some.points for some in ties)])
        if not self.repeats:
            return tied
        repeated: Array = self.counts.take(labels) > 1
        repeated[tied] = True
        return repeated.nonzero()[0]

    def ties(self, labels: Array, ties: list[Candidates]) -> Iterator[Tie]:
        """Each `tied` point, with all its nearest rows."""
        several = {point: kinds for some in ties for point, kinds in some.by_point().items()}
        for point in sorted(self.tied(labels, ties).tolist()):
            kinds = several.get(point, [labels.item(point)])
            yield Tie(point, tuple(sorted(row for kind in kinds for row in self.members(kind))))
