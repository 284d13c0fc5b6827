"""Finds the columns of a CSV that does not name them, or says what leaves them in doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...errors import FormatError
from .cells import is_number, likely_value, number_count
from .header import fits
from .labels import comment_labels
from .layout import BOX_COLUMNS, POINT_COLUMNS, Head, Layout
from .text import NOT_UTF8, Row, filled_width, is_utf8

_PLACEHOLDER_STEMS = ("v", "x", "var", "col", "column", "column ", "column_", "field")  # of R, Excel and the like


def points_hint(wanted: Sequence[str]) -> str:
    return "; if the rows are points, pass --points" if wanted == BOX_COLUMNS else ""


def layout_without_header(head: Head, wanted: Sequence[str]) -> Layout:
    """The first three numbers of a row make a point. A box or a ray must leave no doubt."""
    advice = f"name the columns {', '.join(wanted)} in a header row{points_hint(wanted)}"
    all_rows, (head, placeholders) = head.rows, without_placeholders(head)
    whole = [row for row in head.rows if number_count(row.cells) >= len(wanted)]
    if not whole:
        raise FormatError(f"no row has {len(wanted)} numbers below the header and beside the index; {advice}")
    # The first whole row is the pattern, so that a fault in an earlier one is reported by its row and column.
    pattern = whole[0]
    stated_count = _stated_count(head.rows[0], pattern)
    first = next(
        row for row in head.rows[stated_count is not None :] if not _is_title(row, pattern, all_rows + head.comments)
    )
    if not number_count(first.cells):
        remedy = f"{advice}; if it is a title, start it with #" if is_utf8(first.text) else f"it is {NOT_UTF8}"
        raise FormatError(f"row {first.number}: these column names are unknown; {remedy}")
    if len(whole) > 1 and _counts_columns(pattern.cells):
        raise FormatError(
            f"row {pattern.number}: it may be a header that numbers the columns, as pandas writes one, or data; "
            f"put a header with {', '.join(wanted)} in its place, or above it if it is data"
        )
    cells = pattern.cells[: filled_width(pattern.cells)]
    numbers = [column for column, cell in enumerate(cells) if is_number(cell)]
    words = [column for column, cell in enumerate(cells) if cell and column not in numbers]
    if len(numbers) > len(POINT_COLUMNS) and (comment := _comment_with_labels(head, pattern)):
        raise FormatError(f"row {comment.number}: these column names are unknown; {advice}")
    ambiguous = f"row {pattern.number}: with no header, its {len(cells)} columns are ambiguous"
    if wanted == POINT_COLUMNS:
        if len(numbers) > len(wanted) and _may_number_points(whole, numbers):
            raise FormatError(
                f"{ambiguous}: column {numbers[0] + 1} may be x or a point number; name each column in a header row, "
                "with x, y and z (or easting, northing and elevation), and name for a point number"
            )
        numbers = numbers[: len(wanted)]
    if len(numbers) != len(wanted) or len(words) > 1 or numbers[-1] - numbers[0] >= len(wanted):
        raise FormatError(f"{ambiguous}; {advice}")
    columns = dict(zip(wanted, numbers, strict=True))
    labels = [str(column + 1) for column in range(len(cells))]
    for key, column in columns.items():
        labels[column] += f" ({key})"
    # A row that starts with a comment mark may be data, so the body starts right below the titles.
    first_row = max((row.number for row in all_rows if row.number < first.number), default=0) + 1
    name_column = words[0] if words else None
    layout = Layout(
        head.separator, first_row, labels, columns, name_column, has_header=False, stated_count=stated_count
    )
    return replace(layout, headings=(placeholders,)) if placeholders else layout


def without_placeholders(head: Head) -> tuple[Head, Row | None]:
    """The rows below a header that only numbers the columns, with their index blanked, and that header.

    A bare `0,1,2` stays, as it may be data.
    """
    for place, row in enumerate(head.rows[:-1]):
        below = head.rows[place + 1 :]
        cells = [cell.casefold() for cell in row.cells[: filled_width(row.cells)]]
        if cells[0] == "unnamed: 0":
            cells[0] = ""
        elif cells[0] and (head.separator == " " or cells[0] != "0") and filled_width(below[0].cells) == len(cells) + 1:
            cells.insert(0, "")  # R gives the index no label, and spaces hide the empty one of pandas
        has_index = not cells[0] and below[0].cells[0].isdecimal()
        labels = cells[has_index:]
        has_names = any(
            not any(is_number(other.cells[column]) for other in below if column < len(other.cells))
            for column in range(min(len(cells), filled_width(below[0].cells)))
            if cells[column]
        )
        if _are_placeholders(labels) or (_counts_columns(labels) and (has_index or (has_names and _is_data(below[0])))):
            rows = [other._replace(cells=["", *other.cells[1:]]) for other in below] if has_index else below
            return replace(head, rows=[other for other in rows if other.text != row.text]), row
        if _is_data(row):
            break
    return head, None


def _is_data(row: Row) -> bool:
    return number_count(row.cells) >= len(POINT_COLUMNS)


def _counts_columns(cells: list[str], stem: str = "", start: int = 0) -> bool:
    labels = list(filter(None, cells))
    return len(labels) >= 3 and all(label == f"{stem}{number}" for number, label in enumerate(labels, start))


def _are_placeholders(labels: list[str]) -> bool:
    return any(_counts_columns(labels, stem, start) for stem in _PLACEHOLDER_STEMS for start in (0, 1))


def _stated_count(row: Row, pattern: Row) -> int | None:
    """Scanners and chemists start a file with its count of points."""
    is_count = filled_width(row.cells) == 1 and re.fullmatch(r"[0-9]{1,18}", row.cells[0])
    return int(row.cells[0]) if is_count and row is not pattern else None


def _is_title(row: Row, pattern: Row, rows: list[Row]) -> bool:
    """A longer text than two cells could name the columns, unless it does not fit them and stands apart."""
    if sum(map(bool, row.cells)) <= 2 and not number_count(row.cells):
        return True
    is_apart = sum(row.number <= other.number < pattern.number for other in rows) < pattern.number - row.number
    may_be_data = (
        _is_data(row) or is_number(row.cells[0]) or (number_count(row.cells) and not is_number(pattern.cells[0]))
    )
    return is_apart and not fits(row.cells, pattern) and not may_be_data


def _comment_with_labels(head: Head, pattern: Row) -> Row | None:
    """One above the data with a word for each column, among them a pair such as `cx` and `cy`."""
    for comment in head.comments:
        words = comment_labels(comment.text.casefold())
        has_axes = any("x" in word and "y".join(word.rsplit("x", 1)) in words for word in words)
        is_split = head.separator != " " and fits(comment.cells, pattern) and not number_count(comment.cells)
        if comment.number < pattern.number and (is_split or (has_axes and fits(words, pattern))):
            return comment
    return None


def _may_number_points(rows: list[Row], numbers: list[int]) -> bool:
    """True if the first column of numbers may be point numbers, which may have gaps, repeats and any order."""
    first, second = numbers[:2]
    rows = [row for row in rows if len(row.cells) > second and is_number(row.cells[first])]
    cells = [row.cells[first] for row in rows]
    values = list(map(likely_value, cells))
    if not all(value.is_integer() and value >= 0 for value in values):
        return False
    rises = len(values) > 1 and all(a < b for a, b in pairwise(values))
    is_unlike_y = not all(likely_value(row.cells[second]).is_integer() for row in rows)
    if not all(map(str.isdecimal, cells)):  # such as 1.0, from a program that writes all columns alike
        return rises and (is_unlike_y or len(values) > 2)
    distinct = len(set(values))
    # Six whole numbers are far more often a point and its colour than a number, a point and two more. And a 0 among
    # numbers in no order is a coordinate, unless they are all the numbers of the rows.
    are_labels = distinct == len(values) and len(numbers) != 6 and (min(values) > 0 or max(values) < distinct)
    return rises or (is_unlike_y and distinct > len(values) / 2) or are_labels
