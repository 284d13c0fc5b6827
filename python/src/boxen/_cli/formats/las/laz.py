"""Packs and unpacks the points of LAZ, through LASzip."""

import io
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import cycle
from subprocess import DEVNULL, PIPE, Popen

import laszip
import numpy as np
from numpy.typing import NDArray

from ...errors import FormatError
from ...files import Source
from ...signals import cleaned_up_by
from ...workers import worker_count
from . import laz_worker
from .header import Block, Header

LASZIP_USER = b"laszip encoded"

_SETTINGS = struct.Struct("<H10xI")  # the kind of compression, and the points in a chunk
_UNCHUNKED = 1
_VARIABLE_CHUNKS = (0, 0xFFFFFFFF)
_BYTES_AT_ONCE = 1 << 21
_MOST_BYTES_AT_ONCE = 1 << 25
_MOST_WORKERS = 16
_PLACES_AND_FLAGS = laszip.DECOMPRESS_SELECTIVE_Z | laszip.DECOMPRESS_SELECTIVE_FLAGS


def unpacked(header: Header, source: Source, *, whole: bool) -> Iterator[NDArray[np.uint8]]:
    """The records in order, a block at a time. Unless `whole`, only coordinates and flags are sure to be right.

    Other processes do the work, since LASzip holds the GIL, prints warnings, and crashes on some damaged files.
    """
    if not source.path.is_file():
        raise FormatError("LAZ is read only from an ordinary file; save it as one")
    length, starts_at_chunks = _block_length(header)
    starts = range(0, header.count, length)
    count = min(worker_count(source.threads), _MOST_WORKERS, len(starts)) if starts_at_chunks else 1
    layers = laszip.DECOMPRESS_SELECTIVE_ALL if whole else _PLACES_AND_FLAGS
    with ExitStack() as cleanup:
        pipes = []
        for first in starts[:count]:
            arguments = source.path, layers, header.point_size, header.count, first, length, count * length
            line = [sys.executable, laz_worker.__file__, *map(str, arguments)]
            worker = cleanup.enter_context(Popen(line, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL))
            cleanup.enter_context(cleaned_up_by(worker.kill))
            pipes.append(worker.stdout)
        for start, pipe in zip(starts, cycle(pipes)):
            size = min(length, header.count - start) * header.point_size
            if pipe is None or len(records := pipe.read(size)) < size:
                raise FormatError("it is cut off or damaged: its compressed points cannot be unpacked")
            yield np.frombuffer(records, np.uint8).reshape(-1, header.point_size)


def _block_length(header: Header) -> tuple[int, bool]:
    """The points in a block, and whether one can be unpacked without the work of most of those before it."""
    record = next((record for record in header.records if record.user == LASZIP_USER), None)
    if record is None or record.end - record.data_start < _SETTINGS.size:
        raise FormatError("it is damaged: it lacks the record that says how its points are compressed")
    kind, chunk = _SETTINGS.unpack_from(header.read(record.data_start, record.end))
    usual, most = _BYTES_AT_ONCE // header.point_size, _MOST_BYTES_AT_ONCE // header.point_size
    if kind == _UNCHUNKED:
        return usual, False
    _check_chunk_table(header)
    if chunk in _VARIABLE_CHUNKS:
        return most, True
    return (chunk * max(1, usual // chunk), True) if chunk <= most else (usual, False)


def _check_chunk_table(header: Header) -> None:
    """LASzip trusts the count of chunks, and claims memory for them all."""

    def number_at(place: int, code: str) -> int:
        if not 0 <= place <= header.file_size - (size := struct.calcsize(code)):
            raise FormatError("it is cut off or damaged: it lacks the table of its compressed chunks")
        return int(struct.unpack(code, header.read(place, place + size))[0])

    table = number_at(header.points_start, "<q")
    if table <= header.points_start:  # a writer that could not go back has put the place at the end
        table = number_at(header.file_size - 8, "<q")
    if number_at(table + 4, "<I") > header.file_size:
        raise FormatError("it is damaged: it announces more compressed chunks than it has bytes")


def packed(header: Header, blocks: Iterable[NDArray[np.uint8]], count: int, start: int) -> tuple[bytes, memoryview]:
    """LASzip's record, and the points. `start` is where those would begin in a file without that record.

    LASzip sees only a bare header block, since it would alter the rest.
    """
    size = header.block.standard_size
    bare = Block(header.block.data[:size]).changed(
        header_size=size,
        points_start=size,
        record_count=0,
        point_format=header.point_format,
        legacy_count=count if header.has_legacy_count(count) else 0,
        count=count,
        waveform_start=0,
        extended_start=0,
        extended_count=0,
    )
    stream = io.BytesIO()
    try:
        zipper = laszip.LasZipper(stream, bare.data)
        for points in blocks:
            zipper.compress(points.reshape(-1))
        zipper.done()
    except laszip.LaszipError as error:
        raise FormatError(f"LAZ cannot hold its points ({error}); write .las") from error
    data = stream.getbuffer()
    points_start = Block(bytes(data[:size]))["points_start"]
    (table,) = struct.unpack_from("<q", data, points_start)
    struct.pack_into("<q", data, points_start, table + start - size)
    return bytes(data[size:points_start]), data[points_start:]
