"""Draws points, edges and triangles over a picture, also those that it hides, with a key below."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from ..._arguments import Reals
from .picture import LEGEND_HEIGHT, SAMPLES, Stage, with_room_for_legend

GREY = (0.82, 0.82, 0.82)

_DOT_RADIUS = 3 * SAMPLES
_LINE_WIDTH = 2 * SAMPLES
_FILL_ALPHA = 50
_SWATCH = 12
_GAP = 6

Color = tuple[int, int, int]


@dataclass(frozen=True)
class Marks:
    """Things of one kind, with one, two or three corners each."""

    label: str
    color: Color
    corners: Reals


def marked(image: Image.Image, stage: Stage, kinds: Sequence[Marks]) -> Image.Image:
    """Takes an image of the stage's `draw`, and gives it at its final size. The first kind lies on top."""
    pen = ImageDraw.Draw(image, "RGBA")
    for marks in reversed(kinds):
        is_finite = np.isfinite(marks.corners).all(axis=(1, 2))
        for places in stage.places(marks.corners[is_finite]):
            outline = [(x, y) for x, y in places.tolist()]
            if len(places) == 1:
                pen.ellipse([*places[0] - _DOT_RADIUS, *places[0] + _DOT_RADIUS], marks.color, "black", SAMPLES)
            elif np.ptp(places, axis=0).max() < _LINE_WIDTH:
                pen.ellipse([*places[0] - _LINE_WIDTH, *places[0] + _LINE_WIDTH], marks.color)
            elif len(places) == 2:
                pen.line(outline, marks.color, _LINE_WIDTH)
            else:
                pen.polygon(outline, (*marks.color, _FILL_ALPHA))
                pen.line([*outline, outline[0]], marks.color, SAMPLES)
    return _with_key(image.reduce(SAMPLES), [marks for marks in kinds if len(marks.corners)])


def _with_key(picture: Image.Image, kinds: Sequence[Marks]) -> Image.Image:
    image = with_room_for_legend(picture)
    pen = ImageDraw.Draw(image)
    widths = [_SWATCH + 4 * _GAP + pen.textlength(marks.label) for marks in kinds]
    left, top = max(_GAP, (image.width - sum(widths)) / 2), picture.height + (LEGEND_HEIGHT - _SWATCH) // 2
    for marks, width in zip(kinds, widths, strict=True):
        pen.rectangle((left, top, left + _SWATCH, top + _SWATCH), marks.color)
        pen.text((left + _SWATCH + _GAP, top), marks.label, fill="black")
        left += width
    return image
