"""Oriented boxes, capsules and triangles, and the functions for arrays."""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.transform import Rotation

import boxen
from boxen import Box, Capsule, Mat4, OrientedBox, Plane, Ray, Segment, Sphere, Triangle
from samples import OCTAHEDRON_FACES, OCTAHEDRON_VERTICES, lattice_boxes

DIAMOND = OrientedBox((0, 0, 0), [(1, 1, 0), (-1, 1, 0), (0, 0, 1)])  # |x| + |y| <= 2


def oriented_boxes(random, count):
    return np.concatenate([random.uniform(-2, 2, (count, 1, 3)), random.uniform(-1, 1, (count, 3, 3))], axis=1)


def test_oriented_boxes_meet_as_a_linear_program_says(random):
    a, b = oriented_boxes(random, 60), oriented_boxes(random, 60)
    solved = [
        linprog(np.zeros(6), A_eq=np.vstack([p[1:], q[1:]]).T, b_eq=p[0] - q[0], bounds=(-1, 1)).success
        for p, q in zip(a, b, strict=True)
    ]
    assert 10 < sum(solved) < 50
    assert boxen.intersects_each(a, b).tolist() == solved
    assert (boxen.distance_each(a, b) == 0).tolist() == solved
    assert (boxen.iou_each(a, b) > 0).tolist() == solved


def test_one_oriented_box():
    assert boxen.contains(DIAMOND, (1, 1, 1))
    assert not boxen.intersects(DIAMOND, (1, math.nextafter(1, 2), 1))
    assert boxen.intersects(DIAMOND, Box((1, 1, 0), (2, 2, 1)))
    assert boxen.entrance(DIAMOND, Ray((5, 1, 0), (-2, 0, 0))).t == 2
    assert boxen.distance(DIAMOND, (5, 0, 0)) == boxen.distance([5, 0, 0, 6, 1, 1], DIAMOND) == 3
    assert boxen.bounds_of(DIAMOND) == Box((-2, -2, -1), (2, 2, 1))
    assert boxen.iou(DIAMOND, OrientedBox.from_box(boxen.bounds_of(DIAMOND))) == pytest.approx(0.5, abs=1e-12)
    assert eval(repr(DIAMOND), vars(boxen)) == DIAMOND
    with pytest.raises(TypeError, match="OrientedBox and Plane"):
        boxen.intersects(DIAMOND, boxen.Plane((0, 0, 1)))


def test_ways_to_make_an_oriented_box():
    turn = Mat4.from_quaternion(1, 0, 0, 1)
    expected = OrientedBox((1, 2, 3), [(0, 1, 0), (-2, 0, 0), (0, 0, 3)])
    assert OrientedBox.from_center_size((1, 2, 3), (2, 4, 6), turn) == expected
    assert OrientedBox.from_center_size((1, 2, 3), (2, 4, 6), np.array(turn)[:3, :3]) == expected
    assert OrientedBox.from_box([-1, -2, -3, 1, 2, 3], Mat4.translation((1, 2, 3)) @ turn) == expected
    assert boxen.transformed(OrientedBox.from_center_size((2, -1, 3), (2, 4, 6)), turn) == expected
    with pytest.raises(ValueError, match="size must not be negative"):
        OrientedBox.from_center_size((0, 0, 0), -1)


def test_matrices_turn_as_scipy_does(random):
    axis = random.normal(size=3)
    expected = Rotation.from_rotvec(axis / np.linalg.norm(axis) * 0.7)
    x, y, z, w = expected.as_quat()
    for turn in (Mat4.rotation(axis, 0.7), Mat4.from_quaternion(3 * w, 3 * x, 3 * y, 3 * z)):
        assert np.allclose(np.array(turn)[:3, :3], expected.as_matrix(), rtol=0, atol=1e-15)
    assert (Mat4.translation((1, 2, 3)) @ Mat4.scaling(2)).inverse() == Mat4.scaling(0.5) @ Mat4.translation(
        (-1, -2, -3)
    )
    assert Mat4.scaling((1, 0, 1)).inverse() is None
    with pytest.raises(ValueError, match="axis"):
        Mat4.rotation((0, 0, 0), 1)


def test_a_capsule_touches_and_one_ulp_less_does_not():
    box = Box((0, 1, 0), (2, 2, 1))
    for radius, found in ((1, [0]), (math.nextafter(1, 0), [])):
        capsule = Capsule((1, 0, 0), (1, 0, 5), radius)
        assert boxen.intersects(box, capsule) == bool(found)
        assert boxen.BoxTree([box]).find(capsule).tolist() == boxen.BoxArray([box]).find(capsule).tolist() == found
        assert boxen.distance(box, capsule) == 1 - radius


@pytest.mark.parametrize(
    ("shape", "count"),
    [
        ((4, 0, 0), 4),
        ([2, 2, 0, 3, 3, 1], 2),
        (Plane((0, 0, 1), -4), 4),
        (Sphere((0, 0, 0), 2.3), 0),
        (Sphere((0, 0, 0), 2.31), 8),
        (Capsule((5, -9, 0), (5, 9, 0), 1), 4),
        (Segment((0, 0, 0), (9, 9, 9)), 1),
        (Triangle((4, 0, 0), (0, 4, 0), (9, 9, 0)), 6),
        (OrientedBox((3, 3, 0), DIAMOND.half_axes), 2),
    ],
)
def test_a_mesh_finds_the_triangles_that_intersect(shape, count, dtype):
    mesh = boxen.Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype)
    assert mesh.find(shape).tolist() == [i for i in range(8) if boxen.intersects(mesh.triangle(i), shape)]
    assert (mesh.count(shape), mesh.any(shape)) == (count, count > 0)


