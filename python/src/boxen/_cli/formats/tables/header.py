"""Finds the header of a CSV, and the columns that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...errors import FormatError
from .cells import is_number, number_count
from .labels import column_keys, comment_labels, length_unit, split_unit, with_units_joined
from .layout import Head, Layout
from .text import COMMENT_MARKS, NOT_UTF8, Row, filled_width, has_comment_mark, is_utf8

_NO_UNIT = re.compile(r"[(\[]?[-\u2013\u2014+=: ]*[)\]]?")  # also the line that some programs draw below a header


@dataclass(frozen=True)
class Header:
    head: Head
    row: Row
    labels: list[str]


def find_header(heads: list[Head], data: Head | None, wanted: Sequence[str]) -> Header | None:
    """The row that names most of the wanted columns, and at least two.

    A comment counts only if it names them all, and fits the rows of `data`, whose separator it need not have.
    """

    def named(header: Header) -> int:
        return len(set(wanted) & set(column_keys(header.labels)))

    def rank(header: Header) -> tuple[int, bool, bool]:
        below = next((row for row in header.head.rows if _has_numbers(row) and row.number > header.row.number), None)
        return named(header), not has_comment_mark(header.row.text), bool(below and fits(header.labels, below))

    headers = [
        Header(head, row, with_units_joined(row.cells) if head.separator == " " else row.cells)
        for head in heads
        for row in head.rows
        if number_count(row.cells) < len(row.cells) - 1
    ]
    comments = [header for header in _fitting_comments(data) if named(header) == len(wanted)] if data else []
    return max([header for header in headers if named(header) >= 2] + comments, key=rank, default=None)


def fits(labels: list[str], row: Row) -> bool:
    return filled_width(row.cells) <= filled_width(labels) <= len(row.cells)


def _has_numbers(row: Row) -> bool:
    return number_count(row.cells) >= 3


def _fitting_comments(head: Head) -> Iterator[Header]:
    rows = list(filter(_has_numbers, head.rows))
    firsts = [row.cells[0] for row in rows]
    is_numbered = all(map(str.isdecimal, firsts)) and all(float(a) < float(b) for a, b in pairwise(firsts))
    for comment in reversed(head.comments):
        readings = [comment_labels(comment.text)]
        if head.separator != " ":
            readings.insert(0, comment.cells)
        elif comment.cells[0] in COMMENT_MARKS and (is_numbered or not is_number(firsts[0])):
            readings.append(with_units_joined(comment.cells))  # the mark is the label of the first column
        if comment.number < rows[0].number:
            yield from (Header(head, comment, labels) for labels in readings if fits(labels, rows[0]))


def layout_by_header(header: Header, wanted: Sequence[str]) -> Layout:
    number, head = header.row.number, header.head
    keys = column_keys(header.labels)
    for key in (*wanted, "name"):
        if keys.count(key) > 1:
            raise FormatError(f"row {number}: the header has column {key} twice")
    if missing := [key for key in wanted if key not in keys]:
        cause = "" if is_utf8(header.row.text) else f", and is {NOT_UTF8}"
        raise FormatError(f"row {number}: the header has no column {', '.join(missing)}{cause}")
    for row in head.rows:
        if row.number < number and number_count(row.cells) >= len(wanted) and not has_comment_mark(row.text):
            raise FormatError(f"row {row.number}: a row of numbers stands above the header in row {number}")
    labels = [label or str(place) for place, label in enumerate(header.labels[: filled_width(header.labels)], start=1)]
    columns = {key: keys.index(key) for key in wanted}
    _check_units(number, {key: split_unit(labels[column])[1] for key, column in columns.items()})
    headings = [header.row]
    below = next((row for row in head.rows if row.number > number), None)
    if below and (units := _units_in(below, columns)):
        _check_units(below.number, units)
        headings.append(below)
    name_column = keys.index("name") if "name" in keys else None
    return Layout(head.separator, number + 1, labels, columns, name_column, has_header=True, headings=tuple(headings))


def _units_in(row: Row, columns: dict[str, int]) -> dict[str, str] | None:
    """None unless it is a row of units. Dashes beside a name are missing numbers."""
    units = {key: row.cells[column] if column < len(row.cells) else "" for key, column in columns.items()}
    filled = [unit for unit in units.values() if not _NO_UNIT.fullmatch(unit)]
    if filled:
        are_units = all(length_unit(unit) or re.fullmatch(r"\[\D*\]|\(\D*\)", unit) for unit in filled)
    else:
        are_units = all(_NO_UNIT.fullmatch(cell) or cell.casefold() in ("unit", "units") for cell in row.cells)
    return units if are_units else None


def _check_units(row: int, units: dict[str, str]) -> None:
    """A ray's direction need not have the unit of its origin."""
    for is_direction in (False, True):
        found = {length_unit(unit) for key, unit in units.items() if key.startswith("direction") == is_direction}
        if len(lengths := sorted(filter(None, found))) > 1:
            raise FormatError(f"row {row}: the columns are in {' and '.join(lengths)}; convert them to one unit")
