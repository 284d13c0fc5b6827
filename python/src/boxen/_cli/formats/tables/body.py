"""Reads the rows below a CSV's header, a block of lines at a time.

NumPy parses a block of plain rows. Any other goes through the csv module, which knows the rarer forms, and shows the
cell that is at fault.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._arguments import Indices, Reals
from ...csv_names import read_names
from ...errors import FormatError, counted
from ...names import PackedNames
from .cells import DecimalMark, MarkError, MarkEvidence, in_point_style, read_number
from .layout import Layout
from .notes import Notes
from .text import NOT_UTF8, Lines, Row, filled_width, has_comment_mark, is_utf8, split_rows

_BLOCK_CHARACTERS = 1 << 18

RowNumbers = range | Indices


@dataclass(frozen=True)
class Body:
    numbers: Reals
    names: PackedNames | None
    rows: Sequence[RowNumbers]  # in runs
    doubts: list[str]


@dataclass(frozen=True)
class _Block:
    numbers: Reals
    names: list[str]
    rows: RowNumbers
    last: Row


def cell_error(row: int, column: str, cause: str) -> FormatError:
    return FormatError(f"row {row}, column {column}: {cause}")


def read_body(lines: Lines, layout: Layout, mark: DecimalMark | None) -> Body:
    """With no stated mark, a number with a comma is read only if the table's numbers show what the comma is."""
    try:
        return _Reader(lines, layout, mark).read()
    except FormatError as error:
        if mark or not isinstance(error.__cause__, MarkError):
            raise
        doubt = FormatError(str(error))
    # Where commas separate cells, one in a quoted number beside decimal points is no slip of the hand.
    for evidence in (MarkEvidence("comma", False), MarkEvidence("point", layout.separator == ",")):
        try:
            body = _Reader(lines, layout, evidence.mark, evidence).read()
        except FormatError as error:
            if not isinstance(error.__cause__, MarkError):
                raise
        else:
            if evidence.is_enough():
                return body
    raise doubt


def _loaded(lines: list[str], separator: str, **settings: Any) -> NDArray[Any]:
    settings.update(delimiter=None if separator == " " else separator, comments=None, quotechar='"', encoding=None)
    return np.asarray(np.loadtxt(lines, ndmin=1, **settings))


