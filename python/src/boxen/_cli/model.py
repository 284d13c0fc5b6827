"""What a FILE holds, as numbered items."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from .. import Box, Mesh, bounds_of
from .._arguments import Indices, Reals
from .cells import DecimalMark
from .errors import CommandError
from .tables import POINT_COLUMNS, TABLE_SUFFIXES, read_boxes, read_finite

Kind = Literal["boxes", "points", "triangles", "parts"]


@dataclass(frozen=True)
class Model:
    """Item i is the hull of corners[i]: a box's min and max, one point, or a triangle's three vertices."""

    path: Path
    kind: Kind
    corners: Reals
    bounds: Box
    names: list[str] | None = None
    owners: Indices | None = None  # each item's place in `names`, where many share one

    def __len__(self) -> int:
        return len(self.corners)

    def boxes(self) -> Reals:
        """Empty for a point or triangle that is not finite."""
        boxes = np.stack([self.corners.min(axis=1), self.corners.max(axis=1)], axis=1)
        if self.kind in ("points", "triangles"):
            boxes[~np.isfinite(boxes).all(axis=(1, 2))] = np.nan
        return boxes

    def mesh(self, threads: int) -> Mesh:
        if self.kind != "triangles":
            raise CommandError(f"{self.path}: it holds {self.kind}, but this needs a mesh of triangles")
        return Mesh(self.corners.reshape(-1, 3), np.arange(3 * len(self)).reshape(-1, 3), threads=threads)

    def groups(self, indices: Indices) -> Indices:
        """The box, point or part that each item belongs to."""
        return indices if self.owners is None else self.owners[indices]

    def names_of(self, indices: Indices) -> list[str] | None:
        return None if self.names is None else [self.names[group] for group in self.groups(indices).tolist()]


def read_model(path: Path, mark: DecimalMark | None, *, by_parts: bool) -> Model:
    """With `by_parts`, the items of a mesh or scene are the boxes of its objects."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        table = read_boxes(path, mark)
        boxes = table.numbers.reshape(-1, 2, 3)
        return Model(path, "boxes", boxes, Box(boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)), table.names)

    from .meshes import MESH_SUFFIXES, read_parts  # trimesh is slow to import, and tables do without it

    if path.suffix.lower() not in MESH_SUFFIXES:
        raise CommandError(f"{path}: its name must end in one of {', '.join(MESH_SUFFIXES + TABLE_SUFFIXES)}")
    parts = read_parts(path)
    part_boxes = {i: box for i, part in enumerate(parts) if not (box := bounds_of(part.points())).is_empty()}
    bounds = bounds_of(list(part_boxes.values()))
    if by_parts:
        return Model(path, "parts", np.array(list(part_boxes.values())), bounds, [parts[i].name for i in part_boxes])

    has_faces = any(len(part.faces) for part in parts)
    corners = [part.vertices[part.faces] if has_faces else part.vertices[:, np.newaxis] for part in parts]
    names = [part.name for part in parts] if len(parts) > 1 else None
    owners = np.repeat(np.arange(len(parts)), [len(items) for items in corners])
    return Model(path, "triangles" if has_faces else "points", np.concatenate(corners), bounds, names, owners)


def read_points(path: Path, mark: DecimalMark | None) -> Model:
    """The rows of a table, the points of a cloud, or the vertices of a mesh."""
    table_suffixes = (*TABLE_SUFFIXES, ".xyz")
    if path.suffix.lower() in table_suffixes:
        table = read_finite(path, POINT_COLUMNS, mark)
        return Model(path, "points", table.numbers[:, np.newaxis], bounds_of(table.numbers), table.names)

    from .meshes import MESH_SUFFIXES, read_parts

    if path.suffix.lower() not in MESH_SUFFIXES:
        raise CommandError(f"{path}: its name must end in one of {', '.join(MESH_SUFFIXES + table_suffixes)}")
    points = np.concatenate([part.points() for part in read_parts(path)])
    return Model(path, "points", points[:, np.newaxis], bounds_of(points))
