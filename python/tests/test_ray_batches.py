import pickle
from itertools import pairwise

import numpy as np
import pytest

import oracle
from boxen import BoxTree, ItemHit, Mesh, MeshHit, Ray, Segment
from samples import OCTAHEDRON, OCTAHEDRON_FACES, OCTAHEDRON_VERTICES, lattice_boxes, lattice_rays


@pytest.fixture
def mesh(dtype):
    return Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype=dtype)


def listed(hits, offsets, column):
    return [getattr(hits, column)[a:b].tolist() for a, b in pairwise(offsets)]


@pytest.mark.parametrize("threads", [1, 2])
def test_any_hits_and_all_hits_each_of_a_mesh(mesh, random, threads):
    origins, directions = lattice_rays(random, 60)
    expected = [
        [j for j, triangle in enumerate(OCTAHEDRON) if oracle.triangle_hit(triangle, *ray)]
        for ray in zip(origins, directions, strict=True)
    ]
    many = (np.tile(origins, (50, 1)), np.tile(directions, (50, 1)))  # more than one block
    hits, offsets = mesh.all_hits_each(*many, threads=threads)
    assert [sorted(found) for found in listed(hits, offsets, "index")] == expected * 50
    assert mesh.any_hits(*many, threads=threads).tolist() == [bool(found) for found in expected] * 50
    assert hits.hit.all()
    assert (offsets.dtype, hits.t.dtype) == (np.int64, mesh.dtype)
    singles = [hit for ray in zip(origins, directions, strict=True) for hit in mesh.all_hits(Ray(*ray))]
    rows = hits[: len(singles)]
    columns = (rows.index, rows.t, rows.u, rows.v, map(tuple, rows.point), map(tuple, rows.normal))
    assert [MeshHit(*row) for row in zip(*columns, strict=True)] == singles


def test_any_hits_and_all_hits_each_of_a_container(container, dtype, random):
    boxes = lattice_boxes(random, 20)
    origins, directions = lattice_rays(random, 60)
    held = container(boxes, dtype)
    expected = [
        [j for j, box in enumerate(boxes) if oracle.entry_t(box, *ray) is not None]
        for ray in zip(origins, directions, strict=True)
    ]
    hits, offsets = held.all_hits_each(origins, directions)
    assert [sorted(found) for found in listed(hits, offsets, "index")] == expected
    assert all(times == sorted(times) for times in listed(hits, offsets, "t"))
    assert held.any_hits(origins, directions).tolist() == [bool(found) for found in expected]


def test_once_gives_one_hit_for_each_passage(mesh):
    origins, down = [[0, 0, 9], [1, 0, 9], [1, 1, 9], [9, 9, 9]], (0, 0, -1)
    assert np.diff(mesh.all_hits_each(origins, down)[1]).tolist() == [8, 4, 2, 0]
    hits, offsets = mesh.all_hits_each(origins, down, once=True)
    assert listed(hits, offsets, "t") == [[5, 13], [6, 12], [7, 11], []]
    assert [hit.index for hit in mesh.crossings(Ray(origins[0], down))] == hits.index[:2].tolist()


def test_leaving_a_face_needs_no_epsilon(dtype):
    mesh = Mesh([[3, 0, 0], [0, 7, 0], [0, 0, 5]], [[0, 1, 2]], dtype)
    hits = mesh.first_hits([[x / 100, 0.1, 9] for x in range(1, 101)], (0, 0, -1))
    plain = mesh.any_hits(hits.point, hits.normal)
    assert plain.any()
    assert not mesh.any_hits(hits.point, hits.normal, leaving=hits.index).any()
    assert not mesh.first_hits(hits.point, -hits.normal, leaving=0).hit.any()
    assert len(mesh.all_hits_each(hits.point, hits.normal, leaving=hits.index)[0]) == 0
    assert np.array_equal(mesh.any_hits(hits.point, hits.normal, leaving=np.full(100, -1, np.int8)), plain)
    assert not any(mesh.any(mesh.ray_from(0, *start)) for start in zip(hits.point, hits.normal, strict=True))


