"""Results that unpack as two arrays, and also have names for them."""

from typing import Any, Generic, TypeVar

from ._arguments import Indices, Reals
from ._pickling import Pickled
from ._results import Hits

A = TypeVar("A")
B = TypeVar("B")
H = TypeVar("H", bound=Hits)
P = TypeVar("P", bound="Pair[Any, Any]")


class Pair(Pickled, tuple[A, B], Generic[A, B]):
    __slots__ = ()

    def __new__(cls: type[P], first: A, second: B) -> P:
        return tuple.__new__(cls, (first, second))

    def _defining_data(self) -> tuple[Any, ...]:
        return tuple(self)


class Found(Pair[Indices, Indices]):
    """(indices, offsets): query i found indices[offsets[i]:offsets[i + 1]], ascending."""

    __slots__ = ()

    @property
    def indices(self) -> Indices:
        """The lists of all queries, end to end."""
        return self[0]

    @property
    def offsets(self) -> Indices:
        """Where each list starts, and where the last ends."""
        return self[1]


class HitLists(Pair[H, Indices]):
    """(hits, offsets): ray i has hits[offsets[i]:offsets[i + 1]], nearest first."""

    __slots__ = ()

    @property
    def hits(self) -> H:
        """The lists of all rays, end to end."""
        return self[0]

    @property
    def offsets(self) -> Indices:
        """Where each list starts, and where the last ends."""
        return self[1]


class Neighbors(Pair[Reals, Indices]):
    """(distances, indices) of the nearest boxes, nearest first."""

    __slots__ = ()

    @property
    def distances(self) -> Reals:
        """Padded with inf."""
        return self[0]

    @property
    def indices(self) -> Indices:
        """Padded with -1."""
        return self[1]
