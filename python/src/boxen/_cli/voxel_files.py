"""Writes voxels as .npz, as .binvox, or as a mesh of cubes."""

from typing import BinaryIO

import numpy as np

from .. import Voxels
from .._arguments import Indices, Reals

VOXEL_SUFFIXES = (".npz", ".binvox", ".stl", ".ply", ".obj", ".off", ".glb")
_LONGEST_RUN = 255


def write_voxels(voxels: Voxels, suffix: str, stream: BinaryIO) -> None:
    if suffix == ".npz":
        grid = voxels.grid
        np.savez_compressed(stream, voxels=voxels.array, origin=grid.box().min, cell_size=grid.cell_size())
    elif suffix == ".binvox":
        _write_binvox(voxels, stream)
    else:
        import trimesh  # slow to import

        trimesh.Trimesh(*_outer_faces(voxels), process=False).export(stream, file_type=suffix[1:])


def _write_binvox(voxels: Voxels, stream: BinaryIO) -> None:
    """The format (patrickmin.com/binvox/binvox.html) holds a cube of cells, y fastest and then z, as runs."""
    counts, box = voxels.grid.counts(), voxels.grid.box()
    side = max(counts)
    x, y, z = box.min
    scale = box.size()[counts.index(side)]
    stream.write(f"#binvox 1\ndim {side} {side} {side}\ntranslate {x} {y} {z}\nscale {scale}\ndata\n".encode())
    for i in range(side):
        layer = np.zeros((side, side), np.uint8)
        if i < counts[0]:
            layer[: counts[2], : counts[1]] = voxels.array[i].T
        cells = layer.ravel()
        starts = np.union1d(np.flatnonzero(np.diff(cells)) + 1, np.arange(0, cells.size, _LONGEST_RUN))
        runs = np.column_stack([cells[starts], np.diff(starts, append=cells.size)])
        stream.write(runs.astype(np.uint8).tobytes())


def _outer_faces(voxels: Voxels) -> tuple[Reals, Indices]:
    """The walls between marked and unmarked cells, wound outward."""
    unit = np.eye(3, dtype=np.int64)
    quads = []
    for axis in range(3):
        u, v = unit[axis - 2], unit[axis - 1]
        square = np.array([0 * u, u, u + v, v])
        steps = np.diff(voxels.array.view(np.int8), axis=axis, prepend=np.int8(0), append=np.int8(0))
        quads.append(np.argwhere(steps < 0)[:, np.newaxis] + square)
        quads.append(np.argwhere(steps > 0)[:, np.newaxis] + square[::-1])
    grid = voxels.grid
    lattice = [count + 1 for count in grid.counts()]
    used, corners = np.unique(
        np.ravel_multi_index(tuple(np.vstack(quads).reshape(-1, 3).T), lattice), return_inverse=True
    )
    vertices = np.column_stack(np.unravel_index(used, lattice)) * np.array(grid.cell_size()) + grid.box().min
    return vertices, corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
