"""The depth up to which an overlap says more about the files than about the parts."""

import math
from collections.abc import Sequence

import numpy as np

from ... import bounds_of
from ..._arguments import Reals
from ..formats.assembly import Assembly

_SHARE = 1e-6  # of the diagonal
_MOST_PARTS_ACROSS = 1000  # else a stray part at the origin of a survey would make it meters
_DIGITS = range(5, 13)
_SAMPLES = 100_000
_LEAST_VARIETY = 5  # of last digits, before they are taken for rounded ones
_DOUBLE_STEPS = 2**-44  # enough of them for the library to measure a depth


def default_tolerance(files: Sequence[Assembly]) -> float:
    """To two digits."""
    boxes = np.concatenate([file.boxes for file in files]) * _SHARE
    sizes = np.hypot.reduce(boxes[:, 1] - boxes[:, 0], axis=1)
    typical = np.median(sizes) if len(sizes := sizes[np.isfinite(sizes)]) else 0.0
    share = min(math.hypot(*bounds_of(boxes).size()), _MOST_PARTS_ACROSS * typical)
    least = max(share, *(_DOUBLE_STEPS * file.reach() for file in files))
    return float(f"{max(least, *map(_rounding_of, files)):.2g}")


def _rounding_of(file: Assembly) -> float:
    """How far rounding may have moved two faces apart: half a step on each axis, for each."""
    if file.rounding is not None:
        return file.rounding
    numbers = np.abs(np.concatenate([geometry.vertices.ravel() for geometry in file.geometries]))
    numbers = numbers[:: len(numbers) // _SAMPLES | 1]
    numbers = numbers[(numbers > 1e-30) & (numbers < 1e30)]
    base, digits = _form_of(numbers) if len(numbers) else (0, 0)
    if not base:
        return 0.0
    sizes = {g: np.abs(g.vertices[np.isfinite(g.vertices)]).max(initial=1e-30) for g in file.geometries}
    steps = float(base) ** (
        np.floor(np.log([sizes[part.geometry] for part in file.parts]) / math.log(base)) + 1 - digits
    )
    stretches = np.linalg.norm([part.matrix[:3, :3] for part in file.parts], axis=1).max(axis=1)
    return math.sqrt(3) * float((steps * stretches).max())


def _form_of(numbers: Reals) -> tuple[int, int]:
    """The base and the count of digits to which they were rounded, or zeros. Round numbers are no sign of that."""
    exponents = np.floor(np.log10(numbers))
    for digits in _DIGITS:
        scaled = numbers * 10 ** (digits - 1 - exponents)
        if np.abs(scaled - scaled.round()).max() < 1e-3:
            if len(np.unique(scaled[exponents == exponents.max()].round() % 10)) >= _LEAST_VARIETY:
                return 10, digits
            break
    last_bits = np.frexp(numbers)[0] * 2**24 % 16
    return (2, 24) if (last_bits % 1 == 0).all() and last_bits.any() else (0, 0)
