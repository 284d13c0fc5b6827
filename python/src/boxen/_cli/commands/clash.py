"""Finds the clashes among the parts of one file, or between those of two, and shows them."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

from ... import BoxTree, Clashes, Mesh, bounds_of
from ..._arguments import Bools, Indices
from ..._native import clash_kinds
from ..errors import counted
from ..formats.assembly import Assembly
from ..frame_report import Framed
from ..model import Triangles
from ..names import NameColumn
from ..progress import Progress
from ..render import picture
from ..render.camera import View, view_of
from ..render.marks import GREY, Marks, marked
from ..render.picture import Stage
from ..report import Facts, Listing
from ..targets import scene_of
from .common import Columns, optional_output, read_all

_KINDS = clash_kinds
_PICTURE_STEPS = 6

_DOT_COLORS = ((215, 30, 30), (255, 190, 20), (30, 100, 230))
_PART_COLORS = np.array([(0.98, 0.3, 0.22), (1.0, 0.8, 0.25), (0.3, 0.55, 1.0), GREY])
_OPACITY = 0.35  # of what stands before a part that shows through
_PALENESS = 0.75
_LARGE = 0.2  # of the longest edge of the model's box


def run(options: Namespace) -> Framed:
    paths = [path for path in (options.file, options.other) if path]
    output, view = optional_output(options.picture, (".png",), *paths), picture.above_legend(view_of(options))
    with output as stream, Progress(len(paths) + 1 + (_PICTURE_STEPS if stream else 0)) as progress:
        models = [model.triangles() for model in read_all(paths, options, progress)]
        files = [model.assembly for model in models]
        progress.step("comparing")
        found, open_parts = _find_clashes(files, options.clearance, options.threads)
        if stream:
            _draw_clashes(models, found, view, options.threads, progress).save(stream, format="PNG")
    b = found.b - (len(files[0].parts) if options.other else 0)
    kinds = _kind_numbers(found)
    columns: Columns = {
        "index_a": found.a,
        "index_b": b,
        "name_a": NameColumn(files[0].names(), found.a),
        "name_b": NameColumn(files[-1].names(), b),
        "kind": NameColumn(list(_KINDS), kinds),
        "depth": found.depth,
        "distance": found.distance,
        "point": found.point_a,
    }
    counts = dict(zip(_KINDS, np.bincount(kinds, minlength=len(_KINDS)).tolist(), strict=True))
    parts = " and ".join(counted(len(file.parts), "part") for file in files)
    summary = f"{counted(len(b), 'clash', 'clashes')} among {parts}"
    return Framed(Listing("clashes", summary, columns, Facts({**counts, "open_parts": open_parts})), models)


def _find_clashes(files: Sequence[Assembly], clearance: float, threads: int) -> tuple[Clashes, int]:
    """The clashes, deepest first and then nearest first, and the count of their parts that are not closed.

    The parts of a second file are numbered after those of the first.
    """
    parts = [part for file in files for part in file.parts]
    numbers = np.arange(len(parts)) if len(files) == 1 else _near_the_other(files[0], files[1], clearance, threads)
    scene = scene_of([parts[number] for number in numbers.tolist()], threads)
    found = scene.clashes(clearance, threads=threads)
    if len(files) == 2:
        found = found[(numbers[found.a] < len(files[0].parts)) & (numbers[found.b] >= len(files[0].parts))]
    meshes = [scene.mesh(instance) for instance in np.union1d(found.a, found.b).tolist()]
    found = found[np.lexsort((found.distance, -found.depth, _kind_numbers(found)))]
    return replace(found, a=numbers[found.a], b=numbers[found.b]), sum(map(cache(_is_open), meshes))


def _is_open(mesh: Mesh) -> bool:
    """True if it has a hole or is a mere sheet, even once it is mended."""
    return bool(len(mesh.spanned_edges())) or not mesh.mended_orientation().any()


def _kind_numbers(clashes: Clashes) -> Indices:
    """Their places in _KINDS."""
    return np.asarray((clashes.kind[:, np.newaxis] == np.array(_KINDS)).argmax(axis=1))


def _draw_clashes(
    models: Sequence[Triangles], clashes: Clashes, view: View, threads: int, progress: Progress
) -> Image.Image:
    """A part has the colour of its gravest clash, and shows through those that have none. A dot marks each clash.

    A large part that clashes with a smaller one is pale, and lets that show through too.
    """
    whole = replace(models[0], assembly=Assembly([part for model in models for part in model.assembly.parts]))
    kinds = _kind_numbers(clashes)
    gravest = np.full(len(whole.assembly.parts), len(_KINDS))
    np.minimum.at(gravest, np.append(clashes.a, clashes.b), np.tile(kinds, 2))
    colors, is_clashing, is_pale = _PART_COLORS[gravest], gravest < len(_KINDS), _are_large(whole.assembly, clashes)
    colors[is_pale] += _PALENESS * (GREY - colors[is_pale])
    stage = Stage(whole, view, threads, progress)
    image = stage.draw(lambda items: colors[whole.groups(items)])
    for shows in (is_pale & ~is_clashing.all(), is_clashing & ~is_pale):
        if shows.any():
            image = stage.with_parts_showing(image, np.flatnonzero(shows), colors, _OPACITY)
    dots = (clashes.point_a[kinds == number, np.newaxis] for number in range(len(_KINDS)))
    return marked(image, stage, list(map(Marks, _KINDS, _DOT_COLORS, dots)))


def _are_large(assembly: Assembly, clashes: Clashes) -> Bools:
    """For each part: is it large in the model, and the larger of some clash?"""
    halves = assembly.boxes / 2
    sizes = (halves[:, 1] - halves[:, 0]).max(axis=1)
    is_larger = np.zeros(len(sizes), bool)
    is_larger[np.where(sizes[clashes.a] >= sizes[clashes.b], clashes.a, clashes.b)] = True
    return np.asarray(is_larger & (sizes > _LARGE * max(bounds_of(halves).size())))


def _near_the_other(first: Assembly, second: Assembly, clearance: float, threads: int) -> Indices:
    """The parts whose boxes come within the clearance of one in the other file."""
    with np.errstate(over="ignore"):
        widened = BoxTree(first.boxes + np.array([[-clearance], [clearance]]), threads=threads)
    a, b = widened.pairs(BoxTree(second.boxes, threads=threads), threads=threads).T
    return np.union1d(a, len(first.parts) + b)
