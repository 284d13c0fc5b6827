"""Draws sections as an SVG that is true to scale."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import BinaryIO
from xml.sax.saxutils import escape

import numpy as np

from ... import Box
from ..._arguments import Reals
from ..errors import printable

# For each axis, the ways to the right and up the page, as seen from its positive end.
VIEWS = {"x": np.array([[0, 1, 0], [0, 0, 1]]), "y": np.array([[1, 0, 0], [0, 0, -1]]), "z": np.eye(2, 3)}


def write_drawing(
    name: str, axis: str, heights: Reals, sections: list[list[Reals]], bounds: Box, unit: Fraction | None, out: BinaryIO
) -> None:
    """One unit of the drawing is one of the model. Where that is not stated, it is a millimeter."""
    view = VIEWS[axis] * [[1], [-1]]  # y goes down the page
    corners = np.array([bounds.min, bounds.max]) @ view.T
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)
    margin = (size.max() or 1) / 16
    pitch = size + 2 * margin
    columns = min(len(sections), math.ceil(math.sqrt(len(sections) * pitch[1] / pitch[0])))
    width, height = (pitch * (columns, math.ceil(len(sections) / columns))).tolist()
    millimeters = float(1000 * unit) if unit else 1.0

    def write(*lines: str) -> None:
        out.write("".join(f"{line}\n" for line in lines).encode())

    def path_of(lines: Iterable[Reals], end: str) -> str:
        flat = ((line @ view.T - low + 0.0).tolist() for line in lines)
        return " ".join("M" + " ".join(f"{x!r},{y!r}" for x, y in points) + end for points in flat)

    write(
        f'<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{width * millimeters!r}mm" height="{height * millimeters!r}mm" '
        f'viewBox="0 0 {width!r} {height!r}" stroke-width="{margin / 32:.3g}" stroke-linejoin="round">',
        f"<title>{escape(printable(name))}</title>",
    )
    for number, (level, lines) in enumerate(zip(heights.tolist(), sections, strict=True)):
        x, y = (pitch * divmod(number, columns)[::-1] + margin).tolist()
        loops = path_of((line[:-1] for line in lines if (line[0] == line[-1]).all()), "Z")
        open_lines = path_of((line for line in lines if (line[0] != line[-1]).any()), "")
        write(
            f'<g transform="translate({x!r} {y!r})">',
            *([f'<path fill="#c9d6e3" fill-rule="nonzero" stroke="#1f3347" d="{loops}"/>'] if loops else []),
            *([f'<path fill="none" stroke="#d62728" d="{open_lines}"/>'] if open_lines else []),
            # Viewers draw tiny fonts badly, so a usual one is scaled.
            f'<text transform="translate(0 {-margin / 4:.3g}) scale({margin / 24:.3g})" '
            f'font-family="sans-serif" font-size="16">{axis} = {level!r}</text>',
            "</g>",
        )
    write("</svg>")
