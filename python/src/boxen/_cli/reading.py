"""Makes a Model of any FILE."""

from pathlib import Path

import numpy as np

from .errors import CommandError
from .files import Source
from .formats import ASSEMBLY_SUFFIXES, read_assembly
from .formats.assembly import Assembly
from .formats.tables.cells import DecimalMark
from .formats.tables.layout import POINT_COLUMNS
from .formats.tables.reader import TABLE_SUFFIXES, read_table
from .frames import UNSTATED, Frame
from .model import Boxes, Model, Triangles


def read_model(source: Source, mark: DecimalMark | None, into: Frame, *, by_parts: bool, as_points: bool) -> Model:
    """With `by_parts`, the items of a mesh or scene are the boxes of its objects. `as_points` concerns tables."""
    if _is_table(source.path):
        return _table_model(source, mark, as_points=as_points or source.path.suffix.lower() == ".xyz")
    assembly = read_assembly(source).converted(into)
    if by_parts:
        return Boxes(source, assembly.frame, "parts", assembly.names(), assembly.boxes)
    if assembly.triangle_ends[-1] == 0:
        return _vertex_model(source, assembly)
    return Triangles(source, assembly.frame, "triangles", _names_of_several(assembly), assembly)


def read_points(source: Source, mark: DecimalMark | None, into: Frame) -> Boxes:
    """The rows of a table, the points of a cloud, or the vertices of a mesh."""
    if _is_table(source.path):
        return _table_model(source, mark, as_points=True)
    return _vertex_model(source, read_assembly(source).converted(into))


def _is_table(path: Path) -> bool:
    if path.suffix.lower() not in (suffixes := ASSEMBLY_SUFFIXES + TABLE_SUFFIXES):
        raise CommandError(f"{path}: its name must end in one of {', '.join(suffixes)}")
    return path.suffix.lower() in TABLE_SUFFIXES


def _table_model(source: Source, mark: DecimalMark | None, *, as_points: bool) -> Boxes:
    table = read_table(source.path, mark, POINT_COLUMNS if as_points else None)
    corners = table.numbers.reshape(len(table.numbers), -1, 3)
    return Boxes(source, UNSTATED, "points" if corners.shape[1] == 1 else "boxes", table.names, corners)


def _vertex_model(source: Source, assembly: Assembly) -> Boxes:
    ends = np.cumsum([len(part.geometry.vertices) for part in assembly.parts])
    corners = assembly.points()[:, np.newaxis]
    return Boxes(source, assembly.frame, "points", _names_of_several(assembly), corners, ends, assembly.withheld)


def _names_of_several(assembly: Assembly) -> list[str] | None:
    return assembly.names() if len(assembly.parts) > 1 else None
