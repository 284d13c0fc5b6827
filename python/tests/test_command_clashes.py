import csv
import io
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from boxen._cli.formats.assembly import Assembly
from mesh_files import Gltf

CUBE = trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 1]])


def write_obj(name, boxes, names):
    lines = []
    for number, ((low, high), label) in enumerate(zip(np.array(boxes), names, strict=True)):
        lines += [f"o {label}", *(f"v {x} {y} {z}" for x, y, z in low + CUBE.vertices * (high - low))]
        lines += [f"f {a} {b} {c}" for a, b, c in CUBE.faces + 8 * number + 1]
    Path(name).write_text("\n".join(lines) + "\n")


def write_instances(name, boxes, names):
    """Every other one is mirrored."""
    gltf = Gltf()
    gltf.mesh(gltf.primitive(CUBE.vertices, CUBE.faces))
    ends = [box[::-1] if number % 2 else box for number, box in enumerate(boxes)]
    nodes = [{"mesh": 0, "translation": a.tolist(), "scale": (b - a).tolist()} for a, b in ends]
    gltf.write([{**node, "name": label} for node, label in zip(nodes, names, strict=True)], name)


def expected(boxes, pairs, clearance):
    """The kind and the distance of each clash."""
    gaps = {(a, b): np.maximum(boxes[a, 0] - boxes[b, 1], boxes[b, 0] - boxes[a, 1]) for a, b in pairs}
    return {
        pair: (["overlap", "touch", "close"][np.sign(gap.max()) + 1], pytest.approx(np.linalg.norm(gap.clip(0))))
        for pair, gap in gaps.items()
        if np.square(gap.clip(0)).sum() <= clearance**2
    }


@pytest.fixture
def boxes(random):
    low = random.integers(0, 9, (30, 3))
    return np.stack([low, low + random.integers(1, 5, (30, 3))], axis=1)


@pytest.mark.parametrize("clearance", [0, 2])
@pytest.mark.parametrize(("name", "write"), [("t.obj", write_obj), ("t.gltf", write_instances)])
def test_clashes_in_one_file(command, boxes, monkeypatch, name, write, clearance):
    monkeypatch.delattr(Assembly, "flattened")
    write(name, boxes, [f"wall #{i % 7}" for i in range(30)])
    result = command.json("clash", name, "--clearance", clearance)
    rows = result["clashes"]
    found = {(row["index_a"], row["index_b"]): (row["kind"], row["distance"]) for row in rows}
    assert found == expected(boxes, combinations(range(30), 2), clearance)
    kinds = [row["kind"] for row in rows]
    assert len(set(kinds)) == (3 if clearance else 2)
    assert result["summary"] == {kind: kinds.count(kind) for kind in ("overlap", "touch", "close")} | {"open_parts": 0}
    order = [(row["kind"] != "overlap", -row["depth"], row["distance"]) for row in rows]
    assert order == sorted(order) and rows[0]["depth"] > 0
    for row in rows:
        assert (row["name_a"], row["name_b"]) == (f"wall #{row['index_a'] % 7}", f"wall #{row['index_b'] % 7}")
        own, other = (np.linalg.norm(row["point"] - np.clip(row["point"], *boxes[row[f"index_{s}"]])) for s in "ab")
        assert own < 1e-12 and other < row["depth"] + row["distance"] + 1e-9


@pytest.mark.parametrize("clearance", [0, 1])
def test_clashes_between_two_files(command, boxes, clearance):
    write_obj("walls.obj", boxes[:22], [f"wall{i}" for i in range(22)])
    write_instances("pipes.gltf", boxes[22:], [f"=pipe{i}" for i in range(8)])
    status, out, err = command.run("clash walls.obj pipes.gltf --csv --clearance", clearance)
    assert (status, [line.split()[1] for line in err.splitlines()]) == (0, ["walls.obj:", "pipes.gltf:"])
    rows = list(csv.DictReader(io.StringIO(out)))
    found = {(int(row["index_a"]), int(row["index_b"]) + 22): (row["kind"], float(row["distance"])) for row in rows}
    assert found == expected(boxes, [(a, b) for a in range(22) for b in range(22, 30)], clearance) != {}
    assert all((r["name_a"], r["name_b"]) == (f"wall{r['index_a']}", f"'=pipe{r['index_b']}") for r in rows)


def test_open_parts_are_counted(command, cases):
    Path("sheet.obj").write_text("v 1 1 -9\nv 1 1 9\nv 1.2 0 0\nf 1 2 3\n")
    result = command.json("clash same-name.obj sheet.obj")
    assert {(row["index_a"], row["name_a"], row["name_b"]) for row in result["clashes"]} == {
        (0, "wall", "sheet"),
        (1, "wall", "sheet"),
    }
    assert result["summary"]["open_parts"] == 3


def test_no_clash_is_no_error(command, octahedron_file):
    write_obj("far.obj", [[[50, 0, 0], [51, 1, 1]]], ["far"])
    for other in ("", "far.obj"):
        assert command.json("clash octahedron.ply", other, "--picture p.png --size 30 80")["clashes"] == []


def test_clash_refuses(command, octahedron_file):
    np.save("t.npy", [[0, 0, 0, 1, 1, 1]])
    assert "t.npy: it holds boxes" in command.error("clash octahedron.ply t.npy --picture p.png")
    assert "a number from 0 on" in command.error("clash octahedron.ply --clearance -1")
    assert not Path("p.png").exists()


def test_the_picture_shows_clashing_parts_in_colour_and_through_the_rest(command):
    spans = [(0, 2), (1, 3), (5, 7), (8, 10), (10, 12)]
    boxes = [[[low, 0, 0], [high, 2, 1]] for low, high in spans] + [[[0, 0, 1.1], [4, 2, 1.2]]]
    write_obj("t.obj", boxes, ["a", "b", "alone", "c", "d", "lid"])
    command.output("clash t.obj --picture p.png --view 0 0 1 --size 240 112")
    with Image.open("p.png") as image:
        assert image.size == (240, 112)
        row = np.asarray(image).astype(int)[30]
    overlap, alone, touch = row[20], row[120], row[215]
    assert overlap[0] > overlap[1] + 40 and abs(overlap[1] - overlap[2]) < 30
    assert np.ptp(alone) == 0 and alone[0] < 240
    assert min(touch[:2]) > touch[2] + 40
