"""Delimited text: which rows are a title, a header and the data.

The header is the last row of words above the data. It has no numeric cell, and a word above some
column of numbers, so a first row with a typo or with only NA is an error. Other rows of text above
are a title. A first column of names or whole numbers is a row index if it has no name, or is called
`Unnamed: 0`, `X.1`, `...1`, or `X` beside an `x`.

A first row 0, 1, … may be data or the header that pandas writes. It needs no option where the
number of points, a fraction in the file or a row index settles that. So that its own files are
never in doubt, `exactgeo build` writes that zero as 00.
"""

import re
import reprlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from exactgeo.core.errors import InputError
from exactgeo.core.names import GuessedName
from exactgeo.core.numbers import Rational, text
from exactgeo.core.words import counted
from exactgeo.files.cells import NOT_FINITE, TextTable
from exactgeo.files.lines import Rows, content, is_number, separator_of, split

_STARTS_WITH_LETTER = re.compile(r"[\W_]*[^\W\d_]")
_SPACED_THOUSANDS = re.compile(r"\d[\xa0\u202f]\d{3}\b")
_ONE_NUMBER = re.compile(r"[+-]?\d+(,\d+|(,\d{3})+(\.\d+)?)")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.I)
_SEPARATOR_HINT = re.compile(r"sep=([,;\t])")  # a first line that Excel obeys
_MOST_TITLE_ROWS = 100


@dataclass(frozen=True)
class Style:
    """What is known of a text file from outside it."""

    header: bool | None = None  # whether its first row is a header
    decimal: str | None = None  # its decimal mark
    # The rest speak only of a first row of numbers.
    counts: Collection[int] = ()  # how many rows of data it may have
    known_header: Sequence[str] | None = None  # this row, if it is there, is a header
    starts_with_point: bool = False  # `0,1,…` is a point, unless the counts say otherwise
    cures: tuple[str, str] = ("header=True", "header=False")  # how the user sets `header`


def points_text(points: Iterable[Sequence[Rational]]) -> str:
    """Exact CSV with no header, which reads back as it is with no option."""
    rows = [[text(x) for x in point] for point in points]
    if rows and is_counting(rows[0]):
        rows[0][0] = "00"  # a zero to every parser, but not what pandas calls a column
    return "".join(",".join(row) + "\n" for row in rows)


def is_counting(cells: Sequence[str]) -> bool:
    """Whether the numbers here are 0, 1, 2, …, which pandas writes above unnamed columns."""
    numbers = list(filter(is_number, cells))
    return bool(numbers) and numbers == [str(j) for j in range(len(numbers))]


def _is_word(cell: str) -> bool:
    return bool(_STARTS_WITH_LETTER.match(cell)) and not NOT_FINITE.fullmatch(cell)


def _words(cells: Sequence[str]) -> frozenset[int]:
    return frozenset(j for j, cell in enumerate(cells) if _is_word(cell))


def _numeric(cells: Sequence[str]) -> frozenset[int]:
    return frozenset(j for j, cell in enumerate(cells) if is_number(cell))


