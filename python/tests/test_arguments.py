import contextlib
import inspect
import math
from fractions import Fraction

import numpy as np
import pytest

import boxen
from boxen import Box, BoxTree, Mesh
from samples import OCTAHEDRON_FACES, OCTAHEDRON_VERTICES, lattice_boxes, lattice_rays

TREE = BoxTree([[0, 0, 0, 1, 1, 1]])
MESH = Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES)

LAYOUTS = {
    "list": np.ndarray.tolist,
    "int8": lambda a: a.astype(np.int8),
    "int64": lambda a: a.astype(np.int64),
    "float16": lambda a: a.astype(np.float16),
    "float32": lambda a: a.astype(np.float32),
    "long double": lambda a: a.astype(np.longdouble),
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder()),
    "Fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "read-only": lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
    "unaligned": lambda a: np.frombuffer(b"x" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_answers(layout, random, dtype):
    boxes, (points, directions) = lattice_boxes(random, 40), lattice_rays(random, 30)

    def answers(as_given):
        tree = BoxTree(as_given(boxes), dtype=dtype)
        mesh = Mesh(as_given(OCTAHEDRON_VERTICES), as_given(OCTAHEDRON_FACES), dtype=dtype)
        at = as_given(points)
        arrays = (*tree.find_boxes(as_given(boxes)), *tree.find_spheres(at, 2), *tree.nearest(at), mesh.contains(at))
        hits = [target.first_hits(at, as_given(directions)) for target in (tree, mesh)]
        return [array.tolist() for array in arrays], hits, boxen.bounds_of(at)

    assert answers(LAYOUTS[layout]) == answers(np.asarray)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BoxTree(np.zeros((2, 5))), "boxes must have shape (n, 2, 3) or (n, 6), not (2, 5)"),
        (lambda: BoxTree(np.zeros((2, 3, 2))), "boxes must have shape (n, 2, 3) or (n, 6), not (2, 3, 2)"),
        (lambda: BoxTree([[0] * 6, [0] * 5]), "boxes must have shape (n, 2, 3) or (n, 6), but its rows differ"),
        (lambda: TREE.refit(np.zeros((2, 6))), "boxes must have shape (1, 2, 3) or (1, 6)"),
        (lambda: TREE.first_hits([0, 0], [0, 0, 1]), "origins must have shape (..., 3), not (2,)"),
        (lambda: TREE.first_hits(np.eye(3), np.ones((2, 3))), "directions must have shape (3, 3) to match origins"),
        (lambda: MESH.first_hits([0, 0, 0], np.eye(3), t_max=[1, 2]), "t_max must have shape (3,) to match directions"),
        (lambda: TREE.find_spheres(np.eye(3), [1, 2]), "radii must have shape (3,) to match centers, not (2,)"),
        (lambda: TREE.nearest(np.eye(2)), "points must have shape (n, 3)"),
        (lambda: TREE.nearest(np.eye(3), k=-1), "k must not be negative"),
        (lambda: TREE.pairs(threads=-1), "threads must not be negative"),
        (lambda: TREE.pairs(BoxTree(dtype="float32")), "other must be built with dtype"),
        (lambda: Mesh(np.eye(4), [[0, 1, 2]]), "vertices must have shape (n, 3), not (4, 4)"),
        (lambda: Mesh(np.eye(3), [[0, 1, 2, 0, 1]]), "faces must have shape (n, 3) or (n, 4), not (1, 5)"),
        (lambda: boxen.bounds_of(np.eye(2)), "points must have shape (n, 3)"),
        (lambda: boxen.bounds_of(np.eye(3), np.eye(3)), "matrix must have shape (4, 4), not (3, 3)"),
        (lambda: Box((0, 0), (1, 1, 1)), "min must have shape (3,), not (2,)"),
        (lambda: BoxTree(dtype="float16"), 'dtype must be "float64" or "float32"'),
    ],
)
def test_a_wrong_value_is_named(call, message):
    with pytest.raises(ValueError) as raised:
        call()
    assert str(raised.value).startswith(message)


@pytest.mark.parametrize("value", ["1", 1j, None, np.datetime64("2020")])
def test_only_real_numbers_are_numbers(value):
    with pytest.raises(TypeError, match="boxes must hold real numbers"):
        BoxTree([[value] * 6])


def test_a_box_is_not_transformed_as_two_points():
    with pytest.raises(TypeError, match="use transformed"):
        boxen.bounds_of(Box((0, 0, 0), (1, 1, 1)), np.eye(4))


def test_faces_are_not_truncated():
    with pytest.raises(TypeError, match="faces must hold whole numbers"):
        Mesh(np.eye(3), [[0, 1, 1.5]])


