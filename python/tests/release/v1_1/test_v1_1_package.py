"""A program written against the package of release 1.1. Never edit it: see tests/release/README.md."""

import math
import multiprocessing
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

import boxen
from boxen import (
    Box,
    Capsule,
    Frustum,
    Grid,
    Interior,
    Mat4,
    Mesh,
    OrientedBox,
    Plane,
    Ray,
    Scene,
    Segment,
    Side,
    Sphere,
    Triangle,
)

INF, NAN = math.inf, math.nan
CUBE = Box((0, 0, 0), (2, 2, 2))
ROW = [[0, 0, 0, 1, 1, 1], [1, 0, 0, 2, 1, 1], [5, 0, 0, 6, 1, 1]]
# The points with |x| + |y| <= 2 and |z| <= 1.
AXES = [[1, 1, 0], [-1, 1, 0], [0, 0, 1]]
DIAMOND = OrientedBox((0, 0, 0), AXES)
# A wedge whose faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
VERTICES = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
SLOPE = [3**-0.5] * 3
DOWN = (0, 0, -1)

each_dtype = pytest.mark.parametrize("real", ["float64", "float32"])
each_container = pytest.mark.parametrize("kind", [boxen.BoxTree, boxen.BoxArray])


def check(array, dtype, values):
    expected = np.array(values, dtype)
    assert isinstance(array, np.ndarray)
    assert (array.dtype, array.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(array.astype(float), expected.astype(float), rtol=1e-6, atol=1e-6)


def about(values):
    return pytest.approx(values, rel=1e-6, abs=1e-6)


def raises(error, call, *arguments, **keywords):
    with pytest.raises(error):
        call(*arguments, **keywords)


def stack_of_two(real):
    """A wedge, and another 10 above it."""
    mesh, scene = Mesh(VERTICES, FACES, real), Scene(dtype=real)
    assert (scene.insert(mesh), scene.insert(mesh, Mat4.translation((0, 0, 10)))) == (0, 1)
    return scene


def test_example_one_box():
    box = Box((0, 0, 0), (2, 2, 2))
    assert box.center() == (1, 1, 1) and box.volume() == 8
    assert boxen.intersects(box, Sphere((5, 6, 1), 5))  # it touches one edge
    assert boxen.classify(box, Plane((0, 0, 1), -3)) is Side.negative

    hit = boxen.entrance(box, Ray((-1, 1, 1), (1, 0, 0)))
    assert (hit.t, hit.point, hit.normal) == (1, (0, 1, 1), (-1, 0, 0))
    assert boxen.bounds_of([[0, 5, 1], [3, -1, 2]]) == Box((0, -1, 1), (3, 5, 2))


def test_example_arrays_of_boxes():
    truth = [OrientedBox.from_center_size((x, 0, 0), (4, 2, 1)) for x in (0, 10)]
    detected = boxen.transformed_each(truth, Mat4.translation((1, 0, 0)))
    assert np.allclose(boxen.iou_matrix(detected, truth), [[0.6, 0], [0, 0.6]])

    cloud = np.array([[0, 0, 0], [11, 1, 0], [5, 0, 0]])
    assert boxen.contains_each(detected[:, None], points=cloud).sum(axis=1).tolist() == [1, 1]


def test_example_many_boxes():
    tree = boxen.BoxTree([[0, 0, 0, 1, 1, 1], [1, 0, 0, 2, 1, 1], [5, 0, 0, 6, 1, 1]])

    hits = tree.first_hits((3, 0.5, 0.5), [[1, 0, 0], [-1, 0, 0], [0, 1, 0]])  # one origin, three directions
    assert hits.index.tolist() == [2, 1, -1] and hits.t.tolist() == [2, 1, np.inf]

    indices, offsets = tree.find_spheres([[1, 0, 0], [9, 9, 9], [7, 0, 0]], 1)
    assert [indices[a:b].tolist() for a, b in pairwise(offsets)] == [[0, 1], [], [2]]

    distances, indices = tree.nearest([[4, 0, 0]], k=4)
    assert distances.tolist() == [[1, 2, 3, np.inf]] and indices.tolist() == [[2, 1, 0, -1]]

    assert tree.pairs().tolist() == [[0, 1]]
    tree.update(2, boxen.Box((2, 0, 0), (3, 1, 1)))
    assert tree.pairs().tolist() == [[0, 1], [1, 2]]


def test_example_meshes_and_voxels():
    vertices = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
    mesh = boxen.Mesh(vertices, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])

    hits = mesh.first_hits([[1, 1, 9], [9, 9, 9]], (0, 0, -1))  # also has .u and .v
    assert hits.index.tolist() == [3, -1] and hits.t[0] == 7
    assert mesh.contains([[1, 1, 1], [1, 1, 2], [1, 1, 3]]).tolist() == [True, True, False]
    assert mesh.signed_distance([[1, 1, 0.25], [1, 1, -2]]).tolist() == [-0.25, 2]
    assert mesh.nearest([1, 1, -2]).point.tolist() == [1, 1, 0]

    voxels = boxen.voxelize(mesh, resolution=4, solid=True)
    assert voxels.array.shape == (4, 4, 4) and voxels.array[0, 0, 0] and not voxels.array[3, 3, 3]
    assert voxels.grid.cell(1, 0, 0) == boxen.Box((1, 0, 0), (2, 1, 1))


