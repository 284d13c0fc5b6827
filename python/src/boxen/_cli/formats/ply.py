"""Stanford PLY, as text or binary: vertices, faces, triangle strips and edges. A range grid is its points."""

import io
import struct
from array import array
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..._arguments import Indices
from ..errors import FormatError
from ..files import Source
from .assembly import NO_INDICES, Assembly
from .indexed import single_part
from .ply_header import Element, Header, read_header
from .polygons import ranges, strip_triangles
from .words import MAY_BE_CUT, NumberLines, could_go_on

_CORNER_LISTS = ("vertex_indices", "vertex_index")
_WANTED = ("x", "y", "z", "vertex1", "vertex2", *_CORNER_LISTS)


@dataclass(frozen=True)
class _Column:
    values: NDArray[Any]
    counts: Indices | None = None  # of a list, for each record


Records = dict[str, _Column]


def read(stream: BinaryIO, source: Source) -> Assembly:
    data = stream.read()
    header = read_header(data)
    elements = [element for element in header.elements if element.count and element.properties]
    tables, may_be_cut = (_read_text if header.is_text else _read_binary)(data, header, elements)
    vertices = np.empty((0, 3))
    corners: list[NDArray[Any]] = [NO_INDICES]
    counts = [NO_INDICES]
    for element, records in zip(elements, tables, strict=True):
        if element.name == "vertex":
            if len(vertices):
                raise FormatError("it is damaged: its header has two elements 'vertex'")
            with np.errstate(invalid="ignore"):
                vertices = _scalars(element, records, "x", "y", "z").astype(np.float64, copy=False)
        elif element.name == "edge" and "vertex1" in records:
            corners.append(_scalars(element, records, "vertex1", "vertex2").ravel())
            counts.append(np.full(element.count, 2))
        elif element.name in ("face", "tristrips"):
            values, sizes = _corner_lists(element, records)
            if element.name == "tristrips":
                values = _strips(values, sizes)
                sizes = np.full(len(values) // 3, 3)
            corners.append(values)
            counts.append(sizes)
        elif element.name != "range_grid" and any(name in records for name in _CORNER_LISTS):
            raise FormatError(f"its element {element.name!r} is not supported; export it with faces")
    warnings = [MAY_BE_CUT] if may_be_cut else []
    return single_part(source.path.stem, vertices, np.concatenate(corners), np.concatenate(counts), warnings)


def _scalars(element: Element, records: Records, *names: str) -> NDArray[Any]:
    for name in names:
        if name not in records or records[name].counts is not None:
            raise FormatError(f"its element {element.name!r} has no number {name!r}")
    return np.column_stack([records[name].values for name in names])


def _corner_lists(element: Element, records: Records) -> tuple[NDArray[Any], Indices]:
    for name in _CORNER_LISTS:
        if name in records and (counts := records[name].counts) is not None:
            return records[name].values, counts
    raise FormatError(f"its element {element.name!r} has no list 'vertex_indices'")


def _strips(values: NDArray[Any], sizes: Indices) -> NDArray[Any]:
    """The corners of the triangles. -1 begins a new strip, and a triangle that repeats a vertex only joins two."""
    joined = np.insert(values.astype(np.float64), np.cumsum(sizes), -1)
    strips = np.split(joined, np.flatnonzero(joined == -1) + 1)
    triangles = np.concatenate([strip_triangles(strip[:-1]) for strip in strips])
    return np.ravel(triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])


def _read_text(data: bytes, header: Header, elements: list[Element]) -> tuple[list[Records], bool]:
    """Each record is a line. Also tells whether the last number matters and may be cut off."""
    lines = NumberLines.read(io.BytesIO(data[header.size :]), header.line_count + 1)
    lines.require_count(sum(element.count for element in elements))
    tables, first = [], 0
    for element in elements:
        cursor, ends = lines.starts[first : first + element.count], lines.ends[first : first + element.count]
        records, short = {}, f"has fewer numbers than its header gives a {element.name}"
        for prop in element.properties:
            if element.name == "vertex" and prop.name in _CORNER_LISTS and (cursor == ends).all():
                continue  # left in the header where the faces were taken out of a file
            lines.refuse(first, cursor >= ends, short)
            column, cursor = _Column(lines.values[cursor]), cursor + 1
            if prop.count_dtype is not None:
                sizes = column.values
                lines.refuse(first, ~((sizes >= 0) & (sizes == np.floor(sizes))), "has a list without a count")
                lines.refuse(first, sizes > ends - cursor, short)
                counts = sizes.astype(np.int64)
                column, cursor = _Column(lines.values[ranges(cursor, counts)], counts), cursor + counts
            if prop.name in _WANTED:
                records[prop.name] = column
        lines.refuse(first, cursor < ends, f"has more numbers than its header gives a {element.name}")
        tables.append(records)
        first += element.count
    if not lines.ends_in_number or (last := elements[-1].properties[-1].name) not in _WANTED:
        return tables, False
    vertex_count = sum(element.count for element in elements if element.name == "vertex")
    return tables, last in ("x", "y", "z") or could_go_on(lines.values[-1], vertex_count - 1)


