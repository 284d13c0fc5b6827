"""Tells a CSV's data from the other rows among it: comments, repeated headers, footers and totals."""

import re

import numpy as np

from ...._arguments import Indices, Reals
from ...errors import quoted
from .cells import is_number
from .labels import column_keys, comment_labels
from .layout import Layout
from .text import COMMENT_MARKS, Row, has_comment_mark

_TOTAL = r"(?:grand |sub-?)?(?:totals?|sum):?"
_TOTAL_CELL = re.compile(_TOTAL, re.IGNORECASE)
_TOTAL_NAME = re.compile(f"\0{_TOTAL}\0")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[ABDV]|[^\sa-z]+[!?])")
_MISSING = re.compile(r"[-+]?(?:nan|n/?a|null|none)?", re.IGNORECASE)
_SIMPLE_NUMBER = re.compile(r"-?[0-9][0-9.,eE+-]*")
_NUMBERED_NAME = re.compile(r"#\d")
_MARKED_LINE = re.compile(r"[\r\n]\s*(?:#(?!\d)|//|%)")


class Notes:
    """Sees the rows in order. `doubts` has a warning for each kind of row that may have been taken wrongly."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._columns = list(layout.columns.values())
        self._headings = [list(filter(None, row.cells)) for row in layout.headings]
        self._total_row: int | None = None
        self.footer: Row | None = None  # its first row; no data may follow
        self.doubts: dict[str, str] = {}

    def may_hide_in(self, text: str) -> bool:
        """True if these lines need a closer look, even if each passes for a row of numbers."""
        if self.footer:
            return True
        if not self._layout.has_header and any(row.text.strip() in text for row in self._layout.headings):
            return True
        has_marks = 0 not in self._columns and any(mark[0] in text for mark in COMMENT_MARKS)
        return has_marks and bool(_MARKED_LINE.search(f"\n{text}"))

    def are_all_data(self, rows: list[Row]) -> bool:
        """A quick look, which is true only for rows of the right width."""
        width, column = len(self._layout.labels), min(self._columns)
        are_whole = all(len(row.cells) == width and _SIMPLE_NUMBER.fullmatch(row.cells[column]) for row in rows)
        return are_whole and not self.may_hide_in("".join([row.text for row in rows]))

    def is_data(self, row: Row) -> bool:
        """Also for a faulty row, which its reader then reports."""
        cells = row.cells
        filled = list(filter(None, cells))
        if not filled or filled in self._headings or row.text.strip() == "```":
            return False
        is_full = len(filled) >= len(self._layout.labels) and not has_comment_mark(row.text)
        if is_full and _SIMPLE_NUMBER.fullmatch(cells[min(self._columns)]):
            return True
        numbers = [column < len(cells) and is_number(cells[column]) for column in self._columns]
        if has_comment_mark(row.text):
            return self._is_marked_data(row, numbers)
        if all(numbers) or not self._may_be_footer(row, filled, numbers):
            return True
        self.footer = self.footer or row
        text = quoted(self.footer.text.strip())
        self.doubts["footer"] = f"row {self.footer.number} and any below it are skipped as a footer: {text}"
        return False

    def _is_marked_data(self, row: Row, numbers: list[bool]) -> bool:
        first = row.cells[0]
        if len(row.cells) > 1 and _SPREADSHEET_ERROR.fullmatch(first):
            return True
        may_be_name = 0 not in self._columns and not (self._layout.separator == " " and first in COMMENT_MARKS)
        if may_be_name and _NUMBERED_NAME.match(first) and any(numbers):
            return True
        if may_be_name and all(numbers):
            doubt = f"row {row.number} is read as data, though {quoted(first)} may start a comment; if so, delete it"
            self.doubts.setdefault("mark", doubt)
            return True
        self.check_comment(row)
        return False

    def check_comment(self, row: Row) -> None:
        """One that lists the columns in another order may be a header."""
        order = sorted(self._layout.columns, key=self._layout.columns.__getitem__)
        keys = column_keys(comment_labels(row.text)) if "z" in row.text.casefold() else []
        runs = (keys[start : start + len(order)] for start in range(len(keys)))
        if any(run != order and set(run) == set(order) for run in runs):
            doubt = f"the columns are read as {', '.join(order)}, but the comment in row {row.number} has another order"
            self.doubts.setdefault("order", doubt)

    def _may_be_footer(self, row: Row, filled: list[str], numbers: list[bool]) -> bool:
        if not row.text.endswith(("\n", "\r")) and len(row.cells) == 1 and 0 not in self._columns:
            return False  # the file may be cut off in a name
        if any(map(_TOTAL_CELL.fullmatch, filled)) or filled[0].endswith(":"):
            return True
        is_prose = len(filled) <= 2 or self._layout.separator == " "
        return is_prose and not any(numbers) and not any(map(_MISSING.fullmatch, filled))

    def see_names(self, names: list[str], rows: range | Indices) -> None:
        text = "\0".join(["", *names, ""]).lower()
        if self._total_row is None and ("total" in text or "sum" in text) and (match := _TOTAL_NAME.search(text)):
            self._total_row = int(rows[text.count("\0", 0, match.start())])

    def ends_in_totals(self, last: Row, numbers: Reals) -> bool:
        """True if the last row says that it holds totals, and does. A spreadsheet shows them rounded."""
        with np.errstate(all="ignore"):
            sums = np.einsum("ij->j", numbers[:-1])
            is_near = len(numbers) > 1 and np.allclose(numbers[-1], sums, rtol=0.01, atol=0.5)
            is_exact = len(numbers) > 3 and np.allclose(numbers[-1], sums, rtol=1e-9, atol=0)
        is_skipped = is_near and any(map(_TOTAL_CELL.fullmatch, last.cells))
        if is_skipped:
            self.doubts["totals"] = f"row {last.number} is skipped, as it holds the totals of the rows above"
        elif is_exact and (np.abs(numbers[-1]) > np.abs(numbers[:-1]).max(axis=0)).any():
            self.doubts["totals"] = f"row {last.number} is read as data, but is the sum of the rows above"
        if self._total_row is not None and not (is_skipped and self._total_row == last.number):
            self.doubts["subtotals"] = f"row {self._total_row} is read as data, but its name says that it holds totals"
        return is_skipped
