"""Command lines written against release 1.0. Never edit them: see tests/release/README.md.

A later release may add keys to JSON, and columns at the end of CSV.
"""

import csv
import io
import json
import struct
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

CORNERS = "0 0 0\n4 0 0\n0 4 0\n0 0 4\n"
FACES = "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"
OBJ_CORNERS = "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\n"
PLY = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
FILES = {
    "room.csv": "name,min_x,min_y,min_z,max_x,max_y,max_z\n"
    "floor,0,0,-1,8,6,0\ntable,1,1,0,3,2,1\nlamp,2,1,1,2.5,1.5,2\nshelf,7,0,0,8,4,3\n",
    "rays.csv": "name,origin_x,origin_y,origin_z,direction_x,direction_y,direction_z\n"
    "up,5,5,5,0,0,1\ndown,5,5,4,0,0,-2\n",
    "bare.txt": "0 0 0 1 1 1\n7 0 3 9 1 4\n",
    "sheet.tsv": "\ufeffMax X\tMax Y\tMax Z\txmin\tymin\tzmin\tcolour\tName\r\n1,5\t2\t3\t0\t0\t0\tred\t=sum\r\n",
    "marks.csv": "0;0;0;1,250;1;1\n",
    "endless.csv": "-inf,0,0,inf,1,1\n",
    "wedge.obj": OBJ_CORNERS + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    "open.obj": OBJ_CORNERS + "f 1 3 2\nf 1 2 4\n",
    "two.obj": "o low\nv 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\no high\nv 2 2 0\nv 3 2 1\nv 2 3 1\nf 4 5 6\n",
    "wedge.off": "OFF\n4 4 0\n" + CORNERS + FACES,
    "wedge.ply": PLY + "element face 4\nproperty list uchar int vertex_indices\nend_header\n" + CORNERS + FACES,
    "cloud.ply": PLY + "end_header\n" + CORNERS,
}
WEDGE = {"min": [0, 0, 0], "max": [4, 4, 4], "size": [4, 4, 4], "center": [2, 2, 2]}
DOWN = "--origin 2.25 1.25 5 --direction 0 0 -1"
LAMP = {"index": 2, "name": "lamp", "t": 3, "point": [2.25, 1.25, 2], "normal": [0, 0, 1]}
TABLE = {"index": 1, "name": "table", "t": 4, "point": [2.25, 1.25, 1], "normal": [0, 0, 1]}
FLOOR = {"index": 0, "name": "floor", "t": 5, "point": [2.25, 1.25, 0], "normal": [0, 0, 1]}
SHELF_BOX = {"index": 3, "name": "shelf", "min": [7, 0, 0], "max": [8, 4, 3]}
LAMP_BOX = {"index": 2, "name": "lamp", "min": [2, 1, 1], "max": [2.5, 1.5, 2]}
SLOPE_BOX = {"index": 3, "min": [0, 0, 0], "max": [4, 4, 4]}
ON_THE_FLOOR = {"index": 0, "name": "floor", "t": 2, "point": [5, 5, 0], "normal": [0, 0, 1]}


