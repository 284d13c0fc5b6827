"""The box."""

import math

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._arguments import Numbers, Reals, numbers, triple, triple_or_number, wrong_type
from ._value import POINT_KIND, Shape, Value
from ._vec3 import Vec3, vec3

_HIGHEST = (math.inf,) * 3
_LOWEST = (-math.inf,) * 3


class Box(Shape):
    """The closed, solid box of the points between `min` and `max`, which may be infinite.

    It is empty unless min <= max on every axis. `Box()` is empty, and all empty boxes are equal. The centre, sizes and
    corners of an empty box raise ValueError. A verb (`merge`) edits in place, so a box has no hash; its participle
    (`merged`) returns a copy. As an array it has shape (2, 3).
    """

    __slots__ = ()
    __match_args__ = ("min", "max")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, min: ArrayLike | None = None, max: ArrayLike | None = None) -> None:
        if min is None and max is None:
            min, max = _HIGHEST, _LOWEST
        if min is None or max is None:
            raise TypeError("Box takes both min and max, or neither")
        self._numbers = triple(min, "min") + triple(max, "max")

    @classmethod
    def everything(cls) -> "Box":
        """All space."""
        return cls(_LOWEST, _HIGHEST)

    @classmethod
    def from_point(cls, point: ArrayLike) -> "Box":
        """The box of one point; empty if that is not finite."""
        return cls._of(_native.bounds_of_shape((POINT_KIND, triple(point, "point"))))

    @classmethod
    def from_corners(cls, a: ArrayLike, b: ArrayLike) -> "Box":
        """From any two opposite corners."""
        return cls._of(_native.from_corners(triple(a, "a"), triple(b, "b")))

    @classmethod
    def from_center_size(cls, center: ArrayLike, size: ArrayLike) -> "Box":
        """`size` is the full edge, one number or three."""
        return cls._of(_native.from_center_size(triple(center, "center"), triple_or_number(size, "size")))

    @property
    def min(self) -> Vec3:
        """The lowest corner."""
        return vec3(self._numbers[:3])

    @property
    def max(self) -> Vec3:
        """The highest corner."""
        return vec3(self._numbers[3:])

    def is_empty(self) -> bool:
        """True if the box holds no point. A flat box, or a single point, is not empty."""
        return _native.is_empty(self._numbers)

    def is_bounded(self) -> bool:
        """False if the box reaches infinity."""
        return _native.is_bounded(self._numbers)

    def center(self) -> Vec3:
        """The middle. An unbounded box has none, and raises ValueError."""
        return vec3(_native.center(self._numbers))

    def size(self) -> Vec3:
        """The three edges."""
        return vec3(_native.size(self._numbers))

    def min_size(self) -> float:
        """The shortest edge."""
        return min(self.size())

    def max_size(self) -> float:
        """The longest edge."""
        return max(self.size())

    def mean_size(self) -> float:
        """The mean of the three edges."""
        return _native.mean_size(self._numbers)[0]

    def longest_axis(self) -> int:
        """0, 1 or 2, by exact size; the lowest of equals."""
        return int(_native.longest_axis(self._numbers)[0])

    def volume(self) -> float:
        """0 for an empty or flat box."""
        return _native.volume(self._numbers)[0]

    def surface_area(self) -> float:
        """The area of all six faces; 0 for an empty box."""
        return _native.surface_area(self._numbers)[0]

    def corners(self) -> Reals:
        """An array of shape (8, 3), in which z varies fastest."""
        return np.reshape(_native.corners(self._numbers), (8, 3))

    def origin_radius(self) -> float:
        """The distance from the origin to the farthest corner; 0 for an empty box."""
        return _native.origin_radius(self._numbers)[0]

    def origin_radius_squared(self) -> float:
        """The square of `origin_radius`."""
        return _native.origin_radius_squared(self._numbers)[0]

    def origin_radius_xy(self) -> float:
        """The distance from the z axis to the farthest corner; 0 for an empty box."""
        return _native.origin_radius_xy(self._numbers)[0]

    def origin_radius_xy_squared(self) -> float:
        """The square of `origin_radius_xy`."""
        return _native.origin_radius_xy_squared(self._numbers)[0]

    def expanded(self, margin: ArrayLike) -> "Box":
        """With each face moved out by the margin, one number or three. Shrunk too far, it is empty."""
        return Box._of(_native.expanded(self._numbers, triple_or_number(margin, "margin")))

    def translated(self, offset: ArrayLike) -> "Box":
        """Moved by the offset."""
        return Box._of(_native.translated(self._numbers, triple(offset, "offset")))

    def merged(self, other: "Box | ArrayLike") -> "Box":
        """The smallest box that also holds the other box or point."""
        return Box._of(_native.merged(self._numbers, box_or_point(other, "other")))

    def expand(self, margin: ArrayLike) -> "Box":
        """`expanded` in place. Returns this box."""
        return self._become(self.expanded(margin))

    def translate(self, offset: ArrayLike) -> "Box":
        """`translated` in place. Returns this box."""
        return self._become(self.translated(offset))

    def merge(self, other: "Box | ArrayLike") -> "Box":
        """`merged` in place. Returns this box."""
        return self._become(self.merged(other))

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Box) and self.is_empty() and other.is_empty()) or super().__eq__(other)

    def __repr__(self) -> str:
        return "Box()" if self.is_empty() else super().__repr__()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Reals:
        return np.array(self._numbers, dtype).reshape(2, 3)

    def _become(self, other: "Box") -> "Box":
        self._numbers = other._numbers
        return self


BoxLike = Box | ArrayLike


class Interior(Shape):
    """A box as a shape that meets another box only if `interiors_intersect`, so that touching does not count."""

    __slots__ = ()
    __match_args__ = ("box",)

    def __init__(self, box: BoxLike) -> None:
        self._numbers = box_numbers(box, "box")

    @property
    def box(self) -> Box:
        """The closed box."""
        return Box._of(self._numbers)


def box_numbers(box: BoxLike, name: str) -> Numbers:
    """Of a Box, or of an array that holds its min and then its max."""
    if isinstance(box, Box):
        return box._numbers
    if isinstance(box, Value):
        raise wrong_type(name, "a Box", box)
    return numbers(box, name, (2, 3), (6,))


def box_or_point(value: BoxLike, name: str) -> Numbers:
    """The numbers of a box. Those of a point that is not finite make an empty one."""
    if isinstance(value, Value):
        return box_numbers(value, name)
    values = numbers(value, name, (3,), (2, 3), (6,))
    return values if len(values) == 6 else values * 2
