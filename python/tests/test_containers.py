import math
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import boxen
import oracle
from boxen import Box, Frustum, Plane, Ray, Segment, Sphere, Triangle
from samples import lattice_boxes, lattice_rays

ROW = [[i, 0, 0, i + 1, 1, 1] for i in range(4)]
ALONG_ROW = Ray((-1, 0.5, 0.5), (1, 0, 0))


@pytest.fixture
def boxes(random):
    return lattice_boxes(random, 50)


@pytest.fixture
def held(container, boxes, dtype):
    return container(boxes, dtype=dtype)


def lists(indices, offsets):
    assert (indices.dtype, offsets.dtype, offsets[0], offsets[-1]) == (np.int64, np.int64, 0, len(indices))
    return [indices[a:b].tolist() for a, b in pairwise(offsets)]


def test_first_hits(held, boxes, random):
    origins, directions = lattice_rays(random, 60)
    t_min, t_max = random.integers(-1, 2, 60), random.integers(2, 9, 60)
    hits = held.first_hits(origins, directions, t_min=t_min, t_max=t_max)
    assert 0 < hits.hit.sum() < len(hits) == 60
    assert hits.t.dtype == hits.point.dtype == held.dtype
    for i, ray in enumerate(zip(origins, directions, t_min.tolist(), t_max.tolist(), strict=True)):
        entries = sorted((t, j) for j, box in enumerate(boxes) if (t := oracle.entry_t(box, *ray)) is not None)
        assert [(hit.t, hit.index) for hit in held.all_hits(Ray(*ray))] == entries
        assert (hits.hit[i], hits.t[i], hits.index[i]) == ((True, *entries[0]) if entries else (False, math.inf, -1))
        if entries:
            assert hits.point[i].tolist() == (origins[i] + hits.t[i] * directions[i]).tolist()
            assert tuple(hits.normal[i]) == boxen.entrance(boxes[hits.index[i]], Ray(*ray)).normal
        else:
            assert np.isnan([hits.point[i], hits.normal[i]]).all()


@pytest.mark.parametrize("threads", [1, 2, 0, 10**30])
def test_a_long_batch_repeats_a_short_one(held, random, threads):
    origins, directions = lattice_rays(random, 101)
    short = held.first_hits(origins, directions)
    long = held.first_hits(np.tile(origins, (400, 1)), np.tile(directions, (400, 1)), threads=threads)
    assert (long.index.reshape(400, -1) == short.index).all()
    assert (long.t.reshape(400, -1) == short.t).all()


def test_one_value_broadcasts(held, random):
    many, _ = lattice_rays(random, 40)
    one = np.array([1, 0, 2])
    assert held.first_hits(one, many) == held.first_hits([one], many) == held.first_hits([one] * 40, many)
    assert held.first_hits(many, one, t_max=1) == held.first_hits(many, [one] * 40, t_max=[1] * 40)
    assert held.first_hits(many, one, t_max=1) != held.first_hits(many, one)
    assert lists(*held.find_spheres(one, [1, 3])) == lists(*held.find_spheres([one, one], [1, 3]))


def test_find_boxes(held, boxes, random):
    queries = lattice_boxes(random, 60)
    expected = [[i for i, box in enumerate(boxes) if oracle.overlap(box, query)] for query in queries]
    assert lists(*held.find_boxes(queries)) == lists(*held.find_boxes(queries.reshape(-1, 2, 3), threads=2)) == expected


def test_find_spheres(held, boxes, random):
    centers, radii = random.integers(-6, 7, (30, 3)), random.integers(0, 4, 30)
    expected = [
        [i for i, box in enumerate(boxes) if oracle.squared_distance(box, center) <= int(radius) ** 2]
        for center, radius in zip(centers, radii, strict=True)
    ]
    assert lists(*held.find_spheres(centers, radii)) == expected


def test_nearest(held, boxes, random):
    points = random.integers(-9, 10, (30, 3))
    distances, indices = held.nearest(points, 5)
    for i, point in enumerate(points):
        squares, order = zip(*sorted((oracle.squared_distance(b, point), j) for j, b in enumerate(boxes)), strict=True)
        assert tuple(indices[i]) == order[:5]
        np.testing.assert_array_max_ulp(distances[i], np.sqrt(np.array(squares[:5], held.dtype)), 4)


