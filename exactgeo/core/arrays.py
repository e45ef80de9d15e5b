"""Points held in a NumPy array, with no object for each coordinate. Importing this loads NumPy."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from math import frexp, isfinite, prod
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import lcm, mpq, mpz
from numpy.typing import NDArray

from exactgeo.core.errors import InputError
from exactgeo.core.floats import require_readable
from exactgeo.core.limits import limits
from exactgeo.core.names import is_arrow

Array = NDArray[Any]

_as_mpz: Any = np.frompyfunc(mpz, 1, 1)
_as_int: Any = np.frompyfunc(int, 1, 1)
_INT_BITS = 256  # up to this length, Python's own integers are as quick as `mpz`


class PointArray(NamedTuple):
    """The points `values / denominator`, one to a row. Nobody else holds `values`.

    They are machine integers, finite floats of at most 64 bits, or `int` and `mpz` objects.
    """

    values: Array
    denominator: mpz

    def numbers(self, rows: int | slice) -> Iterator[mpq]:
        """The coordinates of some rows, one after another."""
        require_readable(self.values[rows])
        cells = self.values[rows].ravel().tolist()
        if self.denominator == 1:
            return map(mpq, cells)
        tops = map(mpq, cells) if self.values.dtype.kind == "f" else cells
        return map(mpq, tops, repeat(self.denominator))

    def rows(self) -> Iterator[tuple[mpq, ...]]:
        count, dimension = self.values.shape
        numbers = chain.from_iterable(map(self.numbers, batches(count, dimension, 1 << 10)))
        return zip(*[numbers] * dimension, strict=True)

    def shifted(self, shift: Sequence[mpq]) -> "PointArray":
        """These points, each plus one vector."""
        tops, bottom = self.values, self.denominator
        if tops.dtype.kind == "f":
            require_readable(tops)
            fractions, powers = np.frexp(tops.astype(float))
            least = min(int(powers.min()), 53)
            tops = (fractions * 2.0**53).astype(np.int64).astype(object) << powers - least
            bottom <<= 53 - least
        common = lcm(bottom, *(x.denominator for x in shift))
        whole = np.array([int(x * common) for x in shift], object)
        return PointArray(narrowed(tops.astype(object) * int(common // bottom) + whole), common)

    def rounded(self) -> Array | None:
        """The nearest float64 values, if one division gives them."""
        require_readable(values := self.values)
        if values.dtype != object and _fits_float(values) and self.denominator <= 2**53:
            values = values.astype(float)
        elif values.dtype.kind == "f":
            return None
        else:
            values = _as_int(values)  # Python rounds a quotient of integers correctly
        return np.asarray(values / int(self.denominator), float)


def batches(count: int, width: int, size: int = 1 << 16) -> Iterator[slice]:
    """Slices of `count` rows of `width` numbers, each of about `size` numbers."""
    step = max(1, size // width)
    return (slice(start, start + step) for start in range(0, count, step))


def power_scaled(values: Array, exponent: int) -> Array:
    """`values · 2**exponent` in float64, which is exact unless it underflows or overflows."""
    if abs(exponent) < 1000:
        scaled: Array = np.multiply(values, 2.0**exponent, dtype=float, casting="unsafe")
    else:
        scaled = np.ldexp(values.astype(float), max(-3000, min(exponent, 3000)))
    return scaled


def _smallest_type(low: Any, high: Any) -> Any:
    kinds = (np.iinfo(name) for name in ("uint8", "int16", "int32", "int64", "uint64"))
    return next((kind.dtype.type for kind in kinds if kind.min <= low <= high <= kind.max), None)


def narrowed(integers: Array) -> Array:
    """A copy in the smallest type that holds these integers."""
    if integers.dtype == np.uint8:
        return integers.copy()
    low, high = int(integers.min()), int(integers.max())
    if max(-low, high).bit_length() > _INT_BITS:
        integers = _as_mpz(integers)
    return integers.astype(_smallest_type(low, high) or object, order="C")


def _fits_float(values: Array) -> bool:
    return values.dtype.kind == "f" or max(-int(values.min()), int(values.max())) <= 2**53


def _on_grid(values: Array, low: float, high: float) -> PointArray | None:
    """The floats as short integers, if they lie on a coarse grid, as pixels or halves do."""
    shift = 30 - frexp(max(-low, high))[1]
    if not 0 <= shift < 1000:
        return None
    sample = power_scaled(values[:: len(values) // 16 + 1], shift).astype(np.int32)
    used = int(np.bitwise_or.reduce(sample, axis=None)) | 1 << min(shift, 30)
    shift -= (used & -used).bit_length() - 1
    whole = np.empty(values.shape, _smallest_type(low * 2.0**shift, high * 2.0**shift))
    for rows in batches(*values.shape):
        whole[rows] = grid = power_scaled(values[rows], shift) if shift else values[rows]
        if not np.array_equal(whole[rows], grid):
            return None
    return PointArray(whole, mpz(1) << shift)


def _float_block(values: Array, name: str) -> PointArray:
    require_readable(values)
    low, high = float(values.min()), float(values.max())
    if not (isfinite(low) and isfinite(high)):
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise InputError(f"{name}, row {row}: {values[row, column]} is not a finite number")
    kind = np.float64 if values.itemsize == 8 else np.float32
    return _on_grid(values, low, high) or PointArray(np.array(values, kind, order="C"), mpz(1))


def _frame_values(frame: Any, name: str) -> Array:
    """The cells of a pandas frame, whose own conversion rounds int64 next to floats."""
    columns = []
    for title, column in frame.items():
        missing = np.flatnonzero(column.isna())
        if len(missing):
            raise InputError(f"{name}, row {missing[0]}: the value in column {title!r} is missing")
        columns.append(column.to_numpy())
    return side_by_side(columns) if columns and len(frame) else np.empty(0)


def _arrow_column(column: Any, title: str, name: str) -> Array:
    """A column of polars or of Arrow, which would turn a missing value into NaN."""
    arrow = hasattr(column, "to_pylist")
    missing = np.flatnonzero(np.asarray(column.is_null()))
    if len(missing):
        raise InputError(f"{name}, row {missing[0]}: the value{title} is missing")
    kind = str(column.type if arrow else column.dtype).lower()
    if "decimal" in kind or "128" in kind:
        return np.fromiter(column.to_pylist() if arrow else column.to_list(), object)
    return np.asarray(column)


def _titles(table: Any) -> list[str] | None:
    """The column names of a polars frame or an Arrow table."""
    return getattr(table, "column_names", None) or getattr(table, "columns", None)


def _arrow_values(table: Any, name: str) -> Array:
    if hasattr(table, "is_null"):
        return _arrow_column(table, "", name)
    columns = table.columns if hasattr(table, "column_names") else table.get_columns()
    named = zip(columns, _titles(table) or (), strict=True)
    arrays = [_arrow_column(column, f" in column {title!r}", name) for column, title in named]
    return side_by_side(arrays) if arrays and len(table) else np.empty(0)


def _dense_values(sparse: Any, name: str) -> Array:
    size = prod(sparse.shape) * sparse.dtype.itemsize
    limits.require("max_bytes", size, f"{name}, as a dense array of {size:,} bytes,")
    return np.asarray(sparse.toarray())


def side_by_side(columns: Sequence[Array]) -> Array:
    """A matrix of these columns. NumPy's common type for int64 and a float would round."""
    for column in columns:
        require_readable(column)
    columns = [c.astype(np.uint8) if c.dtype.kind == "b" else c for c in columns]
    kinds = {column.dtype.kind for column in columns}
    if kinds <= set("iuf") and (len(kinds) == 1 or all(map(_fits_float, columns))):
        return np.column_stack(columns)
    return np.column_stack([np.fromiter(column, object) for column in columns])


