"""Convex shapes, and how far apart or how deep in each other two of them are."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import (
    FLOAT64,
    Precision,
    Reals,
    native_for,
    natural,
    number,
    real_array,
    thread_count,
    triple,
    within_limit,
    wrong_type,
)
from ._box import Box
from ._each import Operand, common_shape, second_operand, shapes_in
from ._oriented_box import OrientedBox
from ._pickling import Pickled
from ._results import Separation, Separations
from ._shapes import Capsule, Segment, Sphere, Triangle
from ._value import POINT_KIND, Shape, native_shape

if TYPE_CHECKING:
    from ._native import _Convex, _ConvexOperand

Bounded = Box | OrientedBox | Segment | Sphere | Capsule | Triangle


class Convex(Pickled):
    """The points within `radius` of the convex hull of (n, 3) points, or of a bounded shape. It never changes.

    With no points, one that is not finite, or a radius that is negative or NaN, it is not valid, and meets nothing.
    """

    __slots__ = ("_native", "_points", "_radius")
    __match_args__ = ("points", "radius")

    def __init__(self, points: "Bounded | Convex | ArrayLike", radius: float = 0.0) -> None:
        self._radius = number(radius, "radius")
        if isinstance(points, Shape | Convex):
            shape = native_convex(points, "points")
            points, self._radius = (
                shape.points().reshape(-1, 3),
                self._radius + shape.radius() if self._radius >= 0 else self._radius,
            )
        self._points = real_array(within_limit(points, "points", ("n", 3)), "points", ("n", 3)).copy()
        self._points.flags.writeable = False
        self._native = _native.float64.Convex.of_points(self._points, self._radius)

    @classmethod
    def cylinder(cls, a: ArrayLike, b: ArrayLike, radius: float, sides: int = 64) -> "Convex":
        """A prism with so many sides that holds the cylinder from a to b."""
        ends = triple(a, "a"), triple(b, "b")
        return cls._from_native(
            _native.float64.Convex.cylinder(*ends, number(radius, "radius"), natural(sides, "sides"))
        )

    @property
    def points(self) -> Reals:
        """Read-only, of shape (n, 3)."""
        return self._points

    @property
    def radius(self) -> float:
        """May be 0 or inf."""
        return self._radius

    def bounds(self) -> Box:
        """The smallest box around it; empty if it is not valid."""
        return Box._of(self._native.bounds())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Convex):
            return NotImplemented
        return self._radius == other._radius and np.array_equal(self._points, other._points)

    def __hash__(self) -> int:
        return hash((self._radius, (self._points + 0.0).tobytes()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self._points)} points, radius {self._radius}>"

    @classmethod
    def _from_native(cls, native: "_Convex") -> "Convex":
        return cls._built_as(Convex, native.points().reshape(-1, 3), native.radius())

    def _defining_data(self) -> tuple[Any, ...]:
        return self._points, self._radius

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls._built_as(Convex, *data)


ConvexLike = Convex | Bounded | ArrayLike


def separation(a: ConvexLike, b: ConvexLike) -> Separation:
    """The signed distance of two bounded shapes, with the normal from a to b and a point on each.

    It is negative where they overlap, and then the penetration depth. Its sign is exact, and the rest is within 2**-40
    of the diagonal of a box around both. If either is not valid, it is inf.
    """
    return Separation._all_in(native_convex(a, "a").separation(native_convex(b, "b")))[0]


def separation_each(
    a: ConvexLike | Sequence[ConvexLike],
    b: ConvexLike | Sequence[ConvexLike] | None = None,
    *,
    points: ArrayLike | None = None,
    threads: int = 1,
) -> Separations:
    """`separation` for arguments that broadcast.

    Each is one shape, a list of shapes, or an array of boxes or oriented boxes in any form, corners included. In place
    of `b`, `points=` takes an array of points.
    """
    first, natives_a = _operand(a, "a")
    second, natives_b = _operand(b, "b") if b is not None and points is None else (second_operand(b, points), [])
    leading = common_shape(first, second)

    def given(operand: Operand, natives: list["_Convex"]) -> "_ConvexOperand":
        places = np.broadcast_to(np.arange(np.prod(operand.leading, dtype=int)).reshape(operand.leading), leading)
        return operand.sample(), operand.array, natives, np.ascontiguousarray(places, np.int64)

    columns = [np.empty(leading + item) for item in ((), (3,), (3,), (3,))]
    _native.separation_each(
        given(first, natives_a), given(second, natives_b), [c.reshape(-1) for c in columns], thread_count(threads)
    )
    return Separations(*columns)[()]


def native_convex(shape: ConvexLike | Shape, name: str, dtype: Precision = FLOAT64) -> "_Convex":
    if isinstance(shape, Convex):
        if dtype == FLOAT64:
            return shape._native
        return native_for(dtype).Convex.of_points(real_array(shape.points, name, ("n", 3), dtype=dtype), shape.radius)
    if isinstance(shape, Pickled) and not isinstance(shape, Bounded | tuple):
        raise wrong_type(name, "a bounded convex shape", shape)
    return native_for(dtype).Convex.of_shape(native_shape(shape, name))


def _operand(value: Any, name: str) -> tuple[Operand, list["_Convex"]]:
    """Shapes that are objects come as a list, beside a stand-in array of their leading shape."""
    if isinstance(value, Shape | Convex):
        return Operand(name, POINT_KIND, np.zeros(3), (3,)), [native_convex(value, name)]
    if isinstance(value, list | tuple) and any(isinstance(item, Shape | Convex) for item in value):
        return Operand(name, POINT_KIND, np.zeros((len(value), 3)), (3,)), [native_convex(item, name) for item in value]
    return shapes_in(value, name), []
