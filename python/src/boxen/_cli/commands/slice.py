"""The sections of a mesh by parallel planes."""

import json
import math
from argparse import Namespace
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from ..._arguments import Reals
from ..errors import CommandError, counted
from ..progress import Progress
from ..render.drawing import VIEWS, write_drawing
from ..report import Listing, Style
from .common import optional_output, read

_MOST_SECTIONS = 1_000_000


@dataclass(frozen=True)
class Sections:
    axis: str
    unit: str | None
    heights: Reals
    polylines: list[list[Reals]]  # of each section

    def write(self, style: Style, out: TextIO) -> None:
        rows = [
            {"height": height, **_measures(lines, self.axis)}
            for height, lines in zip(self.heights.tolist(), self.polylines, strict=True)
        ]
        if style != "json":
            columns = {
                key: np.array([row[key] or 0 for row in rows]) for key in ("height", "area", "length", "loops", "open")
            }
            columns["area"] = np.ma.masked_where(columns["open"] > 0, columns["area"])
            return Listing("sections", f"{counted(len(rows), 'section')} along {self.axis}", columns).write(style, out)
        out.write(
            json.dumps({"count": len(rows), "axis": self.axis, "unit": self.unit}).removesuffix("}") + ', "sections": ['
        )
        for number, (row, lines) in enumerate(zip(rows, self.polylines, strict=True)):
            out.write((", " if number else "") + json.dumps({**row, "polylines": [line.tolist() for line in lines]}))
        out.write("]}\n")
        return None


def run(options: Namespace) -> Sections:
    with optional_output(options.output, (".svg",), options.file) as stream, Progress(4 if stream else 3) as progress:
        model = read(options.file, options, progress)
        progress.step("building")
        mesh = model.triangles().mesh(options.threads)
        if (bounds := mesh.bounds()).is_empty() or bounds.max_size() > 1e150:
            raise CommandError(f"{model.path}: it has no finite triangle, or is too large to measure")
        axis = options.axis or model.frame.up or "z"
        along = "xyz".index(axis)
        heights = _heights(options, bounds.min[along], bounds.max[along])
        progress.step("slicing")
        polylines = mesh.sections(np.eye(3)[along], heights, threads=options.threads)
        sections = Sections(axis, model.frame.facts()["unit"], heights, polylines)
        if stream:
            progress.step("writing")
            write_drawing(options.file.name, axis, heights, polylines, bounds, model.frame.unit, stream)
    return sections


def _heights(options: Namespace, low: float, high: float) -> Reals:
    if options.step is None:
        return np.array(options.at or [low / 2 + high / 2])
    if (layers := (high - low) / options.step) <= 0.5:
        return np.array([low / 2 + high / 2])
    if layers > _MOST_SECTIONS:
        raise CommandError(f"--step {options.step} gives {layers:.3g} sections, but the limit is {_MOST_SECTIONS:,}")
    # Without the digits that only rounding has made, so that the third of 0.1 is 0.25.
    digits = 9 - math.floor(math.log10(options.step))
    return np.array([round(low + options.step * (i + 0.5), digits) for i in range(math.ceil(layers - 0.5))])


def _measures(polylines: list[Reals], axis: str) -> dict[str, float | None]:
    """An open polyline leaves the area unknown."""
    twice_area = length = 0.0
    for line in polylines:
        x, y = VIEWS[axis] @ (line - line[0]).T
        twice_area += float(x[:-1] @ y[1:] - y[:-1] @ x[1:])
        length += float(np.hypot(np.diff(x), np.diff(y)).sum())
    loops = sum(bool((line[0] == line[-1]).all()) for line in polylines)
    area = twice_area / 2 if loops == len(polylines) else None
    return {"area": area, "length": length, "loops": loops, "open": len(polylines) - loops}
