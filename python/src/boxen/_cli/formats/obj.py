"""Wavefront OBJ: vertices, faces, lines and points, in objects and groups."""

import re
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from ..._arguments import Bools, Indices, Reals
from ..errors import FormatError, quoted
from ..files import Source
from .assembly import NO_INDICES, Assembly, Geometry, Part
from .indexed import unused_warning
from .polygons import ranges, triangulate
from .words import MAY_BE_CUT, Words, blanked, blocks, could_go_on, is_among, without_comments

_VERTEX_DATA = ("v", "vt", "vn")
_UNSUPPORTED = {
    "curv": "free-form curves are",
    "surf": "free-form surfaces are",
    "call": "calls of other files are",
}
_WITHOUT_GEOMETRY = (
    *("s", "mg", "usemtl", "mtllib", "usemap", "maplib", "lod", "bevel", "c_interp", "d_interp", "shadow_obj"),
    *("trace_obj", "ctech", "stech", "vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv"),
    *("sp", "end", "con", "csh"),
)
# A name may end in a backslash too, so a statement is never joined to the line before it.
_CONTINUATION = re.compile(rb"\\[ \t]*\n(?![ \t]*(?:v[tn]?|[flpogs]|usemtl)\s)")


@dataclass(frozen=True)
class _Heading:
    """An `o` or `g` line, with the counts of what stands before it."""

    is_object: bool
    name: str
    vertices: int
    elements: int


class _Statements:
    """Gathers a file block by block. An element is a face, a line or a list of points."""

    def __init__(self) -> None:
        self.vertices: list[Reals] = [np.empty((0, 3))]
        self.corners: list[Indices] = [NO_INDICES]
        self.corner_counts: list[Indices] = [NO_INDICES]
        self.is_face: list[Bools] = [np.empty(0, bool)]
        self.headings: list[_Heading] = []
        self.totals = dict.fromkeys(_VERTEX_DATA, 0)
        self.element_count = 0
        self.highest = (0, "")  # vertex number, with its place
        self.unknown: str | None = None
        self.open_line: list[str] = []  # the last one's words, if no line break follows them

    def add(self, words: Words) -> None:
        keys = words.keys(words.firsts)
        data = {word: is_among(keys, word) for word in _VERTEX_DATA}
        is_vertex, is_face, is_heading = data["v"], is_among(keys, "f", "fo"), is_among(keys, "o", "g")
        is_element = is_face | is_among(keys, "l", "p")
        words.refuse_short(((is_vertex | is_face) & (words.counts < 4)) | (is_element & (words.counts < 2)))
        (others,) = (~(is_vertex | data["vt"] | data["vn"] | is_element | is_heading)).nonzero()
        for line in others[~is_among(keys[others], *_WITHOUT_GEOMETRY)]:
            self._note_unknown(words, words.firsts[line])

        coordinates = (words.firsts[is_vertex, np.newaxis] + (1, 2, 3)).ravel()
        self.vertices.append(words.numbers(coordinates, np.float64).reshape(-1, 3))
        vertices = self.totals["v"] + np.cumsum(is_vertex)
        self._add_elements(words, is_element, vertices[is_element])
        self.is_face.append(is_face[is_element])
        elements = self.element_count + np.cumsum(is_element)
        for line in np.flatnonzero(is_heading).tolist():
            is_object = words.word(words.firsts[line]) == "o"
            self.headings.append(_Heading(is_object, words.line(line, 1), int(vertices[line]), int(elements[line])))
        self.element_count += int(is_element.sum())
        for word, is_word in data.items():
            self.totals[word] += int(is_word.sum())
        self.open_line = words.line(-1).split() if words.ends_in_line else []

    def _add_elements(self, words: Words, is_element: Bools, vertices_before: Indices) -> None:
        counts = words.counts[is_element] - 1
        places = ranges(words.firsts[is_element] + 1, counts)
        numbers = words.numbers(places, np.int64, stop=b"/")
        if len(numbers) and numbers.min() <= 0:
            if not numbers.all():
                raise words.damage(places[(numbers == 0).argmax()], "it names vertex 0, but OBJ counts from 1")
            numbers = np.where(numbers < 0, numbers + 1 + np.repeat(vertices_before, counts), numbers)
            if numbers.min() <= 0:
                place = places[(numbers <= 0).argmax()]
                raise words.damage(place, f"{quoted(words.word(place))} counts back past the first vertex")
        if len(numbers) and numbers.max() > self.highest[0]:
            self.highest = (int(numbers.max()), words.place(places[numbers.argmax()]))
        self.corners.append(numbers - 1)
        self.corner_counts.append(counts)

    def _note_unknown(self, words: Words, first: int) -> None:
        word = words.word(first)
        if word in _UNSUPPORTED:
            raise FormatError(f"{words.place(first)}: {_UNSUPPORTED[word]} not supported; export it as polygons")
        # Skipping a vertex would renumber all that follow.
        if not re.fullmatch(r"[A-Za-z_]+", word) or word in ("V", "F"):
            raise words.damage(first, f"{quoted(word)} is no statement of OBJ")
        self.unknown = self.unknown or f"{words.place(first)}: skipped the unknown statement {quoted(word)}"


