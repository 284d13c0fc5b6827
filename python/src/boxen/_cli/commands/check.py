"""What keeps a mesh from being the clean surface of a solid, and what was mended to get one."""

from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from ... import Mesh
from ..._arguments import Indices, Reals
from ..errors import counted
from ..formats.assembly import Assembly, Geometry, Part
from ..names import NameColumn
from ..progress import Progress
from ..render import marks, picture
from ..render.camera import view_of
from ..render.marks import Marks
from ..report import Column, Facts, Listing
from .common import optional_output, read

# The word for each kind, and its colour in a picture.
_KINDS = {
    "open_edge": (30, 100, 230),
    "misoriented_edge": (160, 60, 200),
    "degenerate_triangle": (20, 150, 70),
    "duplicate_triangle": (245, 160, 20),
    "self_intersection": (215, 30, 30),
}
_NONE = -1


@dataclass(frozen=True)
class Faults:
    """Those of one kind. An edge has its two ends and no triangle; else there are three corners for each triangle."""

    parts: Indices
    triangles: Indices  # (n, 2), with _NONE where there are fewer
    corners: Reals


def run(options: Namespace) -> Facts | Listing:
    output, view = optional_output(options.picture, (".png",), options.file), picture.above_legend(view_of(options))
    with output as stream, Progress(2 + (picture.STEPS if stream else 0)) as progress:
        model = read(options.file, options, progress).triangles()
        progress.step("checking")
        found, mended = _find_faults(model.assembly, options.threads, by_parts=options.each_part)
        if stream:
            stage = picture.Stage(model, view, options.threads, progress)
            image = stage.draw(lambda items: np.array(marks.GREY))
            marks.marked(image, stage, _marks_of(found)).save(stream, format="PNG")
    summary = _summary_of(found) | mended
    if options.summary:
        return Facts({"triangles": len(model), **summary})
    count = sum(len(kind.parts) for kind in found)
    columns = _columns_of(found, model.assembly.names() if options.each_part else None)
    return Listing("faults", f"{counted(count, 'fault')} in {counted(len(model), 'triangle')}", columns, Facts(summary))


def _find_faults(assembly: Assembly, threads: int, *, by_parts: bool) -> tuple[list[Faults], dict[str, int]]:
    """The faults of each kind, and the counts of _mending_of.

    With `by_parts`, each geometry is checked once and alone; else all triangles are one mesh.
    """
    if not by_parts:
        return _of_geometry(assembly.flattened(), threads)
    of_geometry = cache(lambda geometry: _of_geometry(geometry, threads))
    numbers = np.split(assembly.triangle_numbers(), assembly.triangle_ends[:-1])
    placed, mended = [], Counter[str]()
    for number, part in enumerate(assembly.parts):
        found, counts = of_geometry(part.geometry)
        placed.append([_placed(faults, number, part, numbers[number]) for faults in found])
        mended.update(counts)
    return [_joined(kind) for kind in zip(*placed, strict=True)], mended


def _mending_of(mesh: Mesh) -> dict[str, int]:
    """What was done to get the solid, and the edges that even then are open."""
    signs = mesh.mended_orientation()
    return {
        "triangles_turned": int(np.count_nonzero(signs < 0)),
        "triangles_left_out": int(np.count_nonzero(signs == 0)),
        "edges_left_open": len(mesh.spanned_edges()),
    }


def _summary_of(found: list[Faults]) -> dict[str, int]:
    counts = {f"{kind}s": len(faults.parts) for kind, faults in zip(_KINDS, found, strict=True)}
    return {"closed": not counts["open_edges"], "oriented": not counts["misoriented_edges"], **counts}


def _columns_of(found: list[Faults], part_names: list[str] | None) -> dict[str, Column | None]:
    """The points are an edge's ends, or the middles of the triangles."""
    kinds = np.repeat(np.arange(len(found)), [len(faults.parts) for faults in found])
    parts = np.concatenate([faults.parts for faults in found])
    triangles = np.ma.masked_equal(np.concatenate([faults.triangles for faults in found]), _NONE)
    points = np.concatenate([_points_of(faults.corners) for faults in found])
    return {
        "fault": NameColumn(list(_KINDS), kinds),
        "part": None if part_names is None else parts,
        "name": None if part_names is None else NameColumn(part_names, parts),
        "index_a": triangles[:, 0],
        "index_b": triangles[:, 1],
        "point_a": points[:, 0],
        "point_b": points[:, -1],
    }


def _marks_of(found: list[Faults]) -> list[Marks]:
    return [
        Marks(kind.replace("_", " "), color, faults.corners.reshape(-1, min(faults.corners.shape[1], 3), 3))
        for (kind, color), faults in zip(_KINDS.items(), found, strict=True)
    ]


def _of_geometry(geometry: Geometry, threads: int) -> tuple[list[Faults], dict[str, int]]:
    def of_edges(ends: Reals) -> Faults:
        return Faults(np.zeros(len(ends), np.int64), np.full((len(ends), 2), _NONE), ends)

    def of_triangles(rows: Indices) -> Faults:
        count, width = rows.shape
        corners = geometry.vertices[geometry.faces[rows].reshape(count, 3 * width)]
        return Faults(np.zeros(count, np.int64), np.pad(rows, [(0, 0), (0, 2 - width)], constant_values=_NONE), corners)

    mesh = Mesh(geometry.vertices, geometry.faces, threads=threads)
    return [
        of_edges(mesh.boundary_edges()),
        of_edges(mesh.misoriented_edges()),
        of_triangles(mesh.degenerate_triangles()[:, np.newaxis]),
        of_triangles(mesh.duplicate_triangles()[:, np.newaxis]),
        of_triangles(mesh.self_intersections(threads=threads)),
    ], _mending_of(mesh)


def _placed(faults: Faults, number: int, part: Part, triangle_numbers: Indices) -> Faults:
    if len(faults.parts) == 0:
        return faults
    triangles = np.where(faults.triangles == _NONE, _NONE, triangle_numbers[faults.triangles])
    corners = part.placed(faults.corners.reshape(-1, 3)).reshape(faults.corners.shape)
    return Faults(np.full(len(triangles), number), triangles, corners)


def _joined(pieces: tuple[Faults, ...]) -> Faults:
    return Faults(*map(np.concatenate, zip(*((f.parts, f.triangles, f.corners) for f in pieces), strict=True)))


def _points_of(corners: Reals) -> Reals:
    if corners.shape[1] == 2:
        return corners
    with np.errstate(all="ignore"):
        return np.stack([corners[:, :3].mean(axis=1), corners[:, -3:].mean(axis=1)], axis=1)