def test_a_ball_stops_short_of_a_mesh(dtype):
    mesh = boxen.Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype)
    contact = mesh.sweep(Sphere((9, 0, 0), 1), (-8, 0, 0))
    assert 0.49999 < contact.t < 0.5
    assert (contact.point, contact.normal) == ((4, 0, 0), (1, 0, 0))
    assert mesh.sweep(Capsule((5, 0, 0), (9, 0, 0), 1), (0, 0, 1)) is None
    with pytest.raises(TypeError, match="a Sphere or a Capsule"):
        mesh.sweep(Box((0, 0, 0), (1, 1, 1)), (1, 0, 0))


@pytest.mark.parametrize("box", [[1, 0, 0, 2, 1, 1], [[1, 0, 0], [2, 1, 1]]])
def test_a_box_may_be_its_numbers(box):
    assert boxen.intersects([0, 0, 0, 1, 1, 1], box)
    assert boxen.contains([0, 0, 0, 2, 1, 1], box)
    assert not boxen.contains([0, 0, 0, 1, 1, 1], box)
    assert boxen.is_valid(box)
    assert boxen.transformed(box, Mat4.scaling(2)) == Box((2, 0, 0), (4, 2, 2))
    assert boxen.BoxTree([[0, 0, 0, 1, 1, 1], [3, 0, 0, 4, 1, 1]]).find(box).tolist() == [0]


def test_arrays_of_boxes_agree_with_numpy(random):
    a, b = lattice_boxes(random, 70)[:, None], lattice_boxes(random, 90)
    overlap = np.minimum(a[..., 3:], b[:, 3:]) - np.maximum(a[..., :3], b[:, :3])
    common = overlap.clip(0).prod(axis=-1)
    joint = (a[..., 3:] - a[..., :3]).prod(axis=-1) + (b[:, 3:] - b[:, :3]).prod(axis=-1) - common
    assert np.array_equal(boxen.intersects_each(a, b.reshape(-1, 2, 3)), (overlap >= 0).all(axis=-1))
    assert np.array_equal(boxen.contains_each(a, b), (overlap == b[:, 3:] - b[:, :3]).all(axis=-1))
    assert np.array_equal(boxen.distance_each(a, b), np.linalg.norm(overlap.clip(None, 0), axis=-1))
    assert np.array_equal(boxen.iou_each(a, b), common / np.maximum(joint, 1))
    assert np.array_equal(boxen.iou_matrix(a[:, 0].astype(np.float32), b), common / np.maximum(joint, 1))
    assert boxen.iou_matrix([], b).shape == (0, 90)
    assert boxen.iou_each(b[0], b[0]).shape == ()


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5])
def test_any_number_of_points(count):
    points = np.arange(count)[:, None] * [1.0, 0, 0]
    inside = [x <= 2 for x in range(count)]
    assert boxen.contains_each([0, 0, 0, 2, 2, 2], points=points).tolist() == inside
    assert boxen.contains_each(DIAMOND, points).tolist() == inside
    assert boxen.distance_each(DIAMOND, points=points).tolist() == [max(0, x - 2) for x in range(count)]


def test_arrays_give_what_single_calls_do(random):
    boxes, turned = lattice_boxes(random, 5), oriented_boxes(random, 5)
    shapes = [OrientedBox(row[0], row[1:]) for row in turned]
    matrices = np.array([Mat4.translation(v) @ Mat4.rotation(v, 1) for v in random.normal(size=(5, 3))])
    assert boxen.iou_matrix(shapes, turned).tolist() == [[boxen.iou(p, q) for q in shapes] for p in shapes]
    assert boxen.distance_each(turned, boxes).tolist() == list(map(boxen.distance, boxes, shapes))
    ball = Sphere((0, 0, 0), 3)
    assert boxen.intersects_each(boxes, ball).tolist() == [boxen.intersects(box, ball) for box in boxes]
    images = boxen.transformed_each(boxes, matrices)
    assert np.array_equal(images, np.reshape(list(map(boxen.transformed, boxes, matrices)), (5, 6)))
    assert np.array_equal(
        boxen.transformed_each(turned, matrices[0]), [boxen.transformed(s, matrices[0]) for s in shapes]
    )


def test_arrays_that_do_not_fit_are_named():
    with pytest.raises(ValueError, match=r"a and b must broadcast, but they hold \(3,\) and \(5,\)"):
        boxen.iou_each(np.zeros((3, 6)), np.zeros((5, 6)))
    with pytest.raises(ValueError, match=r"b must have shape .*not \(3, 5\)"):
        boxen.iou_matrix(np.zeros((3, 6)), np.zeros((3, 5)))
    with pytest.raises(TypeError, match="Box and OrientedBox"):
        boxen.iou_each(np.zeros((3, 6)), np.zeros((3, 4, 3)))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("--capsule 5 -9 0 5 9 0 1", "capsule meets 4"),
        ("--oriented-box 3 3 0 1 1 0 -1 1 0 0 0 1", "oriented box meets 2"),
        ("--triangle 4 0 0 0 4 0 9 9 0", "triangle meets 6"),
    ],
)
def test_the_command_finds_by_these_shapes(command, query, found):
    lines = [f"v {x} {y} {z}" for x, y, z in OCTAHEDRON_VERTICES] + [
        f"f {a} {b} {c}" for a, b, c in OCTAHEDRON_FACES + 1
    ]
    Path("solid.obj").write_text("\n".join([*lines, ""]))
    assert command.output(f"find solid.obj {query}").endswith(f"the {found} of 8 triangles\n")
