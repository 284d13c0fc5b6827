"""Sums up signed distances, and shows them as colours."""

import numpy as np
from PIL import Image, ImageDraw

from ..._arguments import Reals
from .picture import on_ramp, with_room_for_legend

_RAMP = np.array([(0.1, 0.25, 0.8), (0.3, 0.75, 0.9), (0.72, 0.72, 0.72), (0.98, 0.7, 0.2), (0.8, 0.1, 0.1)])
_BAR_HEIGHT = 14
_BORDER = 12


def summary_of(distances: Reals) -> dict[str, float]:
    """Of finite distances. All are signed but the 95th percentile, which is of their sizes."""
    scale = float(np.abs(distances).max()) or 1.0  # so that no sum or square overflows
    return {
        "least": float(distances.min()),
        "mean": float(np.mean(distances / scale)) * scale,
        "rms": float(np.sqrt(np.mean(np.square(distances / scale)))) * scale,
        "p95": float(np.percentile(np.abs(distances), 95)),
        "greatest": float(distances.max()),
    }


def color_limit(summary: dict[str, float]) -> float:
    """Where the colours end. A few stray points must not wash the others out."""
    return summary["p95"] or max(-summary["least"], summary["greatest"]) or 1.0


def colors_of(distances: Reals, limit: float) -> Reals:
    """From blue at -limit, through grey, to red."""
    return on_ramp((distances.clip(-limit, limit) / limit + 1) / 2, _RAMP)


def with_legend(picture: Image.Image, limit: float) -> Image.Image:
    image = with_room_for_legend(picture)
    width = max(1, min(360, image.width - 2 * _BORDER))
    left, top = (image.width - width) // 2, picture.height + _BORDER
    pen = ImageDraw.Draw(image)
    bar = (colors_of(np.linspace(-1, 1, width), 1) * 255).round().astype(np.uint8)
    image.paste(Image.fromarray(np.tile(bar, (_BAR_HEIGHT, 1, 1))), (left, top))
    for share, label in ((0, f"{-limit:.3g} inside"), (0.5, "0"), (1, f"outside {limit:+.3g}")):
        pen.text((left + share * (width - pen.textlength(label)), top + _BAR_HEIGHT + 2), label, fill="black")
    return image
