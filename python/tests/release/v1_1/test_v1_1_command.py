"""Command lines written against release 1.1. Never edit them: see tests/release/README.md.

Keys of JSON and columns of CSV are looked up by name, so a later release may add some.
"""

import base64
import csv
import io
import json
import struct
import sys
import zipfile
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

# A wedge whose faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
VERTICES = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
# Wedges along x. Each meets only the next: it touches, overlaps, and is 0.5 away.
PLACES = {"a": 0, "b": 4, "c": 7, "d": 11.5}


def obj(faces, x=0):
    """A face counts back from the last vertex."""
    corners = "".join(f"v {a + x} {b} {c}\n" for a, b, c in VERTICES)
    return corners + "".join(f"f {a - 4} {b - 4} {c - 4}\n" for a, b, c in faces)


def stl(name, x):
    loops = ["".join("vertex {} {} {}\n".format(*np.add(VERTICES[i], (x, 0, 0))) for i in face) for face in FACES]
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid {name}\n{facets}endsolid {name}\n"


def gltf():
    data = np.array(VERTICES, "<f4")[FACES].tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3", "min": [0] * 3, "max": [4] * 3}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0, 1, 2, 3]}],
            "nodes": [{"mesh": 0, "name": name, "translation": [x, 0, 0]} for name, x in PLACES.items()],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [accessor],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"uri": uri, "byteLength": len(data)}],
        }
    )


def write_3mf(path):
    corners = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in VERTICES)
    faces = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in FACES)
    mesh = f"<mesh><vertices>{corners}</vertices><triangles>{faces}</triangles></mesh>"
    objects = "".join(
        f'<object id="{i}" name="{name}" type="model">{mesh}</object>' for i, name in enumerate(PLACES, 1)
    )
    items = "".join(
        f'<item objectid="{i}" transform="1 0 0 0 1 0 0 0 1 {x} 0 0"/>' for i, x in enumerate(PLACES.values(), 1)
    )
    with zipfile.ZipFile(path, "w") as package:
        package.writestr(
            "[Content_Types].xml",
            '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
        )
        package.writestr(
            "_rels/.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            '<Relationship Id="rel0" Target="/3D/3dmodel.model" '
            'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
        )
        package.writestr(
            "3D/3dmodel.model",
            '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
            f"<resources>{objects}</resources><build>{items}</build></model>",
        )


def las():
    """LAS 1.2 with records of format 0: the wedge's corners in quarters, with intensities from 100."""
    header = struct.pack("<4s20x2B64x2HH2IBHI5I", b"LASF", 1, 2, 1, 2024, 227, 227, 0, 0, 20, 4, 4, 0, 0, 0, 0)
    header += struct.pack("<12d", 0.25, 0.25, 0.25, 0, 0, 0, 4, 0, 4, 0, 4, 0)
    records = [struct.pack("<3iHB5x", 4 * x, 4 * y, 4 * z, 100 + i, 0b1001) for i, (x, y, z) in enumerate(VERTICES)]
    return header + b"".join(records)


FILES = {
    "room.csv": "name,min_x,min_y,min_z,max_x,max_y,max_z\n"
    "floor,0,0,-1,8,6,0\ntable,1,1,0,3,2,1\nlamp,2,1,1,2.5,1.5,2\nshelf,7,0,0,8,4,3\n",
    "titled.csv": "Boxes of the hall\n\nMin X|Min Y|Min Z|Max X|Max Y|Max Z\n0|0|0|4|4|4\n",
    "wedge.obj": "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    "spike.off": "OFF\n4 3 0\n1 1 -2\n2 1 -2\n1 2 -2\n1 1 0\n3 0 1 3\n3 1 2 3\n3 2 0 3\n",
    "probes.xyz": "1 1 -2\n1 1 0.25\n",
    "probes.csv": "name,x,y,z\nunder,1,1,-2\nwithin,1,1,0.25\n",
    "by_the_tent.xyz": "0.25 1 1\n0.75 1 -1\n",
    "corners.xyz": "0 0 0\n4 0 0\n0 4 0\n0 0 4\n",
    "coloured.csv": "x,y,z,red,green,blue\n0,0,4,9,9,9\n4,4,0,255,0,0\n",
    "wide.txt": "4 4 0 0.5 7\n0 0 4 0.5 7\n",
    "tent.obj": obj(FACES[1:]),
    "flipped.obj": obj([[0, 1, 2], *FACES[1:]]),
    "doubled.obj": obj([*FACES, FACES[3]]),
    "sliver.obj": obj(FACES) + "v 2 0 0\nf 1 5 2\n",
    "folded.obj": "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 3 1.5 0\nf 1 2 3\nf 2 1 4\n",
    "concave.obj": "v 4 0 0\nv 1 1 0\nv 0 4 0\nv 0 0 0\nf 1 2 \\\n3 4\n",
    "parts.obj": "".join(f"o {name}\n{obj(FACES, x)}" for name, x in PLACES.items()),
    "groups.obj": "".join(f"g {name}\n{obj(FACES, x)}" for name, x in PLACES.items()),
    "parts.stl": "".join(stl(name, x) for name, x in PLACES.items()),
    "parts.gltf": gltf(),
}
WEDGE = {"min": [0, 0, 0], "max": [4, 4, 4], "size": [4, 4, 4], "center": [2, 2, 2]}
SOUND = {
    "closed": True,
    "oriented": True,
    "open_edges": 0,
    "misoriented_edges": 0,
    "degenerate_triangles": 0,
    "duplicate_triangles": 0,
    "self_intersections": 0,
}
DISTANCES = {"least": -0.25, "mean": 0.875, "rms": 1.4252192813739224, "p95": 1.9125, "greatest": 2}
KEYS = {
    "raycast": "hits",
    "find": "found",
    "pairs": "pairs",
    "clash": "clashes",
    "check": "faults",
    "distance": "points",
}


