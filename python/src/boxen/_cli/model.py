"""What a FILE holds, as numbered items."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from .. import Box, BoxArray, BoxTree, Mesh, bounds_of
from .._arguments import Indices, Reals
from .._value import Shape
from .errors import CommandError
from .files import Source
from .formats.assembly import NO_INDICES, Assembly
from .frames import Frame
from .names import NameColumn, Names
from .targets import Target, scene_of

Kind = Literal["boxes", "points", "triangles", "parts"]

_ITEMS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Model(ABC):
    source: Source
    frame: Frame  # as the file states it
    kind: Kind
    names: Names | None  # of the groups

    @property
    def path(self) -> Path:
        return self.source.path

    @abstractmethod
    def __len__(self) -> int: ...

    def count(self) -> int:
        """The items, less those that the file marks as deleted, which only keep their numbers."""
        return len(self)

    @abstractmethod
    def bounds(self) -> Box: ...

    @abstractmethod
    def boxes(self) -> Reals:
        """(n, 2, 3). Empty for a point or triangle that is not finite."""

    @abstractmethod
    def groups(self, indices: Indices) -> Indices:
        """The row or part that each item belongs to."""

    @abstractmethod
    def find(self, shape: Shape, threads: int) -> tuple[Indices, Reals]:
        """The items that meet the shape, ascending, and their boxes."""

    @abstractmethod
    def target(self, threads: int) -> Target:
        """The items, to cast rays at."""

    def triangles(self) -> "Triangles":
        raise CommandError(f"{self.path}: it holds {self.kind}, but this needs a mesh of triangles")

    def names_of(self, indices: Indices) -> NameColumn | None:
        return None if self.names is None else NameColumn(self.names, indices, self.groups)


@dataclass(frozen=True)
class Boxes(Model):
    """Item i is the hull of corners[i], which is a min and a max, or one point."""

    corners: Reals
    group_ends: Indices | None = None  # where parts hold many points
    withheld: int = 0

    def __len__(self) -> int:
        return len(self.corners)

    def count(self) -> int:
        return len(self) - self.withheld

    def bounds(self) -> Box:
        return bounds_of(self.corners[:, 0] if self.corners.shape[1] == 1 else self.corners)

    def boxes(self, items: slice | Indices = slice(None)) -> Reals:
        return _hulls(self.corners[items]) if self.corners.shape[1] == 1 else self.corners[items]

    def has_parts(self) -> bool:
        return self.group_ends is not None and len(self.group_ends) > 1

    def groups(self, indices: Indices) -> Indices:
        return indices if self.group_ends is None else np.searchsorted(self.group_ends, indices, "right")

    def find(self, shape: Shape, threads: int) -> tuple[Indices, Reals]:
        starts = range(0, len(self), _ITEMS_AT_ONCE)
        found = np.concatenate([i + BoxArray(self.boxes(slice(i, i + _ITEMS_AT_ONCE))).find(shape) for i in starts])
        return found, self.boxes(found)

    def target(self, threads: int) -> Target:
        return Target(BoxTree(self.boxes(), threads=threads), threads)


@dataclass(frozen=True)
class Triangles(Model):
    """Those of all parts, numbered in file order."""

    assembly: Assembly

    def __len__(self) -> int:
        return int(self.assembly.triangle_ends[-1])

    def bounds(self) -> Box:
        return bounds_of(self.assembly.boxes)

    def boxes(self) -> Reals:
        flat = self.assembly.flattened()
        return _hulls(flat.vertices[flat.faces])

    def groups(self, indices: Indices) -> Indices:
        return self.assembly.owners(indices)

    def find(self, shape: Shape, threads: int) -> tuple[Indices, Reals]:
        if not self.assembly.has_instances():
            return _found_in(self.mesh(threads), shape)
        indices = [NO_INDICES]
        boxes: list[Reals] = [np.empty((0, 2, 3))]
        for number in BoxArray(self.assembly.boxes).find(shape).tolist():
            part = self.assembly.parts[number]
            found, found_boxes = _found_in(Mesh(part.vertices(), part.faces(), threads=threads), shape)
            indices.append(self.assembly.triangle_ends[number] - len(part.geometry.faces) + found)
            boxes.append(found_boxes)
        return np.concatenate(indices), np.concatenate(boxes)

    def target(self, threads: int) -> Target:
        # A mirrored copy has its corners in another order than an instance, and would round differently.
        if not self.assembly.has_instances() and not any(part.is_mirrored() for part in self.assembly.parts):
            return Target(self.mesh(threads), threads)
        first_triangles = np.append(0, self.assembly.triangle_ends)
        return Target(scene_of(self.assembly.parts, threads), threads, first_triangles)

    def triangles(self) -> "Triangles":
        return self

    def mesh(self, threads: int) -> Mesh:
        """With a copy of the triangles for each instance."""
        flat = self.assembly.flattened()
        return Mesh(flat.vertices, flat.faces, threads=threads)


def _found_in(mesh: Mesh, shape: Shape) -> tuple[Indices, Reals]:
    found = mesh.find(shape)
    return found, _hulls(mesh.vertices[mesh.faces[found]])


def _hulls(corners: Reals) -> Reals:
    boxes = np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)
    boxes[~np.isfinite(boxes).all(axis=(1, 2))] = np.nan
    return boxes
