"""The functions of two shapes, for arrays that broadcast.

A box is (2, 3) or (6,), min and then max. An oriented box is (4, 3): its centre, then its half axes. Any other (..., 3)
array holds points. So two or four points would be read as a box: pass points as `points=`, and their number is free.

An oriented box may also be a row of 7, as `oriented_boxes` takes it, or its (8, 3) corners where points may not stand.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import ArrayShape, Bools, Reals, real_array
from ._oriented_box import OrientedBox, oriented_boxes
from ._value import BOX_KIND, POINT_KIND, NativeShape, Shape

if TYPE_CHECKING:
    from ._native import _Each

_BOXES: tuple[ArrayShape, ...] = ((..., 2, 3), (..., 6), (..., 4, 3))
_KINDS = {(2, 3): BOX_KIND, (6,): BOX_KIND, (4, 3): OrientedBox._kind, (3,): POINT_KIND}


@dataclass(frozen=True)
class Operand:
    name: str
    kind: int
    array: Reals
    item: tuple[int, ...]  # the shape of one

    @property
    def leading(self) -> tuple[int, ...]:
        return self.array.shape[: self.array.ndim - len(self.item)]

    def sample(self) -> NativeShape:
        return self.kind, (0.0,) * int(np.prod(self.item))

    def strides(self, lengths: tuple[int, ...]) -> tuple[Reals, list[int]]:
        places = np.broadcast_to(np.empty(self.leading, np.uint8), lengths)
        return self.array, list(places.strides)


def intersects_each(a: ArrayLike, b: Shape | ArrayLike | None = None, *, points: ArrayLike | None = None) -> Bools:
    """`intersects` for boxes, (..., 2, 3) or (..., 6), or oriented boxes, (..., 4, 3). The arguments broadcast.

    `b` holds either kind, or is one shape. It may also hold points, but only `points=` is safe for two or four of them.
    """
    return _each(_native.intersects_each, shapes_in(a, "a"), second_operand(b, points), bool)


def contains_each(a: ArrayLike, b: ArrayLike | None = None, *, points: ArrayLike | None = None) -> Bools:
    """`contains` for points, or for boxes within boxes, with the arguments of `intersects_each`."""
    first, second = shapes_in(a, "a"), second_operand(b, points)
    if not isinstance(b, Shape) and second.item != (6,) and OrientedBox._kind in (first.kind, second.kind):
        second = _points(second.array, second.name)  # nothing else could be meant
    return _each(_native.contains_each, first, second, bool)


def distance_each(a: ArrayLike, b: Shape | ArrayLike | None = None, *, points: ArrayLike | None = None) -> Reals:
    """`distance`, with the arguments of `intersects_each`."""
    return _each(_native.distance_each, shapes_in(a, "a"), second_operand(b, points), np.float64)


def iou_each(a: ArrayLike, b: ArrayLike) -> Reals:
    """`iou` for two arrays of boxes, or two of oriented boxes, which broadcast."""
    return _each(_native.iou_each, shapes_in(a, "a"), shapes_in(b, "b"), np.float64)


def iou_matrix(a: ArrayLike, b: ArrayLike) -> Reals:
    """`iou` of each of n boxes with each of m, in an (n, m) array. Both hold boxes, or both oriented boxes."""
    rows, columns = shapes_in(a, "a"), shapes_in(b, "b")
    if 0 in rows.leading + columns.leading:
        return np.empty(rows.leading + columns.leading)
    if rows.kind == columns.kind == BOX_KIND:
        ious = np.empty(rows.leading + columns.leading)
        _native.iou_matrix(rows.array, columns.array, ious.reshape(-1))
        return ious[()]
    spread = rows.array.reshape(rows.leading + (1,) * len(columns.leading) + rows.item)
    return _each(_native.iou_each, Operand("a", rows.kind, spread, rows.item), columns, np.float64)


def transformed_each(boxes: ArrayLike, matrices: ArrayLike) -> Reals:
    """`transformed` for boxes or oriented boxes and (..., 4, 4) matrices, which broadcast. Each box keeps its form."""
    first = shapes_in(boxes, "boxes")
    second = Operand("matrices", POINT_KIND, real_array(matrices, "matrices", (..., 4, 4)), (4, 4))
    return _each(_native.transformed_each, first, second, np.float64, first.item)


def shapes_in(value: ArrayLike, name: str, *more: ArrayShape) -> Operand:
    array = real_array(value, name, *_BOXES, (..., 7), *(more or [(..., 8, 3)]))
    if array.shape[-1] == 7 or (array.shape[-2:] == (8, 3) and not more):
        array = oriented_boxes(array)
    item = next(item for item in _KINDS if array.shape[-len(item) :] == item)
    return Operand(name, _KINDS[item], array, item)


def _points(value: ArrayLike, name: str) -> Operand:
    return Operand(name, POINT_KIND, real_array(value, name, (..., 3)), (3,))


def second_operand(b: Any, points: ArrayLike | None) -> Operand:
    if b is None and points is not None:
        return _points(points, "points")
    if b is None or points is not None:
        raise TypeError("pass either b or points")
    if isinstance(b, Shape):
        return Operand("b", b._kind, np.array(b._numbers), (len(b._numbers),))
    return shapes_in(b, "b", (..., 3))


def common_shape(a: Operand, b: Operand) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(a.leading, b.leading)
    except ValueError:
        raise ValueError(
            f"{a.name} and {b.name} must broadcast, but they hold {a.leading} and {b.leading} items"
        ) from None


def _each(call: "_Each", a: Operand, b: Operand, dtype: DTypeLike, item: tuple[int, ...] = ()) -> NDArray[Any]:
    leading = common_shape(a, b)
    results: NDArray[Any] = np.empty(leading + item, dtype)
    lengths = leading or (1,)
    kind = (POINT_KIND, (0.0,) * 3) if b.item == (4, 4) else b.sample()
    call(a.sample(), kind, lengths, a.strides(lengths), b.strides(lengths), results.reshape(-1).view(np.uint8))
    return results[()]
