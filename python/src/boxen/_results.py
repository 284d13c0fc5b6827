"""What queries return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._arguments import Bools, Indices, Reals
from ._box import Box
from ._pickling import Pickled, PickledEnum
from ._vec3 import Vec3, vec3

R = TypeVar("R", bound="Record")
C = TypeVar("C", bound="Columns")
Touch = TypeVar("Touch", bound="Record", covariant=True)


class Side(PickledEnum):
    """Where a box lies, by the sign of a plane's value. Touching is `crossing`, and an empty box has `none`."""

    negative = 0
    crossing = 1
    positive = 2
    none = 3


class Containment(PickledEnum):
    """Where a box lies in a frustum."""

    outside = 0
    partial = 1
    inside = 2


@dataclass(frozen=True, eq=False)
class Record(Pickled):
    """A result whose fields the extension returns as numbers in a row."""

    def _defining_data(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    @classmethod
    def _all_in(cls: type[R], row: Sequence[float]) -> list[R]:
        readers, width = _layout(cls)  # type: ignore[arg-type]  # mypy doubts that the class has a hash
        starts = range(0, len(row), width)
        return [cls(*[read(row[start + low : start + high]) for read, low, high in readers]) for start in starts]

    @classmethod
    def _one_in(cls: type[R], row: Sequence[float]) -> R | None:
        return cls._all_in(row)[0] if row else None


@cache
def _layout(cls: type) -> tuple[list[tuple[Any, int, int]], int]:
    """How to read each field and from where, and the count of numbers in a record."""
    kinds: dict[Any, tuple[Any, int]] = {
        int: (lambda row: int(row[0]), 1),
        float: (lambda row: row[0], 1),
        Vec3: (vec3, 3),
        Box: (Box._of, 6),
    }
    readers, start = [], 0
    for field in fields(cls):
        read, width = kinds[field.type]
        readers.append((read, start, start + width))
        start += width
    return readers, start


@dataclass(frozen=True)
class Hit(Record):
    """Where a ray or segment meets a box. `normal` is the outward axis of the face, or zero for a start in the box."""

    t: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class TriangleHit(Record):
    """A hit at (1 - u - v) a + u b + v c. `normal` is the unit vector along (b - a) x (c - a)."""

    t: float
    u: float
    v: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class Interval(Record):
    """The part of a ray or segment that lies in a box."""

    t_enter: float
    t_exit: float


@dataclass(frozen=True)
class Contact(Record):
    """Where a moving box first runs into another: the share of its way, the obstacle's normal, and the moved box."""

    t: float
    normal: Vec3
    box: Box


@dataclass(frozen=True)
class BoxHit(Record):
    """The entrance into box `index`."""

    index: int
    t: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class ItemHit(Record):
    """A hit on the caller's own primitive."""

    index: int
    t: float


@dataclass(frozen=True)
class BoxContact(Record):
    """The Contact with box `index`."""

    index: int
    t: float
    normal: Vec3
    box: Box


@dataclass(frozen=True)
class MeshHit(Record):
    """A hit on triangle `index`, at (1 - u - v) a + u b + v c. `normal` is the unit vector along (b - a) x (c - a)."""

    index: int
    t: float
    u: float
    v: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class MeshContact(Record):
    """Where a moving shape stops, after t times its way, short of `point`. `normal` leads from there to the shape."""

    index: int
    t: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class SceneHit(Record):
    """The MeshHit on triangle `index` of an instance, in the world."""

    instance: int
    index: int
    t: float
    u: float
    v: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class SceneContact(Record):
    """The MeshContact with triangle `index` of an instance, in the world."""

    instance: int
    index: int
    t: float
    point: Vec3
    normal: Vec3


@dataclass(frozen=True)
class Gap(Record):
    """The nearest triangles of two surfaces, and a point on each that is `distance` from the other."""

    index_a: int
    index_b: int
    distance: float
    point_a: Vec3
    point_b: Vec3


@dataclass(frozen=True)
class Separation(Record):
    """How two convex shapes lie. `distance` is negative where they overlap, and `normal` leads from a to b.

    Moving b by -distance * normal leaves them touching, with its `point_b` on the `point_a` of a.
    """

    distance: float
    normal: Vec3
    point_a: Vec3
    point_b: Vec3


@dataclass(frozen=True)
class Slide(Record, Generic[Touch]):
    """How far a shape gets as it slides, and what turned it aside or stopped it, in the order met."""

    displacement: Vec3
    contacts: tuple[Touch, ...]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.displacement, self.contacts))