@pytest.fixture
def boxen_1_1(tmp_path, monkeypatch, capsys):
    """Runs the installed command's entry point among the files above, checks its status and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode())
    Path("corners.las").write_bytes(las())
    np.save("corners.npy", np.array(VERTICES, float))
    write_3mf("parts.3mf")
    (script,) = entry_points(group="console_scripts", name="boxen")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["boxen", *line.split()])
        with pytest.raises(SystemExit) as stop:
            sys.exit(script.load()())
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == status, err
        assert bool(out) == (status == 0)
        return out

    return run


def check_value(found, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            check_value(found[key], value)
    elif isinstance(expected, list):
        assert isinstance(found, list)
        for item, value in zip(found, expected, strict=True):
            check_value(item, value)
    elif expected is None or isinstance(expected, bool):
        assert found is expected
    else:
        assert found == (expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-9))


def check_csv(text, records):
    for row, record in zip(csv.DictReader(io.StringIO(text)), records, strict=True):
        for key, value in record.items():
            if isinstance(value, list):
                check_value([float(row[f"{key}_{axis}"]) for axis in "xyz"], value)
            elif value is None or isinstance(value, bool):
                assert key in row
            else:
                check_value(row[key] if isinstance(value, str) else float(row[key]), value)


def check_facts(run, line, facts):
    check_value(json.loads(run(f"{line} --json")), facts)
    check_csv(run(f"{line} --csv"), [facts])
    run(line)


def check_list(run, line, rows, **summary):
    key = KEYS[line.split()[0]]
    result = json.loads(run(f"{line} --json"))
    check_value(result, {"count": len(rows), key: rows} | ({"summary": summary} if summary else {}))
    check_csv(run(f"{line} --csv"), rows)
    run(line)
    return result[key]


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("bounds corners.xyz", {**WEDGE, "points": 4}),
        ("bounds corners.npy", {**WEDGE, "points": 4}),
        ("bounds corners.las", {**WEDGE, "points": 4}),
        ("bounds coloured.csv", {**WEDGE, "points": 2}),
        ("bounds wide.txt --points", {**WEDGE, "points": 2}),
        ("bounds titled.csv", {**WEDGE, "boxes": 1}),
        ("bounds parts.3mf", {"min": [0, 0, 0], "max": [15.5, 4, 4], "triangles": 16}),
        ("bounds parts.obj --parts", {"min": [0, 0, 0], "max": [15.5, 4, 4], "parts": 4}),
        ("check wedge.obj --summary", SOUND),
        ("check parts.obj --parts --summary --threads 2", SOUND),
        ("check spike.off --summary", {**SOUND, "closed": False, "open_edges": 3}),
        ("distance wedge.obj probes.xyz --summary", DISTANCES),
        (
            "voxelize wedge.obj -o wedge.npz --resolution 4 --solid",
            {"output": "wedge.npz", "cells": [4, 4, 4], "origin": [0, 0, 0], "cell_size": [1, 1, 1], "filled": 32},
        ),
        ("voxelize wedge.obj -o out.npz --resolution 8 --solid --rule winding", {"filled": 162}),
        ("voxelize wedge.obj -o out.npz --cell-size 0.5 --rule enclosed", {"filled": 162}),
        ("render corners.xyz -o out.png --size 16 12", {"output": "out.png", "width": 16, "height": 12}),
    ],
)
def test_facts(boxen_1_1, line, facts):
    check_facts(boxen_1_1, line, facts)


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("find room.csv --capsule 2 1 3 6 1 3 1", [{"index": 2, "name": "lamp"}, {"index": 3, "name": "shelf"}]),
        ("find room.csv --oriented-box 5 1 2.5 1 1 0 -1 1 0 0 0 1", [{"index": 3, "min": [7, 0, 0], "max": [8, 4, 3]}]),
        ("find room.csv --triangle 2 1 2 2 1 9 3 1 9", [{"index": 2, "name": "lamp"}]),
        ("find wedge.obj --capsule 1 -1 1 2 -1 1 1", [{"index": 1, "min": [0, 0, 0], "max": [4, 0, 4]}]),
        ("find wedge.obj --oriented-box 2 2 2 1 0 0 0 1 0 0 0 1", [{"index": 3}]),
        ("find wedge.obj --triangle 0 1 1 -1 1 1 -1 2 1", [{"index": 2}]),
        ("find concave.obj --point 1.5 1.5 0", []),
        ("find probes.csv --plane 0 0 1 2", [{"index": 0, "name": "under", "min": [1, 1, -2], "max": [1, 1, -2]}]),
        (
            "find parts.stl --parts --point 15 3 3",
            [{"index": 3, "name": "d", "min": [11.5, 0, 0], "max": [15.5, 4, 4]}],
        ),
        (
            "raycast parts.gltf --origin 12 1 -3 --direction 0 0 1",
            [{"index": 12, "name": "d", "t": 3, "point": [12, 1, 0], "normal": [0, 0, -1]}],
        ),
        ("pairs parts.3mf --parts", [{"name_a": "a", "name_b": "b"}, {"name_a": "b", "name_b": "c"}]),
    ],
)
def test_lists(boxen_1_1, line, rows):
    check_list(boxen_1_1, line, rows)


@pytest.mark.parametrize("suffix", ["xyz", "npy", "ply", "csv", "las", "laz"])
def test_points_are_written(boxen_1_1, suffix):
    check_facts(
        boxen_1_1, f"find corners.las --box 0 0 0 4 4 1 -o out.{suffix}", {"output": f"out.{suffix}", "found": 3}
    )
    check_list(boxen_1_1, f"find out.{suffix} --sphere 0 0 0 9", [{"min": point} for point in VERTICES[:3]])


def test_what_written_points_hold(boxen_1_1):
    for suffix in ("xyz", "npy", "csv"):
        boxen_1_1(f"find probes.csv --sphere 1 1 0 1 -o out.{suffix}")
    assert np.loadtxt("out.xyz", ndmin=2).tolist() == np.load("out.npy").tolist() == [[1, 1, 0.25]]
    check_csv(Path("out.csv").read_text(encoding="utf-8"), [{"name": "within", "x": 1, "y": 1, "z": 0.25}])
    boxen_1_1("find corners.las --point 0 0 4 --output out.las")
    assert Path("out.las").read_bytes().endswith(las()[-20:])


@pytest.mark.parametrize("file", ["parts.obj", "groups.obj", "parts.stl", "parts.gltf", "parts.3mf"])
def test_clashes_in_a_file(boxen_1_1, file):
    rows = [
        {"index_a": 1, "index_b": 2, "name_a": "b", "name_b": "c", "kind": "overlap", "distance": 0},
        {"index_a": 0, "index_b": 1, "name_a": "a", "name_b": "b", "kind": "touch", "depth": 0, "point": [4, 0, 0]},
        {
            "index_a": 2,
            "index_b": 3,
            "name_a": "c",
            "name_b": "d",
            "kind": "close",
            "distance": 0.5,
            "point": [11, 0, 0],
        },
    ]
    assert check_list(boxen_1_1, f"clash {file}", rows[:2], overlap=1, touch=1, close=0, open_parts=0)[0]["depth"] > 0
    check_list(boxen_1_1, f"clash {file} --clearance 1 --threads 2", rows, overlap=1, touch=1, close=1)


def test_clashes_between_files(boxen_1_1):
    row = {"index_a": 0, "index_b": 0, "name_a": "wedge", "name_b": "spike", "kind": "touch", "point": [1, 1, 0]}
    check_list(boxen_1_1, "clash wedge.obj spike.off", [row], overlap=0, touch=1, close=0, open_parts=1)
    rows = [{"index_a": 0, "index_b": 0, "kind": "overlap"}, {"index_a": 0, "index_b": 1, "kind": "touch"}]
    check_list(boxen_1_1, "clash wedge.obj parts.obj", rows)


def test_faults(boxen_1_1):
    def edges(rows):
        return sorted([row["point_a"], row["point_b"]] for row in rows)

    def listed(file, fault):
        return [row for row in json.loads(boxen_1_1(f"check {file} --json"))["faults"] if row["fault"] == fault]

    check_list(boxen_1_1, "check wedge.obj", [], **SOUND)
    rows = [{"fault": "open_edge", "index_a": None, "index_b": None}] * 3
    found = check_list(boxen_1_1, "check spike.off", rows, closed=False, oriented=True, open_edges=3)
    assert edges(found) == [[[1, 1, -2], [2, 1, -2]], [[1, 2, -2], [1, 1, -2]], [[2, 1, -2], [1, 2, -2]]]
    check_list(boxen_1_1, "check spike.off --parts", [{"fault": "open_edge", "name": "spike"}] * 3)
    rows = [{"fault": "misoriented_edge"}] * 3
    found = check_list(boxen_1_1, "check flipped.obj", rows, closed=True, oriented=False, misoriented_edges=3)
    assert edges(found) == [[[0, 0, 0], [4, 0, 0]], [[0, 4, 0], [0, 0, 0]], [[4, 0, 0], [0, 4, 0]]]
    check_value(listed("sliver.obj", "degenerate_triangle"), [{"index_a": 4, "point_a": [2, 0, 0]}])
    check_value(listed("doubled.obj", "duplicate_triangle"), [{"index_a": 4, "point_a": [4 / 3] * 3}])
    crossing = {"index_a": 0, "index_b": 1, "point_a": [2, 2, 0], "point_b": [3, 0.5, 0]}
    check_value(listed("folded.obj", "self_intersection"), [crossing])


def test_distances(boxen_1_1):
    rows = [
        {"point": 0, "distance": 2, "nearest": [1, 1, 0], "triangle": 0},
        {"point": 1, "distance": -0.25, "nearest": [1, 1, 0], "triangle": 0},
    ]
    for rest in ("probes.xyz", "probes.csv --threads 2", "probes.xyz --rule winding", "probes.xyz --rule even_odd"):
        check_list(boxen_1_1, f"distance wedge.obj {rest}", rows, **DISTANCES)
    check_list(boxen_1_1, "distance wedge.obj spike.off", [{"distance": distance} for distance in (2, 2, 2, 0)])
    for rule, below in (("winding", 1.25), ("even_odd", -1.25)):
        check_list(
            boxen_1_1, f"distance tent.obj by_the_tent.xyz --rule {rule}", [{"distance": -0.25}, {"distance": below}]
        )


@pytest.mark.parametrize(("rule", "is_filled"), [("winding", True), ("enclosed", False)])
def test_fills_of_an_open_mesh(boxen_1_1, rule, is_filled):
    boxen_1_1(f"voxelize tent.obj -o out.npz --resolution 8 --rule {rule}")
    with np.load("out.npz") as saved:
        assert saved["voxels"][1, 1, 2] == is_filled and saved["voxels"][0, 0, 0]


@pytest.mark.parametrize("line", ["clash parts.obj --clearance 1", "check spike.off", "distance wedge.obj probes.xyz"])
def test_pictures(boxen_1_1, line):
    def picture(flags):
        assert boxen_1_1(f"{line} --json --picture out.png --size 200 150 {flags}") == boxen_1_1(f"{line} --json")
        with Image.open("out.png") as image:
            assert image.format == "PNG" and image.width == 200
            return image.tobytes()

    assert picture("") != picture("--view 1 0 0 --up z")


def test_depth_map(boxen_1_1):
    result = json.loads(boxen_1_1("render titled.csv -o out.png --size 40 30 --depth depth.npy --json"))
    depth = np.load("depth.npy")
    assert depth.shape == (30, 40) and depth[0, 0] == np.inf and np.isfinite(depth[15, 20])
    eye, first_ray, row_step, column_step = (
        np.array(result[k]) for k in ("eye", "first_ray", "row_step", "column_step")
    )
    for row, column in np.argwhere(np.isfinite(depth)):
        point = eye + depth[row, column] * (first_ray + row * row_step + column * column_step)
        assert np.abs(point - 2).max() == pytest.approx(2, abs=1e-4)  # on the surface of the cube


@pytest.mark.parametrize(
    ("line", "status"),
    [
        *[(f"{name} --help", 0) for name in ("clash", "check", "distance")],
        ("clash absent.obj --picture out.png", 1),
        ("check room.csv", 1),
        ("distance wedge.obj absent.xyz", 1),
        ("clash parts.obj --clearance -1", 2),
        ("distance wedge.obj", 2),
        ("distance wedge.obj probes.xyz --rule no_such_rule", 2),
        ("find room.csv --capsule 0 0 0 1 1 1 -1", 2),
    ],
)
def test_exit_status(boxen_1_1, line, status):
    boxen_1_1(line, status)
    assert not list(Path().glob("out.*"))
