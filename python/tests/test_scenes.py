import pickle
import threading
from itertools import combinations, product

import numpy as np
import pytest

import boxen
from boxen import Mat4, Mesh, Ray, Scene, Sphere
from samples import OCTAHEDRON_FACES, OCTAHEDRON_VERTICES, lattice_boxes, lattice_rays

# Of Box.corners(), facing out.
CUBE_FACES = np.reshape(
    [0, 3, 2, 0, 1, 3, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5, 2, 7, 6, 2, 3, 7, 0, 6, 4, 0, 2, 6, 1, 7, 3, 1, 5, 7],
    (-1, 3),
)


@pytest.fixture
def mesh(dtype):
    return Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype)


@pytest.fixture
def scene(mesh, random):
    scene = Scene(mesh.dtype)
    for _ in range(5):
        scene.insert(mesh, Mat4.translation(random.normal(size=3) * 5) @ Mat4.rotation(random.normal(size=3), 1))
    return scene


def flattened(scene, instances=range(5)):
    vertices = []
    for i in instances:
        own, rows = scene.mesh(i).vertices, np.array(scene.matrix(i), scene.dtype)[:3]
        vertices.append(own[:, :1] * rows[:, 0] + own[:, 1:2] * rows[:, 1] + own[:, 2:] * rows[:, 2] + rows[:, 3])
    return Mesh(np.vstack(vertices), np.vstack([OCTAHEDRON_FACES + 6 * k for k in range(len(vertices))]), scene.dtype)


def as_flat(result, kind):
    """The result as the flattened mesh numbers it."""
    if result is None:
        return None
    fields = dict(vars(result))
    instance = fields.pop("instance")
    return kind(**{**fields, "index": fields["index"] + 8 * np.maximum(instance, 0)})


def test_batches_answer_as_the_flat_mesh(scene, random):
    flat, (origins, directions) = flattened(scene), lattice_rays(random, 600)
    rays = origins.reshape(20, 30, 3), directions.reshape(20, 30, 3)
    hits = scene.first_hits(*rays, threads=2)
    assert 100 < hits.hit.sum() < 500
    assert np.array_equal(hits.instance == -1, ~hits.hit)
    assert as_flat(hits, boxen.MeshHits) == flat.first_hits(*rays)
    assert np.array_equal(scene.any_hits(*rays), hits.hit)
    again = scene.first_hits(hits.point, hits.normal, leaving=(hits.instance, hits.index))
    leaving = as_flat(hits, boxen.MeshHits).index
    assert as_flat(again, boxen.MeshHits) == flat.first_hits(hits.point, hits.normal, leaving=leaving)
    for once in (False, True):
        listed, offsets = scene.all_hits_each(*rays, once=once)
        expected, expected_offsets = flat.all_hits_each(*rays, once=once)
        assert (as_flat(listed, boxen.MeshHits), offsets.tolist()) == (expected, expected_offsets.tolist())
    nearest = scene.nearest(rays[0], 1.5)
    assert 100 < (nearest.instance == -1).sum() < 500
    assert as_flat(nearest, boxen.MeshPoints) == flat.nearest(rays[0], 1.5)


