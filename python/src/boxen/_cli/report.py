"""Prints results for people, as JSON or as CSV."""

import csv
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TextIO

import numpy as np

from .errors import printable

Style = Literal["text", "json", "csv"]
Column = Sequence[Any] | np.typing.NDArray[Any] | None

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Facts:
    """One record. A tuple is a vector, and None is a fact that does not apply."""

    values: Mapping[str, Any]

    def write(self, style: Style, out: TextIO) -> None:
        if style == "json":
            _write_json(self.values, out)
        elif style == "csv":
            _write_csv({key: [value] for key, value in self.values.items()}, out)
        else:
            width = max(map(len, self.values))
            for key, value in self.values.items():
                print(f"{key.replace('_', ' '):{width}}  {_for_people(value)}", file=out)


@dataclass(frozen=True)
class Listing:
    """Rows, given by column. An (n, 3) array is a column of vectors, and a column of None is left out."""

    key: str
    summary: str
    columns: Mapping[str, Column]
    totals: Facts | None = None  # not in CSV, which has no place for them

    def write(self, style: Style, out: TextIO) -> None:
        columns = {key: column for key, column in self.columns.items() if column is not None}
        if style == "csv":
            _write_csv(columns, out)
            return
        lists = [_as_list(column) for column in columns.values()]
        if style == "json":
            rows = [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
            totals = {"summary": self.totals.values} if self.totals else {}
            _write_json({"count": len(rows), **totals, self.key: rows}, out)
            return
        if lists[0]:
            texts = [[key, *map(_for_people, values)] for key, values in zip(columns, lists, strict=True)]
            widths = [max(map(len, column)) for column in texts]
            for row in zip(*texts, strict=True):
                print("  ".join(map(str.ljust, row, widths)).rstrip(), file=out)
        print(printable(self.summary), file=out)
        if self.totals:
            self.totals.write(style, out)


def _as_list(column: Any) -> list[Any]:
    return list(column.tolist() if isinstance(column, np.ndarray) else column)


def _for_people(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_for_people, value))})"
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return "none" if value is None else printable(str(value))


def _for_json(value: Any) -> Any:
    """JSON has no infinity, so that becomes the text "inf" or "-inf"."""
    if isinstance(value, Mapping):
        return {key: _for_json(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_for_json(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _write_json(document: Mapping[str, Any], out: TextIO) -> None:
    print(json.dumps(_for_json(document), allow_nan=False), file=out)


def _for_spreadsheets(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def _flat_columns(columns: Mapping[str, Any]) -> Iterator[list[Any]]:
    for key, column in columns.items():
        values = _as_list(column)
        if getattr(column, "ndim", 1) == 2 or (values and isinstance(values[0], tuple)):
            yield from ([f"{key}_{axis}", *(vector[i] for vector in values)] for i, axis in enumerate("xyz"))
        else:
            yield [key, *map(_for_spreadsheets, values)]


def _write_csv(columns: Mapping[str, Any], out: TextIO) -> None:
    csv.writer(out, lineterminator="\n").writerows(zip(*_flat_columns(columns), strict=True))
