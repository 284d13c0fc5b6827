"""Triangle meshes."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import (
    Bools,
    Indices,
    Precision,
    Reals,
    choice,
    index_array,
    native_for,
    natural,
    number,
    position,
    precision,
    real_array,
    require_dtype,
    thread_count,
    triple,
    within_limit,
    wrong_type,
)
from ._box import Box
from ._convex import Convex, native_convex
from ._pairs import Samples
from ._pickling import Pickled
from ._ray_batch import indices_left
from ._results import Gap, MeshContact, MeshHit, MeshHits, MeshPoints
from ._shapes import Plane, Ray, Segment, Triangle
from ._surface import Surface
from ._value import Shape, numbers_of

if TYPE_CHECKING:
    from ._native import _Mesh


class Mesh(Pickled, Surface[MeshHit, MeshHits, MeshPoints, MeshContact, ArrayLike]):
    """Triangles in a tree, from (n, 3) vertices and (m, 3) vertex indices. It keeps its own copy, and never changes.

    Faces of shape (m, 4) are quads, which may be concave. Quad i becomes the triangles 2 i and 2 i + 1.

    Whether a ray meets a triangle is exact, from either side, edges and vertices included, so none leaks through a
    closed mesh. A ray does not hit a triangle in whose plane it lies, nor one of zero area.
    """

    __slots__ = ("__weakref__", "_faces", "_native", "_vertices")
    _hit, _hits, _points, _contact = MeshHit, MeshHits, MeshPoints, MeshContact

    def __init__(
        self, vertices: ArrayLike, faces: ArrayLike, dtype: DTypeLike = "float64", *, threads: int = 1
    ) -> None:
        faces, vertices = within_limit(faces, "faces", ("n", 3), ("n", 4)), within_limit(vertices, "vertices", ("n", 3))
        self._vertices = real_array(vertices, "vertices", ("n", 3), dtype=precision(dtype)).copy()
        corners = index_array(faces, "faces", ("n", 3), ("n", 4))
        if corners.shape[1] == 4 and len(corners) > 1 and (corners[:, 0] == 3).all():
            raise ValueError("each row of faces starts with 3, as VTK counts corners; for triangles, pass faces[:, 1:]")
        if corners.size and (corners.min() < 0 or corners.max() >= len(self._vertices)):
            face = np.argwhere((corners < 0) | (corners >= len(self._vertices)))[0, 0]
            raise IndexError(f"faces[{face}] is {corners[face].tolist()}, but there are {len(self._vertices)} vertices")
        self._faces = corners.astype(np.uint32, order="C")
        kind = native_for(self.dtype).Mesh
        if corners.shape[1] == 3:
            self._native = kind.build(self._vertices, self._faces, thread_count(threads))
        else:
            self._native = kind.build_of_quads(self._vertices, self._faces, thread_count(threads))
            self._faces = self._native.faces().reshape(-1, 3)
        self._vertices.flags.writeable = self._faces.flags.writeable = False

    def refitted(self, vertices: ArrayLike, *, threads: int = 1) -> "Mesh":
        """The same faces on moved vertices, as the constructor would give them but much sooner."""
        moved = Mesh.__new__(Mesh)
        moved._vertices = real_array(vertices, "vertices", (len(self._vertices), 3), dtype=self.dtype).copy()
        moved._vertices.flags.writeable = False
        moved._faces = self._faces
        moved._native = self._native.refitted(moved._vertices, thread_count(threads))
        return moved

    @property
    def dtype(self) -> Precision:
        """The type in which the numbers are held."""
        return self._vertices.dtype

    @property
    def vertices(self) -> Reals:
        """Read-only, of shape (n, 3)."""
        return self._vertices

    @property
    def faces(self) -> NDArray[np.uint32]:
        """Read-only, of shape (m, 3)."""
        return self._faces

    def size(self) -> int:
        """The number of triangles."""
        return len(self._faces)

    def __len__(self) -> int:
        return self.size()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} triangles, {self.dtype}>"

    def triangle(self, index: int) -> Triangle:
        """The triangle of a face."""
        return Triangle(*self._vertices[self._faces[position(index, len(self))]])

    def normals(self) -> Reals:
        """For each triangle, the unit vector along (b - a) x (c - a); zero if it is degenerate."""
        return self._native.normals().reshape(-1, 3)

    def areas(self) -> Reals:
        """The area of each triangle; zero if it is degenerate."""
        return self._native.areas()

    def sample(self, count: int, seed: int = 0, *, threads: int = 1) -> Samples:
        """(points, indices): seeded random points, evenly spread over the area, and their triangles."""
        natural(seed, "seed")
        points, indices = self._native.sample(natural(count, "count"), int(seed) % 2**64, thread_count(threads))
        return Samples(points.reshape(-1, 3), indices)

    def bounds(self) -> Box:
        """The smallest box around the triangles."""
        return Box._of(self._native.bounds())

    def memory_bytes(self) -> int:
        """The memory that the mesh and its tree take."""
        return self._native.memory_bytes() + self._vertices.nbytes + self._faces.nbytes

    def is_closed(self) -> bool:
        """True if every edge, matched by position, is used an even number of times."""
        return self._native.is_closed()

    def boundary_edges(self) -> Reals:
        """The other edges, where it is open, as (n, 2, 3) ends. Each runs as most of its triangles have it."""
        return self._native.boundary_edges().reshape(-1, 2, 3)

    def misoriented_edges(self) -> Reals:
        """The edges that run one way in two or more triangles beyond those that have them the other way, likewise."""
        return self._native.misoriented_edges().reshape(-1, 2, 3)

    def degenerate_triangles(self) -> Indices:
        """Those that have no area, or are not finite, ascending."""
        return self._native.degenerate_triangles().astype(np.int64)

    def duplicate_triangles(self) -> Indices:
        """Those with the three corners of an earlier one, in any order, ascending."""
        return self._native.duplicate_triangles().astype(np.int64)

    def mended_orientation(self) -> NDArray[np.int8]:
        """How each face counts in the solid: 1 as given, -1 turned over, and 0 not at all, like a second copy."""
        return self._native.mended_orientation()

    def spanned_edges(self) -> Reals:
        """The (n, 2, 3) ends of the edges that are still open then: the rims of the holes that the solid spans."""
        return self._native.spanned_edges().reshape(-1, 2, 3)

    def self_intersections(self, *, threads: int = 1) -> Indices:
        """The sorted (n, 2) pairs i < j of triangles that share more than their common vertices or edge.

        Vertices are matched by position. A triangle of zero area is in no pair.
        """
        return self._native.self_intersections(thread_count(threads)).reshape(-1, 2)

    def pairs(self, other: "Mesh", *, threads: int = 1) -> Indices:
        """The sorted (n, 2) pairs of a triangle of this mesh and one of the other that intersect."""
        return self._native.pairs(native_mesh(other, "other", self.dtype), thread_count(threads)).reshape(-1, 2)

    def intersects(self, other: "Mesh | Convex | Shape | ArrayLike") -> bool:
        """True if the surface shares a point with that of another mesh, or with a shape."""
        if isinstance(other, Mesh):
            return self._native.intersects(native_mesh(other, "other", self.dtype))
        if isinstance(other, Convex | Segment):
            return native_convex(other, "other", self.dtype).meets_mesh(self._native)
        return self.any(other)

    def closest_points(self, other: "Mesh", max_distance: float = math.inf) -> Gap | None:
        """The nearest triangles of the two, if they are within `max_distance`; of equals, the lowest indices."""
        return closest_points(self, other, max_distance)

    def section(self, plane: Plane) -> list[Reals]:
        """The outline of the solid in a plane, as (k, 3) polylines. A closed one repeats its first point.

        A closed mesh gives only closed ones. Seen from the normal's side, the solid is on the left, so holes run
        clockwise. The plane counts as moved along its normal by an infinitesimal. Lone sheets give their lines too.
        """
        *normal, offset = numbers_of(plane, "plane", Plane)
        return self.sections(normal, [-offset])[0]

    def sections(self, normal: ArrayLike, offsets: ArrayLike, *, threads: int = 1) -> list[list[Reals]]:
        """The `section` by each plane dot(normal, x) = offset. Many planes cost little more than their output."""
        levels = real_array(offsets, "offsets", ("n",), dtype=self.dtype)
        return [
            _polylines(*found)
            for found in self._native.sections(triple(normal, "normal"), levels, thread_count(threads))
        ]

    def intersection_curves(self, other: "Mesh", *, threads: int = 1) -> list[Reals]:
        """The (k, 3) polylines along which the two surfaces cross. They are closed if both solids are."""
        return _polylines(
            *self._native.intersection_curves(native_mesh(other, "other", self.dtype), thread_count(threads))
        )

    def ray_from(self, index: int, point: ArrayLike, direction: ArrayLike) -> Ray:
        """A ray that leaves a triangle, and hits none in its plane. It starts within a few roundings of the point."""
        face = position(index, len(self))
        return Ray._of(self._native.ray_from(face, triple(point, "point"), triple(direction, "direction")))

    @overload
    def contains(self, points: Sequence[float], rule: str = "solid", *, threads: int = 1) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def contains(self, points: ArrayLike, rule: str = "solid", *, threads: int = 1) -> Bools: ...
    def contains(self, points: ArrayLike, rule: str = "solid", *, threads: int = 1) -> Any:
        """Whether each point is on the surface or inside. (..., 3) points give bools, and one point gives a bool.

        By default that is the solid that the mesh stands for, however its faces are flipped or doubled. Overlapping
        parts give their union, and holes are spanned. The other rules take the faces as given: by "even_odd", the way
        towards +z crosses an odd number of them, and by "winding", the winding number is above 1/2 in size.
        """
        return self._answer_each(self._native.contains, points, bool, threads, _rule_number(rule))

    @overload
    def signed_distance(self, points: Sequence[float], rule: str = "solid", *, threads: int = 1) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def signed_distance(self, points: ArrayLike, rule: str = "solid", *, threads: int = 1) -> Reals: ...
    def signed_distance(self, points: ArrayLike, rule: str = "solid", *, threads: int = 1) -> Any:
        """The distance to the solid's boundary, negative where the mesh `contains` the point.

        A face with the solid on both sides is buried, and does not count. By the other rules, every face does.
        """
        return self._answer_each(self._native.signed_distances, points, self.dtype, threads, _rule_number(rule))

    def signed_nearest(self, points: ArrayLike, rule: str = "solid", *, threads: int = 1) -> MeshPoints:
        """The points that `signed_distance` measures to, with those distances, as `nearest` gives its own."""
        return self._points_for(self._native.signed_nearest, points, threads, _rule_number(rule))

    @overload
    def winding_number(self, points: Sequence[float], *, threads: int = 1) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def winding_number(self, points: ArrayLike, *, threads: int = 1) -> Reals: ...
    def winding_number(self, points: ArrayLike, *, threads: int = 1) -> Any:
        """How often the surface winds round each point, so 1 within outward faces, in float64.

        It is an exact integer if each edge is used as often one way as the other. Else it is within 2**-10.
        """
        return self._answer_each(self._native.winding_numbers, points, np.float64, threads)

    def _target(self, threads: int = 1) -> "_Mesh":
        return self._native

    def _faces_left(self, leaving: ArrayLike | None) -> Indices | None:
        return None if leaving is None else indices_left(leaving, len(self), "faces")

    def _defining_data(self) -> tuple[Any, ...]:
        return self._vertices, self._faces

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        vertices, faces = data
        return cls._built_as(Mesh, vertices, faces, vertices.dtype.name)


def closest_points(a: Mesh, b: Mesh, max_distance: float = math.inf) -> Gap | None:
    """The nearest triangles of two meshes, if they are within `max_distance`; of equals, the lowest indices."""
    first = native_mesh(a, "a")
    return Gap._one_in(first.closest_points(native_mesh(b, "b", a.dtype), number(max_distance, "max_distance")))


def native_mesh(mesh: object, name: str, dtype: Precision | None = None) -> "_Mesh":
    if not isinstance(mesh, Mesh):
        raise wrong_type(name, "a Mesh", mesh)
    if dtype is not None:
        require_dtype(name, mesh.dtype, dtype)
    return mesh._native


def _polylines(numbers: Reals, offsets: list[int]) -> list[Reals]:
    points = numbers.reshape(-1, 3)
    return [points[start:end] for start, end in pairwise(offsets)]


def _rule_number(rule: str) -> int:
    return choice(rule, "rule", _native.inside_rules)
