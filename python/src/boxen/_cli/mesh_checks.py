"""Refuses the mesh files that trimesh would read in part, or wrongly, without a word.

Each check raises ValueError with the cause.
"""

import json
import re
import struct
from dataclasses import dataclass

_NO_LAST_LINE_BREAK = "it ends inside a line, so it seems cut off; if it is whole, add a line break at its end"
_STL_HEADER_BYTES = 84
_STL_TRIANGLE_BYTES = 50
_GLB_HEADER = struct.Struct("<4sIII4s")
_GLTF_MODES_NOT_READ = {2: "line loops", 3: "line strips", 6: "triangle fans"}


@dataclass(frozen=True)
class Checked:
    """What to hand to trimesh, and what the file says that it holds."""

    data: bytes
    least_triangles: int = 0
    vertex_count: int = 0
    ends_inside_line: bool = False

    def check_result(self, triangles: int, used_vertices: int) -> str | None:
        """Compares with what was read. Returns a warning where the file may be whole all the same."""
        if triangles < self.least_triangles:
            raise ValueError(f"it is cut off or damaged: {triangles} of its {self.least_triangles} faces can be read")
        if used_vertices >= self.vertex_count:
            return None
        if self.ends_inside_line:
            raise ValueError(_NO_LAST_LINE_BREAK)
        return f"{self.vertex_count - used_vertices} vertices are in no face and are left out; is the file cut off?"


def check_obj(data: bytes) -> Checked:
    """OBJ states no counts, so only its last line and its unused vertices can show a cut."""
    text = re.sub(r"\\\n", " ", _plain_text(data))
    text = re.sub(r"(?m)^[ \t]*(v|f|o)[ \t]+", r"\1 ", re.sub(r"(?m)(?:^|[ \t])#.*", "", text))
    last_line = text[text.rfind("\n") + 1 :].split()
    counts = [len(re.findall(rf"(?m)^{word}\s", text)) for word in ("v", "vt", "vn")]
    # Only positions matter, and trimesh makes a copy of a vertex for each normal or texture coordinate that it has.
    text = re.sub(r"(?m)^(?![vfo] |[vf]$).*\n?|(?<=[0-9])/[-0-9/]*(?=\s|$)", "", text)
    if short := re.search(r"(?m)^[vf](?: +\S+){0,2}[ \t]*$", text):
        raise ValueError(f"it is cut off or damaged: the line {short[0]!r} is short")
    relative = re.search(r"(?m)^f .*-", text)
    if relative and text.find("\nv ", relative.start()) >= 0:
        raise ValueError("negative indices with vertices after them are not supported; export it with plain indices")
    if re.search(r"(?m)^f(?: .*)? 0+\s", text + "\n"):
        raise ValueError("a face names vertex 0, but OBJ counts from 1")
    if last_line and not (last_line[0] == "f" and _is_whole_corner(last_line, counts)):
        raise ValueError(_NO_LAST_LINE_BREAK)
    return Checked(text.encode(), len(re.findall(r"(?m)^f ", text)), counts[0], bool(last_line))


def check_off(data: bytes) -> Checked:
    text = re.sub(r"#.*", "", _plain_text(data))
    header = re.match(r"\s*C?OFF\s*([0-9]+)[ \t]+([0-9]+).*\n", text)
    if not header:
        raise ValueError("it is cut off or not OFF: it must begin with OFF and the counts of vertices and faces")
    vertex_count, face_count = int(header[1]), int(header[2])
    _check_counted_lines(text[header.end() :], vertex_count + face_count, vertex_count, ends_in_face=face_count > 0)
    return Checked(text.encode(), face_count)