class _Reader:
    """With `evidence`, the mark is a guess, and is weighed against the numbers."""

    def __init__(
        self, lines: Lines, layout: Layout, mark: DecimalMark | None, evidence: MarkEvidence | None = None
    ) -> None:
        self._lines, self._layout, self._mark, self._evidence = lines, layout, mark, evidence
        self._columns = list(layout.columns.values())
        self._notes = Notes(layout)
        self._next_row = layout.first_row
        inside = f"[^{layout.separator}\r\n]"
        self._quoted_cell = re.compile(f'"(?<!{inside}")[^"\r\n]*(?:""[^"\r\n]*)*"(?!{inside})')

    def read(self) -> Body:
        layout, data, names, rows, last = self._layout, bytearray(), PackedNames(), [], None
        for block in self._blocks():
            data += block.numbers.data.cast("B")
            try:
                names.extend(block.names)
            except UnicodeEncodeError as error:
                row = next(row for row, name in zip(block.rows, block.names, strict=True) if not is_utf8(name))
                raise FormatError(f"the name in row {row} is {NOT_UTF8}") from error
            self._notes.see_names(block.names, block.rows)
            rows.append(block.rows)
            last = block.last
        numbers = np.frombuffer(data).reshape(-1, len(self._columns))
        if last is None:
            self._refuse_footer()
        elif self._notes.ends_in_totals(last, numbers):
            numbers = numbers[:-1]
            if layout.name_column is not None:
                names.drop_last()
        if layout.stated_count not in (None, len(numbers)):
            raise FormatError(
                f"the table has {counted(len(numbers), 'row')}, but the lone number above them is "
                f"{layout.stated_count}; if that is no count, delete it"
            )
        return Body(numbers, None if layout.name_column is None else names, rows, list(self._notes.doubts.values()))

    def _blocks(self) -> Iterator[_Block]:
        layout = self._layout
        self._lines.rewind()
        for row in islice(split_rows(self._lines, layout.separator, strict=False), layout.first_row - 1):
            if not layout.has_header and has_comment_mark(row.text):
                self._notes.check_comment(row)
        while lines := self._lines.take(_BLOCK_CHARACTERS):
            if block := self._plain_block(lines) or self._odd_block(lines):
                yield block

    def _plain_block(self, lines: list[str]) -> _Block | None:
        """None unless each line is blank or a whole row, with finite numbers that NumPy can read."""
        layout, has_commas = self._layout, self._mark == "comma"
        if self._evidence and not self._evidence.is_mark_shown:
            return None
        contents = list(map(str.lstrip, lines, repeat(f"{layout.separator} \t\r\n")))
        filled = lines if all(contents) else list(compress(lines, contents))
        text = "".join(filled)
        if not text or text.isspace():
            return None
        if self._notes.may_hide_in(text) or ('"' in text and '"' in self._quoted_cell.sub("", text)):
            return None
        [last] = split_rows(filled[-1:], layout.separator, strict=False)
        width = len(layout.labels) if layout.separator == " " else max(len(layout.labels), len(last.cells))
        kinds = ["f8" if c in self._columns else "O" if c == layout.name_column else "U1" for c in range(width)]
        try:
            spelled = in_point_style(text, "comma").splitlines() if has_commas else filled
            table = _loaded(spelled, in_point_style(layout.separator, self._mark), dtype=",".join(kinds))
        except ValueError:
            return None
        numbers = np.column_stack([table[f"f{column}"] for column in self._columns])
        is_long = any((table[f"f{column}"] != "").any() for column in range(len(layout.labels), width))
        if is_long or len(table) != len(filled) or not np.isfinite(numbers).all():
            return None
        names = []
        if (column := layout.name_column) is not None:
            cells = (
                _loaded(filled, layout.separator, dtype=object, usecols=column) if has_commas else table[f"f{column}"]
            )
            names = read_names(cells.tolist(), filled)
        first, self._next_row = self._next_row, self._next_row + len(lines)
        rows = range(first, self._next_row) if filled is lines else first + np.flatnonzero(list(map(len, contents)))
        return _Block(numbers, names, rows, last._replace(number=int(rows[-1])))

    def _odd_block(self, lines: list[str]) -> _Block | None:
        """The rows of data that begin in these lines, if any. A quoted cell may take more lines from the file."""
        layout = self._layout
        rows = list(split_rows(lines, layout.separator, strict=True, first_number=self._next_row, more=self._lines))
        self._next_row += len(rows)
        if not self._notes.are_all_data(rows):
            rows = list(self._data_among(rows))
        if not rows:
            return None
        names = []
        if (column := layout.name_column) is not None:
            names = read_names([row.padded[column] for row in rows], [row.text for row in rows])
        return _Block(self._numbers_in(rows), names, np.array([row.number for row in rows]), rows[-1])

    def _data_among(self, rows: list[Row]) -> Iterator[Row]:
        for row in rows:
            if self._notes.is_data(row):
                self._refuse_footer()
                self._check_width(row)
                yield row

    def _numbers_in(self, rows: list[Row]) -> Reals:
        cells = [row.cells[column] for row in rows for column in self._columns]
        numbers = np.full(len(cells), np.nan)
        with suppress(ValueError):
            numbers[:] = np.loadtxt([in_point_style("\0".join(cells), self._mark)], delimiter="\0", comments=None)
        for place in np.flatnonzero(~np.isfinite(numbers)).tolist():
            try:
                numbers[place] = read_number(cells[place], self._mark)
            except ValueError as error:
                index, column = divmod(place, len(self._columns))
                raise cell_error(rows[index].number, self._layout.labels[self._columns[column]], str(error)) from error
        if self._evidence:
            self._evidence.weigh(cells)
        return numbers

    def _refuse_footer(self) -> None:
        """Text that is not below all data is a row that lacks its numbers."""
        if row := self._notes.footer:
            self._check_width(row)
            self._numbers_in([row])

    def _check_width(self, row: Row) -> None:
        width = len(self._layout.labels)
        if len(row.cells) < width:
            cause = f"the row is short, with {len(row.cells)} of {width} cells"
            raise cell_error(row.number, self._layout.labels[len(row.cells)], cause)
        if any(row.cells[width:]):
            cause = f"the row is long, with {filled_width(row.cells)} cells for {width} columns"
            raise cell_error(row.number, str(width + 1), f"{cause}; quote a cell that holds {self._layout.separator!r}")
