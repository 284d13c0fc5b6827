import math
import pickle

import numpy as np
import pytest

import boxen
from boxen import Box, Grid, Mesh, Ray, Segment, Voxels
from samples import OCTAHEDRON_FACES, OCTAHEDRON_VERTICES

CUBE = Box((0, 0, 0), (2, 2, 2))


def test_an_edge_of_ten_cells_has_ten(dtype):
    assert Grid.from_cell_size(Box((0, 0, 0), (0.1, 0.1, 0.105)), 0.01, dtype).counts() == (10, 10, 11)


def test_locate_finds_the_cell_that_holds_a_rounded_point(random, dtype):
    grid = Grid(Box((0, 0, 0), (1, 1, 1)), (100, 50, 10), dtype)
    points = random.integers(0, 1000, (5, 400, 3)) / 1000
    cells = grid.locate(points)
    assert (cells.shape, cells.dtype) == (points.shape, np.int64)
    for point, cell in zip(points.reshape(-1, 3), cells.reshape(-1, 3), strict=True):
        box = grid.cell(*cell)
        assert (box.min <= point).all()
        assert (point < box.max).all()
    marked = np.argwhere(boxen.voxelize(points.reshape(-1, 3), grid=grid, threads=2).array)
    assert np.array_equal(marked, np.unique(cells.reshape(-1, 3), axis=0))


def test_points_on_and_outside_a_grid():
    grid = Grid(CUBE, (2, 2, 2))
    assert (grid.locate((0, 1, 2)), grid.locate((3, 0, 0))) == ((0, 1, 1), None)
    assert grid.locate([[0, 0, -1e-300], [math.nan, 0, 0]]).tolist() == [[-1, -1, -1]] * 2
    cloud = [CUBE.min, CUBE.max, (math.nan, 0, 0)]
    assert boxen.voxelize(cloud, 2) == boxen.voxelize(cloud, cell_size=1) == boxen.voxelize(cloud, grid=grid)
    assert np.argwhere(boxen.voxelize(cloud, 2).array).tolist() == [[0, 0, 0], [1, 1, 1]]
    with pytest.raises(ValueError, match="points have no inside"):
        boxen.voxelize(cloud, 2, solid=True)


def test_for_each_cell(dtype):
    grid, seen = Grid(CUBE, (2, 2, 1), dtype), []
    grid.for_each_cell(Segment((2, 2, 1), (0, 0, 1)), lambda *cell: seen.append(cell))
    assert seen == [(1, 1, 0), (0, 0, 0), (0, 1, 0), (1, 0, 0)]
    grid.for_each_cell(Ray((9, 0, 0), (-1, 0, 0)), lambda *cell: seen.append(cell) or False)
    assert seen[4:] == [(1, 0, 0)]


def test_a_mesh_with_doubled_faces_is_filled_but_by_the_even_odd_rule(dtype):
    single = Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype)
    doubled = Mesh(OCTAHEDRON_VERTICES, np.vstack([OCTAHEDRON_FACES, OCTAHEDRON_FACES[:, ::-1]]), dtype)
    solid = boxen.voxelize(single, 21, solid=True)
    assert boxen.voxelize(doubled, 21, solid=True, rule="enclosed") == solid == boxen.voxelize(doubled, 21, solid=True)
    assert boxen.voxelize(doubled, 21, solid=True, rule="even_odd") == boxen.voxelize(single, 21) != solid
    with pytest.raises(ValueError, match="needs solid=True"):
        boxen.voxelize(doubled, 21, rule="enclosed")
    with pytest.raises(ValueError, match="rule must be one of 'solid'"):
        boxen.voxelize(doubled, 21, solid=True, rule="surface")


def test_set():
    voxels = Voxels(np.zeros((2, 2, 2), bool), Grid(CUBE, (2, 2, 2)))
    voxels.set(1, 0, 1)
    voxels.set(0, 0, 1)
    voxels.set(0, 0, 1, on=False)
    assert np.argwhere(voxels.array).tolist() == [[1, 0, 1]]
    with pytest.raises(IndexError):
        voxels.set(-1, 0, 0)


@pytest.mark.parametrize("length", [0, 3, 5])
def test_a_pickle_with_the_wrong_number_of_bits_is_refused(length):
    restore, (version, kind, (_, grid)) = Voxels(np.ones((3, 3, 3), bool), Grid(CUBE, (3, 3, 3))).__reduce__()
    with pytest.raises(pickle.UnpicklingError, match=f"27 cells, but its pickle holds {8 * length} bits"):
        restore(version, kind, (np.zeros(length, np.uint8), grid))
