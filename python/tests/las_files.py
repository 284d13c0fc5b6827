"""Writes LAS files byte by byte, after the ASPRS specification."""

import struct

import numpy as np

POINT_SIZES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67]


def random_records(random, count, point_format, extra_bytes=0):
    """With every bit random, but that none is withheld."""
    records = random.integers(0, 256, (count, POINT_SIZES[point_format] + extra_bytes), np.uint8)
    records[:, 15] &= 0xFB if point_format > 5 else 0x7F
    return records


def records_at(points, point_format=0):
    records = np.zeros((len(points), POINT_SIZES[point_format]), np.uint8)
    records[:, :12] = np.array(points, "<i4").view(np.uint8)
    return records


def las_bytes(records, point_format, minor=4, variable=(), extended=(), padding=b"", encoding=0):
    """A variable-length record is a user, a number and data. The last extended one is taken for the waveforms."""
    size = (227, 227, 227, 235, 375)[minor]
    front = b"".join(struct.pack("<H16sHH32s", 0, u, n, len(d), "é".encode()) + d for u, n, d in variable) + padding
    tails = [struct.pack("<H16sHQ32s", 0, u, n, len(d), b"") + d for u, n, d in extended]
    end = size + len(front) + records.nbytes
    block = bytearray(375)
    struct.pack_into("<4s2xH16xBB32s32s", block, 0, b"LASF", encoding, 1, minor, b"site", b"tests")
    legacy_count = len(records) if point_format < 6 else 0
    layout = size, size + len(front), len(variable), point_format, records.shape[1], legacy_count
    struct.pack_into("<HIIBHI20x3d", block, 94, *layout, 1, 1, 1)
    waveforms = end + sum(map(len, tails[:-1])) if encoding & 2 else 0
    struct.pack_into("<QQIQ", block, 227, waveforms, end if tails else 0, len(tails), len(records))
    return bytes(block[:size]) + front + records.tobytes() + b"".join(tails)
