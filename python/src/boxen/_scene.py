"""Placed meshes."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Bools, Indices, Reals, native_for, number, position, precision, thread_count, triple
from ._box import Box
from ._mat4 import Mat4, matrix_numbers
from ._mesh import Mesh, native_mesh
from ._ray_batch import indices_left
from ._results import Clashes, Gap, SceneContact, SceneHit, SceneHits, ScenePoints
from ._shapes import Ray, Triangle
from ._shared import Shared
from ._surface import Surface

if TYPE_CHECKING:
    from ._native import _Instances, _Scene

_IDENTITY = Mat4()


class Scene(Shared["_Instances"], Surface[SceneHit, SceneHits, ScenePoints, SceneContact, tuple[ArrayLike, ArrayLike]]):
    """Meshes, each placed by a matrix. It answers as one Mesh of all the placed triangles would, without storing them.

    An instance has the vertices transformed(vertex, matrix), in the scene's dtype. Two matrices that round differently
    can leave a real gap between instances that were meant to meet. Any thread may query or change a scene at any time.
    """

    __slots__ = ()
    _handle: "_Instances"
    _hit, _hits, _points, _contact = SceneHit, SceneHits, ScenePoints, SceneContact

    def __init__(self, dtype: DTypeLike = "float64") -> None:
        self._dtype = precision(dtype)
        self._hold(native_for(self._dtype).Instances())

    def __repr__(self) -> str:
        count = sum(mesh is not None for mesh in self._handle.contents()[0])
        return f"<{type(self).__name__} of {count} instances, {self._dtype}>"

    def insert(self, mesh: Mesh, matrix: ArrayLike = _IDENTITY) -> int:
        """Returns the new instance: the lowest removed one, else the next. The matrix must be finite and affine."""
        native, entries = native_mesh(mesh, "mesh", self._dtype), matrix_numbers(matrix)
        with self._lock:
            return self._handle.insert(mesh, native, entries)

    def update(self, instance: int, matrix: ArrayLike) -> None:
        """Moves an instance. Here and below, a removed one raises IndexError."""
        entries = matrix_numbers(matrix)
        with self._lock:
            self._handle.update(self._slot(instance), entries)

    def remove(self, instance: int) -> None:
        """Frees a slot. No other instance changes its number."""
        with self._lock:
            self._handle.remove(self._slot(instance))

    def mesh(self, instance: int) -> Mesh:
        """The mesh that was inserted."""
        return self._handle.mesh(self._slot(instance))

    def matrix(self, instance: int) -> Mat4:
        """Its matrix, as rounded to the scene's dtype."""
        return Mat4._of(self._handle.matrix(self._slot(instance)))

    def triangle(self, instance: int, index: int) -> Triangle:
        """One of its triangles, in the world."""
        return Triangle._of(self._handle.triangle(self._slot(instance), position(index, len(self.mesh(instance)))))

    def bounds(self, instance: int | None = None) -> Box:
        """The smallest box around all instances, or around one."""
        return Box._of(self._handle.bounds() if instance is None else self._handle.bounds_of(self._slot(instance)))

    def memory_bytes(self) -> int:
        """The memory that the scene takes, with each mesh counted once."""
        meshes = _distinct(self._handle.contents()[0]).values()
        return self._handle.memory_bytes() + sum(mesh.vertices.nbytes + mesh.faces.nbytes for mesh in meshes)

    def ray_from(self, instance: int, index: int, point: ArrayLike, direction: ArrayLike) -> Ray:
        """A ray that leaves a triangle, and hits none in its plane. It starts within a few roundings of the point."""
        face = self._slot(instance), position(index, len(self.mesh(instance)))
        return Ray._of(self._handle.ray_from(*face, triple(point, "point"), triple(direction, "direction")))

    @overload
    def contains(self, points: Sequence[float], *, threads: int = 1) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def contains(self, points: ArrayLike, *, threads: int = 1) -> Bools: ...
    def contains(self, points: ArrayLike, *, threads: int = 1) -> Any:
        """Whether the solid of some instance holds each of (..., 3) points, as for a Mesh. One point gives a bool."""
        return self._answer_each(self._snapshot().contains, points, bool, threads)

    def collides(self, i: int, j: int) -> bool:
        """True if the solids of two instances share a point, so also if one lies wholly within the other."""
        return self._snapshot().collides(self._slot(i), self._slot(j))

    def intersects(self, i: int, j: int) -> bool:
        """True if the surfaces of two instances share a point."""
        return self._snapshot().intersects(self._slot(i), self._slot(j))

    def pairs(self, i: int, j: int, *, threads: int = 1) -> Indices:
        """The sorted (n, 2) pairs of a triangle of instance i and one of j that intersect."""
        return self._snapshot().pairs(self._slot(i), self._slot(j), thread_count(threads)).reshape(-1, 2)

    def closest_points(self, i: int, j: int, max_distance: float = math.inf) -> Gap | None:
        """The nearest triangles of two instances, if they are within `max_distance`; of equals, the lowest indices."""
        limit = number(max_distance, "max_distance")
        return Gap._one_in(self._snapshot().closest_points(self._slot(i), self._slot(j), limit))

    def clashes(
        self,
        clearance: float = 0.0,
        *,
        tolerance: float | None = None,
        a: ArrayLike | None = None,
        b: ArrayLike | None = None,
        threads: int = 1,
    ) -> Clashes:
        """The sorted pairs of instances whose solids overlap, touch, or are apart by at most the clearance.

        An overlap no deeper than the tolerance is a touch, and so is a gap no wider. By default that is a few roundings
        of the pair's coordinates, and 0 gives the exact kinds. With the instances `a` or `b`, as indices or as a mask,
        a pair has one from each.
        """
        sets = [self._set(a, "a"), self._set(b, "b")]
        with np.errstate(over="ignore"):
            tolerances = np.array([] if tolerance is None else [number(tolerance, "tolerance")], self._dtype)
        scene = self
        if any(given is not None and not len(chosen) for given, chosen in zip((a, b), sets, strict=True)):
            # The extension reads an empty set as all. An empty scene has no pairs, and still checks the numbers.
            scene, sets = Scene(dtype=self._dtype), [sets[0][:0]] * 2
        found = scene._snapshot().clashes(
            number(clearance, "clearance"), tolerances, sets[0], sets[1], thread_count(threads)
        )
        rows: Reals = found.reshape(-1, 12)
        first, second, kind = (rows[:, column].astype(np.int64) for column in range(3))
        distance, depth, *points = (rows[:, c].astype(self._dtype) for c in (3, 4, slice(5, 8), slice(8, 11)))
        kinds = np.array(_native.clash_kinds)[kind]
        return Clashes(first, second, kinds, distance, depth, points[0], points[1], rows[:, 11] != 0)

    def _set(self, instances: ArrayLike | None, name: str) -> NDArray[np.uint32]:
        chosen = np.asarray([] if instances is None else instances)
        if chosen.size == 0:
            return np.empty(0, np.uint32)
        if chosen.dtype.kind not in "biu" or chosen.ndim > 1:
            raise TypeError(f"{name} must be indices of instances, or a mask with a value for each")
        return np.asarray(np.arange(len(self), dtype=np.uint32)[np.atleast_1d(chosen)])

    def _slot(self, instance: int) -> int:
        return position(instance, len(self))

    def _target(self, threads: int = 1) -> "_Scene":
        return self._snapshot()

    def _faces_left(self, leaving: tuple[ArrayLike, ArrayLike] | None) -> Indices | None:
        """With the instance in the high bits. The extension checks each face against its own mesh."""
        if leaving is None:
            return None
        if not isinstance(leaving, tuple) or len(leaving) != 2:
            raise TypeError("leaving must be a tuple (instance, index), such as (hits.instance, hits.index)")
        instances = indices_left(leaving[0], len(self), "instances")
        faces = indices_left(leaving[1], 2**32, "faces that a mesh can have")
        return np.where((instances < 0) | (faces < 0), -1, instances << 32 | faces)

    def _defining_data(self) -> tuple[Any, ...]:
        """Each mesh once; and for each slot the number of its mesh, or -1, and its matrix."""
        slots, entries = self._handle.contents()
        meshes = _distinct(slots)
        number_of = {key: place for place, key in enumerate(meshes)}
        numbers = np.array([number_of.get(id(mesh), -1) for mesh in slots], np.int64)
        matrices = np.zeros((len(slots), 16), self._dtype)
        matrices[numbers >= 0] = entries.reshape(-1, 16)
        return tuple(meshes.values()), numbers, matrices

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        meshes, numbers, matrices = data
        scene = cls._built_as(Scene, matrices.dtype.name)
        nothing = Mesh((), (), scene.dtype)
        for place, entries in zip(numbers.tolist(), matrices.tolist(), strict=True):
            Scene.insert(scene, *((meshes[place], Mat4._of(entries)) if place >= 0 else (nothing, _IDENTITY)))
        for instance in np.flatnonzero(numbers < 0).tolist():
            Scene.remove(scene, instance)
        return scene


def _distinct(slots: list[Mesh | None]) -> dict[int, Mesh]:
    return {id(mesh): mesh for mesh in slots if mesh is not None}
