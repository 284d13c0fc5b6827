"""A program written against the package of release 1.0. Never edit it: see tests/release/README.md."""

import math
import pickle

import numpy as np
import pytest

import boxen
from boxen import Box, Containment, Depth, Frustum, Grid, Mat4, Mesh, Plane, Ray, Segment, Side, Sphere, Triangle, Vec3

INF, NAN = math.inf, math.nan
CUBE = Box((0, 0, 0), (2, 2, 2))
ROW = [[0, 0, 0, 1, 1, 1], [1, 0, 0, 2, 1, 1], [5, 0, 0, 6, 1, 1]]
TURN = [[0, -1, 0, 5], [1, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]]
# A wedge whose faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
VERTICES = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]

each_dtype = pytest.mark.parametrize("real", ["float64", "float32"])
each_container = pytest.mark.parametrize("kind", [boxen.BoxTree, boxen.BoxArray])


def check(array, dtype, values):
    expected = np.array(values, dtype)
    assert isinstance(array, np.ndarray)
    assert (array.dtype, array.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(array.astype(float), expected.astype(float), rtol=1e-6, atol=1e-6)


def raises(error, call, *arguments, **keywords):
    with pytest.raises(error):
        call(*arguments, **keywords)


def test_every_name_is_exported():
    names = """Box BoxArray BoxContact BoxHit BoxTree Contact Containment Depth Frustum Grid Hit Hits Interval ItemHit
        Mat4 Mesh MeshHit MeshHits Plane Ray Segment Side Sphere Triangle Vec3 Voxels bounding_sphere bounds_of
        bounds_of_indexed classify clip closest_point contains cross distance distance_squared dot entrance
        interiors_intersect intersection intersects intersects_centered intersects_xy is_valid length may_intersect
        normalized simd_target surface_hit sweep to_string transformed voxelize"""
    assert set(names.split()) <= set(boxen.__all__)
    assert isinstance(boxen.simd_target(), str) and boxen.simd_target()
    assert int(boxen.__version__.split(".")[0]) >= 1


def test_vectors():
    v = Vec3(2, 3, 6)
    x, y, z = v
    assert (x, y, z) == (v.x, v.y, v.z) == v == Vec3(x=2, y=3, z=6)
    assert isinstance(v, tuple) and isinstance(x, float) and v[2] == 6 and Vec3() == (0, 0, 0)
    one = (1, 1, 1)
    assert (v + one, one + v, v - one, one - v) == ((3, 4, 7), (3, 4, 7), (1, 2, 5), (-1, -2, -5))
    assert (-v, v * 2, 2 * v, v / 2) == ((-2, -3, -6), (4, 6, 12), (4, 6, 12), (1, 1.5, 3))
    assert boxen.dot(v, [1, 2, 0]) == boxen.dot(a=v, b=np.array([1, 2, 0])) == 8
    assert boxen.cross(v, (0, 0, 1)) == boxen.cross(a=v, b=(0, 0, 1)) == (3, -2, 0)
    assert boxen.length(v) == boxen.length(v=(2, 3, 6)) == 7
    assert boxen.normalized((0, 4, 0)) == boxen.normalized(v=(0, 2, 0)) == (0, 1, 0)


def test_shapes():
    p, q = (1, 2, 3), (4, 5, 6)
    ray = Ray(p, q)
    assert (ray.origin, ray.direction, ray.t_min, ray.t_max) == (p, q, 0, INF)
    assert ray.at(2) == ray.at(t=2) == (9, 12, 15)
    assert Ray(p, q, 1, 2) == Ray(origin=p, direction=q, t_min=1, t_max=2) != ray
    assert (Segment(p, q).a, Segment(a=p, b=q).b) == (p, q)
    assert (Triangle(p, q, p).a, Triangle(p, q, p).b, Triangle(a=p, b=p, c=q).c) == (p, q, q)
    assert (Plane(p).offset, Plane(p, 4).offset, Plane(normal=p, offset=4).normal) == (0, 4, p)
    assert (Sphere(p, 4).center, Sphere(center=p, radius=4).radius) == (p, 4)
    assert len({ray, Ray(p, q), Segment(p, q), Sphere(p, 1), Mat4()}) == 4
    raises(TypeError, hash, CUBE)
    raises(AttributeError, setattr, ray, "t_min", 1)
    match ray, CUBE:
        case Ray(origin, _, _, t_max), Box(_, high):
            assert (origin, t_max, high) == (p, INF, (2, 2, 2))
        case _:
            pytest.fail("no match")
    assert all(map(boxen.is_valid, [p, ray, CUBE, Mat4(), Segment(p, p), Plane(p), Triangle(p, p, p)]))
    assert not any(boxen.is_valid(shape=s) for s in [(NAN, 0, 0), Box(), Sphere(p, -1), Ray(p, q, 2, 1)])


def test_one_box():
    box = Box((0, 0, 0), (3, 4, 12))
    assert box == Box(min=[0, 0, 0], max=np.array([3, 4, 12])) == Box.from_corners((3, 0, 12), (0, 4, 0))
    assert box == Box.from_corners(a=box.max, b=box.min) == Box.from_center_size((1.5, 2, 6), (3, 4, 12))
    assert Box.from_center_size(center=(1, 1, 1), size=2) == CUBE
    assert Box.from_point((1, 2, 3)) == Box.from_point(point=(1, 2, 3)) == Box((1, 2, 3), (1, 2, 3))
    assert (box.center(), box.size(), box.longest_axis()) == ((1.5, 2, 6), (3, 4, 12), 2)
    assert (box.min_size(), box.max_size(), box.mean_size()) == pytest.approx((3, 12, 19 / 3))
    assert (box.volume(), box.surface_area(), box.origin_radius(), box.origin_radius_squared()) == (144, 192, 13, 169)
    assert (box.origin_radius_xy(), box.origin_radius_xy_squared()) == (5, 25)
    check(box.corners(), "float64", [(x, y, z) for x in (0, 3) for y in (0, 4) for z in (0, 12)])
    check(np.asarray(box), "float64", [[0, 0, 0], [3, 4, 12]])
    assert box.is_bounded() and not box.is_empty() and Box().is_empty() and not Box.everything().is_bounded()
    assert Box() == Box((1, 0, 0), (0, 0, 0)) == Box((NAN, 0, 0), (1, 1, 1))
    raises(ValueError, Box().center)
    assert boxen.to_string(box) == "[(0, 0, 0), (3, 4, 12)]" and boxen.to_string(Box()) == "[empty]"
    assert boxen.to_string(CUBE, 1) == boxen.to_string(box=CUBE, decimals=1) == "[(0.0, 0.0, 0.0), (2.0, 2.0, 2.0)]"

    assert CUBE.expanded(1) == CUBE.expanded(margin=(1, 1, 1)) == Box((-1, -1, -1), (3, 3, 3))
    assert CUBE.translated((1, 0, 0)) == CUBE.translated(offset=(1, 0, 0)) == Box((1, 0, 0), (3, 2, 2))
    assert CUBE.merged((3, 4, 12)) == CUBE.merged(other=box) == box
    grown = Box()
    assert grown.merge((0, 0, 0)).merge(other=CUBE).expand(1).expand(margin=(1, 0, 0)) is grown
    grown.translate((2, 0, 0)).translate(offset=(0, 1, 1))
    assert grown == Box((0, 0, 0), (6, 4, 4))


def test_yes_or_no():
    meeting = [(2, 2, 2), CUBE, Sphere((5, 6, 1), 5), Plane((0, 0, 1), -2), Triangle((6, 0, 0), (0, 6, 0), (0, 0, 6))]
    missing = [(3, 2, 2), Box(), Sphere((5, 6, 1), 4), Plane((0, 0, 1), -3), Triangle((7, 0, 0), (0, 7, 0), (0, 0, 7))]
    assert all(boxen.intersects(CUBE, shape) is True for shape in [*meeting, Ray((-2, 0, 0), (1, 0, 0))])
    assert all(boxen.intersects(box=CUBE, shape=s) is False for s in [*missing, Segment((-2, 0, 0), (-1, 0, 0))])
    assert boxen.intersects([[0, 0, 0], [1, 1, 1]], CUBE) is True
    above = Box((0, 0, 2), (1, 1, 9))
    assert boxen.intersects_xy(CUBE, above.translated((0, 0, 5))) and not boxen.intersects_xy(a=CUBE, b=Box())
    assert boxen.interiors_intersect(CUBE, CUBE) and not boxen.interiors_intersect(a=CUBE, b=above)
    assert boxen.intersects_centered((1, 1, 1), Plane((1, 1, 1), 3))
    assert not boxen.intersects_centered(half_size=(1, 1, 1), plane=Plane((1, 1, 1), 4))
    assert boxen.may_intersect(CUBE, Sphere((5, 6, 1), 4))
    assert not boxen.may_intersect(box=CUBE, shape=Sphere((5, 6, 1), 3))
    assert boxen.contains(CUBE, (2, 2, 2)) is True and boxen.contains(box=CUBE, other=above) is False
    assert boxen.contains(CUBE, Box())
    sides = [boxen.classify(CUBE, Plane((0, 0, 1), offset)) for offset in (-3, -2, 1)]
    assert sides == [Side.negative, Side.crossing, Side.positive]
    assert boxen.classify(box=Box(), shape=Plane((0, 0, 1))) is Side.none


def test_where():
    ray = Ray((-1, 1, 1), (1, 0, 0))
    hit = boxen.entrance(CUBE, ray)
    assert hit == boxen.Hit(1, (0, 1, 1), (-1, 0, 0)) == boxen.surface_hit(CUBE, ray)
    assert (hit.t, hit.point.y, hit.normal.x) == (1, 1, -1)
    leaving = Segment((1, 1, 1), (5, 1, 1))
    assert boxen.entrance(box=CUBE, line=leaving) == boxen.Hit(t=0, point=(1, 1, 1), normal=(0, 0, 0))
    assert boxen.surface_hit(box=CUBE, line=leaving) == boxen.Hit(0.25, (2, 1, 1), (1, 0, 0))
    assert boxen.clip(CUBE, ray) == boxen.Interval(1, 3)
    assert boxen.clip(box=CUBE, line=leaving) == boxen.Interval(t_enter=0, t_exit=0.25)
    assert [call(Box(), ray) for call in (boxen.clip, boxen.entrance, boxen.surface_hit)] == [None] * 3
    wall = Box((4, 0, 0), (5, 2, 2))
    assert boxen.sweep(CUBE, (8, 0, 0), wall) == boxen.Contact(t=0.25, normal=(-1, 0, 0), box=Box((2, 0, 0), (4, 2, 2)))
    assert boxen.sweep(moving=CUBE, displacement=(0, 8, 0), obstacle=wall) is None
    assert boxen.closest_point(CUBE, (5, 1, -1)) == boxen.closest_point(box=CUBE, point=(5, 1, -1)) == (2, 1, 0)
    assert (boxen.distance(CUBE, (5, 6, 1)), boxen.distance(box=CUBE, other=wall)) == (5, 2)
    assert (boxen.distance_squared(CUBE, (5, 6, 1)), boxen.distance_squared(box=CUBE, other=wall)) == (25, 4)
    assert isinstance(boxen.distance(CUBE, wall), float) and boxen.distance(Box(), wall) == INF


def test_new_shapes():
    points = [[0, 5, 1], [3, -1, 2], [NAN, 9, 9]]
    around, turned = Box((0, -1, 1), (3, 5, 2)), Box((0, 0, 2), (6, 3, 4))
    assert boxen.bounds_of(points) == boxen.bounds_of(Segment(*points[:2])) == around
    assert boxen.bounds_of(points, TURN) == boxen.bounds_of(points, matrix=Mat4(TURN)) == turned
    assert boxen.bounds_of([CUBE, Sphere((5, 0, 0), 1)]) == Box((0, -1, -1), (6, 2, 2))
    assert boxen.bounds_of_indexed([1, -1, 0], points) == around
    assert boxen.bounds_of_indexed([0, 1], points, TURN) == turned
    assert boxen.bounds_of_indexed(indices=[0, 1], points=points, matrix=TURN) == turned
    assert boxen.intersection(CUBE, around) == boxen.intersection(a=around, b=CUBE) == Box((0, 0, 1), (2, 2, 2))
    assert boxen.transformed(around, TURN) == turned and boxen.transformed((1, 2, 3), matrix=TURN) == (3, 1, 6)
    ball = boxen.bounding_sphere(box=Box((0, 0, 0), (4, 6, 12)))
    assert ball.center == (2, 3, 6) and 7 <= ball.radius < 7.000001


def test_matrices_and_frusta():
    m = Mat4(rows=TURN)
    assert m == Mat4.from_row_major(np.ravel(TURN)) == Mat4.from_column_major(values=np.transpose(TURN).ravel())
    assert m.rows[0] == (0, -1, 0, 5) and m.is_affine() and m @ Mat4() == m and (m @ TURN).rows[1][3] == 5
    check(np.asarray(m), "float64", TURN)
    view = Frustum.perspective((0, 0, 0), (0, 0, -1), (0, 1, 0), math.pi / 2, 1, 1, 10)
    assert view == Frustum.perspective(
        eye=(0, 0, 0), target=(0, 0, -1), up=(0, 1, 0), fov_y_radians=math.pi / 2, aspect=1, z_near=1, z_far=10
    )
    assert len(view.planes) == 6 and Frustum(view.planes) == Frustum(planes=list(view.planes)) == view
    places = [boxen.classify(Box((-1, -1, z), (1, 1, z + 2)), view) for z in (-6, -11, 1)]
    assert places == [Containment.inside, Containment.partial, Containment.outside]
    beyond_an_edge = Box((11, -1, -30), (40, 1, -5))
    assert boxen.may_intersect(beyond_an_edge, view) and not boxen.intersects(beyond_an_edge, view)
    behind = Box((0, 0, -1), (1, 1, -0.5))
    assert boxen.intersects(behind, Frustum.from_matrix(np.eye(4), Depth.minus_one_to_one))
    assert not boxen.intersects(behind, Frustum.from_matrix(clip_from_world=Mat4(), depth=Depth.zero_to_one))


@each_dtype
@each_container
def test_contents(kind, real):
    boxes = kind(ROW, real)
    cubes = [Box(row[:3], row[3:]) for row in ROW]
    assert list(boxes) == cubes == list(kind(boxes=cubes, dtype=real, threads=2))
    assert list(kind(np.asfortranarray(np.reshape(ROW, (3, 2, 3))))) == cubes
    assert (len(boxes), boxes.size(), boxes[2], len(kind())) == (3, 3, cubes[2], 0)
    assert boxes.dtype == real and kind(np.float32(ROW)).dtype == "float64"
    check(boxes.boxes, real, np.reshape(ROW, (3, 2, 3)))
    assert boxes.bounds() == Box((0, 0, 0), (6, 1, 1)) and boxes.memory_bytes() > 0
    boxes.remove(1)
    boxes = pickle.loads(pickle.dumps(boxes))
    assert boxes.is_removed(1) and not boxes.is_removed(index=0) and boxes[1].is_empty() and len(boxes) == 3
    raises(IndexError, boxes.remove, index=1)
    raises(IndexError, boxes.update, 1, CUBE)
    raises(IndexError, lambda: boxes[3])
    raises(IndexError, lambda: boxes[-1])
    boxes.refit(ROW[::-1])
    assert list(boxes) == [cubes[2], Box(), cubes[0]]
    assert (boxes.insert(CUBE), boxes.insert(box=[[7, 7, 7], [8, 8, 8]])) == (1, 3)
    boxes.update(index=0, box=CUBE)
    check(boxes.find((2, 2, 2)), "int64", [0, 1])
    raises(ValueError, boxes.refit, boxes=ROW)


@each_dtype
@each_container
def test_single_queries(kind, real):
    boxes = kind(ROW, dtype=real)
    ray, back = Ray((-1, 0.5, 0.5), (1, 0, 0)), Segment((4, 0.5, 0.5), (0, 0.5, 0.5))
    view = Frustum.from_matrix(Mat4(), Depth.zero_to_one)
    for shape, found in [
        ((1, 0, 0), [0, 1]),
        ((1 + 1e-12, 0, 0), [1]),
        (Box((3, 0, 0), (4, 1, 1)), []),
        (Sphere((3, 0, 0), 1), [1]),
        (Plane((1, 0, 0), -5), [2]),
        (Triangle((2, 0, 0), (5, 0, 0), (3, 9, 0)), [1, 2]),
        (ray, [0, 1, 2]),
        (back, [0, 1]),
        (view, [0, 1]),
    ]:
        check(boxes.find(shape), "int64", found)
        check(boxes.mask(shape), bool, [i in found for i in range(3)])
        assert boxes.find(shape=shape).tolist() == np.flatnonzero(boxes.mask(shape=shape)).tolist() == found
        assert boxes.count(shape) == boxes.count(shape=shape) == len(found)
        assert boxes.any(shape) is boxes.any(shape=shape) is bool(found)
    check(boxes.cull(view), "int64", [0, 1])
    check(boxes.cull(frustum=view), "int64", [0, 1])

    assert boxes.first_hit(ray) == boxen.BoxHit(index=0, t=1, point=(0, 0.5, 0.5), normal=(-1, 0, 0))
    assert boxes.first_hit(ray, lambda i: i % 2) == boxen.BoxHit(1, 2, (1, 0.5, 0.5), (-1, 0, 0))
    assert boxes.first_hit(line=back, keep=lambda i: i == 2) is None
    assert [(hit.index, hit.t) for hit in boxes.all_hits(back)] == [(1, 0.5), (0, 0.75)]
    assert boxes.all_hits(line=Ray((3, 0, 0), (0, 1, 0))) == []
    hit = boxes.first_hit_with(ray, lambda i, line: boxes[i].center().x - line.origin.x if i else None)
    assert hit == boxen.ItemHit(index=1, t=2.5)
    assert boxes.first_hit_with(line=back, test=lambda i, line: 0) == boxen.ItemHit(1, 0.5)
    raises(ZeroDivisionError, boxes.first_hit, ray, lambda i: 1 / 0)
    body = Box((-3, 0, 0), (-2, 1, 1))
    assert boxes.sweep(body, (4, 0, 0)) == boxen.BoxContact(0, 0.5, (-1, 0, 0), Box((-1, 0, 0), (0, 1, 1)))
    contact = boxes.sweep(body, (4, 0, 0), lambda i: i == 1)
    assert (contact.index, contact.t, contact.normal, contact.box) == (1, 0.75, (-1, 0, 0), boxes[0])
    assert boxes.sweep(moving=body, displacement=(4, 0, 0), keep=lambda i: i == 2) is None


@each_dtype
@each_container
def test_batches(kind, real):
    boxes = kind(ROW, real)
    start, ways = (3, 0.5, 0.5), [[1, 0, 0], [-1, 0, 0], [0, 1, 0]]
    hits = boxes.first_hits(start, ways)
    assert isinstance(hits, boxen.Hits) and len(hits) == 3
    check(hits.hit, bool, [True, True, False])
    check(hits.index, "int64", [2, 1, -1])
    check(hits.t, real, [2, 1, INF])
    check(hits.point, real, [[5, 0.5, 0.5], [2, 0.5, 0.5], [NAN] * 3])
    check(hits.normal, real, [[-1, 0, 0], [1, 0, 0], [NAN] * 3])
    assert hits == boxes.first_hits(origins=[start] * 3, directions=ways, t_min=0, t_max=INF, threads=0)
    assert hits == boxen.Hits(hits.hit, hits.index, hits.t, hits.point, hits.normal) == pickle.loads(pickle.dumps(hits))
    check(boxes.first_hits(start, ways, [0, 2.5, 0], [1, 9, 9]).index, "int64", [-1, 0, -1])
    check(boxes.first_hits(start, ways[0], t_max=[1, 2]).index, "int64", [-1, 2])
    one = boxes.first_hits(start, ways[0])
    assert len(one) == 1
    check(one.hit, bool, [True])
    check(one.t, real, [2])
    check(one.point, real, [[5, 0.5, 0.5]])
    check(boxes.first_hits(np.empty((0, 3)), ways[0]).point, real, np.empty((0, 3)))
    raises(ValueError, boxes.first_hits, [start] * 2, ways)

    for indices, offsets in [
        boxes.find_spheres([[1, 0, 0], [9, 9, 9], [7, 0, 0]], 1),
        boxes.find_spheres(centers=[[1, 0, 0], [9, 9, 9], [7, 0, 0]], radii=[0, 1, 2], threads=2),
        boxes.find_boxes([ROW[0], [9] * 6, ROW[2]]),
        boxes.find_boxes(boxes=[boxes[0], Box(), boxes[2]], threads=0),
    ]:
        check(indices, "int64", [0, 1, 2])
        check(offsets, "int64", [0, 2, 2, 3])
    distances, indices = boxes.nearest([[4, 0, 0]], 4)
    check(distances, real, [[1, 2, 3, INF]])
    check(indices, "int64", [[2, 1, 0, -1]])
    check(boxes.nearest([[4, 0, 0], [0, 0, 0]])[1], "int64", [[2], [0]])
    check(boxes.nearest(points=[[9, 5, 0]], k=1, threads=2)[0], real, [[5]])
    other = kind([[2, 0, 0, 5, 1, 1]], real)
    check(boxes.pairs(), "int64", [[0, 1]])
    check(boxes.pairs(other), "int64", [[1, 0], [2, 0]])
    check(other.pairs(other=boxes, threads=0), "int64", [[0, 1], [0, 2]])
    check(other.pairs(threads=2), "int64", np.empty((0, 2)))


@each_dtype
def test_meshes(real):
    mesh = pickle.loads(pickle.dumps(Mesh(VERTICES, FACES, real)))
    assert (len(mesh), mesh.size(), mesh.dtype, mesh.bounds()) == (4, 4, real, Box((0, 0, 0), (4, 4, 4)))
    check(mesh.vertices, real, VERTICES)
    check(mesh.faces, "uint32", FACES)
    assert mesh.triangle(3) == mesh.triangle(index=3) == Triangle(*VERTICES[1:]) and mesh.memory_bytes() > 0
    assert mesh.is_closed() and not Mesh(vertices=VERTICES, faces=FACES[:3], dtype=real, threads=2).is_closed()
    raises(IndexError, mesh.triangle, 4)
    raises(IndexError, Mesh, VERTICES, [[0, 1, 4]])

    down = Ray((0.5, 2, 9), (0, 0, -1))
    hit = mesh.first_hit(down)
    assert (hit.index, hit.t, hit.u, hit.v) == pytest.approx((3, 7.5, 0.5, 0.375))
    assert (*hit.point, *hit.normal) == pytest.approx((0.5, 2, 1.5, *[3**-0.5] * 3))
    assert hit == boxen.MeshHit(3, hit.t, hit.u, hit.v, hit.point, hit.normal) == mesh.all_hits(down)[0]
    assert [each.index for each in mesh.all_hits(line=down)] == [3, 0]
    within = Segment((1, 1, 1), (1, 1, 0.5))
    assert mesh.any(down) is True and mesh.any(within) is False and mesh.first_hit(line=within) is None
    check(mesh.find(Box((0, 0, 0), (1, 1, 1))), "int64", [0, 1, 2])
    check(mesh.find(Box((1, 1, 1), (2, 2, 2))), "int64", [3])
    check(mesh.find([[1, 1, 1], [2, 2, 2]]), "int64", [3])
    check(mesh.contains([[1, 1, 1], [1, 1, 2], [1, 1, 3]]), bool, [True, True, False])
    check(mesh.contains(points=[[1, 1, 1]], threads=0), bool, [True])
    assert mesh.contains((1, 1, 1)) is True and mesh.contains((1, 1, 3)) is False

    hits = mesh.first_hits([down.origin, (9, 9, 9)], down.direction)
    assert isinstance(hits, boxen.MeshHits) and isinstance(hits, boxen.Hits) and len(hits) == 2
    check(hits.hit, bool, [True, False])
    check(hits.index, "int64", [3, -1])
    check(hits.t, real, [7.5, INF])
    check(hits.u, real, [0.5, NAN])
    check(hits.v, real, [0.375, NAN])
    check(hits.point, real, [[0.5, 2, 1.5], [NAN] * 3])
    check(hits.normal, real, [[3**-0.5] * 3, [NAN] * 3])
    assert hits == boxen.MeshHits(hits.hit, hits.index, hits.t, hits.point, hits.normal, hits.u, hits.v)
    one = mesh.first_hits(down.origin, down.direction, 8, 10)
    assert len(one) == 1
    assert one == mesh.first_hits(origins=down.origin, directions=down.direction, t_min=8, t_max=10, threads=2)
    check(one.index, "int64", [0])
    check(one.normal, real, [[0, 0, -1]])


@each_dtype
def test_grids_and_voxels(real):
    box = Box((0, 0, 0), (4, 2, 1))
    grid = Grid(box, (2, 2, 4), real)
    assert grid == Grid(box=box, counts=[2, 2, 4], dtype=real) and len({grid, pickle.loads(pickle.dumps(grid))}) == 1
    assert (grid.box(), grid.counts(), grid.cell_size(), grid.dtype) == (box, (2, 2, 4), (2, 1, 0.25), real)
    assert grid.cell(1, 0, 3) == grid.cell(i=1, j=0, k=3) == Box((2, 0, 0.75), (4, 1, 1))
    assert Grid.from_resolution(box, 2, real) == Grid(Box((0, 0, 0), (4, 2, 2)), (2, 1, 1), real)
    fine = Grid(box, (8, 4, 2), real)
    assert fine == Grid.from_resolution(box=box, resolution=8, dtype=real) == Grid.from_cell_size(box, 0.5, real)
    assert fine == Grid.from_cell_size(box=box, cell_size=0.5, dtype=real)
    raises(ValueError, Grid, box, (0, 1, 1))
    raises(IndexError, grid.cell, 2, 0, 0)

    mesh = Mesh(VERTICES, FACES, real)
    i, j, k = np.indices((8, 8, 8))
    touched = i + j + k <= 8
    clear_of_faces = (i * j * k > 0) & (i + j + k < 5)
    shell, solid = boxen.voxelize(mesh, 8), boxen.voxelize(mesh=mesh, resolution=8, solid=True, threads=0)
    check(solid.array, bool, touched)
    check(shell.array, bool, touched & ~clear_of_faces)
    assert (solid.count(), shell.count(), shell.grid) == (162, 158, Grid(mesh.bounds(), (8, 8, 8), real))
    assert shell == boxen.voxelize(mesh, cell_size=0.5) == boxen.voxelize(mesh, grid=shell.grid, solid=False) != solid
    assert solid == boxen.Voxels(touched, solid.grid) == boxen.Voxels(array=touched, grid=solid.grid)
    raises(ValueError, boxen.voxelize, Mesh(VERTICES, FACES[:3]), 4, solid=True, rule="even_odd")


def test_numbers():
    rounded = boxen.BoxTree([[0.1] * 3 + [0.7] * 3], dtype=np.float32)[0]
    assert rounded.min.x < 0.1 and rounded.max.x > 0.7
    raises(ValueError, boxen.BoxTree, np.zeros((2, 5)))
    raises(ValueError, Sphere, (0, 0, 0, 0, 0), 1)
    raises(TypeError, Sphere, ("a", "b", "c"), 1)
    raises(TypeError, boxen.BoxTree, np.zeros((1, 6), complex))
    raises(TypeError, boxen.entrance, CUBE, Plane((0, 0, 1)))
