"""Draws the whole model, with its clashes marked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from ... import Clashes, bounds_of
from ..._arguments import Bools
from ..._native import clash_kinds
from ..formats.assembly import Assembly
from ..model import Triangles
from ..progress import Progress
from ..render.camera import View
from ..render.marks import GREY, Marks, marked
from ..render.picture import Stage
from .findings import kind_numbers

STEPS = 6

_DOT_COLORS = ((215, 30, 30), (255, 190, 20), (30, 100, 230))
_PART_COLORS = np.array([(0.98, 0.3, 0.22), (1.0, 0.8, 0.25), (0.3, 0.55, 1.0), GREY])
_OPACITY = 0.35  # of what stands before a part that shows through
_PALENESS = 0.75
_LARGE = 0.2  # of the longest edge of the model's box


def draw_clashes(
    models: Sequence[Triangles], clashes: Clashes, view: View, threads: int, progress: Progress
) -> Image.Image:
    """A part has the colour of its gravest clash, and shows through those that have none. A dot marks each clash.

    A large part that clashes with a smaller one is pale, and lets that show through too.
    """
    whole = replace(models[0], assembly=Assembly([part for model in models for part in model.assembly.parts]))
    kinds = kind_numbers(clashes)
    gravest = np.full(len(whole.assembly.parts), len(clash_kinds))
    np.minimum.at(gravest, np.append(clashes.a, clashes.b), np.tile(kinds, 2))
    colors, is_clashing, is_pale = (
        _PART_COLORS[gravest],
        gravest < len(clash_kinds),
        _are_large(whole.assembly, clashes),
    )
    colors[is_pale] += _PALENESS * (GREY - colors[is_pale])
    stage = Stage(whole, view, threads, progress)
    image = stage.draw(lambda items: colors[whole.groups(items)])
    for shows in (is_pale & ~is_clashing.all(), is_clashing & ~is_pale):
        if shows.any():
            image = stage.with_parts_showing(image, np.flatnonzero(shows), colors, _OPACITY)
    dots = (clashes.point_a[kinds == number, np.newaxis] for number in range(len(clash_kinds)))
    return marked(image, stage, list(map(Marks, clash_kinds, _DOT_COLORS, dots)))


def _are_large(assembly: Assembly, clashes: Clashes) -> Bools:
    """For each part: is it large in the model, and the larger of some clash?"""
    halves = assembly.boxes / 2
    sizes = (halves[:, 1] - halves[:, 0]).max(axis=1)
    is_larger = np.zeros(len(sizes), bool)
    is_larger[np.where(sizes[clashes.a] >= sizes[clashes.b], clashes.a, clashes.b)] = True
    return np.asarray(is_larger & (sizes > _LARGE * max(bounds_of(halves).size())))