def test_single_queries_answer_as_the_flat_mesh(scene, random):
    flat = flattened(scene)
    assert (scene.bounds(), scene.bounds(2)) == (flat.bounds(), flattened(scene, [2]).bounds())
    assert scene.triangle(3, 5) == flat.triangle(29)
    for origin, direction in zip(*lattice_rays(random, 60), strict=True):
        ray, ball = Ray(origin, direction), Sphere(origin, 1)
        assert as_flat(scene.first_hit(ray), boxen.MeshHit) == flat.first_hit(ray)
        kept = scene.first_hit(ray, lambda hit: hit.instance > 2)
        assert as_flat(kept, boxen.MeshHit) == flat.first_hit(ray, lambda hit: hit.index >= 24)
        assert [as_flat(hit, boxen.MeshHit) for hit in scene.crossings(ray)] == flat.crossings(ray)
        assert as_flat(scene.sweep(ball, direction), boxen.MeshContact) == flat.sweep(ball, direction)
        assert scene.find(ball).tolist() == sorted(set(flat.find(ball) // 8))
        assert (scene.any(ray), scene.any(ball)) == (flat.any(ray), flat.any(ball))
        assert scene.ray_from(1, 2, origin, direction) == flat.ray_from(10, origin, direction)


def test_pairs_are_those_of_a_loop(scene):
    crossing = []
    for a, b in combinations(range(5), 2):
        first, second = flattened(scene, [a]), flattened(scene, [b])
        expected = [
            [i, k] for i, k in product(range(8), repeat=2) if boxen.intersects(first.triangle(i), second.triangle(k))
        ]
        assert scene.pairs(a, b).tolist() == first.pairs(second, threads=2).tolist() == expected
        gap = scene.closest_points(a, b)
        assert gap == boxen.closest_points(first, second)
        assert scene.intersects(a, b) == boxen.intersects(first, second) == bool(expected) == (gap.distance == 0)
        assert scene.closest_points(a, b, gap.distance / 2) == (gap if expected else None)
        crossing += [[8 * a + i, 8 * b + k] for i, k in expected]
    assert crossing
    assert flattened(scene).self_intersections().tolist() == sorted(crossing)


def test_clashes_of_boxes(dtype, random):
    boxes = lattice_boxes(random, 40) + np.array([0, 0, 0, 1, 1, 1])
    cube, scene = Mesh(boxen.Box((0, 0, 0), (1, 1, 1)).corners(), CUBE_FACES, dtype), Scene(dtype)
    for box in boxes:
        scene.insert(cube, Mat4.translation(box[:3]) @ Mat4.scaling(box[3:] - box[:3]))
    expected = []
    for (a, p), (b, q) in combinations(enumerate(boxes), 2):
        gaps = np.maximum(p[:3] - q[3:], q[:3] - p[3:])
        if (distance := np.linalg.norm(np.maximum(gaps, 0))) <= 1:
            expected.append((a, b, "overlap" if gaps.max() < 0 else "close" if distance else "touch", distance))
    clashes = scene.clashes(1, threads=2)
    assert list(zip(clashes.a, clashes.b, clashes.kind, clashes.distance, strict=True)) == expected
    assert set(clashes.kind) == {"overlap", "touch", "close"}
    assert clashes[clashes.kind != "close"] == scene.clashes()
    assert clashes.point_a.dtype == dtype
    apart = np.linalg.norm(clashes.point_a - clashes.point_b, axis=1)
    np.testing.assert_allclose(apart, clashes.distance + clashes.depth, atol=1e-4)
    assert Scene().clashes().point_a.shape == (0, 3)


def test_a_single_result_is_true_unless_it_is_a_miss(mesh):
    hits = mesh.first_hits((0, 0, 9), [(0, 0, -1), (0, 0, 1)])
    assert [bool(result) for result in (hits[0], hits[1], hits[1:], hits[:0])] == [True, False, True, False]
    assert mesh.nearest((5, 1, 1), 9)
    assert not mesh.nearest((9, 9, 9), 1)


def test_the_shape_has_one_keyword(scene, mesh):
    ball, ray = Sphere((0, 0, 0), 99), Ray((0, 0, 0), (1, 0, 0))
    assert (len(scene.find(shape=ball)), scene.any(shape=ball)) == (5, True)
    assert (len(mesh.find(shape=ball)), mesh.any(shape=ray)) == (8, True)


def test_flaws_of_a_mesh():
    faces = np.vstack([OCTAHEDRON_FACES[0, ::-1], OCTAHEDRON_FACES[1:]])
    assert Mesh(OCTAHEDRON_VERTICES, faces).misoriented_edges().shape == (3, 2, 3)
    mesh = Mesh(OCTAHEDRON_VERTICES, np.vstack([OCTAHEDRON_FACES, (0, 1, 1), faces[0]]))
    assert (mesh.degenerate_triangles().tolist(), mesh.duplicate_triangles().tolist()) == ([8], [9])
    assert mesh.self_intersections().tolist() == [[0, 9]]


def test_a_pickle_holds_each_mesh_once_and_keeps_the_slots(random):
    mesh, scene = Mesh(random.normal(size=(3000, 3)), np.arange(3000).reshape(-1, 3)), Scene()
    for i in range(50):
        scene.insert(mesh, Mat4.translation((i, 0, 0)))
    scene.remove(7)
    assert len(pickle.dumps(scene)) < 1.2 * len(pickle.dumps(mesh))
    assert scene.memory_bytes() < 1.5 * mesh.memory_bytes()
    loaded = pickle.loads(pickle.dumps(scene))
    assert loaded.mesh(0) is loaded.mesh(49)
    assert (loaded.matrix(49), loaded.insert(mesh), loaded.insert(mesh)) == (Mat4.translation((49, 0, 0)), 7, 50)


def test_a_query_sees_the_scene_as_it_began(mesh):
    scene = Scene(mesh.dtype)
    scene.insert(mesh)
    origins, seen = np.tile([0.0, 0, 99], (20_000, 1)), []
    reader = threading.Thread(
        target=lambda: seen.extend(set(scene.first_hits(origins, (0, 0, -1)).t) for _ in range(5))
    )
    reader.start()
    while reader.is_alive():
        scene.update(0, Mat4.translation((0, 0, 1 - scene.matrix(0).rows[2][3])))
    assert [t in ({94}, {95}) for t in seen] == [True] * 5
    assert scene.first_hit(Ray((0, 0, 99), (0, 0, -1)), lambda hit: scene.is_removed(0) or not scene.remove(0))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda scene, mesh: scene.insert(OCTAHEDRON_VERTICES), TypeError, "mesh must be a Mesh"),
        (lambda scene, mesh: Scene("float32").insert(mesh), TypeError, 'dtype="float32", but it holds float64'),
        (lambda scene, mesh: scene.insert(mesh, np.eye(3)), ValueError, r"matrix must have shape \(4, 4\)"),
        (lambda scene, mesh: scene.insert(mesh, np.transpose(Mat4.translation((1, 0, 0)))), ValueError, "transposed"),
        (lambda scene, mesh: scene.update(0, np.full((4, 4), np.nan)), ValueError, "finite"),
        (lambda scene, mesh: scene.update(1, Mat4()), IndexError, "1 was removed"),
        (lambda scene, mesh: scene.mesh(1), IndexError, "1 was removed"),
        (lambda scene, mesh: scene.intersects(0, -1), IndexError, "-1 is out of range"),
        (lambda scene, mesh: scene.clashes(-1), ValueError, "clearance"),
        (lambda scene, mesh: scene.any_hits((0, 0, 0), (1, 0, 0), leaving=[0, 0]), TypeError, "tuple"),
        (lambda scene, mesh: scene.any_hits((0, 0, 0), (1, 0, 0), leaving=(0, 8)), IndexError, "8"),
        (lambda scene, mesh: boxen.closest_points(mesh, boxen.Box()), TypeError, "must be a Mesh, not Box"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, error, message):
    mesh, scene = Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES), Scene()
    scene.insert(mesh)
    scene.remove(scene.insert(mesh))
    with pytest.raises(error, match=message):
        call(scene, mesh)
    assert (len(scene), scene.is_removed(1), scene.matrix(0)) == (2, True, Mat4())


def test_clashes_take_a_tolerance_and_sets(dtype):
    cube, scene = Mesh(boxen.Box((0, 0, 0), (1, 1, 1)).corners(), CUBE_FACES, dtype), Scene(dtype=dtype)
    for x in (0, 0, 0.99):
        scene.insert(cube, Mat4.translation((x, 0, 0)))
    assert scene.clashes().duplicate.tolist() == [True, False, False]
    assert scene.clashes(tolerance=0.02).kind.tolist() == ["overlap", "touch", "touch"]
    for a in ([2], 2, [-1], [False, False, True]):
        found = scene.clashes(a=a, b=[1, 0])
        assert (found.a.tolist(), found.b.tolist()) == ([2, 2], [0, 1])
    assert len(scene.clashes(a=[])) == len(scene.clashes(b=np.zeros(3, bool))) == 0
    for options, error in (({"a": [3]}, IndexError), ({"b": [0.5]}, TypeError), ({"tolerance": -1}, ValueError)):
        with pytest.raises(error):
            scene.clashes(**options)
    with pytest.raises(ValueError, match="clearance"):
        scene.clashes(-1, a=[])
