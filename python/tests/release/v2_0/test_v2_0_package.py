"""A program written against what is new in the package of release 2.0. Never edit it: see tests/release/README.md."""

import math

import numpy as np
import pytest

import boxen
from boxen import Bodies, Box, Capsule, Convex, Mat4, Mesh, OrientedBox, Plane, Ray, Scene, Sphere, Triangle

# The sides of Box.corners(), wound outward: at the least and the greatest x, then y, then z.
SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
CUBE = Box((0, 0, 0), (2, 2, 2))
# A wedge whose faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
VERTICES = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
DOWN = (0, 0, -1)

each_dtype = pytest.mark.parametrize("dtype", ["float32", "float64"])


def block(box, dtype="float64"):
    return Mesh(box.corners(), SIDES, dtype=dtype)


def about(found, expected, tolerance=1e-5):
    return np.shape(found) == np.shape(expected) and np.allclose(found, expected, rtol=0, atol=tolerance)


def area(loop):
    x, y = loop[:, 0], loop[:, 1]
    return (x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


@each_dtype
def test_the_solid_of_a_dirty_mesh(dtype):
    mesh = Mesh(VERTICES, [[0, 1, 2], *FACES[1:], FACES[3]], dtype=dtype)
    assert mesh.mended_orientation().tolist() == [-1, 1, 1, 1, 0] and mesh.spanned_edges().shape == (0, 2, 3)
    assert mesh.contains((1, 1, 1)) and mesh.contains((1, 1, 1), rule="solid")
    assert not mesh.contains((1, 1, 1), rule="even_odd")
    found = mesh.signed_nearest([[1, 1, 0.25], [1, 1, -2]], rule="solid", threads=2)
    assert found.index.tolist() == [0, 0] and about(found.distance, [-0.25, 2]) and about(found.point, [[1, 1, 0]] * 2)

    tent = Mesh(VERTICES, FACES[1:], dtype=dtype)
    assert tent.spanned_edges().shape == (3, 2, 3) and boxen.voxelize(tent, resolution=8, solid=True).array[1, 1, 1]
    with pytest.raises(ValueError):
        boxen.voxelize(tent, resolution=8, solid=True, rule="even_odd")


def test_parts_that_overlap_and_a_cavity():
    both = Mesh([*CUBE.corners(), *CUBE.translated((1, 0, 0)).corners()], np.vstack([SIDES, SIDES + 8]))
    assert about(both.signed_distance([[1.75, 1, 1]]), [-1])
    assert about(both.signed_distance([[1.75, 1, 1]], rule="winding"), [-0.25])
    (outline,) = both.section(Plane((0, 0, 1), -1))
    assert about(outline, [[0, 0, 1], [3, 0, 1], [3, 2, 1], [0, 2, 1], [0, 0, 1]])

    hollow = Mesh([*CUBE.corners(), *CUBE.expanded(-0.5).corners()], np.vstack([SIDES, SIDES[:, ::-1] + 8]))
    assert hollow.contains([[1, 1, 1], [0.25, 1, 1]]).tolist() == [False, True]
    assert about([area(loop) for loop in hollow.section(Plane((0, 0, 1), -1))], [4, -1])


@each_dtype
def test_sections(dtype):
    base, middle, tip = Mesh(VERTICES, FACES, dtype=dtype).sections((0, 0, 1), [0, 1, 4], threads=2)
    assert len(base) == 1 and tip == [] and about(middle[0], [[0, 0, 1], [3, 0, 1], [0, 3, 1], [0, 0, 1]])
    cube = block(CUBE, dtype)
    curves = cube.intersection_curves(block(Box((0.5, 0.5, -1), (1.5, 1.5, 3)), dtype))
    assert about([abs(area(curve)) for curve in curves], [1, 1])
    with pytest.raises(ValueError):
        cube.section(Plane((0, 0, 0), 1))


@each_dtype
def test_members_of_a_mesh(dtype):
    cube, beside = block(CUBE, dtype), block(CUBE.translated((5, 0, 0)), dtype)
    assert about(cube.vertices, CUBE.corners()) and cube.faces.shape == (12, 3)
    assert about(cube.normals()[10:], [[0, 0, 1]] * 2) and about(cube.areas(), [2] * 12)
    points, indices = samples = cube.sample(20)
    assert isinstance(samples, boxen.Samples) and about(cube.nearest(points).distance, [0] * 20)
    assert np.array_equal(cube.sample(20, seed=0).points, points) and np.array_equal(samples.indices, indices)

    def is_top(index):
        return index >= 10

    assert about(cube.nearest([[1, 1, -1]], keep=is_top).distance, [3])
    assert cube.any(shape=Sphere((1, 1, 3), 1), keep=is_top) and not cube.any(Sphere((1, 1, -1), 1), is_top)
    through = cube.crossings_each([[1, 1, 5], [9, 9, 5]], DOWN)
    assert isinstance(through, boxen.HitLists) and through.offsets.tolist() == [0, 2, 2]
    assert about(through.hits.t, [3, 5])
    found = cube.find_spheres([[1, 1, 3], [9, 9, 9]], 1)
    assert isinstance(found, boxen.Found) and (found.indices.tolist(), found.offsets.tolist()) == ([10, 11], [0, 2, 2])
    assert cube.find_points([[1, 1, 2]]).indices.tolist() == [10, 11]
    assert cube.find_boxes([[0.5, 0.5, 1, 1.5, 1.5, 3]]).indices.tolist() == [10, 11]
    assert not cube.intersects(beside) and about(cube.closest_points(beside).distance, 3)
    assert cube.closest_points(beside, max_distance=2) is None


@each_dtype
def test_scenes_and_clashes(dtype):
    # Cubes along x: 0 and 1 touch, 1 and 2 overlap by 0.5, and 3 is 0.5 from 2. 4 is a copy of 3.
    scene, cube = Scene(dtype=dtype), block(CUBE, dtype)
    for x in (0, 2, 3.5, 6, 6):
        scene.insert(cube, Mat4.translation((x, 0, 0)))
    clashes = scene.clashes(tolerance=0)
    assert clashes.kind.tolist() == ["touch", "overlap", "overlap"]
    assert clashes.duplicate.tolist() == [False, False, True] and clashes[clashes.duplicate].a.tolist() == [3]
    assert 0.45 <= scene.clashes().depth[1] < 0.5001 and scene.clashes(tolerance=0.75).kind[1] == "touch"
    sets = scene.clashes(clearance=1, tolerance=None, a=[3], b=np.arange(5) < 3, threads=2)
    assert (sets.a.tolist(), sets.b.tolist(), sets.kind.tolist()) == ([3], [2], ["close"])
    assert scene.clashes(a=[0], b=None).b.tolist() == [1] and scene.clashes(a=[]).a.tolist() == []

    within = scene.insert(block(CUBE.expanded(-0.5), dtype))
    assert scene.collides(0, within) and not scene.intersects(0, within) and not scene.collides(2, 3)
    assert scene.contains([[7, 1, 1], [5.75, 1, 1]]).tolist() == [True, False]
    assert scene.nearest([[-1, 1, 1]], keep=lambda i: i == 2).instance.tolist() == [2]
    assert not scene.any(Sphere((-1, 1, 1), 1), keep=lambda i: i != 0)
    assert scene.find_spheres([[9, 1, 1]], 1).indices.tolist() == [3, 4]
    assert scene.crossings_each([[7, 1, 5]], DOWN).hits.instance.tolist() == [3, 4, 3, 4]


def test_convex_shapes():
    roof = Convex([[0, 0, 2], [2, 0, 2], [0, 2, 2], [2, 2, 2], [1, 1, 4]])
    ball = Convex([[1, 1, 6]], radius=0.5)
    assert about(ball.points, [[1, 1, 6]]) and (ball.radius, roof.radius) == (0.5, 0)
    assert roof.bounds() == Box((0, 0, 2), (2, 2, 4)) and Convex(OrientedBox.from_box(CUBE)).bounds() == CUBE
    assert boxen.intersects(CUBE, roof) and boxen.intersects(roof, block(CUBE)) and not boxen.intersects(roof, ball)
    assert boxen.intersects(Sphere((0, 0, 0), 1), Capsule((2, 0, -1), (2, 0, 1), 1))

    sunk = boxen.separation(CUBE, Sphere((1, 1, 2.25), 0.5))
    assert about(sunk.distance, -0.25)
    assert about([sunk.normal, sunk.point_a, sunk.point_b], [(0, 0, 1), (1, 1, 2), (1, 1, 1.75)])
    assert boxen.separation(CUBE, roof).distance == 0
    assert about(boxen.separation(roof, boxen.transformed(ball, Mat4.translation((0, 0, 1)))).distance, 2.5)

    post = Convex.cylinder((0, 0, 0), (0, 0, 2), 0.5, sides=8)
    each = boxen.separation_each(post, [Sphere((0, 0, z), 0.5) for z in (2.25, 4)], threads=2)
    assert about(each.distance, [-0.25, 1.5]) and about(each.normal, [[0, 0, 1]] * 2)
    assert about(boxen.separation_each(np.array([[0, 0, 0, 1, 1, 1], [0, 0, 0, 2, 2, 2]]), ball).distance, [4.5, 3.5])
    assert about(boxen.separation_each(CUBE, points=[[1, 1, 1.75], [5, 6, 1]]).distance, [-0.25, 5])


@each_dtype
def test_bodies(dtype):
    # A link that reaches to x = 1.25 moves towards a wall from x = 2 to 5: short of it, up to it, and into it.
    wall, link = Box((2, -5, -5), (5, 5, 5)), Capsule((0, 0, 0), (1, 0, 0), 0.25)
    poses = np.tile(np.eye(4), (3, 2, 1, 1))
    poses[:, 1, 0, 3] = [0, 0.75, 3]
    convex = Bodies([wall, link], pairs=[(0, 1)], dtype=dtype)
    assert convex.collides(poses, threads=0).tolist() == [False, True, True]
    nearest = convex.separations(poses)
    assert about(nearest.distance, [0.75, 0, -2.25])
    assert about([nearest.normal[0], nearest.point_a[0], nearest.point_b[0]], [(-1, 0, 0), (2, 0, 0), (1.25, 0, 0)])

    mixed = Bodies([block(wall, dtype), link], dtype=dtype)
    nearest = mixed.separations(poses, max_distance=0.5)
    assert (nearest.a.tolist(), nearest.b.tolist()) == ([-1, 0, 0], [-1, 1, 1])
    assert nearest.distance.tolist() == [math.inf, 0, 0]
    with pytest.raises(ValueError):
        mixed.collides(poses * math.nan)


@each_dtype
def test_characters(dtype):
    room = block(Box((-4, -4, 0), (4, 4, 8)), dtype)
    body, sunk = Capsule((0, 0, 2), (0, 0, 3), 1), Sphere((1, 2, 0.75), 1)
    slide = room.move_and_slide(body, (6, 1, -4))
    floor, wall = slide.contacts[0], slide.contacts[-1]
    assert about([slide.displacement, floor.normal, wall.normal], [(3, 1, -1), (0, 0, 1), (-1, 0, 0)], 1e-3)
    assert about([floor.t, wall.t], [0.25, 0.5], 1e-3)
    assert about(room.push_out(sunk), (0, 0, 0.25), 1e-3) and about(room.push_out(body), (0, 0, 0), 0)
    assert room.sweep(body, (0, 0, -4), keep=lambda i: i not in (8, 9)) is None

    level = Scene(dtype=dtype)
    level.insert(room)
    crate = level.insert(block(Box((2, -3, 0), (3, 3, 6)), dtype))
    assert level.move_and_slide(body, (6, 0, 0)).contacts[0].instance == crate
    assert about(level.move_and_slide(body, (6, 0, 0), keep=lambda i: i != crate).displacement, (3, 0, 0), 1e-3)
    assert about(level.push_out(sunk, keep=lambda i: i == crate), (0, 0, 0), 0)


def test_shapes_and_arrays():
    hit = boxen.surface_hit(Triangle(*VERTICES[:3]), Ray((1, 2, 3), DOWN))
    assert about([hit.t, hit.u, hit.v], [3, 0.25, 0.5]) and about([hit.point, hit.normal], [(1, 2, 0), (0, 0, 1)])

    corners, across = Box((-2, -1, 0), (2, 1, 1)).corners(), [0, 0, 0.5, 4, 2, 1, math.pi / 2]
    turned = OrientedBox.from_center_size_yaw((0, 0, 0.5), (4, 2, 1), math.pi / 2)
    assert about(boxen.iou(OrientedBox.from_corners(corners), turned), 1 / 3)
    assert about(boxen.iou_matrix(np.array([corners]), np.array([across])), [[1 / 3]])
    assert about(boxen.oriented_boxes([across]), [[[0, 0, 0.5], [0, 2, 0], [-1, 0, 0], [0, 0, 0.5]]])

    neighbors = boxen.BoxTree([CUBE]).nearest([[5, 1, 1]])
    assert isinstance(neighbors, boxen.Neighbors) and about(neighbors.distances, [[3]])
    assert neighbors.indices.tolist() == [[0]]
    assert issubclass(boxen.DtypeError, TypeError) and issubclass(boxen.DtypeError, ValueError)
    with pytest.raises(boxen.DtypeError):
        Scene().insert(block(CUBE, "float32"))
