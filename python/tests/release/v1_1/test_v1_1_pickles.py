"""Loads what release 1.1 pickled. Never edit it, nor the pickle: see tests/release/README.md.

objects.pickle holds a dict with an object of every public class. Those that depend on a dtype, or come from something
that does, are in a dict under its name.
"""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import boxen
from boxen import Box, Containment, Depth, Mat4, Side

INF, NAN = math.inf, math.nan
P, Q = (1, 2, 3), (4, 5, 0.1)
VERTICES = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]

each_dtype = pytest.mark.parametrize("real", ["float64", "float32"])


@pytest.fixture
def stored():
    return pickle.loads(Path(__file__).with_name("objects.pickle").read_bytes())


def take(objects, name):
    assert type(objects[name]) is getattr(boxen, name)
    return objects[name]


def check(array, dtype, values):
    expected = np.array(values, dtype)
    assert (array.dtype, array.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(array, expected)


def check_members(thing, members):
    assert {name: getattr(thing, name) for name in members} == members
    assert pickle.loads(pickle.dumps(thing)) == thing


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("Vec3", {"x": 1, "y": 2, "z": 0.1}),
        ("Box", {"min": (0, 0.1, 0), "max": (1, 2, INF)}),
        ("Interior", {"box": Box((0, 0, 0), (2, 2, 2))}),
        ("Ray", {"origin": P, "direction": Q, "t_min": 1, "t_max": 2}),
        ("Segment", {"a": P, "b": Q}),
        ("Plane", {"normal": P, "offset": 4}),
        ("Sphere", {"center": P, "radius": 4}),
        ("Capsule", {"a": P, "b": Q, "radius": 0.5}),
        ("Triangle", {"a": P, "b": Q, "c": (7, 8, 9)}),
        ("OrientedBox", {"center": P, "half_axes": ((1, 1, 0), (-1, 1, 0), (0, 0, 2))}),
        ("Frustum", {"planes": tuple(boxen.Plane((1, i, 0), i + 1) for i in range(6))}),
        ("Mat4", {"rows": ((0, -1, 0, 5), (1, 0, 0, 0), (0, 0, 2, 0), (0, 0, 0, 1))}),
        ("Hit", {"t": 1, "point": (0, 1, 1), "normal": (-1, 0, 0)}),
        ("Interval", {"t_enter": 1, "t_exit": 3}),
        ("Contact", {"t": 0.25, "normal": (-1, 0, 0), "box": Box((2, 0, 0), (4, 2, 2))}),
    ],
)
def test_values(stored, name, members):
    check_members(take(stored, name), members)


def test_enumerations_and_the_empty_box(stored):
    assert stored["Side"] == [Side.negative, Side.crossing, Side.positive, Side.none]
    assert stored["Containment"] == [Containment.outside, Containment.partial, Containment.inside]
    assert stored["Depth"] == [Depth.zero_to_one, Depth.minus_one_to_one]
    assert stored["empty Box"].is_empty()


@each_dtype
def test_single_results(stored, real):
    on_a_face = {"index": 1, "t": 3, "u": 0.25, "v": 0.5, "normal": (0, -1, 0)}
    for name, members in {
        "BoxHit": {"index": 2, "t": 1, "point": (5, 0.5, 0.5), "normal": (-1, 0, 0)},
        "ItemHit": {"index": 2, "t": 1.25},
        "BoxContact": {"index": 2, "t": 0.25, "normal": (-1, 0, 0), "box": Box((4, 0, 0), (5, 1, 1))},
        "MeshHit": {**on_a_face, "point": (1, 0, 2)},
        "SceneHit": {**on_a_face, "instance": 2, "point": (1, 0, 12)},
        "MeshContact": {"index": 1, "t": pytest.approx(0.25, abs=1e-5), "point": (1, 0, 2), "normal": (0, -1, 0)},
        "SceneContact": {
            "instance": 2,
            "index": 1,
            "t": pytest.approx(0.25, abs=1e-5),
            "point": (1, 0, 12),
            "normal": (0, -1, 0),
        },
        "Gap": {"index_a": 1, "index_b": 0, "distance": 3, "point_a": (1, 0, 2), "point_b": (1, -3, 2)},
    }.items():
        check_members(take(stored[real], name), members)