def _read_binary(data: bytes, header: Header, elements: list[Element]) -> tuple[list[Records], bool]:
    tables, start = [], header.size
    for element in elements:
        records, start = _equal_records(data, start, element) or _unequal_records(data, start, element)
        tables.append(records)
    if data[start:].strip(b"\0 \t\r\n"):
        raise FormatError(f"it is damaged: it has {len(data) - start} bytes more than its header announces")
    return tables, False


def _equal_records(data: bytes, start: int, element: Element) -> tuple[Records, int] | None:
    """The records and their end, if each list is as long in all of them as in the first."""
    _, first_end = _record_starts(data, start, element, 1)
    size = first_end - start
    if start + size * element.count > len(data):
        return None
    records, offset = {}, start
    for prop in element.properties:
        length, counts = 1, None
        if prop.count_dtype is not None:
            counts = np.ndarray(element.count, prop.count_dtype, data, offset, (size,)).astype(np.int64)
            length, offset = int(counts[0]), offset + prop.count_dtype.itemsize
            if (counts != length).any():
                return None
        if prop.name in _WANTED:
            values = np.ndarray((element.count, length), prop.dtype, data, offset, (size, prop.dtype.itemsize))
            records[prop.name] = _Column(values.ravel(), counts)
        offset += length * prop.dtype.itemsize
    return records, start + size * element.count


def _unequal_records(data: bytes, start: int, element: Element) -> tuple[Records, int]:
    def at(offsets: Indices, dtype: np.dtype[Any]) -> NDArray[Any]:
        return np.ndarray(len(data) - dtype.itemsize + 1, dtype, data, strides=(1,))[offsets]

    cursor, end = _record_starts(data, start, element, element.count)
    records = {}
    for prop in element.properties:
        size = prop.dtype.itemsize
        if prop.count_dtype is None:
            offsets, counts, cursor = cursor, None, cursor + size
        else:
            counts, cursor = at(cursor, prop.count_dtype).astype(np.int64), cursor + prop.count_dtype.itemsize
            offsets = np.repeat(cursor, counts) + size * ranges(np.zeros_like(counts), counts)
            cursor = cursor + size * counts
        if prop.name in _WANTED:
            records[prop.name] = _Column(at(offsets, prop.dtype), counts)
    return records, end


def _record_starts(data: bytes, start: int, element: Element, count: int) -> tuple[Indices, int]:
    """Of the first `count` records, and the end of the last. Each is found only by walking those before it."""
    lists, gap = [], 0
    for prop in element.properties:
        if prop.count_dtype is None:
            gap += prop.dtype.itemsize
        else:  # read as unsigned, so that a negative count runs past the end
            order, size = prop.count_dtype.str[0].replace("|", "<"), prop.count_dtype.itemsize
            unpack = struct.Struct(f"{order}{gap}x{'BHIQ'[size.bit_length() - 1]}").unpack_from
            lists.append((unpack, gap + size, prop.dtype.itemsize))
            gap = 0
    cut_off = FormatError(
        f"it is cut off or damaged: it has fewer than the {element.count} {element.name} records that it announces"
    )
    if start + count * (gap + sum(skipped for _, skipped, _ in lists)) > len(data):
        raise cut_off
    starts = array("q")
    try:
        for _ in range(count):
            starts.append(start)
            for unpack, skipped, size in lists:
                start += skipped + size * unpack(data, start)[0]
            start += gap
    except (struct.error, OverflowError) as error:
        raise cut_off from error
    if start > len(data):
        raise cut_off
    return np.frombuffer(starts, np.int64), start
