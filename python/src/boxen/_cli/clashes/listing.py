"""Prints the findings: every row for programs, and what needs action for people."""

import math
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from ..._arguments import Indices, Reals
from ..._native import clash_kinds
from ..errors import counted, printable
from ..frame_report import Framed
from ..names import NameColumn
from ..report import Column, Facts, Listing, Style, write_table
from .findings import GRADES, Findings, kind_numbers

_HEADINGS = {"duplicate": ("duplicate", ""), "overlap": ("overlap", ""), "close": ("pair too close", "pairs too close")}


@dataclass(frozen=True)
class ClashListing:
    findings: Findings

    def write(self, style: Style, out: TextIO) -> None:
        found = self.findings
        if style == "text":
            self._write_groups(out)
        columns = self._columns(np.arange(0 if style == "text" else len(found.clashes)))
        listing = Listing("clashes", found.headline(), columns, Facts(found.totals()), {"not_meshed": found.failures()})
        Framed(listing, found.models).write(style, out)

    def _write_groups(self, out: TextIO) -> None:
        """By grade, and then by the classes of the parts, with the gravest group first."""
        found, groups = self.findings, dict[tuple[int, str, str], list[int]]()
        rows = found.for_action()
        for row in rows[np.argsort(found.grades[rows], kind="stable")].tolist():
            a, b = (found.parts[part[row]].category for part in (found.clashes.a, found.clashes.b))
            groups.setdefault((found.grades[row], a, b), []).append(row)
        for (grade, a, b), members in groups.items():
            classes = f": {a or 'a part'} with {b or 'a part'}" if a or b else ""
            print(printable(counted(len(members), *_HEADINGS[GRADES[grade]]) + classes), file=out)
            columns, measure = self._columns(np.array(members)), "distance" if GRADES[grade] == "close" else "depth"
            shown = {
                measure: short_lengths(getattr(found.clashes, measure)[members]),
                "point": short_points(found.clashes.point_a[members], found.tolerance),
                **{key: columns[key] for side in "ab" for key in (f"{k}_{side}" for k in ("index", "name", "guid"))},
                **{f"file_{side}": columns[f"file_{side}"] for side in "ab"},
            }
            write_table({key: column for key, column in shown.items() if column is not None}, out)
            print(file=out)

    def _columns(self, rows: Indices) -> dict[str, Column | None]:
        found, clashes = self.findings, self.findings.clashes[rows]
        sides = {"a": clashes.a, "b": clashes.b}
        columns: dict[str, Column | None] = {
            **{f"index_{side}": found.numbers[parts] for side, parts in sides.items()},
            **{f"name_{side}": NameColumn(found.texts["name"], parts) for side, parts in sides.items()},
            "kind": NameColumn(list(clash_kinds), kind_numbers(clashes)),
            "depth": clashes.depth,
            "distance": clashes.distance,
            "point": clashes.point_a,
            "duplicate": clashes.duplicate,
        }
        for key in ("class", "guid", "file"):
            applies = len(found.models) > 1 if key == "file" else any(found.texts[key])
            columns |= {f"{key}_{s}": NameColumn(found.texts[key], p) if applies else None for s, p in sides.items()}
        return columns


def short_lengths(lengths: Reals) -> Reals:
    return _as_spelled(lengths, ".4g")


def short_points(points: Reals, tolerance: float) -> Reals:
    """To the decimal place of the tolerance."""
    return _as_spelled(points, f".{max(0, -math.floor(math.log10(tolerance or 1e-17)))}f")


def _as_spelled(numbers: Reals, spelling: str) -> Reals:
    return np.reshape([float(format(x, spelling)) for x in numbers.ravel().tolist()], numbers.shape)
