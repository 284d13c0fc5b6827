"""Batches of rays, for containers, meshes and scenes."""

import math
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Bools, Indices, Precision, index_array, real_array, thread_count
from ._pairs import HitLists
from ._results import Hits, MeshHits, SceneHits

if TYPE_CHECKING:
    from ._native import _Hits, _Rays, _Target

H = TypeVar("H", bound=Hits)

_NO_FACE: Indices = np.array(-1, np.int64)


class RayBatch:
    """The arguments of a batch, broadcast against each other. One ray alone is a batch of shape (1,)."""

    def __init__(
        self,
        dtype: Precision,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike,
        t_max: ArrayLike,
        leaving: Indices | None = None,
    ) -> None:
        self._dtype = dtype
        self._shape: tuple[int, ...] = (1,)
        self._shaped_by = "origins"
        points = [
            self._joined(real_array(value, name, (..., 3), dtype=dtype), name, (3,))
            for name, value in (("origins", origins), ("directions", directions))
        ]
        ends = [
            self._joined(real_array(value, name, (...,), dtype=dtype), name, ())
            for name, value in (("t_min", t_min), ("t_max", t_max))
        ]
        faces = self._joined(_NO_FACE if leaving is None else leaving, "leaving", ())
        self._rays: _Rays = (
            math.prod(self._shape),
            self._column(points[0], (3,)),
            self._column(points[1], (3,)),
            self._column(ends[0], ()),
            self._column(ends[1], ()),
            self._column(faces, ()),
        )

    def first_hits(self, target: "_Target", result: type[H], threads: int) -> H:
        columns = self._hit_columns(result, self._shape)
        target.first_hits(self._rays, columns, thread_count(threads))
        return _as_result(result, columns)

    def any_hits(self, target: "_Target", threads: int) -> Bools:
        hit = np.empty(self._shape, bool)
        target.any_hits(self._rays, hit, thread_count(threads))
        return hit

    def all_hits_each(self, target: "_Target", result: type[H], threads: int, *once: bool) -> HitLists[H]:
        offsets = np.empty(self._rays[0] + 1, np.int64)
        made: list[_Hits] = []

        def make_columns(count: int) -> "_Hits":
            made.append(self._hit_columns(result, (count,)))
            return made[0]

        target.all_hits_each(self._rays, offsets, make_columns, thread_count(threads), *once)
        return HitLists(_as_result(result, made[0]), offsets)

    def _joined(self, array: NDArray[Any], name: str, item: tuple[int, ...]) -> NDArray[Any]:
        """Widens the batch's shape to take the array. Numbers add no axis, or a column of n would make n * n rays."""
        own = array.shape[: array.ndim - len(item)]
        sizes_agree = all(a == b or 1 in (a, b) for a, b in zip(own[::-1], self._shape[::-1], strict=False))
        if not sizes_agree or (not item and len(own) > len(self._shape)):
            raise ValueError(
                f"{name} must have shape {(*self._shape, *item)} to match {self._shaped_by}, not {array.shape}"
            )
        if (shape := np.broadcast_shapes(self._shape, own)) != self._shape:
            self._shape, self._shaped_by = shape, name
        return array

    def _column(self, array: NDArray[Any], item: tuple[int, ...]) -> NDArray[Any]:
        """One item, or one for each ray."""
        if array.size == math.prod(item):
            return array.reshape(1, *item)
        return np.ascontiguousarray(np.broadcast_to(array, (*self._shape, *item)))

    def _hit_columns(self, result: type[Hits], shape: tuple[int, ...]) -> "_Hits":
        items = [(), (3,), (3,), (), ()] if issubclass(result, MeshHits) else [(), (3,), (3,)]
        reals = [np.empty((*shape, *item), self._dtype) for item in items]
        indices = [np.empty(shape, np.int64) for _ in range(2 if result is SceneHits else 1)]
        return np.empty(shape, bool), indices, reals


def _as_result(result: type[H], columns: "_Hits") -> H:
    hit, (index, *instance), reals = columns
    arrays: list[Any] = [*reals, *instance]
    return result(hit, index, *arrays)


def indices_left(leaving: ArrayLike, count: int, items: str) -> Indices:
    indices = index_array(leaving, "leaving", (...,))
    if indices.size and (indices.min() < -1 or indices.max() >= count):
        wrong = indices.min() if indices.min() < -1 else indices.max()
        raise IndexError(f"leaving holds {wrong}, which is neither -1 nor one of the {count} {items}")
    return np.require(indices, np.int64, ["C", "A"])
