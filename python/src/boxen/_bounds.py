"""Boxes around things."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import index_array, native_for, real_array, shaped_array, stored_array
from ._box import Box, BoxLike, box_numbers
from ._convex import Bounded, Convex
from ._mat4 import matrix_numbers
from ._oriented_box import OrientedBox
from ._shapes import Sphere
from ._value import Shape, native_shape
from ._vec3 import vec3

Boxes = Sequence[Bounded | Convex] | ArrayLike


def bounds_of(points: Bounded | Convex | Boxes, /, matrix: ArrayLike | None = None) -> Box:
    """The smallest box around (n, 3) points, after the matrix if there is one. Points that are not finite are skipped.

    Without a matrix it also takes one point, (n, 2, 3) or (n, 6) boxes, and a shape that is not endless, or a list of
    them.
    """
    if matrix is not None:
        if isinstance(points, Shape | Convex):
            raise TypeError(f"a matrix goes with points, not a {type(points).__name__}; for a Box, use transformed")
        array = real_array(as_boxes(points), "points", ("n", 3), (3,))
        return Box._of(_native.bounds_of_images(array, matrix_numbers(matrix)))
    if isinstance(points, Shape | Convex):
        return Box._of(_bounds_of_one(points))
    array = stored_array(as_boxes(points), "points", ("n", 3), (3,), ("n", 2, 3), ("n", 6))
    if array.ndim < 3 and array.shape[-1] == 3:
        return Box._of(native_for(array.dtype).bounds_of_points(array))
    return Box._of(_native.bounds_of_boxes(array.astype(np.float64, copy=False)))


def bounds_of_indexed(indices: ArrayLike, points: ArrayLike, matrix: ArrayLike | None = None) -> Box:
    """`bounds_of` the points that the indices name. Negative indices are skipped."""
    chosen = index_array(indices, "indices", ("n",), ("n", 3))
    array = shaped_array(points, "points", ("n", 3))
    if chosen.size and chosen.max() >= len(array):
        raise IndexError(f"indices holds {chosen.max()}, but there are {len(array)} points")
    return bounds_of(array[chosen[chosen >= 0]], matrix)


def bounding_sphere(box: BoxLike) -> Sphere:
    """A ball about the box's centre that holds all of it. An empty box gives radius 0 and a NaN centre."""
    return Sphere._of(_native.bounding_sphere(box_numbers(box, "box")))


@overload
def transformed(box: Box, /, matrix: ArrayLike) -> Box: ...
@overload
def transformed(box: OrientedBox, /, matrix: ArrayLike) -> OrientedBox: ...
@overload
def transformed(convex: Convex, /, matrix: ArrayLike) -> Convex: ...
@overload
def transformed(box_or_point: ArrayLike, /, matrix: ArrayLike) -> Any: ...
def transformed(box_or_point: Box | OrientedBox | Convex | ArrayLike, /, matrix: ArrayLike) -> Any:
    """A Box around the exact image of a box, the smallest there is for an affine matrix.

    Or the image of a point, an OrientedBox or a Convex, rounded to nearest. A radius cannot be scaled.
    """
    if isinstance(box_or_point, Convex):
        return Convex._from_native(box_or_point._native.transformed(matrix_numbers(matrix)))
    image = _native.transformed(native_shape(box_or_point), matrix_numbers(matrix))
    if isinstance(box_or_point, OrientedBox):
        return OrientedBox._of(image)
    return vec3(image) if len(image) == 3 else Box._of(image)


def as_boxes(items: Bounded | Boxes) -> ArrayLike:
    """A list of shapes becomes the numbers of their bounds, and anything else stays."""
    if isinstance(items, list | tuple) and items and all(isinstance(item, Shape | Convex) for item in items):
        return list(map(_bounds_of_one, items))
    return items  # type: ignore[return-value]


def _bounds_of_one(shape: Shape | Convex) -> list[float]:
    return shape._native.bounds() if isinstance(shape, Convex) else _native.bounds_of_shape(native_shape(shape))