def names_in(table: Any) -> tuple[tuple[str, ...] | None, Any]:
    """The column names and the row index of a frame, a Series or an array of records."""
    if is_arrow(table):
        return tuple(_titles(table) or ()) or None, None
    if not hasattr(table, "iloc"):
        return getattr(getattr(table, "dtype", None), "names", None), None
    index = table.index
    counting = type(index).__name__ == "RangeIndex"
    rows = range(index.start, index.stop, index.step) if counting else index.to_numpy(copy=True)
    return (tuple(map(str, table.columns)) if table.ndim == 2 else None), rows


def _record_values(records: Array, name: str) -> Array:
    columns = [records[field] for field in records.dtype.names or ()]
    if any(column.ndim != 1 for column in columns):
        raise InputError(f"{name} must have one record for each point, with one number to a field")
    return side_by_side(columns) if len(records) else np.empty(0)


def _list_values(rows: Sequence[Any]) -> Array | None:
    """The array that holds these rows exactly, if they are plain integers or floats."""
    kinds = set(map(type, rows))
    if kinds == {np.ndarray}:
        alike = len({(row.dtype, row.shape) for row in rows}) == 1
        return np.array(rows) if alike and rows[0].dtype != object else None
    if kinds <= {list, tuple} and len(set(map(len, rows))) == 1:
        kinds = set(map(type, chain.from_iterable(rows)))
    if kinds <= {int, mpz}:
        return np.array(rows, object) if kinds else None
    if kinds <= {float, np.float64}:
        return np.array(rows, float)
    if kinds == {int, float}:
        cells = np.array(rows, object)
        with np.errstate(invalid="ignore"):
            return cells.astype(float) if (abs(cells) <= 2**53).all() else None
    return None


