import math
from fractions import Fraction

import numpy as np
import pytest

import boxen
import oracle
from boxen import Box, Containment, Frustum, Plane, Ray, Segment, Side, Sphere, Triangle
from samples import lattice_boxes, lattice_rays

UNIT = Box((0, 0, 0), (1, 1, 1))


@pytest.fixture
def near_ties(random):
    """A box, and three points near its corners. Tenths are not binary fractions, so rounding would decide."""
    return [
        (box * 0.1, (box.reshape(2, 3)[[0, 1, 0]] + random.integers(-3, 4, (3, 3))) * 0.1)
        for box in lattice_boxes(random, 400)
    ]


def assert_agree(answers):
    ours, expected = zip(*answers, strict=True)
    assert ours == expected
    assert len(set(expected)) > 1


def test_rays_are_exact(near_ties):
    assert_agree(
        (boxen.intersects(box, Ray(a, b - a)), oracle.entry_t(box, a, b - a) is not None)
        for box, (a, b, _) in near_ties
    )


def test_spheres_are_exact(near_ties):
    assert_agree(
        (boxen.intersects(box, Sphere(a, radius)), oracle.squared_distance(box, a) <= Fraction(radius) ** 2)
        for box, (a, _, _) in near_ties
        for radius in (0.1, 0.3)
    )


def test_triangles_and_segments_are_exact(near_ties):
    assert_agree((boxen.intersects(box, Triangle(*p)), oracle.triangle_meets_box(p, box)) for box, p in near_ties)
    assert_agree(
        (boxen.intersects(box, Segment(*p[:2])), oracle.triangle_meets_box(p[:2], box)) for box, p in near_ties
    )


def test_planes_are_exact(near_ties):
    def side(box, normal, offset):
        values = oracle.plane_values(oracle.corners(box), normal, offset)
        return Side.negative if max(values) < 0 else Side.positive if min(values) > 0 else Side.crossing

    assert_agree((boxen.classify(box, Plane(a, -a @ b)), side(box, a, -a @ b)) for box, (a, b, _) in near_ties)


def test_entrance_has_the_exact_t(random):
    rays = list(zip(*lattice_rays(random, 30), strict=True))
    assert_agree(
        (getattr(boxen.entrance(box, Ray(*ray)), "t", None), oracle.entry_t(box, *ray))
        for box in lattice_boxes(random, 30)
        for ray in rays
    )


def test_hits_from_inside():
    ray = Ray((0.5, 0.5, 0.25), (0, 0, 1))
    assert boxen.entrance(UNIT, ray) == boxen.Hit(0, (0.5, 0.5, 0.25), (0, 0, 0))
    assert boxen.surface_hit(UNIT, ray) == boxen.Hit(0.75, (0.5, 0.5, 1), (0, 0, 1))
    assert boxen.clip(UNIT, Segment((-1, 0, 0), (3, 0, 0))) == boxen.Interval(0.25, 0.5)
    assert boxen.clip(UNIT, Ray((2, 0, 0), (1, 0, 0))) is None


def test_two_boxes():
    beside, above = UNIT.translated((1, 0, 0)), UNIT.translated((0, 0, 4))
    assert (boxen.intersects(UNIT, beside), boxen.interiors_intersect(UNIT, beside)) == (True, False)
    assert (boxen.intersects(UNIT, above), boxen.intersects_xy(UNIT, above)) == (False, True)
    assert (boxen.contains(UNIT.expanded(1), UNIT), boxen.contains(UNIT, UNIT.expanded(1))) == (True, False)
    assert boxen.intersection(UNIT, beside) == Box((1, 0, 0), (1, 1, 1))
    assert (boxen.distance(UNIT, above), boxen.distance_squared(UNIT, above)) == (3, 9)
    assert boxen.sweep(above, (0, 0, -6), UNIT) == boxen.Contact(0.5, (0, 0, 1), UNIT.translated((0, 0, 1)))
    assert boxen.sweep(beside, (0, 1, 0), UNIT) is None


def test_points():
    assert boxen.contains(UNIT, (1, 1, 1))
    assert not boxen.contains(UNIT, (1, 1, math.nextafter(1, 2)))
    assert (boxen.closest_point(UNIT, (4, 5, 0.5)), boxen.distance(UNIT, (4, 5, 0.5))) == ((1, 1, 0.5), 5)


def test_cheap_tests_only_err_towards_yes():
    corner_ball = Sphere((2, 2, 2), 1)
    assert (boxen.may_intersect(UNIT, corner_ball), boxen.intersects(UNIT, corner_ball)) == (True, False)
    wedge = Frustum([Plane((1, 1, 0), -2), Plane((1, -1, 0), -1)] * 3)
    assert (boxen.may_intersect(UNIT, wedge), boxen.intersects(UNIT, wedge)) == (True, False)
    assert [boxen.classify(UNIT.translated((x, 0, 0)), wedge) for x in (-5, 0, 5)] == list(Containment)
    assert [boxen.intersects_centered((1, 1, 1), Plane((1, 1, 1), d)) for d in (3, 3.5)] == [True, False]


@pytest.mark.parametrize(
    "shape", [(math.nan, 0, 0), Sphere((0, 0, 0), -1), Ray((0, 0, 0), (1, 0, 0), 2, 1), Plane((math.inf, 0, 0))]
)
def test_a_shape_that_is_not_valid_meets_nothing(shape):
    assert not boxen.is_valid(shape)
    assert not boxen.intersects(Box.everything(), shape)


def test_transformed_is_the_smallest_box_around_the_exact_image(random):
    matrix = np.vstack([random.normal(size=(3, 4)), [0, 0, 0, 1]])
    box = (0.1, 0.2, 0.3, 0.7, 0.8, 0.9)
    image = boxen.transformed(Box(box[:3], box[3:]), matrix)
    for axis in range(3):
        values = oracle.plane_values(oracle.corners(box), matrix[axis, :3], matrix[axis, 3])
        assert image.min[axis] <= min(values) < math.nextafter(image.min[axis], math.inf)
        assert image.max[axis] >= max(values) > math.nextafter(image.max[axis], -math.inf)
    assert list(boxen.transformed((0, 0, 0), matrix)) == matrix[:3, 3].tolist()


def test_bounds_of_points(random, dtype):
    points = random.normal(size=(1001, 3)).astype(dtype)
    expected = Box(points.min(axis=0), points.max(axis=0))
    assert boxen.bounds_of(np.vstack([points, np.array([[9, np.nan, 9], [np.inf, 9, 9]], dtype)])) == expected
    assert boxen.bounds_of(points, np.diag([2, 2, 2, 1])) == Box(expected.min * 2, expected.max * 2)
    assert boxen.bounds_of_indexed([3, -1, 7], points) == Box.from_corners(points[3], points[7])
    assert boxen.bounds_of([]) == Box()
    with pytest.raises(IndexError, match="1001"):
        boxen.bounds_of_indexed([1001], points)


def test_bounds_of_shapes():
    assert boxen.bounds_of(Sphere((0.5, 0.5, 0.5), 0.5)) == boxen.bounds_of([[0, 0, 0, 1, 1, 1]]) == UNIT
    assert boxen.bounds_of([Segment((1, 0, 0), (0, 0, 0)), Triangle((0, 1, 0), (0, 0, 1), (0, 0, 0))]) == UNIT
    assert boxen.bounding_sphere(Box((0, 0, 0), (4, 6, 12))) == Sphere((2, 3, 6), 7)
    with pytest.raises(TypeError, match="no bounds"):
        boxen.bounds_of(Plane((1, 0, 0)))