@pytest.mark.parametrize("value", [2**53 + 1, 2**63 - 1, 2**64 - 1, 2**80 + 1, Fraction(1, 3)])
def test_nothing_is_rounded_to_float64_silently(value):
    with pytest.raises(ValueError, match="would round"):
        BoxTree([[value] * 6])
    assert BoxTree([[int(float(value))] * 6])[0].min.x == int(float(value))


def test_float64_is_the_default_even_for_float32_input(container):
    held = container(np.array([[0, 0, 0, 1, 1, 1]], np.float32))
    assert held.dtype == np.float64
    assert held.first_hits([[1, 0, 9], [math.nextafter(1, 2), 0, 9]], (0, 0, -1)).hit.tolist() == [True, False]


def test_float32_rounds_boxes_outward(container, random):
    low = random.normal(size=(20, 3))
    held = container(np.hstack([low, low]), dtype="float32")
    held.update(0, [low[0], low[0]])
    stored = held.boxes
    assert ((stored[:, 0] < low) & (low < stored[:, 1])).all()
    assert (np.nextafter(stored[:, 0], np.float32(np.inf)) == stored[:, 1]).all()


def test_no_argument_crashes_the_interpreter(random, dtype):
    """Calls everything public with odd arguments. A call may raise, but only one of the documented exceptions."""
    extremes = random.choice([0, 1, -1, 5e-324, 1e308, -1e308, 1e38, np.inf, -np.inf, np.nan], (40, 6))
    box, ray = Box((0, 0, 0), (1, 1, 1)), boxen.Ray((0, 0, 0), (1, 1, 1))
    odd = [None, "x", -1, 0, 2, 2**70, np.nan, [], [[]], (1, 2, 3), np.eye(4), extremes, extremes[:, :3], extremes[0]]
    odd += [box, Box(), Box.everything(), ray, boxen.Sphere((0, 0, 0), np.inf), boxen.Plane((0, 0, 0)), TREE, MESH, abs]
    holders = [boxen, box, BoxTree(extremes, dtype), boxen.BoxArray(extremes, dtype), boxen.Grid(box, (2, 2, 2), dtype)]
    holders += [Mesh(extremes[:, :3], random.integers(40, size=(99, 3)), dtype), Mesh([], [], dtype)]
    calls = [f for h in holders for name, f in inspect.getmembers(h, callable) if not name.startswith("_")]
    answered = 0
    for call in calls:
        for count in (0, *[1] * 40, *[2] * 150, *[3] * 50):
            with contextlib.suppress(TypeError, ValueError, IndexError, MemoryError):
                call(*(odd[i] for i in random.integers(len(odd), size=count)))
                answered += 1
    assert answered > len(calls)


@pytest.mark.parametrize(
    "call",
    [
        boxen.bounds_of,
        lambda points: boxen.bounds_of(list(points)),
        lambda points: boxen.bounds_of([points[0].data, points[2]]),
        lambda points: boxen.bounds_of(points, boxen.Mat4()),
        lambda points: boxen.bounds_of_indexed([0, 2], points),
        lambda points: boxen.Box(points[2], points[1]),
        lambda points: boxen.Mesh(points, [[0, 1, 2]]),
        lambda points: boxen.BoxTree([[points[2], points[1]]]),
        lambda points: boxen.BoxTree().first_hits(points, (0, 0, 1)),
        lambda points: boxen.voxelize(points, 4),
        boxen.BoxTree.from_points,
    ],
)
def test_numbers_under_a_mask_are_never_used(call):
    points = [[0, 0, 0], [1, 1, 1], [-9999] * 3]
    with pytest.raises(ValueError, match="has masked entries"):
        call(np.ma.masked_equal(points, -9999))
    call(np.ma.masked_equal(points, 7))


@pytest.mark.parametrize(
    ("call", "row"),
    [
        (lambda rows: boxen.Mesh(np.eye(3), rows), [0, 1, 2]),
        (lambda rows: boxen.Mesh(rows, [[0, 1, 2]]), [0, 1, 2]),
        (boxen.BoxTree, [0] * 6),
        (boxen.BoxArray, [[0] * 3] * 2),
        (boxen.BoxTree.from_points, [0] * 3),
        (lambda rows: boxen.BoxTree().refit(rows), [0] * 6),
    ],
)
def test_too_many_rows_are_refused_before_they_are_read(call, row):
    for count in (500_000_001, 10**15):  # the second would not fit into any memory
        with pytest.raises(ValueError, match=f"has {count:,} rows, but the limit is 500,000,000"):
            call(np.broadcast_to(row, (count, *np.shape(row))))
