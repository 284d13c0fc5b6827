"""What all shapes share."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Numbers, is_plain_triple, numbers, triple, wrong_type
from ._pickling import Pickled

V = TypeVar("V", bound="Value")
NativeShape = tuple[int, Numbers]

POINT_KIND = _native.shape_kinds.index("Vec3")
BOX_KIND = _native.shape_kinds.index("Box")


class Value(Pickled):
    """Float64 numbers in a row, in the order of the C++ type's members."""

    __slots__ = ("_numbers",)
    __match_args__: ClassVar[tuple[str, ...]]
    _numbers: Numbers

    @classmethod
    def _of(cls: type[V], floats: Iterable[float]) -> V:
        value = cls.__new__(cls)
        value._numbers = tuple(floats)
        return value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return all(a == b for a, b in zip(self._numbers, other._numbers, strict=True))

    def __hash__(self) -> int:
        return hash(self._numbers)

    def __repr__(self) -> str:
        members = ((name, getattr(self, name)) for name in self.__match_args__)
        listed = ", ".join(f"{name}={tuple(value) if isinstance(value, tuple) else value}" for name, value in members)
        return f"{type(self).__name__}({listed})"

    def _defining_data(self) -> tuple[Any, ...]:
        return self._numbers

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls._of(data)


class Shape(Value):
    """A value that a box can be tested against."""

    __slots__ = ()
    _kind: ClassVar[int]

    def __init_subclass__(cls, **options: Any) -> None:
        """The extension declares each shape under the name of its class. A subclass of one keeps its kind."""
        super().__init_subclass__(**options)
        if not hasattr(cls, "_kind") and cls.__name__ in _native.shape_kinds:
            cls._kind = _native.shape_kinds.index(cls.__name__)


def numbers_of(value: object, name: str, *allowed: type[Value]) -> Numbers:
    if not isinstance(value, allowed):
        raise wrong_type(name, " or ".join(f"a {cls.__name__}" for cls in allowed), value)
    return value._numbers


def native_shape(shape: Shape | ArrayLike, name: str = "a point or box") -> NativeShape:
    """Whatever is no Shape must be a point, or the min and max of a box."""
    if isinstance(shape, Shape):
        return shape._kind, shape._numbers
    if isinstance(shape, Pickled) and not isinstance(shape, Value | tuple):
        raise wrong_type(name, "a point, a box or another simple shape", shape)
    values = triple(shape, name) if is_plain_triple(shape) else numbers(shape, name, (3,), (2, 3), (6,))
    return POINT_KIND if len(values) == 3 else BOX_KIND, values