@pytest.mark.parametrize(
    ("leaving", "error"), [(8, IndexError), (-2, IndexError), (0.5, TypeError), ([0, 1], ValueError)]
)
def test_leaving_must_name_a_face_for_each_ray(mesh, leaving, error):
    with pytest.raises(error, match="leaving"):
        mesh.first_hits(np.eye(3), (0, 0, 1), leaving=leaving)


def test_an_image_stays_an_image(mesh):
    x, y = np.meshgrid(np.arange(-5, 6), np.arange(-3, 4))
    origins = np.stack([x, y, np.full(x.shape, 9)], axis=-1)
    depth = np.where(abs(x) + abs(y) <= 4, 5 + abs(x) + abs(y), np.inf)
    hits = mesh.first_hits(origins, (0, 0, -1))
    assert np.array_equal(hits.t, depth)
    assert (hits.point.shape, hits.u.shape, len(hits)) == ((7, 11, 3), (7, 11), 7)
    assert np.array_equal(mesh.any_hits(origins, (0, 0, -1), t_max=np.arange(11)), depth <= np.arange(11))
    assert np.array_equal(mesh.contains(origins - (0, 0, 9)), hits.hit)
    assert not mesh.any_hits(hits.point, hits.normal, leaving=hits.index).any()
    assert BoxTree([[0, 0, 0, 1, 1, 1]]).first_hits(origins, (0, 0, -1)).hit.sum(axis=1).tolist() == [
        0,
        0,
        0,
        2,
        2,
        0,
        0,
    ]
    assert pickle.loads(pickle.dumps(hits)) == hits

    flat = mesh.first_hits(origins.reshape(-1, 3), (0, 0, -1))
    assert hits[hits.hit] == flat[flat.hit]
    assert hits[..., 5] == flat[5::11]
    assert (hits[3, 5].t, hits[3, 5].point.tolist()) == (5, [0, 0, 4])


def test_origins_and_directions_broadcast_but_numbers_add_no_axis(mesh):
    origins, directions = np.array([[0, 0, 0], [9, 0, 0]]), np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0]])
    assert mesh.first_hits(origins[:, None], directions).t.tolist() == [[4, 4, 4], [np.inf, 5, np.inf]]
    assert mesh.any_hits(np.empty((0, 4, 3)), (0, 0, 1)).shape == (0, 4)
    assert mesh.all_hits_each([], [])[1].tolist() == [0]
    with pytest.raises(ValueError, match=r"t_max must have shape \(3,\) to match directions, not \(3, 1\)"):
        mesh.first_hits((0, 0, 0), directions, t_max=np.ones((3, 1)))


def test_keep_is_asked_about_whole_hits(mesh):
    ray = Ray((1, 1, 9), (0, 0, -1))
    top, bottom = mesh.all_hits(ray)
    assert mesh.first_hit(ray, lambda hit: hit.normal.z < 0) == bottom
    assert mesh.first_hit(ray, keep=lambda hit: 1) == top
    assert mesh.first_hit(ray, lambda hit: None) is None
    assert mesh.any(ray, lambda hit: hit == bottom)
    assert not mesh.any(ray, lambda hit: hit.t > 11)
    with pytest.raises(ZeroDivisionError):
        mesh.any(ray, lambda hit: 1 / 0)


def test_first_hit_with_takes_false_and_infinity_for_misses(container):
    held = container([[0, 0, 0, 1, 1, 1], [2, 0, 0, 3, 1, 1]])
    ray = Ray((-4, 0, 0), (8, 0, 0), t_min=0.25)
    for miss in (False, np.False_, np.inf, None):
        assert held.first_hit_with(ray, lambda i, line, miss=miss: miss) is None
    assert held.first_hit_with(ray, lambda i, line: i == 1) == ItemHit(1, 0.75)
    assert held.first_hit_with(Segment((-4, 0, 0), (4, 0, 0)), lambda i, line: np.True_) == ItemHit(0, 0.5)
