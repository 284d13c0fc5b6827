"""Reads the numbers in a CSV's cells."""

import math
import re
from collections.abc import Iterable
from typing import Literal

DecimalMark = Literal["point", "comma"]

_PLAIN = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")
_FROM_POINT_STYLE = str.maketrans("\N{MINUS SIGN}", "-")
_FROM_COMMA_STYLE = str.maketrans("\N{MINUS SIGN},.", "-.,")


def is_number(cell: str) -> bool:
    """True for a number with either decimal mark."""
    spellings = (cell.translate(_FROM_POINT_STYLE), cell.translate(_FROM_COMMA_STYLE))
    return any(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text) for text in spellings)


def shows_decimal_commas(cells: Iterable[str]) -> bool:
    """True if no cell has a point, and one has a comma that cannot be a thousands separator."""
    shown = False
    for cell in cells:
        if "." in cell:
            return False
        shown = shown or ("," in cell and not _GROUPED.fullmatch(cell.translate(_FROM_POINT_STYLE)))
    return shown


def read_number(cell: str, mark: DecimalMark | None) -> float:
    """Raises ValueError with the cause. Without a stated mark, only a plain number with a decimal point is read."""
    text = cell.translate(_FROM_COMMA_STYLE if mark == "comma" else _FROM_POINT_STYLE)
    if mark and _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if _PLAIN.fullmatch(text):
        number = float(text)
        if math.isinf(number) and "inf" not in text.lower():
            raise ValueError(f"{cell!r} is too large for a float64")
        return number
    if not cell:
        raise ValueError("the cell is empty")
    if not is_number(cell):
        raise ValueError(f"{cell!r} is not a number")
    if mark:
        raise ValueError(f"{cell!r} is not a number with a decimal {mark}")
    raise ValueError(f"the decimal mark of {cell!r} is ambiguous here; pass --decimal comma or --decimal point")
