"""Grids and voxels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arguments import (
    Bools,
    Precision,
    native_for,
    natural,
    number,
    position,
    precision,
    shaped_array,
    thread_count,
    wrong_type,
)
from ._box import Box, BoxLike, box_numbers
from ._mesh import Mesh
from ._pickling import Pickled
from ._vec3 import Vec3, vec3


class Grid(Pickled):
    """A box cut into `counts` cells along x, y and z. Neighbours share their bounds exactly.

    An empty or unbounded box, or a count of 0, raises ValueError. A float32 mesh needs a grid of that dtype.
    """

    __slots__ = ("_box", "_counts", "_dtype")

    def __init__(self, box: BoxLike, counts: ArrayLike, dtype: DTypeLike = "float64") -> None:
        self._dtype = precision(dtype)
        checked = [natural(count, "each of counts") for count in shaped_array(counts, "counts", (3,))]
        row = native_for(self._dtype).grid(box_numbers(box, "box"), checked)
        self._box = tuple(row[:6])
        self._counts = (int(row[6]), int(row[7]), int(row[8]))

    @classmethod
    def from_resolution(cls, box: BoxLike, resolution: int, dtype: DTypeLike = "float64") -> "Grid":
        """Cubic cells from the box's min on that cover it, `resolution` of them along its longest axis."""
        native = native_for(precision(dtype))
        return cls._in(native.grid_from_resolution(box_numbers(box, "box"), natural(resolution, "resolution")), dtype)

    @classmethod
    def from_cell_size(cls, box: BoxLike, cell_size: float, dtype: DTypeLike = "float64") -> "Grid":
        """Cubic cells from the box's min on, as few as cover it."""
        native = native_for(precision(dtype))
        return cls._in(native.grid_from_cell_size(box_numbers(box, "box"), number(cell_size, "cell_size")), dtype)

    @property
    def dtype(self) -> Precision:
        """The type to which the cells' bounds are rounded."""
        return self._dtype

    def box(self) -> Box:
        """The box that the cells fill."""
        return Box._of(self._box)

    def counts(self) -> tuple[int, int, int]:
        """The number of cells along x, y and z."""
        return self._counts

    def cell_size(self) -> Vec3:
        """The edges of a cell, before its bounds are rounded."""
        return vec3(native_for(self._dtype).cell_size(self._box, self._counts))

    def cell(self, i: int, j: int, k: int) -> Box:
        """The box of one cell."""
        at = list(map(position, (i, j, k), self._counts))
        return Box._of(native_for(self._dtype).cell(self._box, self._counts, at))

    def __eq__(self, other: object) -> bool:
        return self._defining_data() == other._defining_data() if isinstance(other, Grid) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._defining_data())

    def __repr__(self) -> str:
        return f"Grid({self.box()}, {self._counts}, dtype={self._dtype.name!r})"

    @classmethod
    def _in(cls, row: Sequence[float], dtype: DTypeLike) -> "Grid":
        return cls(row[:6], [int(count) for count in row[6:]], dtype)

    def _defining_data(self) -> tuple[Any, ...]:
        return self._box, self._counts, self._dtype.name

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls._built_as(Grid, *data)


class Voxels(Pickled):
    """The marked cells of a grid: `array` holds one bool for each, indexed by x, y and z."""

    __slots__ = ("_array", "_grid")

    def __init__(self, array: ArrayLike, grid: Grid) -> None:
        if not isinstance(grid, Grid):
            raise wrong_type("grid", "a Grid", grid)
        self._array = shaped_array(array, "array", grid.counts()).astype(bool, copy=False)
        self._grid = grid

    @property
    def array(self) -> Bools:
        """array[i, j, k] tells whether grid.cell(i, j, k) is marked."""
        return self._array

    @property
    def grid(self) -> Grid:
        """Where the cells lie."""
        return self._grid

    def count(self) -> int:
        """The number of marked cells."""
        return int(np.count_nonzero(self._array))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Voxels):
            return NotImplemented
        return self._grid == other._grid and np.array_equal(self._array, other._array)

    def __repr__(self) -> str:
        return f"<Voxels: {self.count()} of {' x '.join(map(str, self._grid.counts()))} cells marked>"

    def _defining_data(self) -> tuple[Any, ...]:
        return np.packbits(self._array, bitorder="little"), self._grid

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls._built_as(Voxels, _unpacked(*data), data[1])


def voxelize(
    mesh: Mesh,
    resolution: int | None = None,
    *,
    cell_size: float | None = None,
    grid: Grid | None = None,
    solid: bool = False,
    threads: int = 1,
) -> Voxels:
    """Marks each cell that a triangle meets, exactly, and with `solid` also the cells inside a closed mesh.

    Pass one of `resolution` (cubic cells along the mesh's longest axis), `cell_size` and `grid`.
    """
    if not isinstance(mesh, Mesh):
        raise wrong_type("mesh", "a Mesh", mesh)
    if sum(choice is not None for choice in (resolution, cell_size, grid)) != 1:
        raise ValueError("pass exactly one of resolution, cell_size and grid")
    if resolution is not None:
        grid = Grid.from_resolution(mesh.bounds(), resolution, mesh.dtype)
    elif cell_size is not None:
        grid = Grid.from_cell_size(mesh.bounds(), cell_size, mesh.dtype)
    elif not isinstance(grid, Grid):
        raise wrong_type("grid", "a Grid", grid)
    elif grid.dtype != mesh.dtype:
        raise ValueError(f"grid must have the mesh's dtype, {mesh.dtype}, not {grid.dtype}")
    words = mesh._native.voxelize(grid._box, grid._counts, bool(solid), thread_count(threads))
    return Voxels(_unpacked(words.astype("<u8", copy=False).view(np.uint8), grid), grid)


def _unpacked(bits: NDArray[np.uint8], grid: Grid) -> Bools:
    return np.unpackbits(bits, count=math.prod(grid.counts()), bitorder="little").view(bool).reshape(grid.counts())