@dataclass(frozen=True, eq=False)
class Columns(Record):
    """Results in arrays of one leading shape, which is that of the first."""

    def __len__(self) -> int:
        return len(self._defining_data()[0])

    def __bool__(self) -> bool:
        """Whether there are any, misses included; of a single result, whether it is no miss."""
        first = self._defining_data()[0]
        if first.ndim > 0:
            return len(first) > 0
        return bool(first if first.dtype == bool else first >= 0)

    def __getitem__(self: C, key: Any) -> C:
        leading = key if isinstance(key, tuple) else (key,)
        columns = self._defining_data()
        return type(self)(*(column[leading + (slice(None),) * (column.ndim - columns[0].ndim)] for column in columns))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Columns) or type(other) is not type(self):
            return NotImplemented
        columns = zip(self._defining_data(), other._defining_data(), strict=True)
        return all(np.array_equal(a, b, equal_nan=a.dtype.kind == "f") for a, b in columns)


@dataclass(frozen=True, eq=False)
class Hits(Columns):
    """Hits in arrays of one leading shape. A miss has hit False, index -1, t inf, and NaN for its point and normal.

    hits[key] selects as NumPy does on that shape, so hits[hits.hit] leaves the misses out.
    """

    hit: Bools
    index: Indices
    t: Reals
    point: Reals
    normal: Reals


@dataclass(frozen=True, eq=False)
class MeshHits(Hits):
    """Hits on a mesh, with u and v as in MeshHit, and NaN for a miss."""

    u: Reals
    v: Reals


@dataclass(frozen=True, eq=False)
class MeshPoints(Columns):
    """The nearest points of triangles `index`, at (1 - u - v) a + u b + v c. They select as Hits do.

    Where there is none, the index is -1, the distance inf, and the rest NaN.
    """

    index: Indices
    distance: Reals
    u: Reals
    v: Reals
    point: Reals


@dataclass(frozen=True, eq=False)
class SceneHits(MeshHits):
    """Hits on a scene. The instance of a miss is -1."""

    instance: Indices


@dataclass(frozen=True, eq=False)
class ScenePoints(MeshPoints):
    """The nearest points in a scene. Where there is none, the instance is -1."""

    instance: Indices


@dataclass(frozen=True, eq=False)
class Separations(Columns):
    """The fields of Separation, in arrays. They select as Hits do."""

    distance: Reals
    normal: Reals
    point_a: Reals
    point_b: Reals

    def __bool__(self) -> bool:
        return self.distance.size > 0


@dataclass(frozen=True, eq=False)
class BodySeparations(Columns):
    """The nearest bodies `a` and `b` of each configuration, with the fields of Separation. They select as Hits do.

    Where a pair with a mesh collides, the distance and normal are zero, and both points are one that they share. Where
    no pair is near enough, the indices are -1, the distance inf, and the rest NaN.
    """

    a: Indices
    b: Indices
    distance: Reals
    normal: Reals
    point_a: Reals
    point_b: Reals


@dataclass(frozen=True, eq=False)
class Clashes(Columns):
    """Pairs of instances, whose `kind` is "overlap", "touch" or "close". They select as Hits do.

    `distance` is 0 unless they are close. `depth` is 0 unless they overlap. It is then the greater of how far either
    surface reaches into the other solid, and the diameter of the largest ball in both: a lower bound, within 10%. The
    points are that far apart, one on each surface or at the ends of that diameter. In a `duplicate`, each surface lies
    within the tolerance of the other.
    """

    a: Indices
    b: Indices
    kind: NDArray[np.str_]
    distance: Reals
    depth: Reals
    point_a: Reals
    point_b: Reals
    duplicate: Bools

    @classmethod
    def _upgraded(cls, version: int, data: tuple[Any, ...]) -> tuple[Any, ...]:
        """Version 1 marked no duplicates. A subclass's own fields follow ours."""
        return (*data[:7], np.zeros(np.shape(data[0]), bool), *data[7:]) if version == 1 else data
