import itertools

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

import boxen
from boxen import Bodies, Box, Capsule, Convex, Mat4, Mesh, OrientedBox, Segment, Sphere, Triangle

UNIT = Box((0, 0, 0), (1, 1, 1))


def box_mesh(low, high, dtype="float64"):
    cube = trimesh.creation.box(bounds=[low, high])
    return Mesh(cube.vertices, cube.faces, dtype)


def reaching_to(x, way):
    """Shapes of every kind that end in the point (x, 0, 0), and lie on that side of it."""
    tip, back = np.array([x, 0, 0]), np.array([x + 2 * way, 0, 0])
    triangle = Triangle(tip, back, back + np.array([0, 1, 0]))
    return [
        *(tip, Segment(tip, back), triangle, Box.from_corners(tip, back + np.array([0, 1, 1]))),
        *(
            Sphere(back, 2),
            Capsule(back, back + np.array([way, 0, 0]), 2),
            Convex([back, back + np.array([0, 0, 1])], 2),
        ),
        OrientedBox(back, [[1, 1, 0], [1, -1, 0], [0, 0, 1]]),
        Mesh([triangle.a, triangle.b, triangle.c], [[0, 1, 2]]),
    ]


def test_any_two_bounded_shapes_meet_just_where_they_touch():
    for gap in (0, 2**-50):
        for a, b in itertools.product(reaching_to(0, -1), reaching_to(gap, 1)):
            assert boxen.intersects(a, b) == boxen.intersects(b, a) == (gap == 0), (a, b)
            if Mesh not in (type(a), type(b)):
                assert np.sign(boxen.separation(a, b).distance) == np.sign(gap), (a, b)


def test_the_depth_is_that_of_qhull(random):
    for _ in range(50):
        a, b = random.normal(size=(2, 30, 3)) + random.normal(size=(2, 1, 3)) / 2 + 1000
        facets = ConvexHull((b[:, None] - a).reshape(-1, 3)).equations
        found = boxen.separation(Convex(a, 0.25), Convex(b))
        assert found.distance == pytest.approx(facets[:, 3].max() - 0.25, abs=1e-10)
        assert np.allclose(found.normal, -facets[facets[:, 3].argmax(), :3])
        assert np.allclose(found.point_b - found.point_a, found.normal * found.distance)


def test_separation_each_broadcasts_arrays_lists_and_single_shapes(random):
    lows = random.normal(size=(3, 1, 3))
    boxes, balls = np.stack([lows, lows + 1], axis=-2), [Sphere(center, 0.5) for center in random.normal(size=(4, 3))]
    found = boxen.separation_each(boxes, balls, threads=2)
    assert found.normal.shape == (3, 4, 3)
    for i, j in np.ndindex(3, 4):
        one = boxen.separation(boxes[i, 0], balls[j])
        assert (found.distance[i, j], tuple(found.point_b[i, j])) == (one.distance, one.point_b)
    points = [[3, 0, 0], [0.5, 0.5, 0.75], [1, 1, 1]]
    for count in (2, 3):
        assert boxen.separation_each(Convex(UNIT), points=points[:count]).distance.tolist() == [2, -0.25, 0][:count]
    assert len(boxen.separation_each(np.zeros((0, 6)), UNIT)) == 0
    with pytest.raises(ValueError, match="must broadcast"):
        boxen.separation_each(balls, balls[:3])


def test_separation_each_reads_eight_corners_as_a_box_on_either_side():
    big, thin = Box((-2, -1, -1), (2, 1, 1)), Box((-4, -0.25, -0.25), (4, 0.25, 0.25))
    assert boxen.separation_each([big.corners()], [thin.corners()]).distance.tolist() == [-1.25]
    with pytest.raises(TypeError, match="either b or points"):
        boxen.separation_each(big, thin, points=[0, 0, 0])


def test_a_container_refuses_a_convex_by_its_class():
    with pytest.raises(TypeError, match="not Convex"):
        boxen.BoxTree([UNIT]).find(Convex(UNIT))


def test_a_convex_is_made_of_points_or_a_shape():
    rounded = Convex(UNIT, 0.5)
    assert len(rounded.points) == 8 and boxen.bounds_of(rounded) == UNIT.expanded(0.5) == boxen.bounds_of([rounded])
    assert Convex(Sphere((1, 2, 3), 1), 2) == Convex([[1, 2, 3]], 3)
    assert boxen.transformed(rounded, Mat4.translation((2, 0, 0))).bounds().min.x == 1.5
    assert len(Convex.cylinder((0, 0, 0), (0, 0, 1), 1, sides=6).points) == 12
    assert boxen.intersects(Box.everything(), rounded)
    for bad in (Convex([]), Convex([[0, 0, np.nan]]), Convex(Sphere((0, 0, 0), 2), -1)):
        assert not boxen.is_valid(bad) and not boxen.intersects(bad, UNIT)
        assert boxen.separation(bad, UNIT).distance == np.inf
    with pytest.raises(ValueError, match="cannot be scaled"):
        boxen.transformed(rounded, Mat4.scaling(2))
    for shape in (boxen.Ray((0, 0, 0), (1, 0, 0)), box_mesh((0, 0, 0), (1, 1, 1))):
        with pytest.raises(TypeError, match=f"b must be a bounded convex shape, not {type(shape).__name__}"):
            boxen.separation(UNIT, shape)


