"""Boxes that turn."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._arguments import Reals, number, numbers, real_array, triple, triple_or_number
from ._box import BoxLike, box_numbers
from ._mat4 import Mat4, matrix_numbers
from ._value import Shape
from ._vec3 import Vec3, vec3


class OrientedBox(Shape):
    """The points center + s0 a0 + s1 a1 + s2 a2, where the a are the rows of `half_axes` and each |s| <= 1.

    They need not be perpendicular, and may be zero or parallel. As an array it is (4, 3): the centre, then those.
    """

    __slots__ = ()
    __match_args__ = ("center", "half_axes")

    def __init__(self, center: ArrayLike, half_axes: ArrayLike) -> None:
        self._numbers = triple(center, "center") + numbers(half_axes, "half_axes", (3, 3))

    @classmethod
    def from_box(cls, box: BoxLike, matrix: ArrayLike | None = None) -> "OrientedBox":
        """The image of a bounded box under an affine matrix, rounded to nearest."""
        return cls._of(
            _native.oriented_from(box_numbers(box, "box"), matrix_numbers(Mat4() if matrix is None else matrix))
        )

    @classmethod
    def from_center_size(cls, center: ArrayLike, size: ArrayLike, rotation: ArrayLike | None = None) -> "OrientedBox":
        """`size` is the full edge, one number or three. `rotation` is (3, 3), or (4, 4) and used without its offset."""
        half = np.divide(triple_or_number(size, "size"), 2)
        if (half < 0).any():
            raise ValueError(f"size must not be negative, but it is {size!r}")
        turn = np.eye(3) if rotation is None else real_array(rotation, "rotation", (3, 3), (4, 4))[:3, :3]
        with np.errstate(all="ignore"):
            return cls(center, (turn * half).T)

    @classmethod
    def from_center_size_yaw(cls, center: ArrayLike, size: ArrayLike, yaw: float) -> "OrientedBox":
        """Upright, and turned by `yaw` radians about +z. `size` is the full edge along x, y and z before the turn."""
        row = (*triple(center, "center"), *triple_or_number(size, "size"), number(yaw, "yaw"))
        return cls._of(oriented_boxes(row).ravel().tolist())

    @classmethod
    def from_corners(cls, corners: ArrayLike) -> "OrientedBox":
        """The box that fits (8, 3) corners, in any order. They may be rounded, but others raise ValueError."""
        return cls._of(oriented_boxes(real_array(corners, "corners", (8, 3))).ravel().tolist())

    @property
    def center(self) -> Vec3:
        """The middle."""
        return vec3(self._numbers[:3])

    @property
    def half_axes(self) -> tuple[Vec3, ...]:
        """Three vectors, each from the centre to the middle of a face."""
        return tuple(vec3(self._numbers[start : start + 3]) for start in (3, 6, 9))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Reals:
        return np.array(self._numbers, dtype).reshape(4, 3)


def oriented_boxes(rows: ArrayLike) -> Reals:
    """(..., 4, 3) oriented boxes from (..., 7) rows of centre, size and yaw, or from (..., 8, 3) corners."""
    array = real_array(rows, "rows", (..., 7), (..., 8, 3))
    are_corners = array.shape[-1] == 3
    return _native.oriented_boxes(array, are_corners).reshape(*array.shape[: -2 if are_corners else -1], 4, 3)
