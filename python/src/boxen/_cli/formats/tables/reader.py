"""Reads tables of boxes, rays or points from CSV and .npy files."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...._arguments import Bools, Reals, real_array
from ...errors import FormatError, warn
from ...files import opened
from ...names import PackedNames
from .body import RowNumbers, cell_error, read_body
from .cells import DecimalMark
from .layout import BOX_COLUMNS, POINT_COLUMNS
from .search import find_layout
from .text import Lines

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".npy", ".xyz")

_ROWS_SAMPLED = 1000
_BRIGHTEST = range(32, 1 << 16)  # what the greatest value of a scan's colours may be


@dataclass(frozen=True)
class Table:
    """Numbers in rows, with the row numbers and column labels by which the file's user knows them."""

    numbers: Reals
    names: PackedNames | None
    rows: Sequence[RowNumbers]
    labels: Sequence[str]
    is_labelled: bool  # by a header, or by the shape of an array
    doubts: Sequence[str] = ()  # about rows that may have been taken wrongly

    def refuse(self, faulty: Bools, cause: str) -> None:
        """Raises for the first faulty cell. The cause may use {value}, and {partner} for the cell three columns on."""
        if faulty.any():
            row, column = divmod(int(faulty.argmax()), faulty.shape[1])
            cause = cause.format(value=self.numbers[row, column], partner=self.numbers[row, column - 3])
            raise cell_error(next(islice(chain(*self.rows), row, None)), self.labels[column], cause)


def read_table(path: Path, mark: DecimalMark | None, columns: Sequence[str] | None = None) -> Table:
    """Finite numbers in these columns. Without any, it is boxes, or else points if the table cannot be boxes."""
    with opened(path) as stream:
        table = _read_npy(stream, columns) if path.suffix.lower() == ".npy" else _read_csv(stream, mark, columns)
        if len(table.numbers) == 0:
            raise FormatError("the table has no rows")
        are_boxes = not columns and len(table.labels) == len(BOX_COLUMNS)
        if are_boxes:
            _check_boxes(table)
        else:
            table.refuse(~np.isfinite(table.numbers), "{value} is not a finite number")
    for doubt in table.doubts:
        warn(path, doubt)
    if are_boxes and not table.is_labelled and table.names is None and _looks_coloured(table.numbers[:_ROWS_SAMPLED]):
        warn(path, "its rows are read as boxes, but may be points with colours; if so, pass --points")
    return table


def _check_boxes(table: Table) -> None:
    hint = "" if table.is_labelled else "; if the rows are points, pass --points"
    table.refuse(np.isnan(table.numbers), "NaN is not a number")
    table.refuse(table.numbers == np.repeat([np.inf, -np.inf], 3), "a bound of {value} leaves the box empty")
    table.refuse(table.numbers[:, :3] > table.numbers[:, 3:], "the min {value} is above its max {partner}" + hint)


def _looks_coloured(numbers: Reals) -> bool:
    """Whole numbers in the range of colours, after coordinates that are not whole or span far less."""
    points, colours = numbers[:, :3], numbers[:, 3:]
    if not np.isfinite(numbers).all() or (colours % 1).any() or colours.min() < 0:
        return False
    is_lopsided = len(numbers) > 2 and colours.max() < 256 and np.ptp(colours) / 2 > np.ptp(points / 2) * 4 > 0
    return int(colours.max()) in _BRIGHTEST and bool((points % 1).any() or is_lopsided)


def _read_npy(stream: BinaryIO, columns: Sequence[str] | None) -> Table:
    try:
        array = np.lib.format.read_array(stream, allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's parser does
        raise FormatError(f"not a whole .npy file of numbers; it may be cut off ({error})") from error
    if array.ndim == 2 and columns == POINT_COLUMNS:
        array = array[:, :3]
    columns = columns or (POINT_COLUMNS if array.shape[1:] == (3,) else BOX_COLUMNS)
    try:
        shapes = [("n", 6), ("n", 2, 3)] if len(columns) == 6 else [("n", len(columns))]
        numbers = real_array(array, "the array", *shapes).reshape(-1, len(columns))
    except (TypeError, ValueError) as error:
        raise FormatError(str(error)) from error
    return Table(numbers, None, [range(len(numbers))], columns, is_labelled=array.ndim == 3)


def _read_csv(stream: BinaryIO, mark: DecimalMark | None, columns: Sequence[str] | None) -> Table:
    with closing(Lines(stream)) as lines:
        layout = find_layout(lines, columns)
        body = read_body(lines, layout, mark)
    labels = [layout.labels[column] for column in layout.columns.values()]
    return Table(body.numbers, body.names, body.rows, labels, layout.has_header, body.doubts)
