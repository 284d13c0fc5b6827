"""Copies some points of a LAS or LAZ file. Every byte stays as it is, but for the counts, bounds and places."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .... import Box, bounds_of
from ...._arguments import Indices
from ...errors import FormatError, warn
from ...files import Source, opened
from .header import COMPRESSED, FIRST_NEW_FORMAT, Header, Record
from .laz import LASZIP_USER, packed
from .points import point_records

_WAVEFORMS_WITHIN, _WAVEFORMS_BESIDE = 2, 4  # bits of the global encoding
_LASINDEX = (b"LAStools", 30)
_BYTES_AT_ONCE = 1 << 22


class _Selection:
    """The records with these rising numbers. Once it has given them, it knows the header's figures for them."""

    def __init__(self, header: Header, indices: Indices, source: Source) -> None:
        self._header, self._indices, self._source = header, indices, source
        self._bounds, self._returns = Box(), np.zeros(16, np.int64)

    def __iter__(self) -> Iterator[NDArray[np.uint8]]:
        start, return_bits = 0, 0x0F if self._header.point_format >= FIRST_NEW_FORMAT else 0x07
        for points in point_records(self._header, self._source, whole=True):
            low, high = np.searchsorted(self._indices, [start, start + len(points)])
            if len(chosen := points[self._indices[low:high] - start]):
                self._bounds = self._bounds.merged(bounds_of(self._header.coordinates(chosen)))
                self._returns += np.bincount(chosen[:, 14] & return_bits, minlength=16)
                yield chosen
            start += len(points)

    def figures(self) -> dict[str, Any]:
        count, returns = len(self._indices), self._returns[1:].tolist()
        has_legacy = self._header.has_legacy_count(count)
        return {
            "count": count,
            "returns": returns,
            "legacy_count": count if has_legacy else 0,
            "legacy_returns": returns[:5] if has_legacy else [0] * 5,
            "bounds": np.array(self._bounds)[::-1].T.ravel().tolist() if count else [0] * 6,
        }


def copy_points(source: Source, indices: Indices, output: BinaryIO, *, compress: bool) -> None:
    with opened(source.path) as stream:
        header = Header(stream)
        selection = _Selection(header, indices, source)
        records = [header.read(record.start, record.end) for record in header.records if _still_holds(record)]
        padding = header.read(header.records[-1].end if header.records else len(header.block.data), header.points_start)
        start = len(header.block.data) + sum(map(len, records)) + len(padding)
        if compress:
            record, points = packed(header, selection, len(indices), start)
            records.append(record)
            start += len(record)
            output.seek(start)
            output.write(points)
        else:
            output.seek(start)
            output.writelines(points.data for points in selection)
        block = header.block.changed(
            points_start=start,
            record_count=len(records),
            point_format=header.point_format | (COMPRESSED if compress else 0),
            **selection.figures(),
            **_copy_extended_records(header, output),
        )
        output.seek(0)
        output.writelines([block.data, *records, padding])
    if block["minor_version"] >= 3 and block["encoding"] & _WAVEFORMS_BESIDE:
        warn(source.path, "its waveforms are in a .wdp file beside it; give the output a copy under its own name")


def _still_holds(record: Record) -> bool:
    """The compression and the spatial indexes describe the points as they were."""
    return record.user not in (LASZIP_USER, b"copc") and (record.user, record.number) != _LASINDEX


def _copy_extended_records(header: Header, output: BinaryIO) -> dict[str, int]:
    """Gives the header's fields for them. A point counts its waveform's place from the start of that record."""
    announced = header.block["extended_count"]
    records = header.extended_records(header.block["extended_start"], announced)
    waveform_start = header.block["waveform_start"] if header.block["encoding"] & _WAVEFORMS_WITHIN else 0
    is_apart = bool(waveform_start) and waveform_start not in {record.start for record in records}
    waveforms = header.extended_records(waveform_start, is_apart)
    if len(records) < announced or len(waveforms) < is_apart:
        raise FormatError("it is cut off or damaged: it lacks records that should follow its points")
    kept = list(filter(_still_holds, records))
    places = {}
    for record in kept + waveforms:
        places[record.start] = output.tell()
        for start in range(record.start, record.end, _BYTES_AT_ONCE):
            output.write(header.read(start, min(start + _BYTES_AT_ONCE, record.end)))
    return {
        "extended_start": places[kept[0].start] if kept else 0,
        "extended_count": len(kept),
        "waveform_start": places.get(header.block["waveform_start"], 0),
    }
