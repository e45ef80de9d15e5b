"""From text to rows of cells: comments, blank rows, the separator and quotes.

The separator is a semicolon, tab, comma or whitespace: whichever best sets off numbers in the last
nine rows, and the first of these on a tie. Besides whole lines, ` # …` after a numeric cell is a
comment in a row without quotes. `#N/A` is a missing value.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from exactgeo.core.errors import InputError
from exactgeo.core.numbers import NUMBER
from exactgeo.core.words import counted

# A spreadsheet's error value, such as #N/A, is a missing number. It does not start a comment.
_NOT_AN_ERROR = r"(?!N/A|NV\b|(?:¡?[\w/]+[!?]|[^\W\d]/[^\W\d]|Error)\s*(?:[,;\s]|$)|#{2,}[,;\t])"
_COMMENT = re.compile(rf"\s*(?:#{_NOT_AN_ERROR}|//|%(?![,;\t]))")
_LATE_COMMENT = re.compile(rf"(?<=\d) +#{_NOT_AN_ERROR}")
_BLANK = re.compile(r'[\s,;]*|""(?:[,;\t]"")+')
_QUOTED = re.compile(r'"([^"]*)"')
_PLAIN_START = frozenset("0123456789-")


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    if len(cell) > 1000:  # its ends tell enough, and it is checked in full when it is converted
        cell = cell[:100] + cell[-100:]
    return bool(NUMBER.fullmatch(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")))


def decode(data: bytes, file: str) -> list[str]:
    """The lines of a file. Bytes that are not UTF-8 can spoil a name, but never make a number."""
    if b"\0" in data:
        raise InputError(
            f"{file} is binary in an unknown format, or UTF-16 with no byte-order mark; "
            "save it as CSV in UTF-8"
        )
    text = data.decode("utf-8", "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


@dataclass
class Rows:
    """The lines that hold cells. A `separator` of None is any run of whitespace."""

    file: str
    lines: list[str]
    numbers: Sequence[int]
    separator: str | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def after(self, count: int) -> "Rows":
        return Rows(self.file, self.lines[count:], self.numbers[count:], self.separator)

    def only(self, kept: Sequence[int]) -> "Rows":
        lines, numbers = [self.lines[i] for i in kept], [self.numbers[i] for i in kept]
        return Rows(self.file, lines, numbers, self.separator)

    def where(self, i: int) -> str:
        return f"{self.file}, line {self.numbers[i]}"

    def cells(self, i: int, strict: bool = True) -> list[str]:
        try:
            return split(self.lines[i], self.separator, strict)
        except csv.Error:
            cause = "bad quotes, which must enclose a whole cell of at most 131,072 characters"
            raise InputError(f"{self.where(i)}: {cause}") from None

    def cell(self, i: int, j: int) -> str:
        """One cell, without splitting all the rest."""
        line = self.lines[i]
        cells = self.cells(i) if '"' in line else line.split(self.separator, j + 1)
        return cells[j].strip() if j < len(cells) else ""

    def have(self, mark: str) -> bool:
        return any(mark in "".join(self.lines[i : i + 1000]) for i in range(0, len(self), 1000))

    def cut_comments(self) -> None:
        if self.have("#"):
            self.lines = [_uncommented(x, self.separator) if "#" in x else x for x in self.lines]

    def join_quoted(self) -> None:
        """Make one row of the lines that a quoted cell runs over."""
        if not self.have('"') or not any(line.count('"') % 2 for line in self.lines):
            return
        lines, numbers, i = [], [], 0
        while i < len(self):
            taken = 1
            if self.lines[i].count('"') % 2:
                rest = (self.lines[later] for later in range(i, len(self)))
                delimiter = self.separator or " "
                reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
                try:
                    next(reader)
                except csv.Error:
                    raise InputError(f"{self.where(i)}: a quote is never closed") from None
                taken = reader.line_num
            lines.append("\n".join(self.lines[i : i + taken]))
            numbers.append(self.numbers[i])
            i += taken
        self.lines, self.numbers = lines, numbers


def _uncommented(line: str, separator: str | None) -> str:
    """A comment may follow a cell that is a number. `Gate 3 #2` is one cell of text."""
    start = 0
    for mark in () if '"' in line else _LATE_COMMENT.finditer(line):
        if is_number(line[start : mark.start()].rsplit(separator, 1)[-1].strip()):
            return line[: mark.start()]
        start = mark.start()
    return line


def split(line: str, separator: str | None, strict: bool = False) -> list[str]:
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    if separator is None:
        line = line.replace("\t", " ").strip()
    reader = csv.reader(
        [line.rstrip(" ")], delimiter=separator or " ", skipinitialspace=True, strict=strict
    )
    return [cell.strip() for cell in next(reader)]


def content(lines: list[str], file: str, first: int = 1) -> tuple[Rows, dict[int, str], list[str]]:
    """The rows, the comments by line number, and a note of how many lines were left out."""
    comments, blank = {}, set()
    for i in [i for i, line in enumerate(lines) if not line or line[0] not in _PLAIN_START]:
        if comment := _COMMENT.match(lines[i]):
            comments[i + first] = lines[i][comment.end() :]
        elif _BLANK.fullmatch(lines[i]):
            blank.add(i + first)
    numbers: Sequence[int] = range(first, first + len(lines))
    if left_out := blank.union(comments):
        numbers = [number for number in numbers if number not in left_out]
        lines = [lines[number - first] for number in numbers]
    kinds = (len(comments), "comment"), (len(blank), "blank row")
    notes = [f"{counted(count, kind)} skipped" for count, kind in kinds if count]
    return Rows(file, lines, numbers), comments, notes


def separator_of(lines: Sequence[str], decimal: str | None) -> str | None:
    """The first candidate that sets off as many numbers in the last rows as any other does."""
    candidates = (";", "\t", None, ",") if decimal == "," else (";", "\t", ",", None)

    def numbers(line: str, separator: str | None) -> int:
        bare = _QUOTED.sub(lambda cell: "1/1" if is_number(cell[1]) else "a", line).replace('"', "")
        if separator is not None and separator not in bare.strip():
            return 0
        cells = split(_uncommented(bare, separator), separator)
        found = sum(is_number(c) for c in cells if separator or decimal == "," or "," not in c)
        # Counting further would reward the candidate that cuts up text or decimal commas.
        return min(found, 2 if separator and decimal != "," else 1)

    return max(candidates, key=lambda mark: sum(numbers(line, mark) for line in lines[-9:]))
