"""What stands before and after the points of a LAS file, after the ASPRS LAS 1.4 specification."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...._arguments import Bools, Reals
from ...errors import FormatError

# Of the public header block: each field's place and code.
_FIELDS = {
    "encoding": (6, "<H"),
    "minor_version": (25, "<B"),
    "header_size": (94, "<H"),
    "points_start": (96, "<I"),
    "record_count": (100, "<I"),
    "point_format": (104, "<B"),
    "point_size": (105, "<H"),
    "legacy_count": (107, "<I"),
    "legacy_returns": (111, "<5I"),
    "scales": (131, "<3d"),
    "offsets": (155, "<3d"),
    "bounds": (179, "<6d"),
    "waveform_start": (227, "<Q"),
    "extended_start": (235, "<Q"),
    "extended_count": (243, "<I"),
    "count": (247, "<Q"),
    "returns": (255, "<15Q"),
}
_BLOCK_SIZES = (227, 227, 227, 235, 375)  # by minor version
_POINT_SIZES = (20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67)  # by point format
_RECORD, _EXTENDED_RECORD = struct.Struct("<2x16sHH32x"), struct.Struct("<2x16sHQ32x")

FIRST_NEW_FORMAT = 6
COMPRESSED = 0x80  # in the point format


@dataclass(frozen=True)
class Record:
    """A variable-length record, which is the bytes from `start` to `end` of its file."""

    user: bytes
    number: int
    start: int
    data_start: int
    end: int


class Block:
    """The public header block. A field that its version lacks reads as 0, and is not written."""

    def __init__(self, data: bytes) -> None:
        self.data = bytes(data)
        self.standard_size = _BLOCK_SIZES[min(data[_FIELDS["minor_version"][0]], len(_BLOCK_SIZES) - 1)]

    def __getitem__(self, name: str) -> Any:
        place, code = _FIELDS[name]
        values = struct.unpack_from(code, self.data, place) if place < self.standard_size else (0,)
        return values if len(values) > 1 else values[0]

    def changed(self, **fields: Any) -> "Block":
        data = bytearray(self.data)
        for name, value in fields.items():
            place, code = _FIELDS[name]
            if place < self.standard_size:
                struct.pack_into(code, data, place, *(value if isinstance(value, list) else [value]))
        return Block(bytes(data))


class Header:
    """Of the file in a stream, which must stay open."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.file_size = stream.seek(0, io.SEEK_END)
        self.block = self._checked_block()
        self.point_format: int = self.block["point_format"] & 0x3F
        self.point_size: int = self.block["point_size"]
        self.points_start: int = self.block["points_start"]
        self.count: int = self.block["legacy_count"] or self.block["count"]
        self.is_compressed = self.block["point_format"] & 0xC0 == COMPRESSED
        if self.point_format >= len(_POINT_SIZES):
            raise FormatError(f"its point format {self.point_format} is not supported")
        if self.point_size < _POINT_SIZES[self.point_format]:
            raise FormatError(f"it is damaged: {self.point_size} bytes do not hold a point of its format")
        self.records = list(self._records(_RECORD, len(self.block.data), self.block["record_count"], self.points_start))

    def read(self, start: int, end: int) -> bytes:
        self._stream.seek(start)
        return self._stream.read(end - start)

    def extended_records(self, start: int, count: int) -> list[Record]:
        """Fewer if the file ends before they do."""
        return list(self._records(_EXTENDED_RECORD, start, count if start >= self.points_start else 0, self.file_size))

    def has_legacy_count(self, count: int) -> bool:
        """LAS 1.4 leaves the older fields 0 for what older programs cannot read."""
        return self.block["minor_version"] < 4 or (self.point_format < FIRST_NEW_FORMAT and count < 1 << 32)

    def coordinates(self, points: NDArray[np.uint8]) -> Reals:
        """Of (n, point_size) records."""
        with np.errstate(all="ignore"):
            scaled: Reals = points[:, :12].view("<i4") * np.array(self.block["scales"])
            scaled += self.block["offsets"]
        return scaled

    def are_withheld(self, points: NDArray[np.uint8]) -> Bools:
        """In LAS 1.0, that bit is part of the class."""
        bit = 0x04 if self.point_format >= FIRST_NEW_FORMAT else 0x80 if self.block["minor_version"] else 0
        return np.asarray(points[:, 15] & bit != 0)

    def _checked_block(self) -> Block:
        start = self.read(0, _BLOCK_SIZES[0])
        if not start.startswith(b"LASF"):
            raise FormatError("it is not LAS or LAZ: it must begin with LASF")
        if len(start) < _BLOCK_SIZES[0] or self.file_size < (block := Block(start))["points_start"]:
            raise FormatError("it is cut off before its points")
        if not block.standard_size <= block["header_size"] <= block["points_start"]:
            raise FormatError(f"it is damaged: its header cannot have {block['header_size']} bytes")
        return Block(self.read(0, block["header_size"]))

    def _records(self, layout: struct.Struct, start: int, count: int, limit: int) -> Iterator[Record]:
        """Those that end by the limit. Some programs announce more than they write."""
        for _ in range(count):
            if (data_start := start + layout.size) > limit:
                return
            user, number, length = layout.unpack(self.read(start, data_start))
            if data_start + length > limit:
                return
            yield Record(user.partition(b"\0")[0], number, start, data_start, data_start + length)
            start = data_start + length