def unwrapped(points: Any, name: str) -> Any:
    """The array that is in a frame, a table, a sparse matrix or a list, or else the rows."""
    if hasattr(points, "iloc"):
        points = _frame_values(points if points.ndim == 2 else points.to_frame(), name)
    elif is_arrow(points):
        points = _arrow_values(points, name)
    elif hasattr(points, "toarray"):
        points = _dense_values(points, name)
    elif hasattr(points, "columns"):  # it would hand out its columns as if they were rows
        raise InputError(
            f"give {name} as a NumPy array, a pandas or polars frame, or an Arrow table"
        )
    elif isinstance(points, np.ndarray) and points.dtype.names:
        if hasattr(points, "mask") and any(map(any, np.ma.getmaskarray(points).tolist())):
            raise InputError(f"{name}: a value is masked")
        points = _record_values(np.asarray(points), name)
    if isinstance(points, np.ndarray):
        if hasattr(points, "mask") and np.ma.is_masked(points):
            row = np.argwhere(np.ma.getmaskarray(points))[0][0]
            raise InputError(f"{name}, row {row}: a value is masked")
        points = np.asarray(points)
        if points.dtype == object and not set(map(type, points.flat)) <= {int, mpz}:
            points = points.tolist()
    values = _list_values(points) if isinstance(points, list | tuple) else points
    return points if values is None else values


def stored(values: Any, name: str) -> Any:
    """What `unwrapped` gave, as a `PointArray` if it fits one, or else as rows to convert."""
    if not isinstance(values, np.ndarray):
        return values
    if values.ndim > 2:
        raise InputError(f"{name} must have one row for each point, not the shape {values.shape}")
    if not values.size:
        raise InputError(f"{name} is empty")
    values, kind = values.reshape(len(values), -1), values.dtype.kind
    if kind == "b":
        return PointArray(values.astype(np.uint8, order="C"), mpz(1))
    if kind in "iuO":
        return PointArray(narrowed(values), mpz(1))
    if kind == "f" and values.itemsize <= 8:
        return _float_block(values, name)
    if kind in "cmM":
        raise InputError(f"{name} must hold real numbers, not {values.dtype}")
    return (
        values.astype(str).tolist() if kind == "S" else values.tolist() if kind == "U" else values
    )
