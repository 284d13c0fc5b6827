"""Writes voxels as .npz, as .binvox, or as a mesh of cubes."""

from typing import BinaryIO

import numpy as np

from ... import Voxels
from ..frames import Frame
from .cube_files import CUBE_SUFFIXES, write_cubes

VOXEL_SUFFIXES = (".npz", ".binvox", *CUBE_SUFFIXES)
_LONGEST_RUN = 255


def write_voxels(voxels: Voxels, frame: Frame, suffix: str, stream: BinaryIO) -> None:
    if suffix == ".npz":
        grid = voxels.grid
        np.savez_compressed(stream, voxels=voxels.array, origin=grid.box().min, cell_size=grid.cell_size())
    elif suffix == ".binvox":
        _write_binvox(voxels, stream)
    else:
        write_cubes(voxels, frame, suffix, stream)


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