def poses_at(*xs):
    """The first body stays, and the second is moved along x."""
    return np.array([[np.eye(4), Mat4.translation((x, 0, 0))] for x in xs])


def test_bodies_give_results_of_the_leading_shape(dtype):
    bodies = Bodies([box_mesh((-4, -4, -4), (4, 4, 4), dtype), Sphere((0, 0, 0), 1)])
    poses = poses_at(0, 5, 6, 9).reshape(2, 2, 2, 4, 4)
    assert bodies.collides(poses, threads=2).tolist() == [[True, True], [False, False]]
    assert bodies.collides(poses[0, 0]) is True and bodies.collides(np.empty((0, 2, 4, 4))).shape == (0,)
    near = bodies.separations(poses, max_distance=2)
    assert near.distance.dtype == bodies.dtype == dtype
    assert (near.distance.tolist(), near.b.tolist()) == ([[0, 0], [1, np.inf]], [[1, 1], [1, -1]])
    assert (near[1, 0].normal.tolist(), near[1, 0].point_a.tolist()) == ([1, 0, 0], [4, 0, 0])
    assert np.isnan(near.point_a[1, 1]).all()
    assert Bodies([UNIT, UNIT], [(1, 0)], dtype).separations(poses_at(0.75)[0]).distance == -0.25
    assert not Bodies([UNIT, UNIT], []).collides(poses_at(0)[0])


def test_bodies_refuse_what_they_cannot_check():
    bodies, poses = Bodies([UNIT, UNIT]), poses_at(5, 6, np.nan)
    for call in (bodies.collides, bodies.separations):
        with pytest.raises(ValueError, match="body 1 in configuration 2 is not finite"):
            call(poses)
        with pytest.raises(ValueError, match=r"body 1 in configuration 0 is not affine.*transposed"):
            call(poses[:2].swapaxes(-1, -2))
        with pytest.raises(ValueError, match=r"poses must have shape \(\.\.\., 2, 4, 4\), not \(3, 4, 4\)"):
            call(poses[:, 0])
    with pytest.raises(IndexError, match=r"pairs\[1\] is \[0, -1\], but there are 2 shapes"):
        Bodies([UNIT, UNIT], [(0, 1), (0, -1)])
    with pytest.raises(ValueError, match="body 1 is empty"):
        Bodies([UNIT, Box()])
    with pytest.raises(boxen.DtypeError, match=r"shapes\[1\]"):
        Bodies([box_mesh((0, 0, 0), (1, 1, 1), dtype) for dtype in ("float64", "float32")])


def test_a_character_is_pushed_out_and_slides(dtype):
    wall = box_mesh((0.3, -5, -5), (1, 5, 5), dtype)
    scene = boxen.Scene(dtype)
    scene.insert(wall)
    for level in (wall, scene):
        assert level.push_out(Capsule((0, 0, 1), (0, 0, 2), 0.5)) == pytest.approx((-0.2, 0, 0))
        displacement, (contact,) = level.move_and_slide(Sphere((-1.2, 0, 0), 0.5), (2, 1, 0))
        assert (*displacement, contact.t) == pytest.approx((1, 1, 0, 0.5), abs=1e-5) and contact.normal == (-1, 0, 0)
        assert level.move_and_slide(Sphere((-1, 0, 0), 0.5), (2, 1, 0), keep=lambda _: False).displacement == (2, 1, 0)


def test_a_bare_segment_slides_onto_a_triangle_in_its_plane_but_not_across_one(dtype):
    floor = boxen.Mesh([[0, 0, 0], [4, 0, 0], [0, 4, 0]], [[0, 1, 2]], dtype)
    for low, high in ((0, 0), (0, 1)):
        slide = floor.move_and_slide(boxen.Capsule((-1, 1, low), (-1, 2, high), 0), (2, 0, 0))
        assert (tuple(slide.displacement), len(slide.contacts)) == ((2, 0, 0), 0)
    stopped = floor.move_and_slide(boxen.Capsule((-1, 1, -1), (-1, 2, 1), 0), (2, 0, 0))
    assert 0.999 < stopped.displacement[0] < 1