@pytest.fixture
def boxen_1_0(tmp_path, monkeypatch, capsys):
    """Runs the installed command's entry point among the files above, checks its status and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode())
    np.save("flat.npy", [[0.0, 0, 0, 4, 4, 4]])
    np.save("nested.npy", [[[0.0, 0, 0], [4, 4, 4]]])
    np.save("rays.npy", [[5.0, 5, 4, 0, 0, -2]])
    (script,) = entry_points(group="console_scripts", name="boxen")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["boxen", *line.split()])
        with pytest.raises(SystemExit) as stop:
            sys.exit(script.load()())
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == status, err
        if status:
            assert err and not out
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
    else:
        assert found == (expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-9))


def check_csv(text, records):
    """The columns are the records' keys in order, with each vector split in three."""
    header, *rows = csv.reader(io.StringIO(text))
    for row, record in zip(rows, records, strict=True):
        cells = {}
        for key, value in record.items():
            cells |= zip([f"{key}_{a}" for a in "xyz"], value, strict=True) if isinstance(value, list) else {key: value}
        assert header[: len(cells)] == list(cells) and len(row) == len(header)
        for cell, value in zip(row, cells.values(), strict=False):
            check_value(cell if isinstance(value, str) else float(cell), value)


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("bounds room.csv", {"min": [0, 0, -1], "max": [8, 6, 3], "size": [8, 6, 4], "center": [4, 3, 1], "boxes": 4}),
        ("bounds wedge.obj --threads 1", {**WEDGE, "triangles": 4}),
        ("bounds wedge.off", {**WEDGE, "triangles": 4}),
        ("bounds wedge.ply", {**WEDGE, "triangles": 4}),
        ("bounds cloud.ply", {**WEDGE, "points": 4}),
        ("bounds flat.npy", {**WEDGE, "boxes": 1}),
        ("bounds nested.npy", {**WEDGE, "boxes": 1}),
        ("bounds bare.txt", {"min": [0, 0, 0], "max": [9, 1, 4]}),
        ("bounds sheet.tsv", {"min": [0, 0, 0], "max": [1.5, 2, 3]}),
        ("bounds marks.csv --decimal comma", {"min": [0, 0, 0], "max": [1.25, 1, 1]}),
        ("bounds marks.csv --decimal point", {"min": [0, 0, 0], "max": [1250, 1, 1]}),
        ("bounds endless.csv", {"min": ["-inf", 0, 0], "max": ["inf", 1, 1], "size": ["inf", 1, 1]}),
        (
            "voxelize wedge.obj -o out.npz --resolution 8 --solid --threads 2",
            {"output": "out.npz", "cells": [8, 8, 8], "origin": [0, 0, 0], "cell_size": [0.5] * 3, "filled": 162},
        ),
        (
            "voxelize wedge.obj --output out.npz --cell-size 0.5",
            {"output": "out.npz", "cells": [8, 8, 8], "origin": [0, 0, 0], "cell_size": [0.5] * 3, "filled": 158},
        ),
        ("voxelize wedge.obj -o out.npz", {"output": "out.npz", "cells": [64, 64, 64]}),
        ("render room.csv -o out.png --size 16 12 --threads 1", {"output": "out.png", "width": 16, "height": 12}),
        ("render two.obj --parts -o out.png --size 8 8", {"output": "out.png", "width": 8, "height": 8}),
    ],
)
def test_facts(boxen_1_0, line, facts):
    check_value(json.loads(boxen_1_0(f"{line} --json")), facts)
    check_csv(boxen_1_0(f"{line} --csv"), [facts])
    assert boxen_1_0(line)


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        (f"raycast room.csv {DOWN}", [LAMP]),
        (f"raycast room.csv {DOWN} --all --threads 0", [LAMP, TABLE, FLOOR]),
        (f"raycast room.csv {DOWN} --all --t-min -inf --t-max 4", [LAMP, TABLE]),
        (f"raycast room.csv {DOWN} --t-min 4.5", [{**TABLE, "t": 4.5, "point": [2.25, 1.25, 0.5], "normal": [0] * 3}]),
        (f"raycast room.csv {DOWN} --t-max 1e-3", []),
        ("raycast room.csv --rays rays.csv", [{"ray": 1, "ray_name": "down", **ON_THE_FLOOR}]),
        ("raycast room.csv --rays rays.npy --all", [{"ray": 0, **ON_THE_FLOOR}]),
        (
            "raycast wedge.obj --origin 1 1 9 --direction 0 0 -1 --all",
            [
                {"index": 3, "t": 7, "point": [1, 1, 2], "normal": [3**-0.5] * 3},
                {"index": 0, "t": 9, "point": [1, 1, 0], "normal": [0, 0, -1]},
            ],
        ),
        (
            "raycast two.obj --parts --origin 3 3 9 --direction 0 0 -1",
            [{"index": 1, "name": "high", "t": 8, "point": [3, 3, 1], "normal": [0, 0, 1]}],
        ),
        ("find room.csv --plane 0 0 1 -2", [LAMP_BOX, SHELF_BOX]),
        ("find room.csv --box 0 0 2 inf 9 9", [LAMP_BOX, SHELF_BOX]),
        ("find room.csv --sphere 6 1 2 1", [SHELF_BOX]),
        ("find room.csv --point 8 4 3 --threads 2", [SHELF_BOX]),
        ("find room.csv --point 9 9 9", []),
        ("find wedge.obj --sphere 2 2 2 1.5", [SLOPE_BOX]),
        ("find wedge.obj --box 1 1 1 2 2 2", [SLOPE_BOX]),
        ("find wedge.obj --point 1 1 2", [SLOPE_BOX]),
        ("find wedge.obj --point 1 1 1", []),
        ("find wedge.obj --plane 1 1 1 -5", []),
        ("find two.obj --parts --point 2 2 1", [{"index": 1, "name": "high", "min": [2, 2, 0], "max": [3, 3, 1]}]),
        ("find cloud.ply --plane 0 0 1 -4", [{"index": 3, "min": [0, 0, 4], "max": [0, 0, 4]}]),
        (
            "pairs room.csv --threads 2",
            [
                {"index_a": 0, "index_b": 1, "name_a": "floor", "name_b": "table"},
                {"index_a": 0, "index_b": 3, "name_a": "floor", "name_b": "shelf"},
                {"index_a": 1, "index_b": 2, "name_a": "table", "name_b": "lamp"},
            ],
        ),
        ("pairs bare.txt flat.npy", [{"index_a": 0, "index_b": 0}]),
        ("pairs open.obj", [{"index_a": 0, "index_b": 1}]),
        ("pairs two.obj --parts", [{"index_a": 0, "index_b": 1, "name_a": "low", "name_b": "high"}]),
    ],
)
def test_lists(boxen_1_0, line, rows):
    key = {"raycast": "hits", "find": "found", "pairs": "pairs"}[line.split()[0]]
    check_value(json.loads(boxen_1_0(f"{line} --json")), {"count": len(rows), key: rows})
    check_csv(boxen_1_0(f"{line} --csv"), rows)
    assert boxen_1_0(line)


