"""Reads tables of boxes, rays or points from CSV and .npy files."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._arguments import Reals, real_array
from .cells import DecimalMark, read_number, shows_decimal_commas
from .csv_layout import Layout, Row, filled_width, find_layout, split_rows
from .errors import CommandError
from .files import read_bytes

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".npy")
BOX_COLUMNS = ("min_x", "min_y", "min_z", "max_x", "max_y", "max_z")
RAY_COLUMNS = ("origin_x", "origin_y", "origin_z", "direction_x", "direction_y", "direction_z")
POINT_COLUMNS = ("x", "y", "z")


@dataclass(frozen=True)
class Table:
    """Numbers in rows, with the row numbers and column labels by which the file's user knows them."""

    path: Path
    numbers: Reals
    names: list[str] | None
    rows: Sequence[int]
    labels: Sequence[str]

    def refuse(self, faulty: np.typing.NDArray[np.bool_], cause: str) -> None:
        """Raises for the first faulty cell. The cause may use {value}, and {partner} for the cell three columns on."""
        if faulty.any():
            row, column = np.argwhere(faulty)[0]
            cause = cause.format(value=self.numbers[row, column], partner=self.numbers[row, column - 3])
            raise _cell_error(self.path, self.rows[row], self.labels[column], cause)


def read_boxes(path: Path, mark: DecimalMark | None) -> Table:
    table = _read_table(path, BOX_COLUMNS, mark)
    table.refuse(np.isnan(table.numbers), "NaN is not a number")
    table.refuse(table.numbers == np.repeat([np.inf, -np.inf], 3), "a bound of {value} leaves the box empty")
    table.refuse(table.numbers[:, :3] > table.numbers[:, 3:], "the min {value} is above its max {partner}")
    return table


def read_finite(path: Path, columns: Sequence[str], mark: DecimalMark | None) -> Table:
    table = _read_table(path, columns, mark)
    table.refuse(~np.isfinite(table.numbers), "{value} is not a finite number")
    return table


def _read_table(path: Path, columns: Sequence[str], mark: DecimalMark | None) -> Table:
    table = _read_npy(path, columns) if path.suffix.lower() == ".npy" else _read_csv(path, columns, mark)
    if not table.rows:
        raise CommandError(f"{path}: the table has no rows")
    return table


def _read_npy(path: Path, columns: Sequence[str]) -> Table:
    data = read_bytes(path)
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's parser does
        raise CommandError(f"{path}: not a whole .npy file of numbers; it may be cut off ({error})") from error
    try:
        shapes = [("n", 6), ("n", 2, 3)] if len(columns) == 6 else [("n", len(columns))]
        numbers = real_array(array, "the array", *shapes).reshape(-1, len(columns))
    except (TypeError, ValueError) as error:
        raise CommandError(f"{path}: {error}") from error
    return Table(path, numbers, None, range(len(numbers)), columns)


def _read_csv(path: Path, columns: Sequence[str], mark: DecimalMark | None) -> Table:
    text = _decode(path)
    layout = find_layout(path, text, columns)
    try:
        rows = [row for row in split_rows(text, layout.separator, strict=True) if row[0] >= layout.first_row]
    except csv.Error as error:
        cause, row = error.args
        raise CommandError(f"{path}: row {row}: a quote is not closed, or the file is cut off ({cause})") from error
    for row in rows:
        _check_width(path, row, layout)
    if mark is None and shows_decimal_commas(cells[column] for _, cells in rows for column in layout.number_columns):
        mark = "comma"

    numbers = []
    for number, cells in rows:
        for column in layout.number_columns:
            try:
                numbers.append(read_number(cells[column], mark))
            except ValueError as error:
                raise _cell_error(path, number, layout.labels[column], str(error)) from error
    array = np.reshape(numbers, (-1, len(columns)))
    if len(rows) > 1 and _is_total(rows[-1], array):
        raise CommandError(f"{path}: row {rows[-1][0]}: it holds the totals of the rows above; delete it")
    names = None if layout.name_column is None else [cells[layout.name_column] for _, cells in rows]
    labels = [layout.labels[column] for column in layout.number_columns]
    return Table(path, array, names, [number for number, _ in rows], labels)


def _decode(path: Path) -> str:
    advice = "save it as CSV in UTF-8"
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CommandError(f"{path}: line {line} is not UTF-8 text; {advice}") from error
    if "\0" in text:
        raise CommandError(f"{path}: it holds zero bytes, so it is not UTF-8 text; {advice}")
    return text


def _check_width(path: Path, row: Row, layout: Layout) -> None:
    number, cells = row
    width = len(layout.labels)
    if len(cells) < width:
        cause = f"the row is short, with {len(cells)} of {width} cells"
        raise _cell_error(path, number, layout.labels[len(cells)], cause)
    if any(cells[width:]):
        cause = f"the row is long, with {filled_width(cells)} cells for {width} columns"
        raise _cell_error(path, number, str(width + 1), f"{cause}; quote a cell that holds {layout.separator!r}")


def _is_total(last: Row, numbers: Reals) -> bool:
    """A spreadsheet's row of sums would pass for a box. It shows them rounded."""
    if not any(re.fullmatch(r"(grand |sub)?(totals?|sum):?", cell, re.IGNORECASE) for cell in last[1]):
        return False
    with np.errstate(all="ignore"):
        return np.allclose(numbers[-1], numbers[:-1].sum(axis=0), rtol=0.01, atol=0.5)


def _cell_error(path: Path, row: int, column: str, cause: str) -> CommandError:
    return CommandError(f"{path}: row {row}, column {column}: {cause}")
