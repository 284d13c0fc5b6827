from itertools import product

import numpy as np
import pytest

import boxen
import oracle
from boxen import Box, Grid, Mesh, Ray
from samples import OCTAHEDRON, OCTAHEDRON_FACES, OCTAHEDRON_VERTICES, lattice_boxes, lattice_rays


@pytest.fixture
def mesh(dtype):
    return Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype=dtype)


def test_first_hits(mesh, random):
    origins, directions = lattice_rays(random, 200)
    hits = mesh.first_hits(origins, directions)
    assert 0 < hits.hit.sum() < 200
    for i, ray in enumerate(zip(origins, directions, strict=True)):
        expected = {j: found for j, t in enumerate(OCTAHEDRON) if (found := oracle.triangle_hit(t, *ray))}
        assert {hit.index for hit in mesh.all_hits(Ray(*ray))} == set(expected)
        assert hits.hit[i] == mesh.any(Ray(*ray)) == bool(expected)
        row = (hits.index[i], hits.t[i], hits.u[i], hits.v[i], tuple(hits.point[i]), tuple(hits.normal[i]))
        if not expected:
            assert (*row[:2], mesh.first_hit(Ray(*ray))) == (-1, np.inf, None)
            assert np.isnan(np.hstack(row[2:])).all()
            continue
        assert mesh.first_hit(Ray(*ray)) == boxen.MeshHit(*row)
        t, u, v = expected[row[0]]
        assert t == min(found[0] for found in expected.values())
        outward = np.sign(OCTAHEDRON[row[0]].sum(axis=0)) / np.sqrt(3)
        wanted = np.hstack([t, u, v, ray[0] + float(t) * ray[1], outward]).astype(float)
        np.testing.assert_allclose(np.hstack(row[1:]), wanted, atol=1e-5 if mesh.dtype == "float32" else 1e-9)


def test_contains(mesh):
    points = np.array(list(product(range(-5, 6), repeat=3)))
    expected = (np.abs(points).sum(axis=1) <= 4).tolist()
    assert mesh.contains(points).tolist() == mesh.contains(points, threads=2).tolist() == expected
    assert mesh.contains((0, 0, 4)) is True
    assert mesh.contains([]).shape == (0,)


def test_find(mesh, random):
    for box in lattice_boxes(random, 40):
        assert mesh.find(box).tolist() == [i for i, t in enumerate(OCTAHEDRON) if oracle.triangle_meets_box(t, box)]


def test_a_mesh_keeps_its_own_copy():
    vertices, faces = OCTAHEDRON_VERTICES.copy(), OCTAHEDRON_FACES.astype(np.uint32)
    mesh = Mesh(vertices, faces)
    vertices[:] = faces[:] = 0
    assert (len(mesh), mesh.triangle(5), mesh.bounds()) == (8, boxen.Triangle(*OCTAHEDRON[5]), Box([-4] * 3, [4] * 3))
    assert not mesh.vertices.flags.writeable


@pytest.mark.parametrize("index", [6, -1, 2**32])
def test_a_face_without_a_vertex(index):
    with pytest.raises(IndexError, match=r"faces\[1\].*6 vertices"):
        Mesh(OCTAHEDRON_VERTICES, [[0, 1, 2], [0, 1, index]])


@pytest.mark.parametrize("solid", [False, True])
def test_voxels_on_a_given_grid(mesh, solid):
    grid = Grid(Box((-5, -2, -1), (4, 4, 6)), (9, 12, 14), dtype=mesh.dtype)
    voxels = boxen.voxelize(mesh, grid=grid, solid=solid, threads=2)
    low = np.moveaxis(np.indices((9, 12, 14)), 0, -1) * (1, 0.5, 0.5) + (-5, -2, -1)
    high = low + np.array([1, 0.5, 0.5])
    nearest, farthest = np.abs(np.clip(0, low, high)).sum(axis=-1), np.maximum(-low, high).sum(axis=-1)
    expected = (nearest <= 4) & (solid | (farthest >= 4))
    assert (voxels.array.dtype, voxels.grid, voxels.count()) == (bool, grid, expected.sum())
    assert np.array_equal(voxels.array, expected)
    assert grid.cell(1, 2, 3) == Box(low[1, 2, 3], high[1, 2, 3])


def test_resolution_and_cell_size(dtype):
    mesh = Mesh(OCTAHEDRON_VERTICES * (1, 0.5, 0.25), OCTAHEDRON_FACES, dtype=dtype)
    voxels = boxen.voxelize(mesh, resolution=16)
    assert voxels == boxen.voxelize(mesh, cell_size=0.5) != boxen.voxelize(mesh, cell_size=0.5, solid=True)
    assert (voxels.array.shape, voxels.grid.cell_size()) == ((16, 8, 4), (0.5, 0.5, 0.5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "exactly one"),
        ({"resolution": 4, "cell_size": 1}, "exactly one"),
        ({"resolution": 0}, "boxen"),
        ({"resolution": -1}, "negative"),
        ({"resolution": 10**30}, "boxen"),
        ({"cell_size": np.nan}, "boxen"),
        ({"cell_size": 1e-300}, "boxen"),
        ({"resolution": 4, "solid": True, "rule": "even_odd"}, "closed"),
        ({"grid": Grid([0, 0, 0, 1, 1, 1], (1, 1, 1), dtype="float32")}, "dtype"),
    ],
)
def test_voxelize_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        boxen.voxelize(Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES[1:]), **options)


def test_refitted(mesh):
    vertices = OCTAHEDRON_VERTICES * (1, 1, 2)
    tall = mesh.refitted(vertices)
    vertices[:] = 0
    down = boxen.Ray((0, 0, 9), (0, 0, -1))
    assert (tall.first_hit(down).t, mesh.first_hit(down).t) == (1, 5)
    assert (tall.dtype, tall.vertices[2].tolist(), tall.faces.tolist()) == (mesh.dtype, [0, 0, 8], mesh.faces.tolist())
    with pytest.raises(ValueError, match=r"vertices must have shape \(6, 3\)"):
        mesh.refitted(vertices[:5])
