"""Exact points, and the sets of them that the algorithms take."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, overload

from gmpy2 import mpq

from exactgeo.errors import InputError
from exactgeo.numbers import exact, short
from exactgeo.shown import Shown

_ZERO = mpq(0)


def _is_row(value: Any) -> bool:
    # A NumPy array of no dimensions claims to be iterable, but is a scalar.
    scalar = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not scalar


class Point(Shown, tuple[mpq, ...]):
    """An immutable vector of rationals: `Point("1/3", 2)` or `Point([0.5, 1])`."""

    __slots__ = ()

    def __new__(cls, *coordinates: Any) -> Point:
        if len(coordinates) == 1 and _is_row(coordinates[0]):
            if type(coordinates[0]) is cls:
                return coordinates[0]
            if isinstance(coordinates[0], Mapping | set | frozenset):
                raise InputError("the coordinates of a point need an order: give a list")
            coordinates = tuple(coordinates[0])
        if not coordinates:
            raise InputError("a point needs at least one coordinate")
        return cls.of(map(exact, coordinates))

    @classmethod
    def of(cls, coordinates: Iterable[mpq]) -> Point:
        """Skip conversion, for coordinates that are `mpq` already."""
        return tuple.__new__(cls, coordinates)

    @classmethod
    def zero(cls, dimension: int) -> Point:
        return cls.of([_ZERO] * dimension)

    @property
    def dimension(self) -> int:
        return len(self)

    def _like(self, other: Any) -> Point:
        point = other if type(other) is Point else Point(other)
        if len(point) != len(self):
            raise InputError(f"cannot combine points of dimensions {len(self)} and {len(point)}")
        return point

    def __add__(self, other: Any) -> Point:
        return Point.of(map(operator.add, self, self._like(other)))

    __radd__ = __add__

    def __sub__(self, other: Any) -> Point:
        return Point.of(map(operator.sub, self, self._like(other)))

    def __rsub__(self, other: Any) -> Point:
        return self._like(other) - self

    def __neg__(self) -> Point:
        return Point.of(map(operator.neg, self))

    def __mul__(self, factor: Any) -> Point:
        return Point.of(map(exact(factor).__mul__, self))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Point:
        return self * (1 / exact(divisor))

    # Without this, a NumPy scalar on the left would turn the point into an array of mpfr.
    __array_ufunc__ = None

    def dot(self, other: Any) -> mpq:
        return sum(map(operator.mul, self, self._like(other)), _ZERO)

    def squared_norm(self) -> mpq:
        return self.dot(self)

    def squared_distance(self, other: Any) -> mpq:
        return (self - other).squared_norm()

    def extended(self, *coordinates: Any) -> Point:
        """This point with more coordinates appended."""
        return Point.of((*self, *map(exact, coordinates)))

    def padded(self, dimension: int) -> Point:
        """This point lifted into a larger space, with zeros."""
        return Point.of((*self, *[_ZERO] * (dimension - len(self))))

    def to_numpy(self) -> Any:
        """The nearest float64 values. This rounds."""
        import numpy as np

        return np.array([int(x.numerator) / int(x.denominator) for x in self])

    def to_sympy(self) -> Any:
        """An exact sympy column vector."""
        import sympy

        return sympy.Matrix([sympy.Rational(int(x.numerator), int(x.denominator)) for x in self])

    def __str__(self) -> str:
        shown = [short(x) for x in self[:24]]
        if len(self) > len(shown):
            shown.append(f"… {len(self) - len(shown)} more")
        return f"({', '.join(shown)})"

    def __repr__(self) -> str:
        return f"Point{self}"


def total(points: Iterable[Point]) -> Point:
    """The sum of one or more points."""
    return Point.of(sum(column, _ZERO) for column in zip(*points, strict=True))


def centroid(points: Any, weights: Iterable[Any] | None = None) -> Point:
    """The exact mean of some points, weighted or not."""
    rows = PointSet(points)
    if weights is None:
        return total(rows) / len(rows)
    masses = [exact(weight) for weight in weights]
    if len(masses) != len(rows) or min(masses) <= 0:
        raise InputError("a centroid needs one positive weight for each point")
    return total(map(operator.mul, rows, masses)) / sum(masses)


class PointSet(Shown, Sequence[Point]):
    """One or more points of one dimension, in order. Repeats are allowed.

    Takes rows of numbers, a NumPy array or a pandas frame. A flat list is points on the line.
    """

    def __init__(self, points: Any, name: str = "points") -> None:
        if isinstance(points, PointSet):
            self._rows: tuple[Point, ...] = points._rows
            return
        if not _is_row(points) or isinstance(points, Mapping | set | frozenset):
            raise InputError(f"{name} must be a list of points, not {type(points).__name__}")
        rows: list[Point] = []
        for index, row in enumerate(points):
            try:
                rows.append(Point(row))
            except InputError as error:
                raise InputError(f"{name}, row {index}: {error}") from None
            if len(rows[-1]) != len(rows[0]):
                raise InputError(
                    f"{name}, row {index}: {len(rows[-1])} numbers, but row 0 has {len(rows[0])}"
                )
        if not rows:
            raise InputError(f"{name} is empty")
        self._rows = tuple(rows)

    @property
    def dimension(self) -> int:
        return len(self._rows[0])

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Point: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Point]: ...
    def __getitem__(self, index: int | slice) -> Point | Sequence[Point]:
        return self._rows[index]

    def __iter__(self) -> Iterator[Point]:
        return iter(self._rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def to_numpy(self) -> Any:
        """The nearest float64 values, one row for each point. This rounds."""
        import numpy as np

        return np.array([point.to_numpy() for point in self])

    def __repr__(self) -> str:
        return f"<PointSet of {len(self):,} points in dimension {self.dimension}>"
