"""From rows of cells to exact numbers, with a message for each cell that is not one."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from itertools import repeat

from gmpy2 import mpq

from exactgeo.core.errors import InputError, LimitError
from exactgeo.core.limits import limits
from exactgeo.core.numbers import parse
from exactgeo.core.points import Point, PointSet
from exactgeo.core.words import counted
from exactgeo.files.columns import DROP_HINT, FileTable
from exactgeo.files.lines import Rows, is_number

_MISSING = re.compile(r"|[-?.–—]+|[+-]?nan|na|n/a|n\.a\.|<na>|null|none|missing|#\S*", re.I)
NOT_FINITE = re.compile(rf"{_MISSING.pattern}|[+-]?inf(?:inity)?", re.I)
BULK_CELLS = 5_000  # with fewer, loading NumPy would take longer than the job
_BLOCK_CHARACTERS = 1 << 18
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_MARKED = re.compile(r"[-+\d.,'’\s]*\d[,'’\s]+[-+]?\d[-+\d.,'’\s]*|\d+(\.\d{3}){2,}")
# What pandas, R and readr call a row index that they have read back in.
_INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)?|X\.\d+|\.\.\.1")
_MARKS = {".": "point", ",": "comma"}


class TextTable(FileTable):
    """Rows of text. `decimal` is the decimal mark, or None while the cells have yet to show it."""

    reading = "decimal"

    def __init__(
        self, rows: Rows, width: int, names: Sequence[str] | None, decimal: str | None
    ) -> None:
        super().__init__(rows.file, width, names)
        self.rows, self.decimal = rows, decimal
        if rows.separator == "," and '"' not in rows.lines[0]:
            self.decimal = None  # --decimal comma was meant for another file
        self.header: Sequence[str] | None = None  # the names, if they have a row of their own
        self.indexed = 0  # how many of the first columns are a row index of pandas or R
        self.empty = self._empty_columns()
        self._size = 0

    @classmethod
    def spaced(cls, rows: Rows, names: Sequence[str]) -> "TextTable":
        """For a format that puts spaces between its numbers, so that a comma is a decimal mark."""
        rows.cut_comments()
        return cls(rows, len(names), names, "," if rows.have(",") else None)

    def __len__(self) -> int:
        return len(self.rows)

    def _empty_columns(self) -> set[int]:
        """Those with no name, and nothing in any row."""
        empty = {j for j in range(self.width) if not self.name_of(j)}
        for i in range(len(self.rows)):
            if not empty:
                break
            empty -= {j for j, cell in enumerate(self.rows.cells(i)) if cell}
        return empty

    def read_header(self, names: Sequence[str]) -> None:
        """Find the row index. Each time that pandas or R reads and saves a file, it gains one."""
        self.header = names
        for j, name in enumerate(names[:-1]):
            unnamed = j == 0 and not name and j not in self.empty
            beside_x = name == "X" and "x" in names  # R's name for a column that had none
            if not ((unnamed or beside_x or _INDEX_NAME.fullmatch(name)) and self._is_index(j)):
                break
            self.indexed += 1

    def _is_index(self, j: int) -> bool:
        """Whether a column starts with names or whole numbers, as an index does."""
        return all(cell.isdecimal() or not is_number(cell) for cell in self._sample(j))

    def _sample(self, j: int) -> list[str]:
        return [self._row(i)[j] for i in range(min(len(self.rows), 100))]

    def everything(self) -> list[int]:
        picked = [j for j in range(self.indexed, self.width) if j not in self.empty]
        if not picked:
            raise self._refusal(0, 0, "")
        if self.header and len(picked) > 1 and self._may_be_index(picked[0]):
            raise InputError(
                f"{self.place_of(0, picked[0])}: this column may be a row index; pick the "
                f"coordinates, as in --columns {picked[1]}-{picked[-1]}"
            )
        return picked

    def _may_be_index(self, j: int) -> bool:
        if self.name_of(j) == "X" and not {"Y", "Z"} & set(self.header or ()):
            cells = self._sample(j)
            return self._is_index(j) and len(set(cells)) == len(cells) and "0" not in cells
        return j == 0 and not self.name_of(j)

    def row_names(self) -> list[int | str] | None:
        """The oldest index, or else the column that pandas' `reset_index` makes."""
        columns = [self.indexed - 1] if self.indexed else self.named("index")
        if not columns:
            return None
        cells = (self.rows.cell(i, columns[0]) for i in range(len(self.rows)))
        return [int(cell) if cell.isdecimal() and len(cell) < 20 else cell for cell in cells]

    def missing(self, picked: Sequence[int]) -> list[int]:
        rows = range(len(self.rows))
        return [i for i in rows if any(map(_MISSING.fullmatch, self._picked(i, picked)))]

    def keep(self, rows: Sequence[int]) -> None:
        self.rows = self.rows.only(rows)

    def convert(self, picked: Sequence[int]) -> PointSet:
        mark = self._decimal_mark(picked)
        if mark == ",":
            self.notes.append("decimal commas")
        if self.indexed and 0 not in picked:
            self.notes.append("row index left out")
        if len(self.rows) * len(picked) < BULK_CELLS or limits.max_digits < 200:
            return PointSet(self._one_by_one(range(len(self.rows)), picked, mark))
        from exactgeo.files import bulk

        blocks = [
            bulk.decimals(self._joined(block, picked, mark), len(block), len(picked))
            or self._one_by_one(block, picked, mark)
            for block in self._blocks()
        ]
        return bulk.gather(blocks)

    def _blocks(self) -> Iterator[range]:
        step = max(1, _BLOCK_CHARACTERS // len(self.rows.lines[0]))
        return (range(i, min(i + step, len(self.rows))) for i in range(0, len(self.rows), step))

    def _row(self, i: int) -> list[str]:
        cells = self.rows.cells(i)
        absent = range(len(cells), self.width)
        if any(cells[self.width :]) or not self.empty.issuperset(absent):
            hint = "; a decimal comma needs semicolons or tabs between the cells"
            raise InputError(
                f"{self.rows.where(i)} has {counted(len(cells), 'cell')}, not {self.width} as on "
                f"line {self.rows.numbers[0]}"
                + (hint if self.rows.separator == "," and not absent else "")
                + ("; start a title or a note with #" if i == 1 or len(cells) == 1 else "")
            )
        return cells + [""] * len(absent)

    def _picked(self, i: int, picked: Sequence[int]) -> list[str]:
        cells = self._row(i)
        return [cells[j] for j in picked]

    def _joined(self, block: range, picked: Sequence[int], mark: str) -> str:
        """The picked cells of a block, each ending in a semicolon."""
        lines, separator = self.rows.lines[block.start : block.stop], self.rows.separator
        if separator is None:
            lines, separator = [" ".join(line.split()) for line in lines], " "
        text = separator.join(lines)
        regular = set(map(str.count, lines, repeat(separator))) == {self.width - 1}
        if not regular or self.empty or '"' in text:
            text = ";".join([";".join(self._picked(i, picked)) for i in block])
        elif list(picked) != list(range(self.width)) or (separator != " " and " " in text):
            cells = text.split(separator)
            kept = [""] * (len(lines) * len(picked))
            for i, j in enumerate(picked):
                kept[i :: len(picked)] = cells[j :: self.width]
            text = ";".join(map(str.strip, kept))
        else:
            text = text.replace(separator, ";")
        if mark == ",":
            return "" if "." in text else text.replace(",", ".") + ";"
        return text + ";"

    def _one_by_one(self, block: range, picked: Sequence[int], mark: str) -> list[Point]:
        return [
            Point.of(
                self._number(i, j, cell, mark)
                for j, cell in zip(picked, self._picked(i, picked), strict=True)
            )
            for i in block
        ]

    def _number(self, i: int, j: int, cell: str, mark: str) -> mpq:
        if mark == "," and "." in cell:
            raise self._refusal(i, j, cell)
        try:
            value = parse(cell.replace(mark, "."))
        except InputError:
            raise self._refusal(i, j, cell) from None
        except LimitError as error:
            raise LimitError(f"{self.place_of(i, j)}: {error}") from None
        if "e" in cell or "E" in cell:  # a few bytes can stand for a great many digits
            self._size += value.numerator.num_digits() + value.denominator.num_digits()
            limits.require("max_bytes", self._size, f"{self.file}, with exponents written out,")
        return value

    def _decimal_mark(self, picked: Sequence[int]) -> str:
        """The first cell that can be read in only one way decides."""
        separator = self.rows.separator
        if self.decimal or separator not in (";", "\t"):
            return self.decimal or "."
        unsure = None
        if separator == "\t" and not self.rows.have(","):
            return "."
        for i, line in enumerate(self.rows.lines):
            if "," not in line and "." not in line:
                continue
            for j, cell in zip(picked, self._picked(i, picked), strict=True):
                mark = "," if "," in cell else "." if "." in cell else None
                if not mark or not is_number(cell):
                    continue
                # Semicolons are there to make room for decimal commas, and tabs are not.
                usual = mark == ("," if separator == ";" else ".")
                alone = mark == "," and self.width - len(self.empty) == 1
                if not alone and (usual or not _GROUPED.fullmatch(cell)):
                    return mark
                unsure = unsure or (i, j, cell, mark, alone)
        if unsure:
            i, j, cell, mark, alone = unsure
            raise InputError(
                f"{self.place_of(i, j)}: {reprlib.repr(cell)} is ambiguous, as its {_MARKS[mark]} "
                f"may {'separate two cells' if alone else 'group thousands'}; "
                f"pass --decimal {_MARKS[mark]} if it is a decimal mark"
            )
        return "."

    def place_of(self, i: int, j: int) -> str:
        return self.place(f"line {self.rows.numbers[i]}", j)

    def _refusal(self, i: int, j: int, cell: str) -> InputError:
        shown = reprlib.repr(cell)
        if NOT_FINITE.fullmatch(cell):
            cause = f"{shown} is a missing or infinite value" if cell else "a value is missing"
            cause += DROP_HINT if _MISSING.fullmatch(cell) else ""
        elif re.fullmatch(r"[+-]?\d+/0+", cell):
            cause = f"{shown} divides by zero"
        elif is_number(cell) and (self.decimal or self.rows.separator in (";", "\t")):
            cause = f"{shown} is ambiguous, as the file's decimal mark is the other one"
        elif _MARKED.fullmatch(cell[:99]):
            cause = (
                f"{shown} is ambiguous: use one separator and no thousands marks; "
                "a decimal comma needs semicolons or tabs between the cells, or --decimal comma"
            )
        elif not any(map(is_number, self._sample(j))):
            cause = f"{shown} is in a column of text; pick the coordinates with --columns"
        else:
            cause = f"{shown} is not a number (such as 2, -0.5 or 1/3)"
        return InputError(f"{self.place_of(i, j)}: {cause}")
