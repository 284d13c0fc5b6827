import csv
import io

import numpy as np
import pytest
import trimesh
from PIL import Image

from boxen._cli.formats.assembly import Assembly
from mesh_files import Gltf

VERTICES = np.array([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4], [2, 0, 0], [1, 1, -1], [1, 1, 1], [2, 1, -1]])
WEDGE = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
SLOPE_EDGES = [(1, 2), (1, 3), (2, 3)]
KINDS = ("open_edge", "misoriented_edge", "degenerate_triangle", "duplicate_triangle", "self_intersection")


def write_stl(faces):
    trimesh.Trimesh(VERTICES, faces, process=False).export("t.stl")


def place_of(row):
    """An edge's vertices, or the triangles."""
    if row["index_a"] is None:
        return tuple(sorted(VERTICES.tolist().index(row[key]) for key in ("point_a", "point_b")))
    return row["index_a"], row["index_b"]


@pytest.mark.parametrize(
    ("faces", "faults", "mended"),
    [
        (WEDGE, {}, (0, 0, 0)),
        (WEDGE[:3], {"open_edge": SLOPE_EDGES}, (0, 0, 3)),
        ([*WEDGE[:3], [3, 2, 1]], {"misoriented_edge": SLOPE_EDGES}, (1, 0, 0)),
        (
            [[0, 2, 4], [4, 2, 1], [0, 4, 1], *WEDGE[1:]],
            {"degenerate_triangle": [(2, None)], "self_intersection": [(0, 3), (1, 3)]},
            (0, 0, 0),
        ),
        ([[1, 2, 3], [3, 2, 1]], {"duplicate_triangle": [(1, None)], "self_intersection": [(0, 1)]}, (0, 2, 0)),
        ([*WEDGE, [5, 6, 7]], {"open_edge": [(5, 6), (5, 7), (6, 7)], "self_intersection": [(0, 4)]}, (0, 1, 0)),
    ],
)
def test_each_fault_is_listed(command, faces, faults, mended):
    write_stl(faces)
    result = command.json("check t.stl")
    found = sorted((row["fault"], place_of(row)) for row in result["faults"])
    assert found == sorted((kind, place) for kind, places in faults.items() for place in places)
    summary = {"closed": "open_edge" not in faults, "oriented": "misoriented_edge" not in faults}
    summary |= {f"{kind}s": len(faults.get(kind, ())) for kind in KINDS}
    summary |= dict(zip(("triangles_turned", "triangles_left_out", "edges_left_open"), mended, strict=True))
    assert result["summary"] == summary
    assert command.json("check t.stl --summary") == {"triangles": len(faces), **summary}
    for row in result["faults"]:
        for side in (side for side in "ab" if row[f"index_{side}"] is not None):
            assert row[f"point_{side}"] == pytest.approx(VERTICES[faces[row[f"index_{side}"]]].mean(axis=0))


def test_csv_leaves_empty_what_does_not_apply(command):
    write_stl([*WEDGE, [5, 6, 7]])
    rows = list(csv.DictReader(io.StringIO(command.output("check t.stl --csv"))))
    assert [(row["index_a"], row["index_b"]) for row in rows] == [("", "")] * 3 + [("0", "4")]
    assert command.output("check t.stl --summary --csv").splitlines()[1] == "5,false,true,3,0,0,0,1,0,1,0"


def test_parts_are_checked_alone_and_where_they_stand(command, monkeypatch):
    gltf = Gltf()
    whole, pierced = (gltf.mesh(gltf.primitive(VERTICES, faces)) for faces in (WEDGE, [*WEDGE, [5, 6, 7]]))
    nodes = [{"mesh": whole}, {"mesh": whole, "translation": [1, 1, 1]}]
    gltf.write([*nodes, {"mesh": pierced, "name": "pierced", "translation": [90, 0, 0]}])
    assert command.json("check scene.gltf --summary")["self_intersections"] == 4
    monkeypatch.delattr(Assembly, "flattened")
    rows = command.json("check scene.gltf --parts --picture p.png --size 40 80")["faults"]
    assert [(row["part"], row["name"], row["index_a"], row["index_b"]) for row in rows] == [
        *[(2, "pierced", None, None)] * 3,
        (2, "pierced", 8, 12),
    ]
    assert {tuple(row["point_a"]) for row in rows[:3]} == {(91, 1, -1), (91, 1, 1), (92, 1, -1)}


def test_the_picture_shows_open_edges_on_a_grey_mesh(command):
    write_stl([[0, 1, 2]])
    command.output("check t.stl --picture p.png --view 0 0 1 --size 100 152")
    with Image.open("p.png") as image:
        pixels = np.asarray(image).astype(int)[:100]
    rows, columns = np.nonzero(pixels[..., 2] > pixels[..., 0] + 100)
    on_edges = np.abs([columns - 3, rows - 97, rows - columns]) <= 3
    assert on_edges.any(axis=0).all() and on_edges.sum(axis=1).min() > 80
    assert np.ptp(pixels[70, 30]) == 0 and pixels[70, 30, 0] < 240
