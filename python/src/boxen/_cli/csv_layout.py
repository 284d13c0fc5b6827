"""Finds the separator, the header and the columns of a CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .cells import is_number
from .errors import CommandError

_SEPARATORS = ",;\t| "
_ROWS_SEARCHED = 100

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """Where the data stands. Rows count from 1, as in a spreadsheet, and columns from 0."""

    separator: str
    first_row: int
    labels: list[str]
    number_columns: list[int]
    name_column: int | None


def split_rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """The rows that are not blank, with their numbers. Raises csv.Error, whose last argument is the row."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield number, cells
    except csv.Error as error:
        raise csv.Error(str(error), number + 1) from error


def filled_width(cells: list[str]) -> int:
    """The count of cells up to the last one that is not blank."""
    return max(column for column, cell in enumerate(cells, start=1) if cell)


def find_layout(path: Path, text: str, wanted: Sequence[str]) -> Layout:
    """By the row that names most of the wanted columns; if none does, by the first row of numbers."""
    heads = {separator: _head(text, separator) for separator in _SEPARATORS}
    rows = [(separator, row) for separator, head in heads.items() for row in head]
    if rows:
        separator, row = max(rows, key=lambda entry: len(set(wanted) & set(map(_column_key, entry[1][1]))))
        if len(set(wanted) & set(map(_column_key, row[1]))) >= 2:
            return _layout_by_header(path, separator, heads[separator], row, wanted)
    # Commas come last, since they may be decimal marks between other separators.
    for separator in sorted(_SEPARATORS, key=lambda s: ", ".find(s)):
        if any(sum(map(is_number, cells)) >= len(wanted) for _, cells in heads[separator]):
            return _layout_without_header(path, separator, heads[separator], wanted)
    raise CommandError(f"{path}: found neither a header with {', '.join(wanted)} nor a row of {len(wanted)} numbers")


def _head(text: str, separator: str) -> list[Row]:
    try:
        return list(islice(split_rows(text, separator, strict=False), _ROWS_SEARCHED))
    except csv.Error:
        return []


def _column_key(label: str) -> str:
    """'Min X', 'minX' and 'x_min' all give 'min_x'."""
    letters = re.sub(r"[\W_]", "", label.casefold())
    match = re.fullmatch(r"(min|max|origin|direction)([xyz])|([xyz])(min|max)", letters)
    return f"{match[1] or match[4]}_{match[2] or match[3]}" if match else letters


def _layout_by_header(path: Path, separator: str, head: list[Row], header: Row, wanted: Sequence[str]) -> Layout:
    number, cells = header
    keys = [_column_key(cell) for cell in cells]
    for key in (*wanted, "name"):
        if keys.count(key) > 1:
            raise CommandError(f"{path}: row {number}: the header has column {key} twice")
    if missing := [key for key in wanted if key not in keys]:
        raise CommandError(f"{path}: row {number}: the header has no column {', '.join(missing)}")
    for above, others in head:
        if above < number and sum(map(is_number, others)) >= len(wanted):
            raise CommandError(f"{path}: row {above}: a row of numbers stands above the header in row {number}")
    labels = [cell or str(column) for column, cell in enumerate(cells[: filled_width(cells)], start=1)]
    name_column = keys.index("name") if "name" in keys else None
    return Layout(separator, number + 1, labels, [keys.index(key) for key in wanted], name_column)


def _is_title(cells: list[str]) -> bool:
    return sum(map(bool, cells)) <= 2 and not any(map(is_number, cells))


def _layout_without_header(path: Path, separator: str, head: list[Row], wanted: Sequence[str]) -> Layout:
    advice = f"name the columns {', '.join(wanted)} in a header row"
    first, first_cells = next(row for row in head if not _is_title(row[1]))
    if not any(map(is_number, first_cells)):
        raise CommandError(f"{path}: row {first}: these column names are unknown; {advice}")
    # The first whole row is the pattern, so that a fault in an earlier one is reported by its row and column.
    number, cells = next(row for row in head if sum(map(is_number, row[1])) >= len(wanted))
    cells = cells[: filled_width(cells)]
    numbers = [column for column, cell in enumerate(cells) if is_number(cell)]
    words = [column for column, cell in enumerate(cells) if cell and column not in numbers]
    if len(numbers) != len(wanted) or len(words) > 1 or numbers[-1] - numbers[0] >= len(wanted):
        raise CommandError(f"{path}: row {number}: with no header, its {len(cells)} columns are ambiguous; {advice}")
    labels = [str(column + 1) for column in range(len(cells))]
    for column, key in zip(numbers, wanted, strict=True):
        labels[column] += f" ({key})"
    return Layout(separator, first, labels, numbers, words[0] if words else None)
