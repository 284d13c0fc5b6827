"""Prints results for people, as JSON or as CSV. Long lists go out a block of rows at a time."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TextIO

import numpy as np

from .csv_names import spell_name
from .errors import printable
from .names import NameColumn

Style = Literal["text", "json", "csv"]
Column = NameColumn | np.typing.NDArray[Any]

_ROWS_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Facts:
    """One record. A tuple is a vector, and None is a fact that does not apply."""

    values: Mapping[str, Any]

    def write(self, style: Style, out: TextIO) -> None:
        if style == "json":
            print(_for_json(self.values), file=out)
        elif style == "csv":
            cells: dict[str, Any] = {}
            for key, value in self.values.items():
                cells.update(zip(_axis_keys(key), value, strict=True) if isinstance(value, tuple) else {key: value})
            print(",".join(cells), ",".join(map(_for_csv, cells.values())), sep="\n", file=out)
        else:
            width = max(map(len, self.values))
            for key, value in self.values.items():
                print(f"{key.replace('_', ' '):{width}}  {_for_people(value)}", file=out)


@dataclass(frozen=True)
class Listing:
    """Rows, given by column. An (n, 3) array holds vectors, a masked number does not apply, and None is left out."""

    key: str
    summary: str
    columns: Mapping[str, Column | None]
    totals: Facts | None = None  # not in CSV, which has no place for them
    context: Mapping[str, Any] = field(default_factory=dict)  # more keys, for JSON alone

    def write(self, style: Style, out: TextIO) -> None:
        columns = {key: column for key, column in self.columns.items() if column is not None}
        if style == "csv":
            write_csv(columns, out)
        elif style == "json":
            head = {"count": _row_count(columns), **self.context}
            if self.totals:
                head["summary"] = self.totals.values
            out.write(f'{_for_json(head).removesuffix("}")}, "{self.key}": [')
            fields = (f'"{key}": {"[%s, %s, %s]" if _has_vectors(c) else "%s"}' for key, c in columns.items())
            for number, rows in enumerate(_filled(f"{{{', '.join(fields)}}}", columns, _for_json)):
                out.write((", " if number else "") + ", ".join(rows))
            out.write("]}\n")
        else:
            write_table(columns, out)
            print(printable(self.summary), file=out)
            if self.totals:
                self.totals.write(style, out)


def write_csv(columns: Mapping[str, Column], out: TextIO) -> None:
    header = [
        label for key, column in columns.items() for label in (_axis_keys(key) if _has_vectors(column) else [key])
    ]
    print(",".join(header), file=out)
    write_rows(columns, ",".join(["%s"] * len(header)) + "\n", out)


def write_rows(columns: Mapping[str, Column], template: str, out: TextIO) -> None:
    """The template has a %s for each cell, and three for a vector."""
    for rows in _filled(template, columns, _for_csv):
        out.write("".join(rows))


def write_table(columns: Mapping[str, Column], out: TextIO) -> None:
    if not _row_count(columns):
        return
    *padded, _ = columns.items()
    widths = [max(len(key), *(_width(column, rows) for rows in _blocks(columns))) for key, column in padded]
    template = "".join(f"%-{width}s  " for width in widths) + "%s"
    print(template % tuple(columns), file=out)
    for rows in _blocks(columns):
        cells = zip(*(_table_cells(column, rows) for column in columns.values()), strict=True)
        print("\n".join(map(str.rstrip, map(template.__mod__, cells))), file=out)


def _width(column: Column, rows: slice) -> int:
    if type(column) is np.ndarray and column.dtype.kind in "iu":
        return len(str(column[rows].max()))
    return max(len(str(cell)) for cell in _table_cells(column, rows))


def _table_cells(column: Column, rows: slice) -> list[Any]:
    if isinstance(column, NameColumn | np.ma.MaskedArray) or column.dtype.kind != "f":
        return _cells(column, rows, _for_people)[0]
    axes = [[repr(x).removesuffix(".0") for x in axis] for axis in np.atleast_2d(column[rows].T + 0.0).tolist()]
    return list(map("(%s, %s, %s)".__mod__, zip(*axes, strict=True))) if _has_vectors(column) else axes[0]


def _filled(template: str, columns: Mapping[str, Column], spell: Callable[[Any], str]) -> Iterator[Iterator[str]]:
    for rows in _blocks(columns):
        cells = [axis for column in columns.values() for axis in _cells(column, rows, spell)]
        yield map(template.__mod__, zip(*cells, strict=True))


def _cells(column: Column, rows: slice, spell: Callable[[Any], str]) -> list[list[Any]]:
    """A list for each axis. Finite numbers are left for %s to spell."""
    if isinstance(column, NameColumn):
        return [column.texts(rows, spell)]
    block = column[rows]
    axes: list[list[Any]] = block.T.tolist() if block.ndim == 2 else [block.tolist()]
    is_plain = not np.ma.isMaskedArray(block) and block.dtype != bool and np.isfinite(block).all()
    return axes if is_plain else [list(map(spell, axis)) for axis in axes]


def _blocks(columns: Mapping[str, Column]) -> Iterator[slice]:
    return (slice(start, start + _ROWS_AT_ONCE) for start in range(0, _row_count(columns), _ROWS_AT_ONCE))


def _row_count(columns: Mapping[str, Column]) -> int:
    return len(next(iter(columns.values())))


def _has_vectors(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.ndim == 2


def _axis_keys(key: str) -> list[str]:
    return [f"{key}_{axis}" for axis in "xyz"]


def _for_people(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_for_people, value))})"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return "none" if value is None else printable(str(value))


def _for_json(value: Any) -> str:
    return json.dumps(value if isinstance(value, str) else _with_infinity_as_text(value))


def _with_infinity_as_text(value: Any) -> Any:
    """JSON has no infinity, so that becomes "inf" or "-inf"."""
    if isinstance(value, Mapping):
        return {key: _with_infinity_as_text(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_with_infinity_as_text, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _for_csv(value: Any) -> str:
    if isinstance(value, str):
        return spell_name(value)
    return "" if value is None else str(value).lower()
