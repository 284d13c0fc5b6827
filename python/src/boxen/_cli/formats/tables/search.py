"""Finds the separator of a CSV and what its rows hold, from the first of them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from ...errors import FormatError
from .cells import is_number, number_count
from .header import find_header, layout_by_header
from .headerless import layout_without_header, points_hint, without_placeholders
from .labels import column_keys
from .layout import BOX_COLUMNS, POINT_COLUMNS, Head, Layout
from .text import NOT_UTF8, Lines, Row, has_comment_mark, is_utf8, split_rows

_SEPARATORS = ",;\t| \xa0"
_ROWS_SEARCHED = 100
_LINES_SEARCHED = 2000  # with comments and blank rows
_POINT_ATTRIBUTES = ({"r", "g", "b"}, {"red", "green", "blue"}, {"nx", "ny", "nz"}, {"intensity"})


def find_layout(lines: Lines, wanted: Sequence[str] | None) -> Layout:
    """By the row that names most of the wanted columns; if none does, by the first row of numbers.

    If no columns are wanted, it is those of boxes, or of points if the table cannot be boxes.
    """
    first_lines = list(islice(lines, _LINES_SEARCHED))
    heads = [_split_head(first_lines, separator) for separator in _SEPARATORS]
    if not _head_with_numbers(heads, len(POINT_COLUMNS)):  # each name may start with a comment mark
        heads = [Head(head.separator, sorted(head.rows + head.comments[:_ROWS_SEARCHED]), []) for head in heads]
    data = _head_with_numbers(heads, len(POINT_COLUMNS))
    wanted = wanted or (POINT_COLUMNS if _holds_points(heads, data) else BOX_COLUMNS)
    if header := find_header(heads, data, wanted):
        return layout_by_header(header, wanted)
    if head := _head_with_numbers(heads, len(wanted)):
        return layout_without_header(head, wanted)
    hint = points_hint(wanted) if all(is_utf8(row.text) for row in heads[0].rows) else f"; it is {NOT_UTF8}"
    raise FormatError(f"found neither a header with {', '.join(wanted)} nor a row of {len(wanted)} numbers{hint}")


def _split_head(lines: list[str], separator: str) -> Head:
    head = Head(separator, [], [])
    with suppress(FormatError):  # under the wrong separator, a quote may never close
        for row in split_rows(lines, separator, strict=False):
            if any(row.cells):
                (head.comments if has_comment_mark(row.text) else head.rows).append(row)
            if len(head.rows) == _ROWS_SEARCHED:
                break
    return head


def _holds_points(heads: list[Head], data: Head | None) -> bool:
    """True if the table cannot be one of boxes, and names x, y and z or has just three numbers in a row."""
    boxes, points = find_header(heads, data, BOX_COLUMNS), find_header(heads, data, POINT_COLUMNS)
    if boxes and not (points and points.row.number < boxes.row.number and number_count(boxes.row.cells)):
        return False
    if points:
        keys = set(column_keys(points.labels))
        is_narrow = all(number_count(row.cells) < len(BOX_COLUMNS) for row in points.head.rows)
        return is_narrow or any(attributes <= keys for attributes in _POINT_ATTRIBUTES)
    wide = _head_with_numbers(heads, len(BOX_COLUMNS))
    if data is None or (wide and (data.separator, wide.separator) != ("\t", " ")):  # a name may hold numbers
        return False
    return max(number_count(row.cells) for row in without_placeholders(data)[0].rows) == len(POINT_COLUMNS)


def _head_with_numbers(heads: list[Head], count: int) -> Head | None:
    # Commas come late, since they may be decimal marks between other separators, and spaces last.
    in_order = sorted(heads, key=lambda head: ", \xa0".find(head.separator))
    return next((head for head in in_order if _most_numbers(head.rows) >= count), None)


def _most_numbers(rows: list[Row]) -> int:
    """Not counting `5 200`, which is what a comma cuts out of `1,5 200,5`."""
    return max((sum(" " not in cell and is_number(cell) for cell in row.cells) for row in rows), default=0)
