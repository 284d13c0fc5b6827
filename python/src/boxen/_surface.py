"""The verbs that a Mesh and a Scene share."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arguments import Bools, Indices, index_test, real_array, thread_count, triple
from ._find_batch import FindBatches
from ._pairs import HitLists
from ._ray_batch import RayBatch
from ._results import MeshHits, MeshPoints, Record, ScenePoints, Slide
from ._shapes import Capsule, Line, Sphere, capsule_numbers, native_line
from ._value import Shape, native_shape
from ._vec3 import Vec3, vec3

if TYPE_CHECKING:
    from ._native import _Surface

Hit = TypeVar("Hit", bound=Record)
Hits = TypeVar("Hits", bound=MeshHits)
Points = TypeVar("Points", bound=MeshPoints)
Contact = TypeVar("Contact", bound=Record)
Leaving = TypeVar("Leaving")


class Surface(FindBatches, Generic[Hit, Hits, Points, Contact, Leaving]):
    """Queries of triangles. Of equals in a Scene, the lowest instance comes first, and then the lowest index."""

    __slots__ = ()
    _hit: type[Hit]
    _hits: type[Hits]
    _points: type[Points]
    _contact: type[Contact]

    def first_hit(self, line: Line, keep: Callable[[Hit], object] | None = None) -> Hit | None:
        """The hit with the least t, and of equals the lowest index, among those for which keep(hit)."""
        if keep is not None:
            return self._hit._one_in(self._target().first_kept_hit(native_line(line), self._on_numbers(keep)))
        return self._hit._one_in(self._target().first_hit(native_line(line)))

    def all_hits(self, line: Line) -> list[Hit]:
        """Every hit, by t and then index. Both triangles at a shared edge are listed."""
        return self._hit._all_in(self._target().all_hits(native_line(line)))

    def crossings(self, line: Line) -> list[Hit]:
        """The part of `all_hits` with one hit for each passage, so an even number through a closed mesh."""
        return self._hit._all_in(self._target().crossings(native_line(line)))

    @overload
    def any(self, shape: Line, keep: Callable[[Hit], object] | None = None) -> bool: ...
    @overload
    def any(self, shape: Shape | ArrayLike, keep: Callable[[int], object] | None = None) -> bool: ...
    def any(self, shape: Shape | ArrayLike, keep: Callable[[Any], object] | None = None) -> bool:
        """True if a ray or segment has a hit for which keep(hit), or another shape an index for which keep(index).

        Here and below, such an index is one that `find` gives: a triangle of a Mesh, or an instance of a Scene.
        """
        if not isinstance(shape, Line):
            return self._target().meets(native_shape(shape), None if keep is None else index_test(keep))
        if keep is not None:
            return self._target().any_kept(native_line(shape), self._on_numbers(keep))
        return self._target().any(native_line(shape))

    def find(self, shape: Shape | ArrayLike) -> Indices:
        """The triangles that meet a point, a box or any shape but an Interior, ascending; for a line, those it hits.

        A Scene gives the instances that have such a triangle.
        """
        return self._target().find(native_shape(shape)).astype(np.int64)

    def count(self, shape: Shape | ArrayLike) -> int:
        """The length of `find`."""
        return len(self._target().find(native_shape(shape)))

    def sweep(
        self, shape: Sphere | Capsule, displacement: ArrayLike, keep: Callable[[int], object] | None = None
    ) -> Contact | None:
        """The first contact of a moving shape, among the indices for which keep(index).

        Moved by t * displacement, it has passed through no triangle, and overlaps none that it did not at the start.
        Resting, sliding and leaving are free. A shape that starts sunk goes no deeper, but passes inner edges.
        """
        motion = capsule_numbers(shape), triple(displacement, "displacement")
        return self._contact._one_in(self._target().sweep(*motion, None if keep is None else index_test(keep)))

    def move_and_slide(
        self, shape: Sphere | Capsule, displacement: ArrayLike, keep: Callable[[int], object] | None = None
    ) -> Slide[Contact]:
        """Sweeps the shape, and slides it along what it meets. It follows a crease, and comes to rest in a corner.

        Add the result's displacement to its centre or both its ends: the promises of `sweep` then hold.
        """
        motion = capsule_numbers(shape), triple(displacement, "displacement")
        row = self._target().move_and_slide(*motion, None if keep is None else index_test(keep))
        return Slide(vec3(row[:3]), tuple(self._contact._all_in(row[3:])))

    def push_out(self, shape: Sphere | Capsule, keep: Callable[[int], object] | None = None) -> Vec3:
        """A short move after which the shape overlaps no triangle. With no room, it is left the least sunk."""
        return vec3(self._target().push_out(capsule_numbers(shape), None if keep is None else index_test(keep)))

    def first_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        leaving: Leaving | None = None,
        threads: int = 1,
    ) -> Hits:
        """`first_hit` for (..., 3) origins and directions, in that leading shape. The arguments broadcast.

        `leaving` gives the face that each ray starts on, or -1; in a Scene, as a pair of arrays (instance, index).
        The ray then leaves it as that of `ray_from` does.
        """
        rays = RayBatch(self.dtype, origins, directions, t_min, t_max, self._faces_left(leaving))
        return rays.first_hits(self._target(), self._hits, threads)

    def any_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        leaving: Leaving | None = None,
        threads: int = 1,
    ) -> Bools:
        """`any` for each ray, with the arguments of `first_hits`."""
        rays = RayBatch(self.dtype, origins, directions, t_min, t_max, self._faces_left(leaving))
        return rays.any_hits(self._target(), threads)

    def all_hits_each(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        leaving: Leaving | None = None,
        once: bool = False,
        threads: int = 1,
    ) -> HitLists[Hits]:
        """`all_hits` for each ray in C order, as (hits, offsets): ray i has hits[offsets[i]:offsets[i + 1]].

        With `once`, they are its `crossings`. The other arguments are those of `first_hits`.
        """
        rays = RayBatch(self.dtype, origins, directions, t_min, t_max, self._faces_left(leaving))
        return rays.all_hits_each(self._target(), self._hits, threads, bool(once))

    def crossings_each(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        leaving: Leaving | None = None,
        threads: int = 1,
    ) -> HitLists[Hits]:
        """`crossings` for each ray, as `all_hits_each` lists them."""
        return self.all_hits_each(origins, directions, t_min, t_max, leaving=leaving, once=True, threads=threads)

    def nearest(
        self,
        points: ArrayLike,
        max_distance: float = math.inf,
        keep: Callable[[int], object] | None = None,
        *,
        threads: int = 1,
    ) -> Points:
        """The nearest triangle to each of (..., 3) points, if it is within `max_distance`; of equals, the lowest.

        Only the indices count for which keep(index), which runs on this thread alone.
        """
        limit = float(real_array(max_distance, "max_distance", (), dtype=self.dtype))
        test = None if keep is None else index_test(keep)
        return self._points_for(self._target().nearest, points, threads, limit, test)

    def _points_for(self, call: Callable[..., None], points: ArrayLike, threads: int, *settings: object) -> Points:
        array = real_array(points, "points", (..., 3), dtype=self.dtype)
        indices = [np.empty(array.size // 3, np.int64) for _ in range(2 if self._points is ScenePoints else 1)]
        reals = [np.empty((array.size // 3, *width), self.dtype) for width in ((), (), (), (3,))]
        call(array, (indices, reals), thread_count(threads), *settings)
        columns: list[Any] = [indices[0], *reals, *indices[1:]]
        return self._points(*(column.reshape(array.shape[:-1] + column.shape[1:]) for column in columns))[()]

    def _answer_each(
        self, call: Callable[..., None], points: ArrayLike, dtype: DTypeLike, threads: int, *rule: int
    ) -> Any:
        array = real_array(points, "points", (..., 3), dtype=self.dtype)
        answers = np.empty(array.shape[:-1] or 1, dtype)
        call(array, answers, thread_count(threads), *rule)
        return answers if array.ndim > 1 else answers.item()

    def _on_numbers(self, keep: Callable[[Hit], object]) -> Callable[[list[float]], bool]:
        return lambda row: bool(keep(self._hit._all_in(row)[0]))

    def _target(self, threads: int = 1) -> "_Surface":
        raise NotImplementedError

    def _faces_left(self, leaving: Leaving | None) -> Indices | None:
        raise NotImplementedError
