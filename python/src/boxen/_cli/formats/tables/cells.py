"""Reads the numbers in a CSV's cells."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ...errors import quoted
from .text import NOT_UTF8, is_utf8

DecimalMark = Literal["point", "comma"]

_PLAIN = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([, '\xa0\u2009\u202f\u2019])[0-9]{3}(?:\1[0-9]{3})*(?:\.[0-9]*)?")
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_FROM_FULL_WIDTH = {ord(character) + 0xFEE0: character for character in "0123456789+-.,"}


class MarkError(ValueError):
    """A number that needs a decimal mark other than the one in use."""


def in_point_style(text: str, mark: DecimalMark | None) -> str:
    text = text.replace("\N{MINUS SIGN}", "-")
    return text.translate(_SWAPPED_MARKS) if mark == "comma" else text


def _plain(cell: str, mark: DecimalMark | None) -> str | None:
    """The number as Python spells it, or None. Without a mark, a comma is no part of a number."""
    text = in_point_style(cell if cell.isascii() else cell.translate(_FROM_FULL_WIDTH), mark)
    if text.endswith("-"):
        text = f"-{text[:-1]}"
    if _PLAIN.fullmatch(text):
        return text
    grouped = _GROUPED.fullmatch(text)
    return text.replace(grouped[1], "") if grouped and (mark or grouped[1] != ",") else None


@lru_cache(maxsize=1 << 12)  # the search for the layout asks again and again
def is_number(cell: str) -> bool:
    """True for a number with either decimal mark."""
    return bool(_plain(cell, "point") or _plain(cell, "comma"))


def likely_value(cell: str) -> float:
    """For a look at a table whose decimal mark is not known yet. NaN if the cell is no number."""
    return float(_plain(cell, None) or _plain(cell, "comma") or _plain(cell, "point") or "nan")


def number_count(cells: list[str]) -> int:
    return sum(map(is_number, cells))


def read_number(cell: str, mark: DecimalMark | None) -> float:
    """Raises ValueError with the cause. Without a stated mark, a point is decimal and a comma is in doubt."""
    if text := _plain(cell, mark):
        number = float(text)
        if math.isinf(number) and "inf" not in text.lower():
            raise ValueError(f"{quoted(cell)} is too large for a float64")
        return number
    if not cell:
        raise ValueError("the cell is empty")
    if not is_utf8(cell):
        raise ValueError(f"the cell is {NOT_UTF8}")
    if not is_number(cell):
        raise ValueError(f"{quoted(cell)} is not a number")
    if mark:
        raise MarkError(f"{quoted(cell)} is not a number with a decimal {mark}")
    raise MarkError(f"the decimal mark of {quoted(cell)} is ambiguous here; pass --decimal comma or --decimal point")


@dataclass
class MarkEvidence:
    """Whether a table's numbers bear out a decimal mark that the user did not state.

    `1,5` shows a decimal comma. Beside it, `1.250` may be 1250 or a slip of the hand, so it also takes a number such
    as `1.250,5`, which shows that thousands are grouped.
    """

    mark: DecimalMark
    is_grouping_shown: bool
    is_mark_shown: bool = False
    _has_groups: bool = False

    def weigh(self, cells: list[str]) -> None:
        other: DecimalMark = "point" if self.mark == "comma" else "comma"
        self.is_mark_shown = self.is_mark_shown or not all(_plain(cell, other) for cell in cells)
        group_mark = "." if other == "point" else ","
        if not self.is_grouping_shown and (grouped := [cell for cell in cells if group_mark in cell]):
            self._has_groups = True
            self.is_grouping_shown = not all(_plain(cell, other) for cell in grouped)

    def is_enough(self) -> bool:
        return self.is_mark_shown and (self.is_grouping_shown or not self._has_groups)
