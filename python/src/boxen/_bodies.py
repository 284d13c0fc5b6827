"""Solids that are checked against each other in many configurations."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arguments import (
    FLOAT64,
    Indices,
    Precision,
    Reals,
    index_array,
    native_for,
    number,
    precision,
    real_array,
    thread_count,
)
from ._box import Box
from ._convex import ConvexLike, native_convex
from ._mesh import Mesh, native_mesh
from ._pickling import Pickled
from ._results import BodySeparations


class Bodies(Pickled):
    """Meshes and convex shapes, such as the links of a robot and its obstacles, with the (m, 2) pairs to check.

    By default those are all pairs, and the dtype is that of the meshes. It never changes. Each call takes poses of
    shape (..., n, 4, 4), a matrix for each body, and gives results of the leading shape. A pose that is not finite or
    not affine, or that scales a shape with a radius, raises ValueError with its index.
    """

    __slots__ = ("_dtype", "_native", "_pairs", "_shapes")

    def __init__(
        self, shapes: Iterable[Mesh | ConvexLike], pairs: ArrayLike | None = None, dtype: DTypeLike | None = None
    ) -> None:
        self._shapes = tuple(map(_kept, shapes))
        held = next((shape.dtype for shape in self._shapes if isinstance(shape, Mesh)), FLOAT64)
        self._dtype = held if dtype is None else precision(dtype)
        natives = [
            (native_mesh if isinstance(shape, Mesh) else native_convex)(shape, f"shapes[{i}]", self._dtype)
            for i, shape in enumerate(self._shapes)
        ]
        listed = index_array([] if pairs is None else pairs, "pairs", ("n", 2))
        if (beyond := np.argwhere((listed < 0) | (listed >= len(natives)))).size:
            raise IndexError(
                f"pairs[{beyond[0, 0]}] is {listed[beyond[0, 0]].tolist()}, but there are {len(natives)} shapes"
            )
        self._pairs = None if pairs is None else listed.astype(np.int64)
        self._native = native_for(self._dtype).Bodies.build(natives, listed.astype(np.uint32, order="C"), pairs is None)

    @property
    def dtype(self) -> Precision:
        """The type in which the numbers are held."""
        return self._dtype

    @property
    def shapes(self) -> tuple[Any, ...]:
        """As they were given."""
        return tuple(map(_kept, self._shapes))

    @property
    def pairs(self) -> Indices:
        """The (m, 2) pairs that are checked."""
        return np.column_stack(np.triu_indices(len(self), 1)) if self._pairs is None else self._pairs.copy()

    def size(self) -> int:
        """The number of bodies."""
        return len(self._shapes)

    def __len__(self) -> int:
        return self.size()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} shapes, {self._dtype}>"

    def collides(self, poses: ArrayLike, *, threads: int = 1) -> Any:
        """For each configuration, whether the solids of some pair share a point, so also if one lies within the other.

        One configuration gives a bool.
        """
        matrices = self._matrices(poses)
        answers = np.empty(matrices.shape[:-3], bool)
        self._native.collides(matrices, answers.reshape(-1), thread_count(threads))
        return answers if answers.ndim else answers.item()

    def separations(self, poses: ArrayLike, max_distance: float = math.inf, *, threads: int = 1) -> BodySeparations:
        """For each configuration, the nearest pair, if it is within `max_distance`; of equals, the first."""
        matrices = self._matrices(poses)
        leading = matrices.shape[:-3]
        pair = [np.full(leading, -1, np.int64) for _ in range(2)]
        reals = [
            np.full(leading, np.inf, self._dtype),
            *(np.full((*leading, 3), np.nan, self._dtype) for _ in range(3)),
        ]
        flat = [column.reshape(-1) for column in pair], [column.reshape(-1) for column in reals]
        self._native.separations(matrices, *flat, thread_count(threads), number(max_distance, "max_distance"))
        columns: list[Any] = [*pair, *reals]
        return BodySeparations(*columns)[()]

    def _matrices(self, poses: ArrayLike) -> Reals:
        return real_array(poses, "poses", (..., len(self), 4, 4), dtype=self._dtype)

    def _defining_data(self) -> tuple[Any, ...]:
        return self._shapes, self._pairs, self._dtype.name

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls._built_as(Bodies, *data)


def _kept(shape: Any) -> Any:
    """A copy, if the caller could change it."""
    if isinstance(shape, Box):
        return Box._of(shape._numbers)
    return shape if isinstance(shape, Pickled) else real_array(shape, "a point or box", (3,), (2, 3), (6,)).copy()
