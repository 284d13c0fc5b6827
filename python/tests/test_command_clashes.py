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
    counts = {kind: kinds.count(kind) for kind in ("overlap", "touch", "close")}
    tolerance = pytest.approx(1e-6 * np.linalg.norm(np.ptp(boxes, axis=(0, 1))), rel=0.05)
    assert result["summary"] == counts | {"duplicate": 0, "open_parts": 0, "not_meshed": 0, "tolerance": tolerance}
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


def named_pairs(command, *arguments):
    return sorted(row["name_a"] + row["name_b"] for row in command.json("clash", *arguments)["clashes"])


def test_files_and_filters_pick_the_pairs(command):
    for number, names in enumerate(("pq", "rs", "t")):
        write_obj(f"{number}.obj", [[[0, 0, 0], [ord(name), 1, 1]] for name in names], names)
    files = "0.obj 1.obj 2.obj"
    assert named_pairs(command, files) == ["pr", "ps", "pt", "qr", "qs", "qt", "rt", "st"]
    assert named_pairs(command, files, "--within") == ["".join(pair) for pair in combinations("pqrst", 2)]
    assert named_pairs(command, files, "--a R") == ["rp", "rq", "rt"]
    assert named_pairs(command, files, "--a [pt] --b t --b [pr]") == ["pr", "pt", "tr"]
    assert named_pairs(command, files, "--a [rt] --b [pt]") == ["rp", "rt", "tp"]
    assert named_pairs(command, files, "--skip [p-r]") == ["st"]
    assert "--b matches no part's name or class; there are 'p', 'q'" in command.error("clash", files, "--b pipe")
    [row] = command.json("clash", files, "--a t --b s")["clashes"]
    assert [row[key] for key in ("file_a", "index_a", "file_b", "index_b")] == ["2.obj", 0, "1.obj", 1]


@pytest.fixture
def walls(command):
    spans = [(0, 4), (0, 4), (5, 7), (6.75, 8), (8, 9), (9.5, 10)]
    write_obj("walls.obj", [[[low, 0, 0], [high, 1, 1]] for low, high in spans], "abcdef")


def test_people_see_what_needs_action(command, walls):
    lines = command.output("clash walls.obj --clearance 0.5").splitlines()
    assert [lines[i] for i in (0, 4, 8, 12)] == [
        "1 duplicate",
        "1 overlap",
        "1 pair too close",
        "4 clashes among 6 parts",
    ]
    rows = [lines[i].split() for i in (2, 6, 10)]
    assert [(row[0], row[-3], row[-1]) for row in rows] == [("1", "a", "b"), ("0.25", "c", "d"), ("0.5", "e", "f")]
    assert {"touch 1", "tolerance 1e-05"} <= {" ".join(line.split()) for line in lines}


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--fail-on duplicate", 3),
        ("--fail-on duplicate --skip a", 0),
        ("--fail-on overlap --skip a", 3),
        ("--fail-on overlap --skip a --tolerance 0.25", 0),
        ("--fail-on touch --skip [ac]", 3),
        ("--fail-on touch --skip [ad] --clearance 0.5", 0),
        ("--fail-on close --skip [ad] --clearance 0.5", 3),
    ],
)
def test_fail_on_a_kind_or_a_graver_one(command, walls, flags, status):
    found, out, err = command.run("clash walls.obj --report out.html", flags)
    assert (found, " among 6 parts" in out, "graver" in err) == (status, True, status == 3)
    assert Path("out.html").exists()


def test_a_file_of_one_part_is_split_into_shells(command):
    cavity = trimesh.creation.box(bounds=[[1, 1, 1], [2, 2, 2]])
    cavity.invert()
    solids = [trimesh.creation.box(bounds=[[x, y, 0], [x + 3, 3 + y, 3]]) for x, y in ((0, 0), (2.5, 0.5), (9, 0))]
    trimesh.util.concatenate([cavity, *solids]).export("t.stl")
    status, out, err = command.run("clash t.stl")
    assert status == 0 and "0 clashes" in out
    assert "it is one part" in err and "pass --shells to compare its 3 shells" in err
    [row] = command.json("clash t.stl --shells")["clashes"]
    assert (row["name_a"], row["name_b"], row["depth"]) == ("t 1", "t 2", pytest.approx(0.5))


@pytest.mark.parametrize(
    ("spelled", "far", "least", "most"),
    [
        (repr, 5e6, 0, 1e-4),
        ("{:.3f}".format, 0, 1e-3, 2e-3),
        ("{:g}".format, 2000, 1e-2, 2e-2),
        (lambda x: repr(float(np.float32(x))), 20_000, 1e-3, 4e-3),
    ],
)
def test_the_rounding_of_a_file_makes_no_overlap(command, spelled, far, least, most):
    turn, lines = trimesh.transformations.rotation_matrix(0.7, (0.1, 0.2, 1))[:3, :3], []
    for number in range(12):
        corners = (CUBE.vertices * (3, 0.2 + number / 9, 3) + (3 * number - 0.1 * (number == 11), 0, 0)) @ turn.T + far
        lines += [f"o {number}", *(f"v {' '.join(map(spelled, corner))}" for corner in corners.tolist())]
        lines += [f"f {a} {b} {c}" for a, b, c in CUBE.faces + 8 * number + 1]
    Path("t.obj").write_text("\n".join(lines) + "\n")
    summary = command.json("clash t.obj")["summary"]
    assert (summary["overlap"], summary["touch"]) == (1, 10)
    assert least < summary["tolerance"] < most
    assert command.json("clash t.obj --tolerance 0")["summary"]["touch"] < 10


def test_a_stray_part_at_the_origin_hides_no_overlap(command):
    boxes = np.array([[[0, 0, 0], [4, 1, 3]], [[3.98, 0, 0], [8, 1, 3]], [[0, 0, 0], [1, 1, 1]]])
    boxes[:2, :, 1] += 5_000_000
    write_obj("t.obj", boxes, "abc")
    assert [row["depth"] for row in command.json("clash t.obj")["clashes"]] == [pytest.approx(0.02, rel=1e-3)]
