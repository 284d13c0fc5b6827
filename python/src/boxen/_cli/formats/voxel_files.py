"""Writes voxels as .npz, as .binvox, or as a mesh of cubes."""

from typing import BinaryIO

import numpy as np

from ... import Voxels
from ..._arguments import Indices
from ..errors import CommandError
from ..frames import Frame
from .cube_files import CUBE_SUFFIXES, write_cubes

VOXEL_SUFFIXES = (".npz", ".binvox", *CUBE_SUFFIXES)
_LONGEST_RUN = 255
_LONGEST_SIDE = 4096  # an empty cube then takes 539 MB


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
    if side > _LONGEST_SIDE:
        raise CommandError(
            f".binvox holds a cube, so it takes up to {_LONGEST_SIDE:,} cells a side; write .npz instead"
        )
    left, front, bottom = box.min
    scale = box.size()[counts.index(side)]
    stream.write(f"#binvox 1\ndim {side} {side} {side}\n".encode())
    stream.write(f"translate {left} {front} {bottom}\nscale {scale}\ndata\n".encode())
    for layer in voxels.array:
        z, y = np.nonzero(np.diff(layer.T, prepend=False, append=False))
        stream.write(_runs(np.diff(z * side + y, prepend=0, append=side * side)))
    empty = _runs(np.array([side * side]))
    for _ in range(side - counts[0]):
        stream.write(empty)


def _runs(lengths: Indices) -> bytes:
    """Pairs of a value and a count, for stretches of cells that are in turn clear and marked."""
    values = np.arange(len(lengths)) % 2
    full, rest = np.divmod(lengths, _LONGEST_RUN)
    pairs = np.column_stack([values | _LONGEST_RUN << 8, values | rest << 8]).astype("<u2")
    return np.repeat(pairs.ravel(), np.column_stack([full, rest > 0]).ravel()).tobytes()
