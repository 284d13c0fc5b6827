"""Many boxes."""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arguments import (
    BOX_SHAPES,
    Bools,
    Indices,
    Reals,
    box_array,
    index_test,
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
from ._bounds import Boxes, as_boxes
from ._box import Box, BoxLike, box_numbers
from ._find_batch import FindBatches
from ._pairs import HitLists, Neighbors
from ._ray_batch import RayBatch
from ._results import BoxContact, BoxHit, Hits, ItemHit
from ._shapes import Frustum, Line, Ray, native_line
from ._shared import Shared
from ._value import Shape, native_shape, numbers_of

if TYPE_CHECKING:
    from ._native import _Container, _Tree

Native = TypeVar("Native", bound="_Container")
Container = TypeVar("Container", bound="BoxContainer[Any]")


class BoxContainer(Shared[Native], FindBatches):
    """The verbs that BoxArray and BoxTree share. Each answer equals that of a plain loop over the scalar function.

    Any thread may query or change a container at any time. A query sees the boxes as they were when it began.
    """

    __slots__ = ()

    def __init__(self, boxes: Boxes = (), dtype: DTypeLike = "float64", *, threads: int = 1) -> None:
        self._dtype = precision(dtype)
        self._hold(self._build(self._to_hold(boxes), thread_count(threads)))

    @classmethod
    def from_points(
        cls: type[Container], points: ArrayLike, dtype: DTypeLike = "float64", *, threads: int = 1
    ) -> Container:
        """A box for each of (n, 3) points, the smallest that holds it."""
        array = real_array(within_limit(points, "points", ("n", 3)), "points", ("n", 3))
        return cls(np.hstack((array, array)), dtype, threads=threads)

    @property
    def boxes(self) -> Reals:
        """A copy of every slot's box, of shape (n, 2, 3). An empty or removed one runs from inf to -inf."""
        return self._snapshot().contents()[0].reshape(-1, 2, 3)

    def __getitem__(self, index: int) -> Box:
        """The box in a slot; empty if it was removed."""
        return Box._of(self._handle.box(position(index, len(self))))

    def __iter__(self) -> Iterator[Box]:
        return (Box._of(row.tolist()) for row in self.boxes.reshape(-1, 6))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} boxes, {self._dtype}>"

    def bounds(self) -> Box:
        """The smallest box around all."""
        return Box._of(self._handle.bounds())

    def memory_bytes(self) -> int:
        """The memory that the boxes and their structure take."""
        return self._handle.memory_bytes()

    def reserve(self, count: int) -> None:
        """Makes room for that many slots, so that no change up to that size has to move them all."""
        with self._lock:
            self._handle.reserve(natural(count, "count"))

    def shrink_to_fit(self) -> None:
        """Gives up all spare room, for which a tree is built anew. No index changes."""
        self._replace(lambda source: source.shrunk())

    def insert(self, box: BoxLike) -> int:
        """Returns the new box's index: the lowest removed one, else the next. No other index ever changes."""
        values = box_numbers(box, "box")
        with self._lock:
            return self._to_change().insert(values)

    def update(self, index: int, box: BoxLike) -> None:
        """Replaces a box. A removed index raises IndexError."""
        values = box_numbers(box, "box")
        with self._lock:
            self._to_change().update(position(index, len(self)), values)

    def remove(self, index: int) -> None:
        """Frees a slot. A removed index raises IndexError."""
        with self._lock:
            self._to_change().remove(position(index, len(self)))

    def refit(self, boxes: Boxes) -> None:
        """Moves every box. It takes one for each slot, and removed slots stay removed."""
        array = self._to_hold(boxes)

        def refitted(source: Native) -> Native:
            if len(array) != (size := source.size()):
                raise ValueError(f"boxes must have shape ({size}, 2, 3) or ({size}, 6), but there are {len(array)}")
            return source.refitted(array)

        self._replace(refitted)

    def find(self, shape: Shape | ArrayLike) -> Indices:
        """The boxes that meet a point, a box or any other shape, ascending."""
        return self._handle.find(native_shape(shape)).astype(np.int64)

    def count(self, shape: Shape | ArrayLike) -> int:
        """The length of `find`."""
        return self._handle.count(native_shape(shape))

    def any(self, shape: Shape | ArrayLike, keep: Callable[[int], object] | None = None) -> bool:
        """True if `find` has a box for which keep(index)."""
        if keep is not None:
            return self._snapshot().any_kept(native_shape(shape), index_test(keep))
        return self._handle.any(native_shape(shape))

    def mask(self, shape: Shape | ArrayLike) -> Bools:
        """`find` as one bool for each slot."""
        handle = self._snapshot()
        meets = np.zeros(handle.size(), bool)
        meets[handle.find(native_shape(shape))] = True
        return meets

    def cull(self, frustum: Frustum) -> Indices:
        """The boxes that `may_intersect` the frustum, ascending."""
        return self._handle.cull(numbers_of(frustum, "frustum", Frustum)).astype(np.int64)

    def first_hit(self, line: Line, keep: Callable[[int], object] | None = None) -> BoxHit | None:
        """The `entrance` with the least t, and of equals the lowest index, among the boxes for which keep(index)."""
        if keep is not None:
            return BoxHit._one_in(self._snapshot().first_kept_hit(native_line(line), index_test(keep)))
        return BoxHit._one_in(self._handle.first_hit(native_line(line)))

    def first_hit_with(self, line: Line, test: Callable[[int, Any], float | bool | None]) -> ItemHit | None:
        """The first hit on your own primitives: test(index, line) gives t for one whose box the line meets.

        None, False and inf are misses, and True is a hit where the line enters the box.
        """

        def checked_test(index: int) -> float | None:
            t = test(index, line)
            if isinstance(t, bool | np.bool_):
                return (line.t_min if isinstance(line, Ray) else 0.0) if t else None
            return None if t is None else number(t, "the result of test")

        return ItemHit._one_in(self._snapshot().first_hit_with(native_line(line), checked_test))

    def all_hits(self, line: Line) -> list[BoxHit]:
        """Every `entrance`, by t and then index."""
        return BoxHit._all_in(self._handle.all_hits(native_line(line)))

    def sweep(
        self, moving: BoxLike, displacement: ArrayLike, keep: Callable[[int], object] | None = None
    ) -> BoxContact | None:
        """The first contact of a moving box, among the boxes for which keep(index)."""
        motion = (box_numbers(moving, "moving"), triple(displacement, "displacement"))
        if keep is not None:
            return BoxContact._one_in(self._snapshot().sweep_kept(*motion, index_test(keep)))
        return BoxContact._one_in(self._handle.sweep(*motion))

    def first_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        threads: int = 1,
    ) -> Hits:
        """`first_hit` for (..., 3) origins and directions, in that leading shape. The arguments broadcast."""
        return RayBatch(self._dtype, origins, directions, t_min, t_max).first_hits(self._target(threads), Hits, threads)

    def any_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        threads: int = 1,
    ) -> Bools:
        """`any` for each ray, with the arguments of `first_hits`."""
        return RayBatch(self._dtype, origins, directions, t_min, t_max).any_hits(self._target(threads), threads)

    def all_hits_each(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        threads: int = 1,
    ) -> HitLists[Hits]:
        """`all_hits` for each ray in C order, as (hits, offsets): ray i has hits[offsets[i]:offsets[i + 1]]."""
        rays = RayBatch(self._dtype, origins, directions, t_min, t_max)
        return rays.all_hits_each(self._target(threads), Hits, threads)

    def nearest(
        self, points: ArrayLike, k: int = 1, keep: Callable[[int], object] | None = None, *, threads: int = 1
    ) -> Neighbors:
        """(distances, indices) of the k nearest boxes for which keep(index), nearest first and padded with inf and -1.

        Both have shape (n, k) for (n, 3) points, and (k,) for one point. `keep` runs on this thread alone.
        """
        array = real_array(points, "points", ("n", 3), (3,), dtype=self._dtype)
        shape = (*array.shape[:-1], natural(k, "k"))
        if keep is not None:
            return self._nearest_kept(array, shape, keep, threads)
        distances, indices = np.empty(shape, self._dtype), np.empty(shape, np.int64)
        self._target(threads).nearest(array, shape[-1], distances, indices, thread_count(threads))
        return Neighbors(distances, indices)

    def pairs(self, other: "BoxContainer[Any] | None" = None, *, threads: int = 1) -> Indices:
        """The sorted (m, 2) pairs of boxes that intersect: i < j in this container, or i here and j in the other."""
        return self._pairs(other, threads, interiors=False)

    def interior_pairs(self, other: "BoxContainer[Any] | None" = None, *, threads: int = 1) -> Indices:
        """Those of `pairs` for which `interiors_intersect`, so that adjacent tiles are none."""
        return self._pairs(other, threads, interiors=True)

    def _nearest_kept(
        self, points: Reals, shape: tuple[int, ...], keep: Callable[[int], object], threads: int
    ) -> Neighbors:
        distances, indices = np.full(shape, np.inf, self._dtype), np.full(shape, -1, np.int64)
        tree = self._target(threads)
        for row in np.ndindex(shape[:-1]):
            near, found = tree.nearest_kept(points[row].tolist(), shape[-1], index_test(keep))
            distances[row][: len(found)], indices[row][: len(found)] = near, found
        return Neighbors(distances, indices)

    def _pairs(self, other: "BoxContainer[Any] | None", threads: int, *, interiors: bool) -> Indices:
        if other is None:
            found = self._target(threads).pairs(interiors, thread_count(threads))
        elif not isinstance(other, BoxContainer):
            raise wrong_type("other", "a BoxTree or BoxArray", other)
        else:
            require_dtype("other", other.dtype, self._dtype)
            found = self._target(threads).pairs_with(other._target(threads), interiors, thread_count(threads))
        return found.reshape(-1, 2)

    def _to_hold(self, boxes: Boxes) -> Reals:
        return box_array(within_limit(as_boxes(boxes), "boxes", *BOX_SHAPES), "boxes", self._dtype)

    def _build(self, boxes: Reals, threads: int) -> Native:
        raise NotImplementedError

    def _target(self, threads: int = 1) -> "_Tree":
        """A tree of the present boxes, which no later change touches."""
        raise NotImplementedError

    def _to_change(self) -> Native:
        return self._handle

    def _replace(self, changed: Callable[[Native], Native]) -> None:
        """A long change works on a copy, so that whatever stops it, Ctrl-C included, leaves the boxes as they were."""
        with self._lock:
            source = self._snapshot()
            result = changed(source)
            if not self._to_change().follow(source, result):
                raise RuntimeError("a signal handler changed the container in the midst of another change")

    def _defining_data(self) -> tuple[Any, ...]:
        boxes, removed = self._snapshot().contents()
        return boxes.reshape(-1, 6), removed

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        boxes, removed = data
        container = cls._built_as(BoxContainer, boxes, boxes.dtype.name)
        for index in removed.tolist():
            container.remove(index)
        return container


