"""Geomview's OFF, with or without normals, colours, texture coordinates and a homogeneous coordinate."""

import io
import re
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from ..._arguments import Indices
from ..errors import FormatError
from ..files import Source
from .assembly import Assembly
from .indexed import single_part
from .polygons import ranges
from .words import MAY_BE_CUT, NumberLines, could_go_on

_GAP = rb"(?:\s|#[^\r\n]*[\r\n])"
_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?%b*(?:(?P<extras>(?:ST)?C?N?C?)(?P<homogeneous>4)?(?P<any_dimension>n)?OFF%b*)?" % (_GAP, _GAP)
    + rb"(?:(?P<binary>BINARY)|(?(any_dimension)(?P<dimension>\d{1,9})%b+)" % _GAP
    + rb"(?P<vertices>\d{1,18})%b+(?P<faces>\d{1,18})(?:[ \t]+(?P<edges>\d{1,18}))?(?=[\s#]))" % _GAP
)


def read(stream: BinaryIO, source: Source) -> Assembly:
    data = stream.read()
    header = _HEADER.match(data)
    if not header:
        raise FormatError("it is cut off or not OFF: it must begin with OFF and the counts of vertices and faces")
    if header["binary"]:
        raise FormatError("binary OFF is not supported; export it as text")
    if int(header["dimension"] or 3) != 3:
        raise FormatError(f"it has {int(header['dimension'])} dimensions, and only 3 are supported")
    vertex_count, face_count = int(header["vertices"]), int(header["faces"])
    lines = NumberLines.read(io.BytesIO(data[header.end() :]), len(header[0].splitlines()))
    width = 4 if header["homogeneous"] else 3
    end = vertex_count + face_count
    if len(lines.starts) != end and b"C" not in (extras := header["extras"] or b""):  # colours vary in length
        lines = _with_a_line_for_each_vertex(lines, vertex_count, width + 3 * (b"N" in extras) + 2 * (b"ST" in extras))
    if len(lines.starts) != end and vertex_count < len(lines.starts):
        lines = _with_a_line_for_each_face(lines, vertex_count, face_count)
    if len(lines.starts) != end + int(header["edges"] or 0) or (lines.ends - lines.starts)[end:].max(initial=0) > 2:
        lines.require_count(end)  # some programs list the edges, which add nothing

    starts, ends = lines.starts[:vertex_count], lines.ends[:vertex_count]
    lines.refuse(0, ends - starts < width, "is too short for a vertex")
    vertices = lines.values[starts[:, np.newaxis] + np.arange(width)]
    if header["homogeneous"]:
        with np.errstate(all="ignore"):
            vertices = vertices[:, :3] / vertices[:, 3:]

    starts, ends = lines.starts[vertex_count:end], lines.ends[vertex_count:end]
    sizes = lines.values[starts]
    lines.refuse(vertex_count, ~((sizes >= 0) & (sizes == np.floor(sizes))), "does not begin with a count of corners")
    lines.refuse(vertex_count, sizes >= ends - starts, "has fewer corners than it announces")
    counts = sizes.astype(np.int64)
    corners = lines.values[ranges(starts + 1, counts)]
    may_be_cut = lines.ends_in_number and (
        face_count == 0
        or (starts[-1] + counts[-1] + 1 == len(lines.values) and could_go_on(lines.values[-1], vertex_count - 1))
    )
    return single_part(source.path.stem, vertices, corners, counts, [MAY_BE_CUT] if may_be_cut else [])


def _with_a_line_for_each_vertex(lines: NumberLines, count: int, width: int) -> NumberLines:
    """Line breaks mean nothing among the vertices. The lines stay as they are unless one ends with the last vertex."""
    last = int(np.searchsorted(lines.ends, min(count * width, len(lines.values))))
    if last == len(lines.ends) or lines.ends[last] != count * width or last + 1 == count:
        return lines
    return _broken_at(lines, np.concatenate([np.arange(count) * width, lines.starts[last + 1 :]]))


def _with_a_line_for_each_face(lines: NumberLines, first: int, count: int) -> NumberLines:
    """A face may run over several lines. What follows it on its last is its colour, or else the next face.

    The lines stay as they are unless one of these readings gives just the faces that are announced.
    """
    values, total = lines.values.data, len(lines.values)
    for next_start in (np.repeat(lines.ends, lines.ends - lines.starts).data, range(1, total + 1)):
        starts: list[int] = []
        start = int(lines.starts[first])
        while start < total and len(starts) < count and 0 <= (size := values[start]) < total - start:
            starts.append(start)
            start = next_start[start + int(size)]
        if start == total and len(starts) == count:
            return _broken_at(lines, np.concatenate([lines.starts[:first], starts]))
    return lines


def _broken_at(lines: NumberLines, starts: Indices) -> NumberLines:
    line_numbers = lines.line_numbers[np.searchsorted(lines.ends, starts, "right")]
    return replace(lines, starts=starts, ends=np.append(starts[1:], len(lines.values)), line_numbers=line_numbers)