def test_nearest_is_padded(container):
    distances, indices = container(ROW[:2]).nearest([[4, 0, 0], [math.nan, 0, 0]], k=3)
    assert distances.tolist() == [[2, 3, math.inf], [math.inf] * 3]
    assert indices.tolist() == [[1, 0, -1], [-1] * 3]
    assert container(ROW).nearest((9, 0, 0))[1].tolist() == [3]


def test_pairs(held, boxes, random):
    others = lattice_boxes(random, 20)
    within = [[i, j] for i, j in combinations(range(50), 2) if oracle.overlap(boxes[i], boxes[j])]
    between = [[i, j] for i, j in product(range(50), range(20)) if oracle.overlap(boxes[i], others[j])]
    assert held.pairs().tolist() == held.pairs(threads=2).tolist() == within
    assert held.pairs(boxen.BoxTree(others, dtype=held.dtype)).tolist() == between


@pytest.mark.parametrize(
    "shape",
    [
        (1, 0, 1),
        Box((0, 0, 0), (2, 2, 2)),
        Ray((0, 0, 0), (1, 1, 0)),
        Segment((-3, 0, 0), (3, 1, 1)),
        Plane((1, 2, 0), 1),
        Sphere((1, 1, 1), 2),
        Triangle((4, 0, 0), (0, 4, 0), (0, 0, 4)),
        Frustum([Plane((1, 1, 0), -2), Plane((1, -1, 0), -1)] * 3),
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_single_queries_equal_a_plain_loop(held, boxes, shape):
    meets = [boxen.intersects(box, shape) for box in boxes]
    assert held.find(shape).tolist() == np.flatnonzero(meets).tolist()
    assert (held.mask(shape).tolist(), held.count(shape), held.any(shape)) == (meets, sum(meets), any(meets))
    if isinstance(shape, Frustum):
        assert held.cull(shape).tolist() == [i for i, box in enumerate(boxes) if boxen.may_intersect(box, shape)]


def test_callbacks(container, dtype):
    row = container(ROW, dtype=dtype)
    assert row.first_hit(ALONG_ROW) == boxen.BoxHit(0, 1, (0, 0.5, 0.5), (-1, 0, 0))
    assert row.first_hit(ALONG_ROW, keep=np.array([0, 0, 1, 1]).__getitem__).index == 2
    assert row.first_hit_with(ALONG_ROW, lambda i, ray: i + 1.5 if i else None) == boxen.ItemHit(1, 2.5)
    start = Box((-2, 0, 0), (-1, 1, 1))
    assert row.sweep(start, (4, 0, 0)) == boxen.BoxContact(0, 0.25, (-1, 0, 0), start.translated((1, 0, 0)))
    assert row.sweep(start, (4, 0, 0), keep=lambda i: i > 0).t == 0.5
    with pytest.raises(ZeroDivisionError):
        row.first_hit(ALONG_ROW, keep=lambda i: 1 / 0)


def test_a_callback_may_change_the_container(container):
    row = container(ROW)

    def keep_last(index):
        for _ in range(100):
            row.insert(ROW[0])
        return index >= 3

    assert row.first_hit(ALONG_ROW, keep_last).index == 3


def test_changes_keep_indices_and_reach_batch_calls(container):
    row = container(ROW)
    assert row.pairs().tolist() == [[0, 1], [1, 2], [2, 3]]
    row.remove(1)
    assert (len(row), row[1], row.is_removed(1), row.pairs().tolist()) == (4, Box(), True, [[2, 3]])
    row.refit(ROW[::-1])
    assert (row.find((0, 0, 0)).tolist(), row.is_removed(1)) == ([3], True)
    assert [row.insert(Box((8, 8, 8), (9, 9, 9))) for _ in range(2)] == [1, 4]
    row.update(0, [[9, 9, 9], [9, 9, 9]])
    assert row.pairs().tolist() == [[0, 1], [0, 4], [1, 4], [2, 3]]
    assert row.bounds() == boxen.bounds_of(list(row)) == boxen.bounds_of(row.boxes) == Box((0, 0, 0), (9, 9, 9))
    assert row.memory_bytes() >= row.boxes.nbytes


@pytest.mark.parametrize("index", [1, 4, -1, 2**32, 2**80])
def test_an_index_without_a_box(container, index):
    row = container(ROW)
    row.remove(1)
    with pytest.raises(IndexError):
        row.update(index, ROW[0])
    with pytest.raises(IndexError):
        row.remove(index)


def test_no_boxes_and_no_queries(container):
    assert container([]).first_hits((0, 0, 0), (1, 0, 0)).index.tolist() == [-1]
    assert container().pairs().shape == (0, 2)
    assert container().nearest([(0, 0, 0)])[1].tolist() == [[-1]]
    row = container(ROW)
    assert row.first_hits((0, 0, 0), []).point.shape == (0, 3)
    assert lists(*row.find_boxes([])) == lists(*row.find_spheres([], 1)) == []
    assert (row.nearest([], 2)[0].shape, row.nearest([(0, 0, 0)], 0)[0].shape) == ((0, 2), (1, 0))


def test_points_as_boxes_and_as_queries(container, held, boxes, dtype, random):
    points = random.integers(-4, 5, (40, 3)) / 2
    expected = [[i for i, box in enumerate(boxes) if oracle.squared_distance(box, point) == 0] for point in points]
    assert lists(*held.find_points(points)) == expected
    assert any(expected)
    cloud = container.from_points(points, dtype)
    assert (type(cloud), cloud.dtype, cloud.boxes.tolist()) == (container, dtype, [[p, p] for p in points.tolist()])


def test_points_are_not_rounded(container):
    assert lists(*container(ROW, "float32").find_points([[1 + 1e-12, 0, 0], [1, 0, 0]])) == [[1], [0, 1]]
    assert container.from_points([[0.1, 0.2, 0.3], [math.nan, 0, 0]], "float32").find((0.1, 0.2, 0.3)).tolist() == [0]


def test_interiors(held, boxes):
    def overlap(i, j):
        return bool((boxes[i, :3] < boxes[j, 3:]).all() and (boxes[j, :3] < boxes[i, 3:]).all())

    indices = range(len(boxes))
    expected = [[i, j] for i, j in combinations(indices, 2) if overlap(i, j)]
    assert held.interior_pairs().tolist() == expected
    assert 0 < len(expected) < len(held.pairs())
    assert held.interior_pairs(held).tolist() == [[i, j] for i, j in product(indices, indices) if overlap(i, j)]
    for j, interior in enumerate(map(boxen.Interior, boxes)):
        assert held.find(interior).tolist() == [i for i in indices if overlap(i, j)]
        assert (interior.box, boxen.intersects(boxes[0], interior)) == (held[j], overlap(0, j))


def test_any_and_nearest_pass_over_boxes_that_are_not_kept(container):
    row = container(ROW)
    assert (row.any(ALONG_ROW, lambda i: i == 3), row.any((0, 0, 0), keep=lambda i: i == 3)) == (True, False)
    distances, indices = row.nearest([(0, 0, 0), (4, 0, 0)], 3, keep=lambda i: i % 2)
    assert (distances.tolist(), indices.tolist()) == ([[1, 3, math.inf], [0, 2, math.inf]], [[1, 3, -1], [3, 1, -1]])
    assert [part.tolist() for part in row.nearest((0, 0, 0), keep=bool)] == [[1], [1]]
    with pytest.raises(ZeroDivisionError):
        row.nearest((0, 0, 0), keep=lambda i: 1 / i)


def test_an_edit_survives_a_refit_in_the_midst_of_its_arguments(container):
    class Meddler:
        def __index__(self):
            row.refit(ROW[::-1])
            return 0

    row = container(ROW)
    row.remove(Meddler())
    assert (row.is_removed(0), row[3]) == (True, Box((0, 0, 0), (1, 1, 1)))


def test_reserve_and_shrink_to_fit(container, held, boxes, dtype):
    held.reserve(10_000)
    held.refit(boxes)
    assert held.memory_bytes() > 10_000 * 24
    held.remove(3)
    held.shrink_to_fit()
    assert held.memory_bytes() == container(held.boxes, dtype).memory_bytes()
    assert held.insert(boxes[3]) == 3
    assert np.array_equal(held.boxes.reshape(-1, 6), boxes)
    with pytest.raises(ValueError, match="count must not be negative"):
        held.reserve(-1)
    with pytest.raises(ValueError, match="at most"):
        held.reserve(10**30)