class BoxTree(BoxContainer["_Tree"]):
    """A bounding-volume hierarchy that keeps itself fast as boxes move, come and go.

    `boxes` has shape (n, 2, 3) or (n, 6), min and then max, or is a list of shapes that are not endless. With
    dtype="float32", boxes round outward. `threads` is the most threads to use, 0 for all cores.
    """

    __slots__ = ()

    def _build(self, boxes: Reals, threads: int) -> "_Tree":
        return native_for(self._dtype).Tree.build(boxes, threads)

    def _target(self, threads: int = 1) -> "_Tree":
        return self._snapshot()


class BoxArray(BoxContainer["_Container"]):
    """Boxes laid out for vector scans. It costs nothing to build or change, and each single query reads every box.

    Its arguments and verbs are those of BoxTree. A batch call builds a tree, which is kept until the next change.
    """

    __slots__ = ("_kept",)
    # The tree with the boxes that it was built from, by which a change is seen, even one that a signal handler made.
    _kept: "tuple[_Container, _Tree] | None"

    def _build(self, boxes: Reals, threads: int) -> "_Container":
        self._kept = None
        return native_for(self._dtype).Array.build(boxes, threads)

    def _target(self, threads: int = 1) -> "_Tree":
        with self._lock:
            kept = self._kept
            if kept is None or not kept[0].shares_with(self._handle):
                source = self._snapshot()
                tree = native_for(self._dtype).Tree.build(source.contents()[0], thread_count(threads))
                kept = self._kept = source, tree
            return kept[1]

    def _to_change(self) -> "_Container":
        self._kept = None  # else the change would have to copy the boxes
        return self._handle