def test_example_other_processes():
    tree = boxen.BoxTree([[i, 0, 0, i + 1, 1, 1] for i in range(100)])
    origins = np.array([[i + 0.5, 0.5, 9] for i in range(100)])
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        parts = pool.map(partial(tree.first_hits, directions=(0, 0, -1)), np.array_split(origins, 4))
    assert np.concatenate([part.index for part in parts]).tolist() == list(range(100))


def test_example_ray_tracing():
    ground_and_roof = [[-9, -9, 0], [9, -9, 0.1], [0, 9, 0.3], [0, 0, 2], [2, 0, 2], [0, 2, 2]]
    mesh = boxen.Mesh(ground_and_roof, [[0, 1, 2], [3, 4, 5]], dtype="float32")

    x, y = np.meshgrid(np.linspace(-3, 3, 80), np.linspace(-3, 3, 60))
    seen = mesh.first_hits(np.stack([x, y, np.full_like(x, 5)], axis=-1), (0, 0, -1), threads=0)
    in_shadow = mesh.any_hits(seen.point, (1.2, 0.3, 1), leaving=seen.index)
    assert seen.t.shape == in_shadow.shape == (60, 80)
    assert 0.04 < in_shadow.mean() < 0.07  # the roof's area of 2, of 36


def test_example_signed_distance_field():
    mesh = boxen.Mesh([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    points = np.stack(np.meshgrid(*[np.arange(-1, 5, 0.5)] * 3, indexing="ij"), axis=-1)
    field = mesh.signed_distance(points, threads=0)
    assert field.shape == (12, 12, 12) and field[3, 3, 3] == -0.5 and field[0, 3, 3] == 1


def test_example_clashes():
    part = boxen.Mesh([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    scene = boxen.Scene()
    for x in (0, 4, 7, 11.02):
        scene.insert(part, Mat4.translation((x, 0, 0)))

    clashes = scene.clashes(clearance=0.05)
    assert clashes.kind.tolist() == ["touch", "overlap", "close"]
    deep = clashes[clashes.depth > 0.001]
    assert (deep.a.tolist(), deep.b.tolist()) == ([1], [2])


def test_every_name_is_exported():
    names = """Capsule Clashes Gap Interior MeshContact MeshPoints OrientedBox Scene SceneContact SceneHit SceneHits
        ScenePoints closest_points contains_each distance_each intersects_each iou iou_each iou_matrix
        transformed_each"""
    assert set(names.split()) <= set(boxen.__all__)
    assert tuple(map(int, boxen.__version__.split(".")[:2])) >= (1, 1)


def test_shapes():
    p, q = (1, 2, 3), (4, 5, 6)
    capsule = Capsule(p, q, 1)
    assert (capsule.a, capsule.b, capsule.radius) == (p, q, 1) and capsule == Capsule(a=p, b=q, radius=1)
    assert DIAMOND.center == (0, 0, 0) and DIAMOND.half_axes == ((1, 1, 0), (-1, 1, 0), (0, 0, 1))
    assert len({capsule, Capsule(p, q, 1), DIAMOND, OrientedBox(center=(0, 0, 0), half_axes=AXES)}) == 2
    check(np.asarray(DIAMOND), "float64", [[0, 0, 0], *AXES])
    assert Interior(CUBE).box == CUBE and Interior(box=CUBE) == Interior(CUBE)
    raises(AttributeError, setattr, capsule, "radius", 2)
    assert boxen.is_valid(capsule) and boxen.is_valid(DIAMOND) and not boxen.is_valid(Capsule(p, q, -1))
    assert boxen.bounds_of(capsule) == Box((0, 1, 2), (5, 6, 7))
    assert boxen.bounds_of(DIAMOND) == Box((-2, -2, -1), (2, 2, 1))

    upright = OrientedBox((1, 1, 1), np.eye(3))
    assert OrientedBox.from_box(CUBE) == OrientedBox.from_center_size((1, 1, 1), 2) == upright
    doubled = OrientedBox((2, 2, 2), 2 * np.eye(3))
    assert OrientedBox.from_box(CUBE, Mat4.scaling(2)) == OrientedBox.from_box(CUBE, matrix=np.diag([2, 2, 2, 1]))
    assert OrientedBox.from_box(CUBE, Mat4.scaling(2)) == boxen.transformed(upright, Mat4.scaling(2)) == doubled
    quarter = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    turned = OrientedBox(p, [[0, 2, 0], [-1, 0, 0], [0, 0, 3]])
    assert OrientedBox.from_center_size(p, (4, 2, 6), quarter) == turned
    assert OrientedBox.from_center_size(center=p, size=(4, 2, 6), rotation=quarter) == turned


def test_matrices():
    p = (1, 2, 3)
    assert boxen.transformed(p, Mat4.translation((1, 0, -1))) == (2, 2, 2)
    assert boxen.transformed(p, Mat4.scaling((2, 3, -1))) == (2, 6, -3) and Mat4.scaling(2) == Mat4.scaling((2, 2, 2))
    for turn in (
        Mat4.rotation((0, 0, 5), math.pi / 2),
        Mat4.rotation(axis=(0, 0, 1), radians=math.pi / 2),
        Mat4.from_quaternion(1, 0, 0, 1),
        Mat4.from_quaternion(w=2, x=0, y=0, z=2),
    ):
        assert boxen.transformed(p, turn) == about((-2, 1, 3))
    assert boxen.transformed((3, 6, 9), (Mat4.translation(p) @ Mat4.scaling(2)).inverse()) == about(p)
    assert Mat4.scaling((1, 0, 1)).inverse() is None
    raises(ValueError, Mat4.rotation, (0, 0, 0), 1)


def test_triangles():
    sheet = Triangle((0, 0, 0), (4, 0, 0), (0, 4, 0))
    for meeting, missing in [
        ((2, 2, 0), (1, 1, 1)),
        (Ray((-1, 1, 0), (1, 0, 0)), Ray((1, 1, 1), (0, 0, 1))),
        (Segment((1, 1, 0), (1, 1, 1)), Segment((1, 1, 1), (1, 1, 2))),
        (Plane((1, 0, 0), -4), Plane((1, 0, 0), -5)),
        (Sphere((-3, -4, 0), 5), Sphere((-3, -4, 0), 4.5)),
        (Capsule((-9, 1, 2), (9, 1, 2), 2), Capsule((-9, 1, 2), (9, 1, 2), 1.5)),
        (Triangle((2, 2, 0), (5, 5, 1), (5, 5, -1)), Triangle((3, 2, 0), (5, 5, 1), (5, 5, -1))),
        (OrientedBox((6, 0, 1), AXES), OrientedBox((4, 3, 0), AXES)),
        [Frustum.perspective((1, 1, 5), (1, 1, 0), (0, 1, 0), 1, 1, 1, z_far) for z_far in (10, 4)],
    ]:
        assert boxen.intersects(sheet, meeting) is True and boxen.intersects(sheet, missing) is False
    assert boxen.closest_point(sheet, (3, 3, 1)) == about((2, 2, 0)) and boxen.distance(sheet, (-3, -4, 0)) == about(5)


def test_oriented_boxes_and_capsules():
    assert boxen.contains(DIAMOND, (1, 1, 1)) is True and boxen.intersects(DIAMOND, (2, 1, 0)) is False
    assert boxen.intersects(Box((1, 1, 0), (3, 3, 1)), DIAMOND)
    assert not boxen.intersects(Box((1.5, 1, 0), (3, 3, 1)), DIAMOND)
    assert boxen.intersects(DIAMOND, OrientedBox((2, 2, 0), AXES))
    assert not boxen.intersects(DIAMOND, OrientedBox((3, 2, 0), AXES))
    for line in (Ray((5, 1, 0), (-8, 0, 0)), Segment((5, 1, 0), (-3, 1, 0))):
        hit = boxen.entrance(DIAMOND, line)
        assert (hit.t, *hit.point, *hit.normal) == about((0.5, 1, 1, 0, 0.5**0.5, 0.5**0.5, 0))
        assert boxen.intersects(DIAMOND, line) and boxen.entrance(OrientedBox((0, 0, 2), AXES), line) is None
    assert boxen.distance(CUBE.translated((5, 0, 0)), DIAMOND) == about(3)
    assert boxen.distance(DIAMOND, OrientedBox((7, 0, 6), AXES)) == about(5)

    post = partial(Capsule, (5, 6, -9), (5, 6, 9))
    assert boxen.intersects(CUBE, post(5)) and not boxen.intersects(CUBE, post(4.5))
    assert boxen.distance(CUBE, post(1)) == about(4)
    assert boxen.iou(CUBE, CUBE.translated((0.5, 0, 0))) == about(0.6) and boxen.iou(a=DIAMOND, b=DIAMOND) == 1
    assert boxen.iou(DIAMOND, OrientedBox.from_box(boxen.bounds_of(DIAMOND))) == about(0.5)


def test_arrays_of_boxes():
    nested = np.reshape(ROW, (3, 2, 3))
    check(boxen.intersects_each(ROW, CUBE), bool, [True, True, False])
    check(boxen.intersects_each(nested, Sphere((3, 0, 0), 1)), bool, [False, True, False])
    check(boxen.intersects_each(nested[:, None], nested), bool, [[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    check(boxen.intersects_each(ROW, points=(1, 0, 0)), bool, [True, True, False])
    check(boxen.contains_each(CUBE, ROW), bool, [True, True, False])
    check(boxen.contains_each(DIAMOND, points=[[1, 1, 1], [2, 1, 0]]), bool, [True, False])
    check(boxen.contains_each(ROW, [[0, 0, 0], [0, 0, 0], [6, 1, 1]]), bool, [True, False, True])
    check(boxen.distance_each(np.float32(ROW), DIAMOND), "float64", [0, 0, 3])
    check(boxen.distance_each(CUBE, points=[[5, 6, 1], [1, 1, 1]]), "float64", [5, 0])
    check(boxen.iou_each(ROW, CUBE), "float64", [0.125, 0.125, 0])
    check(boxen.iou_each([DIAMOND, OrientedBox((2, 2, 0), AXES)], DIAMOND), "float64", [1, 0])
    check(boxen.iou_matrix(a=ROW, b=[ROW[0], [0, 0, 0, 2, 1, 1]]), "float64", [[1, 0.5], [0, 0.5], [0, 0]])
    check(boxen.transformed_each(nested, Mat4.scaling(2)), "float64", 2 * nested)
    moves = [np.eye(4), np.asarray(Mat4.translation((1, 2, 3)))]
    check(boxen.transformed_each(DIAMOND, moves), "float64", [[[0, 0, 0], *AXES], [[1, 2, 3], *AXES]])


@each_dtype
@each_container
def test_containers(kind, real):
    boxes = kind(ROW, real)
    for shape, found in [
        (Interior(boxes[1]), [1]),
        (Capsule((3, 0, 0), (4, 0, 0), 1), [1, 2]),
        (OrientedBox((4, 0, 0), AXES), [1, 2]),
    ]:
        check(boxes.find(shape), "int64", found)
        assert boxes.count(shape) == boxes.mask(shape).sum() == len(found) and boxes.any(shape)
    assert boxes.any((1, 0, 0), keep=lambda i: i == 1) is True and boxes.any((1, 0, 0), lambda i: i == 2) is False
    distances, indices = boxes.nearest([[4, 0, 0]], k=3, keep=lambda i: i != 1)
    check(distances, real, [[1, 3, INF]])
    check(indices, "int64", [[2, 0, -1]])
    assert boxes.first_hit_with(Ray((-1, 0, 0), (1, 0, 0)), lambda i, line: i == 2) == boxen.ItemHit(2, 6)
    for indices, offsets in [
        boxes.find_points([[1, 0, 0], [9, 9, 9], [6, 1, 1]]),
        boxes.find_points(points=[[1, 0, 0], [9, 9, 9], [6, 1, 1]], threads=0),
    ]:
        check(indices, "int64", [0, 1, 2])
        check(offsets, "int64", [0, 2, 2, 3])

    other = kind([[2, 0, 0, 5.5, 1, 1]], real)
    check(boxes.interior_pairs(), "int64", np.empty((0, 2)))
    check(boxes.interior_pairs(other), "int64", [[2, 0]])
    check(other.interior_pairs(other=boxes, threads=2), "int64", [[0, 2]])
    boxes.reserve(100)
    boxes.remove(1)
    boxes.shrink_to_fit()
    assert len(boxes) == 3 and boxes.is_removed(1) and boxes.insert([5.5, 0, 0, 7, 1, 1]) == 1
    check(boxes.interior_pairs(threads=0), "int64", [[1, 2]])

    cloud = kind.from_points(VERTICES, dtype=real, threads=2)
    assert isinstance(cloud, kind) and cloud.dtype == real and cloud[3] == Box.from_point((0, 0, 4))
    assert kind.from_points(points=VERTICES[:2]).dtype == "float64"
    assert list(kind([Capsule((1, 1, 1), (1, 1, 1), 1), OrientedBox.from_box(CUBE)], real)) == [CUBE, CUBE]


@each_dtype
@each_container
def test_rays_among_boxes(kind, real):
    boxes = kind(ROW, real)
    start, image = (3, 0.5, 0.5), [[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [-1, 0, 0]]]
    hits = boxes.first_hits(start, image)
    check(hits.index, "int64", [[2, -1], [-1, 1]])
    check(hits[hits.hit].point, real, [[5, 0.5, 0.5], [2, 0.5, 0.5]])
    check(hits[1].t, real, [INF, 1])
    check(boxes.any_hits(start, image), bool, [[True, False], [False, True]])
    blocked = boxes.any_hits(origins=start, directions=image, t_min=0, t_max=[1, 9], threads=2)
    check(blocked, bool, [[False, False], [False, True]])
    hits, offsets = boxes.all_hits_each(start, image)
    check(offsets, "int64", [0, 1, 1, 1, 3])
    check(hits[offsets[3] : offsets[4]].index, "int64", [1, 0])
    check(hits.t, real, [2, 1, 2])
    hits, offsets = boxes.all_hits_each(origins=start, directions=image, t_min=0, t_max=1.5, threads=0)
    check(hits.index, "int64", [1])


@each_dtype
def test_rays_on_a_mesh(real):
    mesh = Mesh(VERTICES, FACES, real)
    down, by_an_edge = Ray((0.5, 2, 9), DOWN), Ray((2, -1, -1), (0, 1, 1))
    assert mesh.first_hit(down, lambda hit: hit.normal.z < 0).index == 0
    assert mesh.first_hit(line=down, keep=lambda hit: hit.t > 10) is None
    assert mesh.any(down, lambda hit: hit.index == 0) is True and mesh.any(down, keep=lambda hit: False) is False
    assert mesh.any(down, keep=lambda hit: hit.index == 3) is True
    assert (len(mesh.all_hits(by_an_edge)), len(mesh.crossings(by_an_edge))) == (3, 2)
    assert mesh.crossings(line=down) == mesh.all_hits(down)
    top = mesh.first_hit(down)
    assert not mesh.any(mesh.ray_from(top.index, top.point, top.normal))
    assert mesh.first_hit(mesh.ray_from(index=3, point=top.point, direction=DOWN)).index == 0

    origins = [[[0.5, 2, 9]], [[9, 9, 9]]]
    hits = mesh.first_hits(origins, DOWN)
    check(hits.u, real, [[0.5], [NAN]])
    check(hits[hits.hit].v, real, [0.375])
    check(mesh.any_hits(origins, DOWN), bool, [[True], [False]])
    check(mesh.any_hits(origins=origins, directions=DOWN, t_min=0, t_max=7, threads=2), bool, [[False], [False]])
    check(mesh.any_hits(hits.point, (0, 0, 1), leaving=hits.index), bool, [[False], [False]])
    check(mesh.first_hits(hits.point, DOWN, leaving=hits.index).index, "int64", [[0], [-1]])
    check(mesh.first_hits([[1, 1, 2]] * 2, DOWN, leaving=[3, -1]).index, "int64", [0, 3])
    check(mesh.all_hits_each(hits.point, DOWN, leaving=hits.index)[0].index, "int64", [0])
    hits, offsets = mesh.all_hits_each(origins, DOWN, threads=0)
    check(hits.t, real, [7.5, 9])
    check(offsets, "int64", [0, 2, 2])
    check(mesh.all_hits_each([by_an_edge.origin], by_an_edge.direction)[1], "int64", [0, 3])
    check(mesh.all_hits_each([by_an_edge.origin], by_an_edge.direction, once=True)[1], "int64", [0, 2])


@each_dtype
def test_shapes_on_a_mesh(real):
    mesh = Mesh(VERTICES, FACES, real)
    for shape, found in [
        ((1, 1, 2), [3]),
        ((1, 1, 1), []),
        (Box((0, 0, 0), (1, 1, 1)), [0, 1, 2]),
        (Sphere((1, 1, -1), 1), [0]),
        (Ray((1, 1, 9), DOWN), [0, 3]),
        (Segment((1, 1, 9), (1, 1, 1)), [3]),
        (Plane((0, 0, 1), -4), [1, 2, 3]),
        (Capsule((1, -1, 1), (2, -1, 1), 1), [1]),
        (OrientedBox.from_box([1, 1, 1, 2, 2, 2]), [3]),
        (Triangle((0, 1, 1), (-1, 1, 1), (-1, 2, 1)), [2]),
        (Frustum.perspective((1, 1, -2), (1, 1, 0), (0, 1, 0), 0.25, 1, 1, 2.5), [0]),
    ]:
        check(mesh.find(shape), "int64", found)
        assert mesh.find(shape=shape).tolist() == found
        assert mesh.count(shape) == len(found) and mesh.any(shape) is bool(found)

    contact = mesh.sweep(Sphere((1, 2, -5), 1), (0, 0, 8))
    assert isinstance(contact, boxen.MeshContact) and contact.index == 0 and 0.4999 < contact.t <= 0.5
    assert (*contact.point, *contact.normal) == about((1, 2, 0, 0, 0, -1))
    assert mesh.sweep(shape=Capsule((1, 1, -1), (1, 1, -3), 1), displacement=(1, 0, 0)) is None


@each_dtype
def test_distance_and_inside(real):
    mesh = Mesh(VERTICES, FACES, real)
    found = mesh.nearest([[1, 2, -3], [1, -9, 1]], max_distance=5, threads=2)
    assert isinstance(found, boxen.MeshPoints) and found == mesh.nearest([[1, 2, -3], [1, -9, 1]], 3)
    check(found.index, "int64", [0, -1])
    check(found.distance, real, [3, INF])
    check(found.point, real, [[1, 2, 0], [NAN] * 3])
    check(found.u, real, [0.5, NAN])
    check(found.v, real, [0.25, NAN])
    check(mesh.nearest(points=[[[1, -9, 1]]]).index, "int64", [[1]])

    points = [[[1, 1, 0.25], [1, 1, -2]]]
    check(mesh.contains(points), bool, [[True, False]])
    check(mesh.signed_distance(points), real, [[-0.25, 2]])
    check(mesh.winding_number(points), "float64", [[1, 0]])
    check(mesh.winding_number(points=points, threads=0), "float64", [[1, 0]])
    assert mesh.signed_distance((1, 1, -2)) == about(2) and mesh.winding_number((1, 1, 1)) == 1

    tent, probes = Mesh(VERTICES, FACES[1:], real), [[0.25, 1, 1], [0.75, 1, -1]]
    check(tent.contains(probes, rule="even_odd"), bool, [True, True])
    check(tent.contains(probes, "winding", threads=2), bool, [True, False])
    check(tent.signed_distance(probes, "even_odd"), real, [-0.25, -1.25])
    check(tent.signed_distance(points=probes, rule="winding", threads=0), real, [-0.25, 1.25])
    raises(ValueError, mesh.contains, probes, rule="no such rule")


@each_dtype
def test_refitting_and_faults(real):
    mesh = Mesh(VERTICES, FACES, real)
    moved = [*VERTICES[:3], [0, 0, 8]]
    for taller in (mesh.refitted(moved), mesh.refitted(vertices=np.array(moved), threads=2)):
        check(taller.vertices, real, moved)
        assert taller.contains((1, 1, 3)) and not mesh.contains((1, 1, 3))
    raises(ValueError, mesh.refitted, moved[:3])

    rim = [[[0, 0, 0], [4, 0, 0]], [[0, 4, 0], [0, 0, 0]], [[4, 0, 0], [0, 4, 0]]]
    check(mesh.boundary_edges(), real, np.empty((0, 2, 3)))
    assert sorted(Mesh(VERTICES, FACES[1:], real).boundary_edges().tolist()) == rim
    assert sorted(Mesh(VERTICES, [[0, 1, 2], *FACES[1:]], real).misoriented_edges().tolist()) == rim
    untidy = Mesh(VERTICES, [[0, 1, 2], [0, 1, 1], [2, 1, 0]], real)
    check(untidy.degenerate_triangles(), "int64", [1])
    check(untidy.duplicate_triangles(), "int64", [2])
    folded = Mesh([*VERTICES[:3], [1, 1, 0]], [[0, 1, 2], [1, 0, 3]], real)
    check(folded.self_intersections(), "int64", [[0, 1]])
    check(mesh.self_intersections(threads=0), "int64", np.empty((0, 2)))


@each_dtype
def test_two_meshes(real):
    mesh = Mesh(VERTICES, FACES, real)
    below = Mesh([[1, 1, -2], [1, 2, -5], [2, 1, -5]], [[0, 1, 2]], real)
    blade = Mesh([[1, 1, -1], [1, 1, 9], [1.5, 1, 9]], [[0, 1, 2]], real)
    assert boxen.intersects(mesh, blade) is True and boxen.intersects(mesh, below) is False
    check(mesh.pairs(blade), "int64", [[0, 0], [3, 0]])
    check(blade.pairs(mesh, threads=2), "int64", [[0, 0], [0, 3]])
    gap = boxen.closest_points(mesh, below)
    assert isinstance(gap, boxen.Gap) and (gap.index_a, gap.index_b) == (0, 0)
    assert (gap.distance, *gap.point_a, *gap.point_b) == about((2, 1, 1, 0, 1, 1, -2))
    assert boxen.closest_points(mesh, below, 3) == gap
    assert boxen.closest_points(a=mesh, b=below, max_distance=1.5) is None


@each_dtype
def test_grids_and_voxels(real):
    grid = Grid(Box((0, 0, 0), (4, 2, 1)), (4, 2, 1), real)
    check(grid.locate([[1, 0.5, 0], [4, 2, 1], [5, 0, 0]]), "int64", [[1, 0, 0], [3, 1, 0], [-1, -1, -1]])
    check(grid.locate(points=[[0, 0, 0]]), "int64", [[0, 0, 0]])
    assert grid.locate((1, 1, 1)) == (1, 1, 0) and grid.locate((5, 0, 0)) is None
    walked = []
    grid.for_each_cell(Segment((2.5, 0.5, 0.5), (0.5, 0.5, 0.5)), lambda i, j, k: walked.append((i, j, k)))
    grid.for_each_cell(line=Ray((9, 1.5, 0.5), (-1, 0, 0)), f=lambda *cell: walked.append(cell) or False)
    assert walked == [(2, 0, 0), (1, 0, 0), (0, 0, 0), (3, 1, 0)]

    voxels = boxen.voxelize([[1, 1, 0], [1.5, 1.5, 1], [4, 0, 0], [9, 9, 9]], grid=grid)
    assert np.argwhere(voxels.array).tolist() == [[1, 1, 0], [3, 0, 0]]
    voxels.set(0, 0, 0)
    voxels.set(1, 1, 0, False)
    voxels.set(i=2, j=1, k=0, on=True)
    assert np.argwhere(voxels.array).tolist() == [[0, 0, 0], [2, 1, 0], [3, 0, 0]] and voxels.count() == 3
    raises(IndexError, voxels.set, 4, 0, 0, True)
    assert boxen.voxelize(VERTICES, resolution=2).count() == boxen.voxelize(VERTICES, cell_size=2).count() == 4

    mesh, tent = Mesh(VERTICES, FACES, real), Mesh(VERTICES, FACES[1:], real)
    for rule in ("even_odd", "winding", "enclosed"):
        solid = boxen.voxelize(mesh, resolution=8, solid=True, rule=rule, threads=2)
        check(solid.array, bool, np.indices((8, 8, 8)).sum(axis=0) <= 8)
    assert boxen.voxelize(tent, resolution=8, solid=True, rule="winding").array[1, 1, 2]
    assert not boxen.voxelize(tent, resolution=8, solid=True, rule="enclosed").array[1, 1, 2]


@each_dtype
def test_contents_of_a_scene(real):
    scene, mesh = stack_of_two(real), Mesh(VERTICES, FACES, real)
    assert (len(scene), scene.size(), scene.dtype, Scene().dtype, Scene(real).dtype) == (2, 2, real, "float64", real)
    assert scene.matrix(0) == Mat4() and scene.matrix(1) == Mat4.translation((0, 0, 10)) and scene.memory_bytes() > 0
    check(scene.mesh(1).vertices, real, VERTICES)
    assert scene.triangle(1, 3) == Triangle((4, 0, 10), (0, 4, 10), (0, 0, 14))
    assert (scene.bounds(), scene.bounds(1)) == (Box((0, 0, 0), (4, 4, 14)), Box((0, 0, 10), (4, 4, 14)))
    scene.remove(0)
    assert scene.is_removed(0) and not scene.is_removed(1) and len(scene) == 2
    raises(IndexError, scene.remove, 0)
    raises(IndexError, scene.mesh, 0)
    raises(IndexError, scene.update, 2, Mat4())
    assert scene.insert(mesh=mesh, matrix=np.diag([-1, 2, 0, 1])) == 0 and scene.bounds(0) == Box((-4, 0, 0), (0, 8, 0))
    scene.update(1, matrix=Mat4.scaling(2))
    assert scene.bounds(1) == Box((0, 0, 0), (8, 8, 8))
    raises(ValueError, scene.insert, mesh, np.ones((4, 4)))


@each_dtype
def test_rays_in_a_scene(real):
    scene, down = stack_of_two(real), Ray((0.5, 2, 19), DOWN)
    hit = scene.first_hit(down)
    assert isinstance(hit, boxen.SceneHit) and (hit.instance, hit.index) == (1, 3)
    assert (hit.t, hit.u, hit.v, *hit.point, *hit.normal) == about((7.5, 0.5, 0.375, 0.5, 2, 11.5, *SLOPE))
    assert [(each.instance, each.index) for each in scene.all_hits(down)] == [(1, 3), (1, 0), (0, 3), (0, 0)]
    assert scene.crossings(down) == scene.all_hits(down)
    assert scene.first_hit(down, keep=lambda each: each.instance == 0).t == about(17.5)
    assert scene.any(down) is True and scene.any(down, keep=lambda each: False) is False
    assert not scene.any(scene.ray_from(hit.instance, hit.index, hit.point, hit.normal))
    assert scene.first_hit(scene.ray_from(instance=1, index=3, point=hit.point, direction=DOWN)).index == 0

    origins = [down.origin, (9, 9, 9)]
    hits = scene.first_hits(origins, DOWN)
    assert isinstance(hits, boxen.SceneHits)
    assert hits == scene.first_hits(origins=origins, directions=DOWN, t_min=0, t_max=INF, threads=0)
    check(hits.hit, bool, [True, False])
    check(hits.instance, "int64", [1, -1])
    check(hits.index, "int64", [3, -1])
    check(hits.t, real, [7.5, INF])
    check(hits.u, real, [0.5, NAN])
    check(hits.v, real, [0.375, NAN])
    check(hits.point, real, [[0.5, 2, 11.5], [NAN] * 3])
    check(hits[hits.hit].normal, real, [SLOPE])
    check(scene.any_hits(origins, DOWN, threads=2), bool, [True, False])
    check(scene.any_hits(hits.point, (0, 0, 1), leaving=(hits.instance, hits.index)), bool, [False, False])
    check(scene.first_hits(hits.point, DOWN, leaving=(hits.instance, hits.index)).index, "int64", [0, -1])
    every, offsets = scene.all_hits_each(origins, DOWN, once=True, threads=0)
    check(every.instance, "int64", [1, 1, 0, 0])
    check(offsets, "int64", [0, 4, 4])


@each_dtype
def test_other_queries_of_a_scene(real):
    scene = stack_of_two(real)
    found = scene.nearest([[1, 2, 7], [1, -9, 1]], max_distance=5, threads=2)
    assert isinstance(found, boxen.ScenePoints)
    check(found.instance, "int64", [1, -1])
    check(found.index, "int64", [0, -1])
    check(found.distance, real, [3, INF])
    check(found.point, real, [[1, 2, 10], [NAN] * 3])
    contact = scene.sweep(Sphere((1, 2, 7), 1), (0, 0, 8))
    assert isinstance(contact, boxen.SceneContact) and (contact.instance, contact.index) == (1, 0)
    assert 0.2499 < contact.t <= 0.25 and (*contact.point, *contact.normal) == about((1, 2, 10, 0, 0, -1))
    assert scene.sweep(shape=Capsule((1, 1, -9), (1, 1, -1), 1), displacement=(1, 0, 0)) is None
    for shape, instances in [((1, 1, 12), [1]), ((1, 1, 11), []), (Sphere((0, 0, 7), 3), [0, 1]), (CUBE, [0])]:
        check(scene.find(shape), "int64", instances)
        assert scene.count(shape) == len(instances) and scene.any(shape) is bool(instances)

    gap = scene.closest_points(0, 1)
    assert (gap.index_a, gap.index_b, gap.distance, *gap.point_a, *gap.point_b) == about((1, 0, 6, 0, 0, 4, 0, 0, 10))
    assert scene.closest_points(0, 1, 7) == gap and scene.closest_points(i=0, j=1, max_distance=5) is None
    assert scene.intersects(0, 1) is False
    scene.update(1, Mat4.translation((-1, -1, 4)))  # its base rests on the other's tip
    assert scene.intersects(i=0, j=1) is True
    check(scene.pairs(0, 1), "int64", [[1, 0], [2, 0], [3, 0]])
    check(scene.pairs(i=1, j=0, threads=2), "int64", [[0, 1], [0, 2], [0, 3]])


@each_dtype
def test_clashes(real):
    part, scene = Mesh(VERTICES, FACES, real), Scene(real)
    assert len(scene.clashes()) == 0
    for x in (0, 4, 7, 11.5):
        scene.insert(part, Mat4.translation((x, 0, 0)))
    clashes = scene.clashes(1)
    assert isinstance(clashes, boxen.Clashes) and clashes == scene.clashes(clearance=1, threads=2)
    assert clashes.kind.tolist() == ["touch", "overlap", "close"]
    check(clashes.a, "int64", [0, 1, 2])
    check(clashes.b, "int64", [1, 2, 3])
    check(clashes.distance, real, [0, 0, 0.5])
    check(clashes.depth > 0, bool, [False, True, False])
    others = clashes[clashes.kind != "overlap"]
    check(others.point_a, real, [[4, 0, 0], [11, 0, 0]])
    check(others.point_b, real, [[4, 0, 0], [11.5, 0, 0]])
    assert scene.clashes().kind.tolist() == ["touch", "overlap"]
    raises(ValueError, scene.clashes, -1)
