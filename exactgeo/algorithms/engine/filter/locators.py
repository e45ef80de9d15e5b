"""What a locator is, which finds each point's likely site, and the steps that both kinds share."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from exactgeo.algorithms.engine.candidates import Candidates
from exactgeo.core.arrays import Array

Located = tuple[Array, Array, Array]


class Locator(Protocol):
    effort: float  # about the microseconds that one point takes

    @property
    def order(self) -> Array | None:
        """In which the points are best looked at, if that matters."""

    def follow(self) -> None:
        """Take in the frame's last move."""

    def locate(self, rows: Array, labels: Array) -> Located:
        """A site for each row, a bound above its true distance, and one below that of all others.

        The lower bound is at most `CAP`. Both hold wherever the upper one is below `CAP`.
        Several threads may call this at once, with different rows.
        """

    def within(self, rows: Array, limits: Array) -> Iterator[Candidates]:
        """In batches: positions in `rows`, each with sites that hold all those within its limit."""


def two_least(scores: Array) -> Located:
    """For each column, the row of the least score, that score, and the next. Spoils `scores`.

    The row's number replaces the last bits of each score, so two integer minima find all three.
    """
    keys = scores.view(f"i{scores.itemsize}")
    count, width = keys.shape
    mask = (1 << (count - 1).bit_length()) - 1
    keys &= ~mask
    keys |= np.arange(count, dtype=keys.dtype)[:, None]
    first = np.minimum.reduce(keys)
    rows = (first & mask).astype(np.intp)
    scores.ravel()[rows * width + np.arange(width)] = np.inf
    return rows, first.view(scores.dtype), np.minimum.reduce(keys).view(scores.dtype)


def gathered(parts: list[Located]) -> Located:
    if len(parts) == 1:
        return parts[0]
    rows, first, second = map(np.concatenate, zip(*parts, strict=True))
    return rows, first, second