def _filled(cells: Sequence[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return max((j + 1 for j, cell in enumerate(cells) if cell), default=0)


@dataclass(frozen=True)
class _Shape:
    """What a row of data looks like, going by the last rows of the file."""

    width: int
    numeric: frozenset[int]

    @classmethod
    def of(cls, rows: Rows) -> "_Shape":
        last = [rows.cells(i, strict=False) for i in reversed(range(len(rows))[-9:])]
        shapes = Counter(filter(None, map(_numeric, last)))
        if not shapes:
            shown = reprlib.repr(rows.lines[-1])
            raise InputError(f"{rows.file} has no numbers: line {rows.numbers[-1]} is {shown}")
        return cls(len(last[0]), shapes.most_common(1)[0][0])

    def is_data(self, cells: Sequence[str]) -> bool:
        """A number, and no word where the data has numbers."""
        return bool(_numeric(cells)) and not _words(cells) & self.numeric

    def is_text(self, cells: Sequence[str]) -> bool:
        """Words and no number. In `ann,NA,NA`, the only word is where the data has words too."""
        words = _words(cells)
        telling = words & self.numeric if len(cells) == self.width else words
        return bool(telling) and not _numeric(cells)


def table_rows(lines: list[str], file: str, style: Style) -> tuple[Rows, dict[int, str], list[str]]:
    """As `content`, with the rows ready to be split into cells."""
    hint = _SEPARATOR_HINT.fullmatch(lines[0])
    rows, comments, notes = content(lines[1:], file, 2) if hint else content(lines, file)
    if not rows:
        raise InputError(f"{file} is empty: it has no points")
    rows.separator = hint[1] if hint else separator_of(rows.lines, style.decimal)
    rows.cut_comments()
    rows.join_quoted()
    return rows, comments, notes


def text_table(rows: Rows, comments: dict[int, str], notes: list[str], style: Style) -> TextTable:
    shape = _Shape.of(rows)
    _refuse_lookalikes(rows, comments, shape)
    start = 0 if style.header is False else _text_rows(rows, shape)
    names = _header_above(rows, start, style) if start else None
    if not names and _is_header_of_numbers(rows, start, shape, style):
        start += 1
        if start == len(rows):
            raise InputError(f"{rows.file} has a header but no points")
        names = _fitted(rows, start, rows.cells(start - 1, strict=False))

    known = names or _comment_above(rows, start, comments)
    table = TextTable(rows.after(start), len(rows.cells(start)), known, style.decimal)
    if titles := start - bool(names):
        table.notes.append(f"{counted(titles, 'title row')} skipped")
    if names:
        table.notes.append(f"header on line {rows.numbers[start - 1]}")
        table.read_header(names)
    table.notes += notes
    return table


def _refuse_lookalikes(rows: Rows, comments: dict[int, str], shape: _Shape) -> None:
    """A point may look like a comment, a total like a point, and one number like two."""
    if len(rows) > 2 and _TOTAL.fullmatch(rows.cell(len(rows) - 1, 0)):
        raise InputError(
            f"{rows.where(len(rows) - 1)} may be a total and no point; start it with # and a "
            "space, or give it another name"
        )
    for number, words in comments.items():
        if number > rows.numbers[0] and words[:1].strip():
            cells = split(words, rows.separator)
            fits = len(cells) == shape.width and _numeric(cells) >= shape.numeric - {0} > set()
            commented_out = 0 in shape.numeric and is_number(cells[0])
            if fits and not commented_out:
                raise InputError(
                    f"{rows.file}, line {number} may be a comment, or a row whose first cell is a "
                    "name or a missing value; put a space after a comment's mark, or quote the cell"
                )
    for i, line in enumerate(rows.lines if rows.separator is None else ()):
        if not line.isascii() and _SPACED_THOUSANDS.search(line):
            raise InputError(f"{rows.where(i)}: a no-break space may mark thousands; remove it")


def _text_rows(rows: Rows, shape: _Shape) -> int:
    """How many rows are titles or a header: up to the last row of text before any data."""
    count = 0
    for i in range(min(len(rows) - 1, _MOST_TITLE_ROWS)):
        cells = rows.cells(i, strict=False)
        if shape.is_data(cells):
            break
        if shape.is_text(cells):
            count = i + 1
    return count


def _header_above(rows: Rows, start: int, style: Style) -> list[str] | None:
    """The names in the last row of text, or None if that is plainly a title."""
    cells, below = rows.cells(start - 1, strict=False), rows.cells(start, strict=False)
    size, width, line = _filled(cells), _filled(below) or 1, rows.lines[start]
    if size == width - 1 and line.startswith('"') and line.count('"') < 2 * width:
        return ["", *cells[:size]]  # R's write.table quotes its row index, and gives it no name
    if rows.separator is None:
        title = size not in (width, width - 1)  # one short may be an index, or spaced thousands
    else:
        title = size == 1 < width and not _ONE_NUMBER.fullmatch(line)
    if title:
        return None
    if not style.header and (rows.separator or width == 1):
        _refuse_second_header(rows, start - 1, size, style)
    return _fitted(rows, start, cells)


def _refuse_second_header(rows: Rows, i: int, size: int, style: Style) -> None:
    """A row of units, or of bad values, has as many words as the header above it."""
    for earlier in range(i):
        cells = rows.cells(earlier, strict=False)
        unbroken = rows.numbers[i] - rows.numbers[earlier] == i - earlier
        if unbroken and _filled(cells) == size and all(map(_is_word, filter(None, cells))):
            raise InputError(
                f"{rows.where(earlier)} may be the header, and so may line {rows.numbers[i]}; "
                f"start the other with #, or pass {style.cures[0]} if it is the later one"
            )


def _fitted(rows: Rows, start: int, names: list[str]) -> list[str]:
    """A name for each cell of the first row of data."""
    first = rows.cells(start)
    if _filled(names) > len(first) or len(names) < _filled(first):
        raise InputError(
            f"{rows.where(start - 1)} has {counted(_filled(names), 'name')}, but line "
            f"{rows.numbers[start]} has {counted(_filled(first), 'cell')}. Start a title with #; "
            "a decimal comma needs semicolons or tabs between the cells, or --decimal comma"
        )
    return (names + [""] * len(first))[: len(first)]


def _comment_above(rows: Rows, start: int, comments: dict[int, str]) -> list[str] | None:
    """numpy.savetxt writes its header as a comment."""
    cells = split(comments.get(rows.numbers[start] - 1, "").replace('"', ""), rows.separator)
    fits = len(cells) == len(rows.cells(start, strict=False)) and all(map(_is_word, cells))
    return list(map(GuessedName, cells)) if fits else None


def _is_header_of_numbers(rows: Rows, i: int, shape: _Shape, style: Style) -> bool:
    """Whether the first row that is not text is a header all the same."""
    cells = rows.cells(i, strict=False)
    if style.header is not None:
        return style.header
    if cells == style.known_header and len(rows) - i not in style.counts:
        return True
    for j, cell in enumerate(cells):
        if j in shape.numeric and not is_number(cell) and not NOT_FINITE.fullmatch(cell):
            place = TextTable(rows.after(i), len(cells), None, None).place_of(0, j)
            raise InputError(
                f"{place}: {reprlib.repr(cell)} is not a number. If this row is a header, "
                f"pass {style.cures[0]}; if it is a title, start it with #"
            )
    return is_counting(cells) and _is_from_pandas(rows.after(i), style)


def _is_from_pandas(rows: Rows, style: Style) -> bool:
    """A first row `0,1,…` is ambiguous, unless something settles it."""
    if len(rows) == 1:
        return False
    if not rows.cells(0, strict=False)[0] and rows.cells(1, strict=False)[0]:
        return True  # the gap above a row index
    as_data, as_header = len(rows) in style.counts, len(rows) - 1 in style.counts
    if style.counts and not (as_data and as_header):
        return as_header
    with_slash = (i for i, line in enumerate(rows.lines) if "/" in line)
    fractions = (c for i in with_slash for c in rows.cells(i, False) if "/" in c and is_number(c))
    if style.starts_with_point or any(fractions):
        return False
    raise InputError(
        f"{rows.where(0)}: {reprlib.repr(rows.lines[0])} is ambiguous, as it may be data or the "
        f"header that pandas writes. If it is data, write its 0 as 0.0 or pass {style.cures[1]}; "
        f"if not, pass {style.cures[0]}"
    )
