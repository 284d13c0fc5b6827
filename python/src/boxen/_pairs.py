"""Results that unpack as two arrays, and also have names for them."""

from operator import itemgetter
from typing import Any, Generic, TypeVar

from ._arguments import Indices, Reals
from ._pickling import Pickled
from ._results import Hits

A = TypeVar("A")
B = TypeVar("B")
H = TypeVar("H", bound=Hits)
P = TypeVar("P", bound="Pair[Any, Any]")


def _item(index: int) -> Any:
    return property(itemgetter(index))


class Pair(Pickled, tuple[A, B], Generic[A, B]):
    __slots__ = ()

    def __new__(cls: type[P], first: A, second: B) -> P:
        return tuple.__new__(cls, (first, second))

    def _defining_data(self) -> tuple[Any, ...]:
        return tuple(self)


class Found(Pair[Indices, Indices]):
    """(indices, offsets): query i found indices[offsets[i]:offsets[i + 1]], ascending."""

    __slots__ = ()
    indices: Indices = _item(0)
    offsets: Indices = _item(1)


class HitLists(Pair[H, Indices]):
    """(hits, offsets): ray i has hits[offsets[i]:offsets[i + 1]], nearest first."""

    __slots__ = ()
    hits: H = _item(0)
    offsets: Indices = _item(1)


class Neighbors(Pair[Reals, Indices]):
    """(distances, indices) of the nearest boxes, nearest first, padded with inf and -1."""

    __slots__ = ()
    distances: Reals = _item(0)
    indices: Indices = _item(1)


class Samples(Pair[Reals, Indices]):
    """(points, indices): points on a mesh, and the triangle of each."""

    __slots__ = ()
    points: Reals = _item(0)
    indices: Indices = _item(1)
