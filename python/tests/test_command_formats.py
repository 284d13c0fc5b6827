"""PLY, OFF, STL and 3MF."""

import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

from mesh_files import parts_in, triangles_in

FAR = 5000000.123  # no float32 holds it
VERTICES = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, FAR]])
POLYGONS = [[0, 1, 4], [0, 1, 2, 3], [2, 3, 4]]
TRIANGLES = VERTICES[[[0, 1, 4], [0, 1, 2], [0, 2, 3], [2, 3, 4]]].tolist()
ENCODINGS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
XYZ = "element vertex 5\nproperty double x\nproperty double y\nproperty double z\n"
CORNERS = [("ddd", *vertex) for vertex in VERTICES.tolist()]


def write_ply(encoding, header, records):
    """A record is the struct codes of its numbers, and then those."""
    order = ENCODINGS[encoding]
    body = [
        struct.pack(order + codes, *values) if order else f"{' '.join(map(str, values))}\n".encode()
        for codes, *values in records
    ]
    Path("t.ply").write_bytes(f"ply\nformat {encoding} 1.0\n{header}end_header\n".encode() + b"".join(body))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_with_mixed_faces_among_other_data(command, encoding):
    header = (
        "comment end_header is below\nelement camera 1\nproperty float32 focal\nelement empty 0\nproperty int a\n"
        "element face 3\nproperty uchar flags\nproperty list ushort uint vertex_index\nproperty list uchar float uv\n"
        "element vertex 5\nproperty double z\nproperty uchar red\nproperty float x\nproperty short y\n"
    )
    faces = [(f"BH{len(p)}IB{i}f", 9, len(p), *p, i, *[0.5] * i) for i, p in enumerate(POLYGONS)]
    write_ply(encoding, header, [("f", 1.5), *faces, *(("dBfh", z, 7, x, int(y)) for x, y, z in VERTICES.tolist())])
    assert triangles_in("t.ply").tolist() == TRIANGLES


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_strips_and_edges(command, encoding):
    header = "element tristrips 1\nproperty list int int vertex_indices\n"
    edges = "element edge 1\nproperty int vertex1\nproperty int vertex2\n"
    write_ply(encoding, XYZ + header + edges, [*CORNERS, ("9i", 8, 0, 1, 3, 2, -1, 2, 1, 0), ("2i", 0, 4)])
    assert triangles_in("t.ply").tolist() == VERTICES[[[0, 1, 3], [1, 2, 3], [2, 1, 0]]].tolist()
    assert command.json("bounds t.ply")["max"] == [1, 1, FAR]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_range_grid_is_its_points(command, encoding):
    header = "element range_grid 3\nproperty list uchar int vertex_indices\n"
    write_ply(encoding, XYZ + header, [*CORNERS, ("Bi", 1, 4), ("B", 0), ("Bi", 1, 0)])
    assert command.json("bounds t.ply")["points"] == 5


def test_a_ply_cloud_whose_header_keeps_the_list_of_its_deleted_faces(command):
    write_ply("ascii", XYZ + "property list uchar int vertex_indices\n", CORNERS)
    assert command.json("bounds t.ply")["points"] == 5


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("count", "faces", "message"),
    [
        (1, [("B3i", 3, 0, 1, 5)], "names vertex 5, but has 5"),
        (1, [("B3i", 3, 0, 1, -1)], "names vertex -1"),
        (1, [("B3i", 4, 0, 1, 2)], "cut off"),
        (10**15, [("B3i", 3, 0, 1, 2)], "cut off"),
        (1, [("B3i", 3, 0, 1, 2)] * 2, "more than it"),
    ],
)
def test_a_faulty_ply(command, encoding, count, faces, message):
    write_ply(encoding, f"{XYZ}element face {count}\nproperty list uchar int vertex_indices\n", CORNERS + faces)
    assert message in command.error("bounds t.ply")


def off(header, vertex="{} {} {}\n", color=""):
    faces = "".join(f"{len(polygon)} {' '.join(map(str, polygon))}{color}\n" for polygon in POLYGONS)
    return header + "".join(vertex.format(*row) for row in VERTICES.tolist()) + faces