@each_dtype
def test_results_of_batches(stored, real):
    hits = take(stored[real], "Hits")
    check(hits.hit, bool, [[True, False]])
    check(hits.index, "int64", [[2, -1]])
    check(hits.t, real, [[1, INF]])
    check(hits.point, real, [[[5, 0.5, 0.5], [NAN] * 3]])
    check(hits.normal, real, [[[-1, 0, 0], [NAN] * 3]])
    for kind, z in (("Mesh", 2), ("Scene", 12)):
        hits, points = take(stored[real], f"{kind}Hits"), take(stored[real], f"{kind}Points")
        check(hits.hit, bool, [True, False])
        check(hits.t, real, [3, INF])
        check(hits[hits.hit].normal, real, [[0, -1, 0]])
        check(points.distance, real, [3, INF])
        for found in (hits, points):
            check(found.index, "int64", [1, -1])
            check(found.u, real, [0.25, NAN])
            check(found.v, real, [0.5, NAN])
            check(found.point, real, [[1, 0, z], [NAN] * 3])
            if kind == "Scene":
                check(found.instance, "int64", [2, -1])


@each_dtype
def test_clashes(stored, real):
    clashes = take(stored[real], "Clashes")
    assert clashes.kind.tolist() == ["touch", "overlap", "close"] and pickle.loads(pickle.dumps(clashes)) == clashes
    check(clashes.a, "int64", [0, 1, 2])
    check(clashes.b, "int64", [1, 2, 3])
    check(clashes.distance, real, [0, 0, 0.5])
    check(clashes.depth > 0, bool, [False, True, False])
    others = clashes[clashes.kind != "overlap"]
    check(others.point_a, real, [[4, 0, 0], [11, 0, 0]])
    check(others.point_b, real, [[4, 0, 0], [11.5, 0, 0]])


@each_dtype
@pytest.mark.parametrize("name", ["BoxTree", "BoxArray"])
def test_containers(stored, name, real):
    boxes = take(stored[real], name)
    assert boxes.dtype == real and list(boxes) == [Box((0, 0, 0), (1, 1, 1)), Box(), Box((5, 0, 0), (6, 1, 1)), Box()]
    assert [boxes.is_removed(i) for i in range(4)] == [False, True, False, False]
    assert boxes.find(Box.everything()).tolist() == [0, 2]
    assert (boxes.insert(boxes[0]), boxes.insert(boxes[2])) == (1, 4) and boxes.pairs().tolist() == [[0, 1], [2, 4]]


@each_dtype
def test_meshes_and_scenes(stored, real):
    mesh, scene = take(stored[real], "Mesh"), take(stored[real], "Scene")
    for wedge in (mesh, scene.mesh(0), scene.mesh(2)):
        check(wedge.vertices, real, VERTICES)
        check(wedge.faces, "uint32", FACES)
    assert mesh.dtype == scene.dtype == real and mesh.contains([[1, 1, 1], [1, 1, 3]]).tolist() == [True, False]
    assert len(scene) == 4 and [scene.is_removed(i) for i in range(4)] == [False, True, False, False]
    assert (scene.matrix(0), scene.matrix(2)) == (Mat4(), Mat4.translation((0, 0, 10)))
    assert scene.triangle(3, 0) == boxen.Triangle((20, 0, 0), (22, 0, 0), (20, 2, 0))
    assert scene.first_hits([[1, 1, 19], [21, 0.5, 19]], (0, 0, -1)).instance.tolist() == [2, 3]
    assert scene.insert(mesh) == 1


@each_dtype
def test_grids_and_voxels(stored, real):
    grid, voxels = take(stored[real], "Grid"), take(stored[real], "Voxels")
    assert (grid.box(), grid.counts(), grid.dtype) == (Box((0, 0, 0), (4, 3, 1)), (2, 3, 4), real)
    assert voxels.grid == grid and voxels.array.shape == (2, 3, 4) and voxels.count() == 3
    assert np.argwhere(voxels.array).tolist() == [[0, 0, 0], [0, 2, 1], [1, 2, 3]]
