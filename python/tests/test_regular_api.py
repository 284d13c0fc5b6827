"""The same query has the same name, options and result on a BoxTree, a Mesh and a Scene."""

import pickle

import numpy as np
import pytest

import boxen

# Three level triangles, at the heights 0, 1 and 2.
SHEET = np.array([[0, 0, 0], [4, 0, 0], [0, 4, 0]])
DOWN = boxen.Ray((1, 1, 9), (0, 0, -1))


def floors(kind, dtype="float64"):
    triangles = [SHEET + np.array([0, 0, height]) for height in range(3)]
    if kind == "mesh":
        return boxen.Mesh(np.vstack(triangles), np.arange(9).reshape(3, 3), dtype)
    if kind == "tree":
        return boxen.BoxTree([boxen.Triangle(*triangle) for triangle in triangles], dtype)
    scene = boxen.Scene(dtype)
    for triangle in triangles:
        scene.insert(boxen.Mesh(triangle, [[0, 1, 2]], dtype))
    return scene


@pytest.mark.parametrize("kind", ["tree", "mesh", "scene"])
def test_batches_of_shapes_and_their_named_results(kind):
    target = floors(kind)
    found = target.find_spheres([[1, 1, 0.5], [1, 1, 9], [1, 1, 2]], 0.5, threads=2)
    assert (found.indices.tolist(), found.offsets.tolist()) == ([0, 1, 2], [0, 2, 2, 3])
    assert target.find_points([[1, 1, 1], [1, 1, 1.5]]).indices.tolist() == [1]
    indices, offsets = target.find_boxes([[1, 1, 0.5, 2, 2, 5]])
    assert (indices.tolist(), offsets.tolist()) == ([1, 2], [0, 2])
    listed = target.all_hits_each(DOWN.origin, DOWN.direction)
    assert (listed.hits.t.tolist(), listed.offsets.tolist()) == ([7, 8, 9], [0, 3])


@pytest.mark.parametrize("kind", ["tree", "mesh", "scene"])
def test_keep_takes_what_find_gives(kind):
    target, upper = floors(kind), boxen.Box((1, 1, 0.5), (2, 2, 5))
    assert [target.any(upper, keep=lambda i, k=k: i == k) for k in range(3)] == [False, True, True]
    moving = boxen.Box((1, 1, 3), (2, 2, 4)) if kind == "tree" else boxen.Sphere((1, 1, 4), 1)
    assert target.sweep(moving, (0, 0, -4), keep=lambda i: i < 2).t == pytest.approx(0.5)
    nearest = target.nearest([[1, 1, 9], [1, 1, -1]], keep=lambda i: i == 1)
    assert (nearest.distances if kind == "tree" else nearest.distance).ravel().tolist() == [8, 2]
    with pytest.raises(ZeroDivisionError):
        target.nearest([1, 1, 9], keep=lambda i: i / 0)


@pytest.mark.parametrize("kind", ["mesh", "scene"])
def test_crossings_each(kind):
    hits, offsets = floors(kind).crossings_each([DOWN.origin, (9, 9, 9)], DOWN.direction, t_max=8)
    assert (hits.t.tolist(), offsets.tolist()) == ([7, 8], [0, 2, 2])


def test_a_triangle_reports_the_hit_of_a_mesh():
    hit = boxen.surface_hit(boxen.Triangle(*SHEET), DOWN)
    assert hit == boxen.TriangleHit(9, 0.25, 0.25, boxen.Vec3(1, 1, 0), boxen.Vec3(0, 0, 1))
    assert boxen.surface_hit(boxen.Triangle(*SHEET), boxen.Ray((-1, 1, 0), (1, 0, 0))) is None


def test_two_meshes_have_the_verbs_of_two_instances():
    low, high = floors("mesh"), boxen.Mesh(SHEET + 5, [[0, 1, 2]])
    assert low.intersects(low) and not low.intersects(high)
    assert low.closest_points(high) == boxen.closest_points(low, high) and low.closest_points(high, 1) is None


@pytest.mark.parametrize(
    "call",
    [
        lambda: floors("tree").pairs(floors("tree", "float32")),
        lambda: floors("mesh").pairs(floors("mesh", "float32")),
        lambda: floors("scene").insert(floors("mesh", "float32")),
        lambda: boxen.voxelize(floors("mesh"), grid=boxen.Grid(boxen.Box((0, 0, 0), (1, 1, 1)), (1, 1, 1), "float32")),
    ],
)
def test_one_error_for_a_wrong_dtype(call):
    with pytest.raises(boxen.DtypeError, match='must be built with dtype="float64", but it holds float32') as raised:
        call()
    assert isinstance(raised.value, TypeError) and isinstance(raised.value, ValueError)
    assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args
