"""What a file of meshes holds: each geometry once, and the parts that place it."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from ... import _native, bounds_of
from ..._arguments import Indices, Reals
from ..errors import CommandError
from ..frames import UNSTATED, Frame

IDENTITY: Reals = np.eye(4)
IDENTITY.flags.writeable = False
NO_INDICES: Indices = np.empty(0, np.int64)
NO_FACES: Indices = NO_INDICES.reshape(0, 3)
MOST_PARTS = 10_000_000


@dataclass(frozen=True, eq=False)
class Geometry:
    """(n, 3) vertices in their own space, and (m, 3) faces. A vertex in no face is a point, or on a line."""

    vertices: Reals
    faces: Indices

    @classmethod
    def of_used(cls, vertices: Reals, faces: Indices, loose: Indices = NO_INDICES) -> "Geometry":
        """Keeps only the vertices that the faces or `loose` name, in their order. Takes time for the indices alone."""
        named = np.concatenate([faces.ravel(), loose]) if len(loose) else faces.ravel()
        if len(vertices) > 4 * len(named):
            used = np.unique(named)
            return cls(vertices[used].astype(np.float64, copy=False), np.searchsorted(used, faces))
        is_used = np.zeros(len(vertices), bool)
        is_used[named] = True
        if not is_used.all():
            vertices, faces = vertices[is_used], (np.cumsum(is_used) - 1)[faces]
        return cls(np.ascontiguousarray(vertices, np.float64), faces)

    def non_finite_count(self) -> int:
        """Of its vertices."""
        is_finite = np.isfinite(self.vertices)
        return 0 if is_finite.all() else int((~is_finite.all(axis=1)).sum())

    def loose_count(self) -> int:
        """Of the vertices in no face."""
        return len(self.vertices) - int(np.count_nonzero(np.bincount(self.faces.ravel())))


class SharedGeometries:
    """Gives one object for all that have the same numbers."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, bytes], Geometry] = {}

    def of(self, geometry: Geometry) -> Geometry:
        digest = hashlib.sha256(geometry.vertices.tobytes() + geometry.faces.tobytes()).digest()
        return self._known.setdefault((len(geometry.vertices), digest), geometry)


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    """A whole object, under its author's name, which others may have too. The matrix is 4 x 4, finite and affine."""

    name: str
    geometry: Geometry
    matrix: Reals = field(default_factory=lambda: IDENTITY)
    classes: tuple[str, ...] = ()  # its own, and then those that it is a kind of
    guid: str = ""

    @property
    def category(self) -> str:
        return self.classes[0] if self.classes else ""

    def placed(self, points: Reals) -> Reals:
        """Where the matrix puts them, rounded as `transformed` rounds."""
        if self.matrix is IDENTITY:
            return points
        x, y, z, origin = self.matrix[:3].T
        with np.errstate(all="ignore"):
            return np.asarray(points[:, :1] * x + points[:, 1:2] * y + points[:, 2:] * z + origin)

    def vertices(self) -> Reals:
        return self.placed(self.geometry.vertices)

    def is_mirrored(self) -> bool:
        return self.matrix is not IDENTITY and bool(np.linalg.slogdet(self.matrix[:3, :3])[0] < 0)

    def faces(self) -> Indices:
        """Reversed if the matrix mirrors, so that what faced outward still does."""
        return self.geometry.faces[:, ::-1] if self.is_mirrored() else self.geometry.faces


@dataclass(frozen=True)
class Assembly:
    """The parts in file order. Instances share one Geometry object."""

    parts: Sequence[Part]
    warnings: Sequence[str] = ()
    # Where a file without instances may mix the parts' triangles: the part of each.
    triangle_owners: Indices | None = None
    frame: Frame = UNSTATED
    withheld: int = 0  # points that the file marks as deleted; they are NaN
    rounding: float | None = None  # how far a face may be from where it was meant, if the reader knows
    failures: Sequence[str] = ()  # the elements that could not be meshed

    @cached_property
    def geometries(self) -> list[Geometry]:
        """Each once."""
        return list(dict.fromkeys(part.geometry for part in self.parts))

    @cached_property
    def triangle_ends(self) -> Indices:
        """The count of triangles in each part and those before it."""
        return np.cumsum([len(part.geometry.faces) for part in self.parts])

    @cached_property
    def boxes(self) -> Reals:
        """(parts, 2, 3), around each part's finite vertices. The min is above the max if there are none."""
        boxes = np.empty((len(self.parts), 2, 3))
        for box, part in zip(boxes, self.parts, strict=True):
            box[:] = bounds_of(part.geometry.vertices, None if part.matrix is IDENTITY else part.matrix)
        return boxes

    def reach(self) -> float:
        """The largest size of a finite coordinate."""
        return float(np.abs(self.boxes[np.isfinite(self.boxes)]).max(initial=0))

    def names(self) -> list[str]:
        return [part.name for part in self.parts]

    def has_instances(self) -> bool:
        return len(self.geometries) < len(self.parts)

    def owners(self, triangles: Indices) -> Indices:
        """The part of each."""
        if self.triangle_owners is None:
            return np.searchsorted(self.triangle_ends, triangles, "right")
        return self.triangle_owners[triangles]

    def triangle_numbers(self) -> Indices:
        """The number in the file of each triangle, taken part by part."""
        if self.triangle_owners is None:
            return np.arange(self.triangle_ends[-1])
        return np.argsort(self.triangle_owners, kind="stable")

    def moved(self, matrix: Reals) -> "Assembly":
        parts = [Part(p.name, p.geometry, matrix @ p.matrix, p.classes, p.guid) for p in self.parts]
        return replace(self, parts=parts, rounding=self.rounding and self.rounding * math.hypot(*matrix[:3, 0]))

    def converted(self, frame: Frame) -> "Assembly":
        """In that unit and up axis, as far as both it and the file state them."""
        matrix = self.frame.matrix_to(frame)
        return self if np.array_equal(matrix, IDENTITY) else self.moved(matrix)

    def points(self) -> Reals:
        """All vertices, placed, part by part."""
        _require_within_limit(sum(len(part.geometry.vertices) for part in self.parts), "vertices")
        return self.parts[0].vertices() if len(self.parts) == 1 else np.concatenate([p.vertices() for p in self.parts])

    def flattened(self) -> Geometry:
        """All parts as one, placed, with the triangles in file order."""
        _require_within_limit(self.triangle_ends[-1], "triangles")
        starts = accumulate((len(part.geometry.vertices) for part in self.parts), initial=0)
        faces = np.concatenate([part.faces() + start for part, start in zip(self.parts, starts, strict=False)])
        if self.triangle_owners is not None:
            faces[self.triangle_numbers()] = faces.copy()
        return Geometry(self.points(), faces)


def _require_within_limit(count: int, things: str) -> None:
    if count > (limit := _native.most_items):
        raise CommandError(f"the parts of the model have {count:,} {things} in all, but the limit is {limit:,}")
