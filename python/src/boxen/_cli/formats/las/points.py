"""Reads the points of a LAS or LAZ file."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...errors import FormatError, counted
from ...files import Source
from ..assembly import NO_FACES, Assembly, Geometry, Part
from .header import Header
from .units import frame_of

_BYTES_AT_ONCE = 1 << 22


def read(stream: BinaryIO, source: Source) -> Assembly:
    """A withheld point counts as deleted. It becomes NaN, so that the others keep the numbers of their records."""
    header = Header(stream)
    coordinates, withheld = bytearray(), 0
    for points in point_records(header, source, whole=False):
        block, is_withheld = header.coordinates(points), header.are_withheld(points)
        block[is_withheld] = np.nan
        coordinates += block.data
        withheld += int(np.count_nonzero(is_withheld))
    if withheld and withheld == header.count:
        raise FormatError("all its points are marked as withheld")
    part = Part(source.path.stem, Geometry(np.frombuffer(coordinates).reshape(-1, 3), NO_FACES))
    warnings = [f"left out {counted(withheld, 'point')} that it marks as withheld"] if withheld else []
    return Assembly([part], warnings, frame=frame_of(header), withheld=withheld)


def point_records(header: Header, source: Source, *, whole: bool) -> Iterator[NDArray[np.uint8]]:
    """Blocks of shape (n, point_size). Unless `whole`, only coordinates and flags are sure to be right."""
    if header.is_compressed and header.count:
        from .laz import unpacked

        yield from unpacked(header, source, whole=whole)
        return
    size = header.point_size
    if (stored := (header.file_size - header.points_start) // size) < header.count:
        raise FormatError(f"it is cut off: it has {stored} of its {header.count} points")
    end, step = header.points_start + header.count * size, _BYTES_AT_ONCE // size * size
    for start in range(header.points_start, end, step):
        yield np.frombuffer(header.read(start, min(start + step, end)), np.uint8).reshape(-1, size)
