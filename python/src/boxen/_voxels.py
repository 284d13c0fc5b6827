"""Grids and voxels."""

import math
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._arguments import (
    Bools,
    Precision,
    choice,
    native_for,
    natural,
    number,
    position,
    precision,
    real_array,
    require_dtype,
    shaped_array,
    thread_count,
    wrong_type,
)
from ._bounds import bounds_of
from ._box import Box, BoxLike, box_numbers
from ._mesh import Mesh
from ._pickling import Pickled
from ._shapes import Line, native_line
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

    def locate(self, points: ArrayLike) -> Any:
        """Of the cells that hold each point, the highest on each axis. The points are not rounded to the grid's dtype.

        (..., 3) points give indices of that shape, with -1 outside the grid. One point gives (i, j, k) or None.
        """
        array = real_array(points, "points", (..., 3))
        cells = np.empty(array.shape, np.int64)
        native_for(self._dtype).locate(self._box, self._counts, array, cells)
        if array.ndim > 1:
            return cells
        return tuple(map(int, cells)) if cells[0] >= 0 else None

    def for_each_cell(self, line: Line, f: Callable[[int, int, int], object]) -> None:
        """Calls f(i, j, k) for each cell that a ray or segment meets, by entrance. f may return False to stop."""

        def goes_on(i: int, j: int, k: int) -> bool:
            result = f(i, j, k)
            return result is None or bool(result)

        native_for(self._dtype).for_each_cell(self._box, self._counts, native_line(line), goes_on)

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

    def set(self, i: int, j: int, k: int, on: bool = True) -> None:
        """Marks or clears a cell."""
        self._array[tuple(map(position, (i, j, k), self._grid.counts()))] = on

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
        bits, grid = data
        cells = math.prod(grid.counts())
        if len(bits) != (cells + 7) // 8:
            raise pickle.UnpicklingError(f"this Voxels has {cells} cells, but its pickle holds {8 * len(bits)} bits")
        array = np.unpackbits(bits, count=cells, bitorder="little").view(bool)
        return cls._built_as(Voxels, array.reshape(grid.counts()), grid)


def voxelize(
    mesh: Mesh | ArrayLike,
    resolution: int | None = None,
    *,
    cell_size: float | None = None,
    grid: Grid | None = None,
    solid: bool = False,
    rule: str = "solid",
    threads: int = 1,
) -> Voxels:
    """Marks each cell that a triangle meets, exactly, or for (n, 3) points the cell that `Grid.locate` gives each.

    Pass one of `resolution` (cubic cells along the longest axis), `cell_size` and `grid`. `solid` adds the cells whose
    centre the mesh `contains` by the rule; "even_odd" needs a closed mesh. The rule "enclosed" adds those that cannot
    be reached from outside instead.
    """
    if sum(given is not None for given in (resolution, cell_size, grid)) != 1:
        raise ValueError("pass exactly one of resolution, cell_size and grid")
    fill = _fill_of(rule, solid=bool(solid))
    source = mesh if isinstance(mesh, Mesh) else real_array(mesh, "a Mesh or points", ("n", 3))
    if resolution is not None or cell_size is not None:
        bounds = source.bounds() if isinstance(source, Mesh) else bounds_of(source)
        if resolution is not None:
            grid = Grid.from_resolution(bounds, resolution, source.dtype)
        elif cell_size is not None:
            grid = Grid.from_cell_size(bounds, cell_size, source.dtype)
    if not isinstance(grid, Grid):
        raise wrong_type("grid", "a Grid", grid)
    if isinstance(source, Mesh):
        require_dtype("grid", grid.dtype, source.dtype)
    if solid and not isinstance(source, Mesh):
        raise ValueError("solid=True needs a Mesh, since points have no inside")
    # Claimed before the work, so that a grid too large for memory fails at once.
    cells = np.zeros(grid.counts(), bool)
    native = native_for(grid.dtype)
    if isinstance(source, Mesh):
        native.voxelize(source._native, grid._box, grid._counts, fill, cells, thread_count(threads))
    else:
        native.voxelize_points(source, grid._box, grid._counts, cells, thread_count(threads))
    return Voxels(cells, grid)


def _fill_of(rule: str, *, solid: bool) -> int:
    fill = 1 + choice(rule, "rule", _native.fills[1:])
    if rule not in ("solid", "even_odd") and not solid:
        raise ValueError(f"rule={rule!r} says what is inside, so it needs solid=True")
    return fill if solid else _native.fills.index("surface")