@pytest.mark.parametrize(
    "text",
    [
        off("OFF\n5 3 0\n"),
        off("OFF5 3 0\n"),
        off("# a model\n5 3 9 # no keyword\n\n", color=" # a face"),
        off("COFF\r\n5 3 0\r\n", "{} {} {} 255 0 0 255\r\n", " 0.5 0.5 0.5"),
        off("STCNOFF\n5 3 0\n", "{} {} {} 0 0 1 1 1 1 1 0 0\n"),
        off("4OFF\n5 3 0\n", "{} {} {} 1\n"),
        off("nOFF\n3\n5 3 0\n"),
        off("NOFF\n5 3 0\n", "{} {} {}\n0 0 1\n"),
        off("OFF\n5 3 0\n", "{} {} {} ").replace(f"{FAR} ", f"{FAR}\n"),
        off("OFF\n5 3 0\n").rstrip(),
        off("OFF\n5 3 0\n").replace("4 0 1 2 3", "4\n0 1\n2 3"),
        off("OFF\n5 3 0\n", color=" 1 0 0").replace("4 0 1 2 3", "4 0 1\n2 3"),
        " ".join(off("OFF\n5 3 0\n").split()).replace(f"{FAR} ", f"{FAR}\n") + "\n",
    ],
)
def test_forms_of_off(command, text):
    Path("t.off").write_bytes(text.encode())
    assert command.json("bounds t.off")["triangles"] == 4
    assert triangles_in("t.off").tolist() == TRIANGLES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (off("OFF\n5 4 0\n"), "it has 8 of the 9 lines"),
        (off("OFF\n5 2 0\n"), "from line 10 on it has more"),
        (off("OFF\n5 3 0\n").replace("3 2 3 4", "4 2 3 4"), "line 10 has fewer corners"),
        (off("nOFF\n5\n5 3 0\n"), "5 dimensions"),
        ("OFF BINARY\n", "binary OFF is not supported"),
    ],
)
def test_a_faulty_off(command, text, message):
    Path("t.off").write_text(text)
    assert message in command.error("bounds t.off")


def solid(name, triangles):
    facets = ("".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle) for triangle in triangles)
    body = "".join(f"facet normal 0 0 -1.#IND\nouter loop\n{facet}endloop\nendfacet\n" for facet in facets)
    return f"solid {name}\n{body}endsolid {name}\n"


@pytest.mark.parametrize(
    "change",
    [
        str,
        str.upper,
        str.rstrip,
        lambda s: s.replace("\n", "\r\n\t"),
        lambda s: s.replace("end", "end "),
        "{}\0\0".format,
    ],
)
def test_forms_of_text_stl(command, change):
    Path("t.stl").write_bytes(
        change(solid("facet vertex", TRIANGLES[:1]) + solid("facet vertex", TRIANGLES[1:])).encode()
    )
    assert triangles_in("t.stl").tolist() == TRIANGLES
    assert [name.lower() for name, _, _ in parts_in(command, "t.stl")] == ["facet vertex"] * 2


@pytest.mark.parametrize("padding", [b"", b"\n", bytes(200)])
def test_a_binary_stl_may_begin_like_text(command, padding):
    facet = struct.pack("<12fH", 0, 0, 1, *np.ravel(TRIANGLES[1]), 0)
    Path("t.stl").write_bytes(b"solid part\n".ljust(80) + struct.pack("<I", 2) + facet * 2 + padding)
    assert triangles_in("t.stl").tolist() == [TRIANGLES[1]] * 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (solid("a", TRIANGLES).replace("vertex 1.0 0.0 0.0\n", "", 1).encode(), "does not have three vertices"),
        (solid("a", TRIANGLES).replace("1.0 0.0 0.0", "1.0 0.0", 1).encode(), "line 5: 'vertex 1.0 0.0' does not"),
        (solid("a", TRIANGLES).partition("facet\n")[0].encode(), "does not end with endsolid"),
        (bytes(80) + struct.pack("<I", 1) + b"\1" * 100, "50 bytes follow the 1 triangles"),
    ],
)
def test_a_faulty_stl(command, data, message):
    Path("t.stl").write_bytes(data)
    assert message in command.error("bounds t.stl")


SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing/"
FLAG = (
    f'<object id="1" name="flag &amp; pole"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>'
    f'<vertex x="0" y="2" z="{FAR}"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>'
)


def write_3mf(objects, items, attributes=""):
    def model(resources, build):
        spaces = f'xmlns="{SCHEMAS}core/2015/02" xmlns:p="{SCHEMAS}production/2015/06"'
        return f"<model {spaces} {attributes}><resources>{resources}</resources><build>{build}</build></model>"

    relationship = f'<Relationship Target="/3D/main.model" Type="{SCHEMAS}2013/01/3dmodel"/>'
    with zipfile.ZipFile("t.3mf", "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{relationship}</Relationships>")
        archive.writestr("3D/main.model", model(objects, items))
        archive.writestr("3D/other.model", model(FLAG.replace("flag &amp; pole", "other"), ""))


def group(number, *components):
    return f'<object id="{number}"><components>{"".join(f"<component {c}/>" for c in components)}</components></object>'


def test_3mf_with_components(command):
    pair = group(2, 'objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 0"', 'objectid="1" p:path="/3D/other.model"')
    write_3mf(FLAG + pair, '<item objectid="1"/><item objectid="2" transform="1 0 0 0 1 0 0 0 1 10 0 0"/>')
    assert parts_in(command, "t.3mf") == [
        ("flag & pole", [0, 0, 0], [1, 2, FAR]),
        ("flag & pole", [8, 0, 0], [10, 1, FAR]),
        ("other", [10, 0, 0], [11, 2, FAR]),
    ]
    Path("t.3mf").write_bytes(Path("t.3mf").read_bytes()[:-30])
    assert "cut off" in command.error("bounds t.3mf")


@pytest.mark.parametrize("kind", ["model", "solidsupport", "support", "surface"])
def test_3mf_objects_that_are_built(command, kind):
    """The type of an object with components does not count."""
    holder = group(2, 'objectid="1"').replace("<object", '<object type="other"')
    write_3mf(FLAG.replace("<object", f'<object type="{kind}"') + holder, '<item objectid="2"/>')
    assert command.json("bounds t.3mf")["triangles"] == 1


def test_a_3mf_component_has_the_unit_of_its_own_file(command):
    moved = 'objectid="1" p:path="/3D/other.model" transform="1 0 0 0 1 0 0 0 1 7 0 0"'
    write_3mf(group(1, moved), '<item objectid="1"/>', 'unit="centimeter"')
    with zipfile.ZipFile("t.3mf") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile("t.3mf", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data.replace(b"centimeter", b"meter") if "other" in name else data)
    status, out, err = command.run("bounds t.3mf --json")
    assert (status, json.loads(out)["max"][:2], json.loads(out)["unit"]) == (0, [107, 200], "centimeter")
    assert "converted /3D/other.model from meter to centimeter" in err


@pytest.mark.parametrize(
    ("objects", "attributes", "message"),
    [
        (FLAG.replace('v3="2"', 'v3="3"'), "", "names vertex 3"),
        (FLAG.replace('y="2"', 'y="2,5"'), "", "a number is malformed"),
        (FLAG.replace("</mesh>", ""), "", "XML cannot be read"),
        (FLAG, 'xmlns:s="urn:slices" requiredextensions="s"', "urn:slices is not supported"),
        (FLAG, 'unit="cubit"', "unknown unit 'cubit'"),
        (FLAG.replace("<object", '<object type="other"'), "", "only objects are of the type 'other'"),
        (group(1, 'objectid="1"'), "", "holds itself"),
        (group(1, 'objectid="5"'), "", "no object '5'"),
        (
            FLAG.replace('id="1"', 'id="50"') + "".join(group(i, *[f'objectid="{i + 1}"'] * 2) for i in range(1, 50)),
            "",
            "more than 10000000 parts",
        ),
    ],
)
def test_a_faulty_3mf(command, objects, attributes, message):
    write_3mf(objects, '<item objectid="1"/>', attributes)
    assert message in command.error("bounds t.3mf")