def check_ply(data: bytes) -> Checked:
    end = re.search(rb"end_header[ \t]*\r?\n", data)
    if not end:
        raise ValueError("it is cut off or not PLY: its header has no end")
    header = _plain_text(data[: end.end()])
    counts = {name: int(count) for name, count in re.findall(r"(?m)^element\s+(\S+)\s+([0-9]+)", header)}
    if counts.get("tristrips"):
        raise ValueError("triangle strips in PLY are not supported; export it with faces")
    body = data[end.end() :]
    if re.search(r"(?m)^format\s+ascii", header):
        text = re.sub(r"(?m)^[ \t]*\n", "", _plain_text(body))
        last_element = next((name for name in reversed(counts) if counts[name]), None)
        _check_counted_lines(text, sum(counts.values()), counts.get("vertex", 0), ends_in_face=last_element == "face")
        body = text.encode()
    return Checked(header.encode() + body, counts.get("face", 0))


def check_stl(data: bytes) -> Checked:
    count = int.from_bytes(data[_STL_HEADER_BYTES - 4 : _STL_HEADER_BYTES], "little")
    if len(data) == _STL_HEADER_BYTES + count * _STL_TRIANGLE_BYTES:
        return Checked(data, count)
    text = "" if b"\0" in data else _plain_text(data).strip()
    if not text.lower().startswith("solid"):
        raise ValueError(f"it is cut off or not STL: its {len(data)} bytes do not fit the count in its header")
    if not text[text.rfind("\n") + 1 :].lstrip().lower().startswith("endsolid"):
        raise ValueError("it is cut off: it does not end with endsolid")
    return Checked(text.encode(), text.lower().count("endfacet"))


def check_glb(data: bytes) -> Checked:
    if len(data) < _GLB_HEADER.size or not data.startswith(b"glTF"):
        raise ValueError("it is cut off or not binary glTF")
    _, _, length, json_length, _ = _GLB_HEADER.unpack_from(data)
    if len(data) < length:
        raise ValueError(f"it is cut off: it has {len(data)} of its {length} bytes")
    check_gltf(data[_GLB_HEADER.size : _GLB_HEADER.size + json_length])
    return Checked(data)


def check_gltf(data: bytes) -> Checked:
    text = data.decode("utf-8-sig")
    try:
        tree = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is cut off or not glTF 2 ({error})") from error
    if not str(tree.get("asset", {}).get("version", "2")).startswith("2"):
        raise ValueError("only version 2 of glTF is supported")
    for primitive in (primitive for mesh in tree.get("meshes", []) for primitive in mesh["primitives"]):
        if kind := _GLTF_MODES_NOT_READ.get(primitive.get("mode")):
            raise ValueError(f"{kind} are not supported; export it with plain triangles")
        positions = tree["accessors"][primitive["attributes"]["POSITION"]]
        if "bufferView" not in positions or "sparse" in positions or positions.get("normalized"):
            raise ValueError("compressed, sparse or normalised positions are not supported; export it without them")
    if any("EXT_mesh_gpu_instancing" in node.get("extensions", {}) for node in tree.get("nodes", [])):
        raise ValueError("EXT_mesh_gpu_instancing is not supported; export it with a node for each instance")
    return Checked(text.encode())


def _plain_text(data: bytes) -> str:
    """Only names and comments can hold more than ASCII, so a byte that is not UTF-8 does no harm."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _check_counted_lines(body: str, expected: int, vertex_count: int, *, ends_in_face: bool) -> None:
    lines = [line for line in body.split("\n") if line.strip()]
    if len(lines) < expected:
        raise ValueError(f"it is cut off: it has {len(lines)} of the {expected} lines that its header announces")
    if expected == 0 or len(lines) > expected or body.rstrip(" \t").endswith("\n"):
        return
    last = lines[-1].split()
    corners = int(last[0]) if ends_in_face else len(last)
    if len(last) <= corners or (len(last) == corners + 1 and _could_go_on(last[-1], vertex_count - 1)):
        raise ValueError(_NO_LAST_LINE_BREAK)


def _is_whole_corner(face: list[str], counts: list[int]) -> bool:
    first, last = face[1].split("/"), face[-1].split("/")
    return len(first) == len(last) and bool(last[-1]) and not _could_go_on(last[-1], counts[len(last) - 1])


def _could_go_on(index: str, highest: int) -> bool:
    """True if the index is the start of a longer one that a vertex has."""
    return 0 < abs(int(index)) * 10 <= highest
