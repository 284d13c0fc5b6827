from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import trimesh

import oracle
from samples import OCTAHEDRON, lattice_boxes, lattice_rays


@pytest.fixture
def boxes(command, random):
    boxes = lattice_boxes(random, 40)
    np.save("boxes.npy", boxes)
    return boxes


def found(command, *arguments):
    return [row["index"] for row in command.json("find", *arguments)["found"]]


def where(answers):
    return np.flatnonzero(list(answers)).tolist()


def straddles(points, plane):
    values = oracle.plane_values(points, plane[:3], int(plane[3]))
    return min(values) <= 0 <= max(values)


def test_find_among_boxes(command, boxes):
    box, plane, center = (0, 0, 0, 3, 3, 3), (1, -2, 0, 1), boxes[0, :3]
    assert found(command, "boxes.npy --box", box) == where(oracle.overlap(b, box) for b in boxes)
    assert found(command, "boxes.npy --plane", plane) == where(straddles(oracle.corners(b), plane) for b in boxes)
    squares = np.array([oracle.squared_distance(b, center) for b in boxes])
    assert found(command, "boxes.npy --sphere", center, "3") == where(squares <= 9)
    assert found(command, "boxes.npy --point", center) == where(squares == 0)


def test_find_tests_triangles_and_not_their_boxes(command, octahedron_file, random):
    for box in lattice_boxes(random, 25):
        center, radius, plane = box[:3], random.integers(1, 9) / 2, random.choice([-3, -1, 1, 2], 4) * (1, 1, 1, 4)
        squares = np.array([oracle.triangle_squared_distance(t, center) for t in OCTAHEDRON])
        assert found(command, "octahedron.ply --sphere", center, radius) == where(squares <= Fraction(radius) ** 2)
        assert found(command, "octahedron.ply --point", center) == where(squares == 0)
        assert found(command, "octahedron.ply --plane", plane) == where(
            straddles(oracle.exact(t), plane) for t in OCTAHEDRON
        )
        assert found(command, "octahedron.ply --box", box) == where(
            oracle.triangle_meets_box(t, box) for t in OCTAHEDRON
        )


def test_find_in_a_point_cloud(command):
    trimesh.PointCloud([[0, 0, 0], [3, 4, 0], [3, 4, 1]]).export("cloud.ply")
    assert found(command, "cloud.ply --sphere 0 0 0 5") == [0, 1]


def test_many_rays(command, boxes, random):
    rays = np.hstack(lattice_rays(random, 30))
    np.savetxt(
        "rays.csv",
        rays[:, ::-1],
        delimiter=",",
        header="direction_z,direction_y,direction_x,origin_z,origin_y,origin_x",
    )
    entries = sorted(
        (i, t, j)
        for (i, ray), (j, box) in product(enumerate(rays), enumerate(boxes))
        if (t := oracle.entry_t(box, ray[:3], ray[3:], 1, 4)) is not None
    )
    firsts = sorted({entry[0]: entry for entry in reversed(entries)}.values())
    assert len(entries) > len(firsts) > 0
    for option, expected in (("--all", entries), ("", firsts)):
        hits = command.json("raycast boxes.npy --rays rays.csv --t-min 1 --t-max 4", option)["hits"]
        assert [(hit["ray"], hit["t"], hit["index"]) for hit in hits] == expected


def test_a_miss_is_no_error(command, octahedron_file):
    miss = "raycast octahedron.ply --origin 3 3 9 --direction -0 -1e-30 -1"
    assert command.json(miss) == command.json(miss, "--all") == {"count": 0, "hits": []}
    assert command.output(miss) == "0 hits by 1 ray\n"
    assert command.output(miss, "--csv") == "index,t,point_x,point_y,point_z,normal_x,normal_y,normal_z\n"


def test_pairs_between_two_files(command, boxes, octahedron_file):
    hulls = np.hstack([OCTAHEDRON.min(axis=1), OCTAHEDRON.max(axis=1)])
    pairs = command.json("pairs boxes.npy octahedron.ply")["pairs"]
    expected = [(i, j) for i, j in product(range(40), range(8)) if oracle.overlap(boxes[i], hulls[j])]
    assert [(pair["index_a"], pair["index_b"]) for pair in pairs] == expected


def test_endless_boxes_give_valid_json(command):
    Path("t.csv").write_text("-inf,0,0,1,1,1\n")
    bounds = command.json("bounds t.csv")
    assert (bounds["min"], bounds["center"]) == (["-inf", 0, 0], [None] * 3)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("bounds gone.csv", 1, "gone.csv: No such file"),
        ("bounds gone.stl", 1, "gone.stl: No such file"),
        ("bounds notes.doc", 1, "must end in one of .obj"),
        ("bounds boxes.npy --js", 2, "unrecognized arguments: --js"),
        ("find boxes.npy", 2, "one of the arguments --box"),
        ("find boxes.npy --box 1 0 0 0 1 1", 2, "--box is empty"),
        ("find boxes.npy --sphere 0 0 0 -1", 2, "radius"),
        ("find boxes.npy --point 0 nan 0", 2, "expected a finite number, not 'nan'"),
        ("find boxes.npy --plane 0 0 0 1", 2, "normal"),
        ("raycast boxes.npy --origin 0 0 0", 2, "--direction"),
        ("raycast boxes.npy --rays boxes.npy --t-max -1", 2, "above --t-max"),
        ("voxelize boxes.npy -o v.npz", 1, "needs a mesh"),
        ("render boxes.npy -o p.jpg", 2, "must end in .png"),
        ("render boxes.npy -o gone/p.png", 1, "cannot write gone/p.png"),
    ],
)
def test_a_wrong_request_gets_one_line(command, boxes, line, status, message):
    assert message in command.error(line)
    assert command.run(line)[0] == status
    assert [path.name for path in Path().iterdir()] == ["boxes.npy"]
