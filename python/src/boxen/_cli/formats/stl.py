"""STL, binary or as text with any number of solids."""

import io
import re
from typing import BinaryIO

import numpy as np

from ..._arguments import Indices, Reals
from ..errors import FormatError, quoted
from ..files import Source
from .assembly import Assembly, Geometry, Part
from .words import Words, blanked, blocks, is_among

_HEADER_BYTES = 84
TRIANGLE_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])
_SPLIT_END = re.compile(rb"end[ \t]+(?:facet|loop)")


def read(stream: BinaryIO, source: Source) -> Assembly:
    data = stream.read()
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    size = _HEADER_BYTES + count * TRIANGLE_RECORD.itemsize
    # A binary header may begin with "solid" too.
    if len(data) != size and re.match(rb"(?i)(?:\xef\xbb\xbf)?\s*solid", data):
        text = data.rstrip(b"\0\x1a")
        if b"\0" not in text and (text == data or len(data) < size):
            return _read_text(text, source.path.stem)
    if len(data) < size:
        raise FormatError(f"it is cut off or not STL: its {len(data)} bytes do not fit the count in its header")
    if len(data) - size >= TRIANGLE_RECORD.itemsize and data[size:].strip(b"\0\x1a \t\r\n"):
        raise FormatError(f"it is damaged: {len(data) - size} bytes follow the {count} triangles that it announces")
    with np.errstate(invalid="ignore"):
        corners = np.frombuffer(data, TRIANGLE_RECORD, count, _HEADER_BYTES)["corners"].astype(np.float64)
    return Assembly([_part(source.path.stem, corners.reshape(-1, 3))])


def _part(name: str, corners: Reals) -> Part:
    return Part(name, Geometry(corners, np.arange(len(corners)).reshape(-1, 3)))


def _read_text(data: bytes, unnamed: str) -> Assembly:
    corners, names, solid_starts = [], [], []
    corner_count, facet_count, is_ended = 0, 0, False
    for text, first_line in blocks(io.BytesIO(data)):
        words = Words(text, blanked(_SPLIT_END, text.lower()), first_line)
        keys = words.keys(np.arange(len(words.starts)))
        begins = is_among(keys[words.firsts], "solid")
        is_split_end = is_among(keys, "end") & np.append(is_among(keys[1:], "solid"), False)
        ends = (is_among(keys, "endsolid") | is_split_end)[words.firsts]
        keys[np.repeat(begins | ends, words.counts)] = 0  # a name may hold any word
        is_vertex, is_facet = is_among(keys, "vertex"), is_among(keys, "facet")
        corners_before, facets_before = corner_count + np.cumsum(is_vertex), facet_count + np.cumsum(is_facet)
        for line in np.flatnonzero(begins).tolist():
            names.append(words.line(line, 1) or unnamed)
            solid_starts.append(corners_before[words.firsts[line]])

        marks = is_facet.copy()
        marks[words.firsts[begins | ends]] = True
        if (is_odd := marks & (corners_before != 3 * (facets_before - is_facet))).any():
            raise words.damage(int(is_odd.argmax()), "the facet before it does not have three vertices")
        corners.append(_vertices(words, np.flatnonzero(is_vertex)))
        corner_count, facet_count = corner_count + len(corners[-1]), facet_count + int(is_facet.sum())
        is_ended = bool(ends[-1]) if len(ends) else is_ended
    if not is_ended:
        raise FormatError("it is cut off: it does not end with endsolid")
    if not names or solid_starts[0]:
        names, solid_starts = [unnamed, *names], [0, *solid_starts]
    solids = np.split(np.concatenate(corners), solid_starts[1:])
    return Assembly([_part(name, solid) for name, solid in zip(names, solids, strict=True) if len(solid)])


def _vertices(words: Words, keywords: Indices) -> Reals:
    lines = np.searchsorted(words.firsts, keywords, "right") - 1
    following = words.firsts[lines] + words.counts[lines] - 1 - keywords
    is_faulty = following < 3
    is_faulty[following > 3] = words.bytes[words.starts[keywords[following > 3] + 4]] < ord("a")
    if is_faulty.any():
        line = lines[is_faulty.argmax()]
        raise words.damage(words.firsts[line], f"{quoted(words.line(line))} does not have three coordinates")
    return words.numbers((keywords[:, np.newaxis] + (1, 2, 3)).ravel(), np.float64).reshape(-1, 3)
