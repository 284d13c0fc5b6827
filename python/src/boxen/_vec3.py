"""Points and directions."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arguments import number, triple
from ._pickling import Pickled


class Vec3(Pickled, tuple[float, float, float]):
    """A point or a direction: a tuple with x, y, z and vector arithmetic. Any three numbers can stand in for one."""

    __slots__ = ()

    def __new__(cls, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Vec3":
        return tuple.__new__(cls, (number(x, "x"), number(y, "y"), number(z, "z")))

    @property
    def x(self) -> float:
        """The first coordinate."""
        return self[0]

    @property
    def y(self) -> float:
        """The second coordinate."""
        return self[1]

    @property
    def z(self) -> float:
        """The third coordinate."""
        return self[2]

    def __repr__(self) -> str:
        return f"Vec3{tuple(self)}"

    def __add__(self, other: ArrayLike) -> "Vec3":  # type: ignore[override]
        return vec3(a + b for a, b in zip(self, triple(other, "other"), strict=True))

    def __sub__(self, other: ArrayLike) -> "Vec3":
        return self + -vec3(triple(other, "other"))

    def __rsub__(self, other: ArrayLike) -> "Vec3":
        return -self + other

    def __neg__(self) -> "Vec3":
        return self * -1.0

    def __mul__(self, factor: float) -> "Vec3":  # type: ignore[override]
        return vec3(a * number(factor, "factor") for a in self)

    def __truediv__(self, divisor: float) -> "Vec3":
        return vec3(a / number(divisor, "divisor") for a in self)

    __radd__ = __add__
    __rmul__ = __mul__  # type: ignore[assignment]

    def _defining_data(self) -> tuple[Any, ...]:
        return tuple(self)


def vec3(floats: Iterable[float]) -> Vec3:
    """From three floats, unchecked."""
    return tuple.__new__(Vec3, floats)


def dot(a: ArrayLike, b: ArrayLike) -> float:
    """The dot product, in plain arithmetic."""
    p, q = triple(a, "a"), triple(b, "b")
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]


def cross(a: ArrayLike, b: ArrayLike) -> Vec3:
    """The cross product, in plain arithmetic."""
    p, q = triple(a, "a"), triple(b, "b")
    return vec3(p[i - 2] * q[i - 1] - p[i - 1] * q[i - 2] for i in range(3))


def length(v: ArrayLike) -> float:
    """The Euclidean length. It overflows or underflows only if the result does."""
    return _native.length(triple(v, "v"))


def normalized(v: ArrayLike) -> Vec3:
    """The unit vector along a finite v. The zero vector stays zero."""
    return vec3(_native.normalized(triple(v, "v")))
