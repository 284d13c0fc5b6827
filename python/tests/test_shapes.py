import inspect
import math
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

import boxen
from boxen import Box, Depth, Frustum, Mat4, Plane, Ray, Segment, Sphere, Triangle, Vec3

BOX = Box((-1, 2, 3), (3, 4, 12))
SHAPES = [
    Vec3(0.1, 2, 3),
    BOX,
    Box(),
    Box.everything(),
    Ray((1, 2, 3), (4, 5, 6), 7),
    Segment((1, 2, 3), (4, 5, 6)),
    Plane((1, 2, 3), 4),
    Sphere((1, 2, 3), 4),
    Triangle((1, 2, 3), (4, 5, 6), (7, 8, 9)),
    Frustum([Plane((i, 1, 0), 2) for i in range(6)]),
    Mat4(np.arange(16).reshape(4, 4)),
]


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_repr_reads_back_as_this_shape_and_no_other(shape):
    copy = eval(repr(shape), {**vars(boxen), "inf": math.inf})
    assert [other for other in SHAPES if other == copy] == [shape]
    assert isinstance(shape, Box) or hash(copy) == hash(shape)


def test_members_are_what_was_passed():
    ray, triangle = Ray((1, 2, 3), (4, 5, 6), 7, 8), Triangle((1, 2, 3), (4, 5, 6), (7, 8, 9))
    assert (ray.origin, ray.direction, ray.t_min, ray.t_max) == ((1, 2, 3), (4, 5, 6), 7, 8)
    assert ray.at(2) == (9, 12, 15)
    assert (triangle.a.x, triangle.b.y, triangle.c.z) == (1, 5, 9)
    assert np.array(BOX).tolist() == [[-1, 2, 3], [3, 4, 12]]


def test_box_measures():
    assert (BOX.center(), BOX.size()) == ((1, 3, 7.5), (4, 2, 9))
    assert (BOX.min_size(), BOX.mean_size(), BOX.max_size(), BOX.longest_axis()) == (2, 5, 9, 2)
    assert (BOX.volume(), BOX.surface_area()) == (72, 124)
    assert (BOX.origin_radius(), BOX.origin_radius_squared()) == (13, 169)
    assert (BOX.origin_radius_xy(), BOX.origin_radius_xy_squared()) == (5, 25)
    assert BOX.corners().tolist() == [[x, y, z] for x in (-1, 3) for y in (2, 4) for z in (3, 12)]
    assert boxen.to_string(BOX) == "[(-1, 2, 3), (3, 4, 12)]"
    assert boxen.to_string(BOX, 1).startswith("[(-1.0, 2.0, 3.0)")


def test_ways_to_make_a_box():
    assert Box.from_corners((3, 2, 12), (-1, 4, 3)) == Box.from_center_size((1, 3, 7.5), (4, 2, 9)) == BOX
    assert Box.from_center_size((0, 0, 0), 2) == Box.from_point((0, 0, 0)).expanded(1) == Box([-1] * 3, [1] * 3)


def test_a_participle_copies_and_a_verb_edits():
    box = Box((0, 0, 0), (1, 1, 1))
    copy = box.translated((1, 0, 0)).expanded((0, 1, 0)).merged((0, 0, 5)).merged(BOX)
    assert box == Box((0, 0, 0), (1, 1, 1))
    box.translate((1, 0, 0)).expand((0, 1, 0)).merge((0, 0, 5)).merge(BOX)
    assert box == copy == Box((-1, -1, 0), (3, 4, 12))


@pytest.mark.parametrize("empty", [Box(), Box((1, 0, 0), (0, 1, 1)), Box((math.nan, 0, 0), (1, 1, 1))])
def test_empty_boxes(empty):
    assert empty.is_empty()
    assert empty == Box()
    assert (empty.volume(), empty.merged(BOX), boxen.distance(empty, BOX)) == (0, BOX, math.inf)
    with pytest.raises(ValueError, match="empty box"):
        empty.center()


def test_vector_arithmetic():
    v = Vec3(2, 3, 6)
    assert (v + v, v - (1, 1, 1), (1, 1, 1) - v) == ((4, 6, 12), (1, 2, 5), (-1, -2, -5))
    assert (-v, 2 * v, v / 2) == ((-2, -3, -6), (4, 6, 12), (1, 1.5, 3))
    assert (boxen.length(v), boxen.dot(v, (1, 2, 3)), boxen.normalized((0, -5, 0))) == (7, 26, (0, -1, 0))
    assert list(boxen.cross(v, (1, 5, 7))) == np.cross(v, (1, 5, 7)).tolist()


def test_matrices(random):
    a, b = random.integers(-9, 9, (2, 4, 4))
    assert Mat4.from_row_major(a.ravel()) == Mat4.from_column_major(a.T.ravel()) == Mat4(a)
    assert Mat4(a) @ Mat4(b) == Mat4(a @ b)
    assert Mat4().is_affine()
    assert not Mat4(a).is_affine()


def test_frustums():
    assert Frustum.from_matrix(np.eye(4), Depth.zero_to_one).planes[4] == Plane((0, 0, 1), 0)
    assert Frustum.from_matrix(Mat4(), Depth.minus_one_to_one).planes[4] == Plane((0, 0, 1), 1)
    view = Frustum.perspective((0, 0, 0), (0, 0, -1), (0, 1, 0), math.pi / 2, 2, 1, 10)
    points = [(9, 0, -5), (0, 6, -5), (0, 0, -0.5), (0, 0, -11)]
    assert [boxen.intersects(Box(p, p), view) for p in points] == [True, False, False, False]


def test_every_public_name_has_a_docstring():
    for name in boxen.__all__:
        thing = getattr(boxen, name)
        assert thing.__doc__, name
        for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
            if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property)):
                assert value.__doc__, f"{name}.{member}"


def test_the_package_is_typed_and_knows_its_version():
    assert {"py.typed", "_native.pyi"} <= {path.name for path in Path(boxen.__file__).parent.iterdir()}
    assert boxen.__version__ == version("boxen")
    assert boxen.simd_target().isupper()