def read(stream: BinaryIO, source: Source) -> Assembly:
    found = _Statements()
    for text, line in blocks(stream):
        found.add(Words(text, blanked(_CONTINUATION, without_comments(text)), line))
    vertices, corners = np.concatenate(found.vertices), np.concatenate(found.corners)
    counts, is_face = np.concatenate(found.corner_counts), np.concatenate(found.is_face)
    del found.vertices, found.corners
    number, place = found.highest
    if number > len(vertices):
        raise FormatError(f"it is cut off or damaged: {place}: it names vertex {number}, but has {len(vertices)}")

    if len(vertices) == 0:
        raise FormatError("it holds no triangles or points; it may be cut off")

    warnings = [found.unknown] if found.unknown else []
    if _may_be_cut(found, corners):
        warnings.append(MAY_BE_CUT)
    starts = [heading.elements for heading in found.headings]
    if len(corners) == 0:  # then each vertex is a point
        corners, counts, is_face = np.arange(len(vertices)), np.ones(len(vertices), int), np.zeros(len(vertices), bool)
        starts = [heading.vertices for heading in found.headings]
    if unused := len(vertices) - np.count_nonzero(np.bincount(corners)):
        warnings.append(f"{unused_warning(int(unused))}; is the file cut off?")

    names, owners = _parts(found.headings, np.diff([0, *starts, len(counts)]), len(vertices), source.path.stem)
    in_face = np.repeat(is_face, counts)
    triangles, polygons = triangulate(vertices, corners if is_face.all() else corners[in_face], counts[is_face])
    triangle_owners = owners[is_face][polygons]
    faces = _by_part(triangles, triangle_owners, len(names))
    loose = _by_part(corners[~in_face], np.repeat(owners[~is_face], counts[~is_face]), len(names))
    parts = [Part(name, Geometry.of_used(vertices, *own)) for name, *own in zip(names, faces, loose, strict=False)]
    return Assembly(parts, warnings, triangle_owners)


def _may_be_cut(found: _Statements, corners: Indices) -> bool:
    """OBJ states no counts, so only a last line without a line break can show a cut."""
    keyword, *values = found.open_line or [""]
    if keyword not in ("f", "l", "p"):
        return keyword in _VERTEX_DATA
    first, last = values[0].split("/"), values[-1].split("/")
    if len(first) != len(last) or len(last) > len(_VERTEX_DATA) or not re.fullmatch(r"[-+]?[0-9]{1,18}", last[-1]):
        return True
    # If the last corner alone uses its vertex, it is whole.
    is_shared = len(last) > 1 or np.count_nonzero(corners == corners[-1]) > 1
    return bool(is_shared) and could_go_on(int(last[-1]), found.totals[_VERTEX_DATA[len(last) - 1]])


def _parts(headings: list[_Heading], sizes: Indices, vertex_count: int, unnamed: str) -> tuple[list[str], Indices]:
    """The parts' names, and each element's part. `sizes` counts the elements before the headings and after each.

    A part is an object. Outside any object, and where the only object has several groups, it is a group.
    """
    sections = []  # of those with elements: the object, the group, and the size
    owner: tuple[int, str] = (0, "")
    group: tuple[int, str] = (0, "")
    vertex_ends = [*(heading.vertices for heading in headings), vertex_count]
    begun: dict[str, tuple[int, int]] = {}
    for number, size in enumerate(sizes.tolist()):
        if number and (heading := headings[number - 1]).is_object:
            owner, group, begun = (number, heading.name), (number, ""), {}
        elif number:
            # A name that comes again resumes its group, unless it comes with vertices of its own.
            first, vertices = begun.get(heading.name, (number, -1))
            group = (first if vertices == vertex_ends[number] else number, heading.name)
        if size:
            begun[group[1]] = (group[0], vertex_ends[number])
            sections.append((owner, group, size))
    by_groups = len({owner for owner, _, _ in sections}) == 1 and len({group for _, group, _ in sections}) > 1
    numbers: dict[int, int] = {}
    names: list[str] = []
    owners = []
    for owner, group, _ in sections:
        key, name = group if by_groups or not owner[0] else owner
        if key not in numbers:
            numbers[key] = len(names)
            names.append(name or owner[1] or group[1] or unnamed)
        owners.append(numbers[key])
    return names, np.repeat(np.array(owners, np.int64), [size for _, _, size in sections])


def _by_part(items: Indices, owners: Indices, part_count: int) -> list[Indices]:
    if (owners[1:] < owners[:-1]).any():
        items = items[np.argsort(owners, kind="stable")]
    return np.split(items, np.cumsum(np.bincount(owners, minlength=part_count))[:-1])