def test_names(boxen_1_0):
    check_csv(boxen_1_0("find sheet.tsv --point 0 0 0 --csv"), [{"index": 0, "name": "'=sum"}])
    check_value(json.loads(boxen_1_0("find sheet.tsv --point 0 0 0 --json")), {"found": [{"name": "=sum"}]})


def test_voxel_arrays(boxen_1_0):
    boxen_1_0("voxelize wedge.obj -o out.npz --resolution 4 --solid")
    with np.load("out.npz") as saved:
        assert saved["voxels"].dtype == bool
        assert np.array_equal(saved["voxels"], np.indices((4, 4, 4)).sum(axis=0) <= 4)
        assert (saved["origin"].tolist(), saved["cell_size"].tolist()) == ([0, 0, 0], [1, 1, 1])
    boxen_1_0("voxelize wedge.obj -o out.binvox --resolution 4 --solid")
    header, runs = Path("out.binvox").read_bytes().split(b"data\n", 1)
    fields = {key: list(map(float, rest)) for key, *rest in map(str.split, header.decode().splitlines())}
    assert fields == {"#binvox": [1], "dim": [4, 4, 4], "translate": [0, 0, 0], "scale": [4]}
    cells = np.repeat(list(runs[::2]), list(runs[1::2]))
    assert np.array_equal(cells.reshape(4, 4, 4), np.indices((4, 4, 4)).sum(axis=0) <= 4)


@pytest.mark.parametrize("suffix", ["stl", "ply", "obj", "off", "glb"])
def test_voxel_meshes(boxen_1_0, suffix):
    boxen_1_0(f"voxelize wedge.obj -o out.{suffix} --resolution 4 --solid")
    assert trimesh.load_mesh(f"out.{suffix}").volume == pytest.approx(32)
    check_value(json.loads(boxen_1_0(f"bounds out.{suffix} --json")), WEDGE)


def test_gltf_nodes_are_applied(boxen_1_0):
    Path("corners.bin").write_bytes(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}
    scene = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [10, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "corners.bin", "byteLength": 36}],
    }
    Path("one.gltf").write_text(json.dumps(scene))
    check_value(json.loads(boxen_1_0("bounds one.gltf --json")), {"min": [10, 0, 0], "max": [11, 1, 0], "triangles": 1})


def test_pictures(boxen_1_0):
    def picture(flags):
        boxen_1_0(f"render room.csv --output out.png --size 32 24 {flags}")
        with Image.open("out.png") as image:
            assert (image.format, image.size) == ("PNG", (32, 24))
            return image.tobytes()

    assert picture("") == picture("--up z")
    assert len({picture(flags) for flags in ("--up x", "--up y", "--up z", "--view 1 0 0")}) == 4


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--help", 0),
        ("--version", 0),
        *[(f"{name} --help", 0) for name in ("bounds", "raycast", "find", "pairs", "voxelize", "render")],
        ("bounds absent.csv", 1),
        ("voxelize open.obj -o out.npz --rule even_odd", 1),
        ("", 2),
        ("bounds", 2),
        ("bounds room.csv --js", 2),
        ("bounds room.csv --json --csv", 2),
        ("raycast room.csv", 2),
        ("find room.csv", 2),
        ("find room.csv --sphere 0 0 0 -1", 2),
        ("voxelize wedge.obj -o out.npz --resolution 0", 2),
        ("render room.csv -o out.png --view 0 0 0", 2),
    ],
)
def test_exit_status(boxen_1_0, line, status):
    assert bool(boxen_1_0(line, status)) == (status == 0)
    assert not list(Path().glob("out.*"))


def test_as_a_process(boxen_1_0):
    done = subprocess.run([sys.executable, "-m", "boxen", "bounds", "flat.npy", "--json"], capture_output=True)
    assert done.returncode == 0
    check_value(json.loads(done.stdout), WEDGE)
