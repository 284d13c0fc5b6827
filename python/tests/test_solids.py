"""The solid of a mesh, against manifold3d and on real models."""

import manifold3d
import numpy as np
import pytest
import trimesh

import boxen
from real_meshes import FOLDERS, real_meshes


def box(low, high):
    return trimesh.creation.box(bounds=[low, high]).triangles


def mesh_of(triangles, dtype="float64"):
    corners = np.concatenate(triangles).reshape(-1, 3)
    return boxen.Mesh(corners, np.arange(len(corners)).reshape(-1, 3), dtype)


def triangles_of(solid):
    mesh = solid.to_mesh64()
    return np.asarray(mesh.vert_properties)[:, :3][np.asarray(mesh.tri_verts)]


def spoiled(triangles, random):
    """A tenth are flipped, a tenth listed again either way, and all are shuffled."""
    flipped = np.where(random.random((len(triangles), 1, 1)) < 0.1, triangles[:, ::-1], triangles)
    again = triangles[random.random(len(triangles)) < 0.1]
    return random.permutation(np.concatenate([flipped, again[::2], again[1::2, ::-1]]))


def random_part(random):
    make = random.choice(
        [
            lambda: manifold3d.Manifold.sphere(1, 16),
            lambda: manifold3d.Manifold.cube(random.uniform(0.8, 2.5, 3), True).refine(3),
            lambda: manifold3d.Manifold.cylinder(3, 0.6, 0.4, 20, True),
            lambda: manifold3d.CrossSection.circle(0.4, 10).translate((0.9, 0)).revolve(14),
        ]
    )
    return make().rotate(random.uniform(0, 180, 3)).translate(random.uniform(-0.7, 0.7, 3))


@pytest.mark.parametrize("seed", range(8))
def test_unions_and_cavities_are_those_of_manifold(seed, dtype):
    random = np.random.default_rng(seed)
    parts = [random_part(random) for _ in range(5)]
    ball = manifold3d.Manifold.sphere(1.2, 20).translate((2, 0, 0))
    cavity = manifold3d.Manifold.sphere(0.7, 12).translate((2.2, 0.1, 0))
    truth = triangles_of(sum(parts, ball - cavity))
    # The first part is inside out, as a mirror leaves it, unless that would make it a cavity.
    way = 1 if (parts[0] - sum(parts[1:], ball)).is_empty() else -1
    faces = [triangles_of(parts[0])[:, ::way], *map(triangles_of, [*parts[1:], ball]), triangles_of(cavity)[:, ::-1]]
    far = np.array([5e6, -3e5, 100]) * (seed % 2 and dtype == "float64")
    mirror = np.array([-1 if seed % 4 > 1 else 1, 1, 1])
    mesh = mesh_of([spoiled(part * mirror + far, random) for part in faces], dtype)

    points = random.uniform((-1.5, -1.5, -1.5), (3, 1.5, 1.5), (400, 3))
    oracle = trimesh.Trimesh(*trimesh.triangles.to_kwargs(truth).values())
    _, distances, _ = trimesh.proximity.closest_point_naive(oracle, points)
    a, b, c = np.moveaxis(trimesh.unitize((truth - points[:, None, None]).reshape(-1, 3)).reshape(400, -1, 3, 3), 2, 0)
    angles = np.arctan2((a * np.cross(b, c)).sum(-1), 1 + (a * b + b * c + c * a).sum(-1))
    inside = angles.sum(axis=1) > np.pi

    found = mesh.signed_nearest(points * mirror + far)
    assert found.distance == pytest.approx(
        np.where(inside, -distances, distances), abs=2e-5 if dtype == "float32" else 1e-7
    )
    assert np.array_equal(mesh.signed_distance(points * mirror + far, threads=2), found.distance)
    assert np.array_equal(mesh.contains(points * mirror + far), inside)
    assert np.count_nonzero(-found.distance > mesh.nearest(points * mirror + far).distance + 0.01) > 5


@pytest.mark.parametrize("package", FOLDERS)
def test_real_meshes_have_one_inside(package, random):
    count = 0
    for count, (path, vertices, faces) in enumerate(real_meshes(package), 1):
        mesh = boxen.Mesh(vertices, faces, "float32" if count % 2 else "float64")
        grid = boxen.Grid(mesh.bounds().expanded(max(mesh.bounds().size()) / 32), (9, 10, 11), mesh.dtype)
        walls = [
            [grid.cell(*np.eye(3, dtype=int)[axis] * i).center()[axis] for i in range(n)]
            for axis, n in enumerate(grid.counts())
        ]
        centers = np.stack(np.meshgrid(*walls, indexing="ij"), axis=-1)
        missed = ~boxen.voxelize(mesh, grid=grid).array
        assert np.array_equal(
            boxen.voxelize(mesh, grid=grid, solid=True).array[missed], mesh.contains(centers)[missed]
        ), path

        near = (
            mesh.vertices[random.choice(faces.ravel(), 200)] + random.normal(size=(200, 3)) * grid.cell_size().x / 100
        )
        points = np.concatenate([centers.reshape(-1, 3), near])
        distances, nearest = mesh.signed_distance(points), mesh.nearest(points).distance
        off = nearest > 0
        assert np.array_equal(distances[off] < 0, mesh.contains(points)[off]), path
        assert np.isfinite(distances).all() and (abs(distances) >= nearest).all(), path
    assert count > 100


def test_a_cube_is_the_same_solid_however_it_is_listed(dtype):
    cube = box((0, 0, 0), (2, 2, 2))
    is_top = (cube[:, :, 2] == 2).all(axis=1)
    turned = mesh_of([cube[~is_top], cube[is_top, ::-1]], dtype)
    assert turned.signed_distance([(1, 1, 1.75), (1, 1, 2.25)]).tolist() == [-0.25, 0.25]
    assert turned.mended_orientation().tolist() == [1] * 10 + [-1] * 2 and turned.spanned_edges().shape == (0, 2, 3)
    for mesh in (mesh_of([cube, cube], dtype), mesh_of([cube, cube[:, ::-1]], dtype)):
        assert mesh.contains((1, 1, 1.5)) and mesh.signed_distance((1, 1, 1.5)) == -0.5
        assert boxen.voxelize(mesh, 8, solid=True).count() == 512
        assert (
            not mesh.contains((1, 1, 1.5), "even_odd")
            and boxen.voxelize(mesh, 8, solid=True, rule="even_odd").count() == 296
        )
    topless = mesh_of([cube[~is_top]], dtype)
    assert not topless.contains((0.5, 0.4, -99)) and len(topless.spanned_edges()) == 4
    assert boxen.voxelize(topless, 8, solid=True).count() == 512


def test_parts_of_one_mesh_give_their_union(dtype):
    cubes = mesh_of([box((0, 0, 0), (1, 1, 1)), box([0.25] * 3, [1.25] * 3)], dtype)
    assert cubes.contains((0.5, 0.6, 0.7)) and boxen.voxelize(cubes, 32, solid=True).count() == 27_152
    for start, x in ((0.9, 1), (2, 1.9)):
        mesh = mesh_of([box((0, 0, 0), (2, 2, 2)), box((start, 0, 0), (3, 2, 2))], dtype)
        assert mesh.signed_distance((x, 1, 1)) == -1
        assert mesh.signed_distance((x, 1, 1), "winding") == pytest.approx(-0.1, abs=1e-6)


def test_the_solids_of_a_scene(dtype):
    large = box((0, 0, 0), (4, 4, 4))
    scene = boxen.Scene(dtype)
    scene.insert(mesh_of([large, large[:, ::-1]], dtype))
    small = mesh_of([box((0, 0, 0), (1, 1, 1))], dtype)
    for place in ((1, 1, 1), (3.5, 0, 0), (9, 0, 0)):
        scene.insert(small, boxen.Mat4.translation(place))
    found = scene.clashes()
    assert list(zip(found.a, found.b, found.kind, strict=True)) == [(0, 1, "overlap"), (0, 2, "overlap")]
    assert [scene.collides(0, i) for i in (1, 2, 3)] == [True, True, False] and not scene.intersects(0, 1)
    assert scene.contains((2, 2, 3)) is True
    assert scene.contains([[(4.25, 0.5, 0.5), (7, 0, 0)]], threads=2).tolist() == [[True, False]]
    with pytest.raises(IndexError):
        scene.collides(0, 4)
    scene.insert(small, np.diag([-1, 1, 1, 1]))
    assert scene.first_hits((-0.5, 0.25, 9), (0, 0, -1)).normal.tolist() == [[0, 0, 1]]


def test_no_sun_shines_into_a_turned_room(dtype):
    room = mesh_of([box([-2] * 3, [2] * 3) @ trimesh.transformations.rotation_matrix(0.5, (0, 0, 1))[:3, :3].T], dtype)
    x, z = np.meshgrid(*[np.linspace(-2, 2, 201)] * 2)
    turn = trimesh.transformations.rotation_matrix(0.5, (0, 0, 1))[:3, :3]
    sun = np.array([1, 0.2, -1])
    for aims in (np.stack([x, np.ones_like(x), z], -1), np.stack([x, z, np.ones_like(x)], -1)):
        hits = room.first_hits((0, 0, 0), aims.reshape(-1, 3) @ turn.T)
        hits = hits[hits.normal @ sun < 0]
        assert len(hits) > 10_000 and room.any_hits(hits.point, sun, leaving=hits.index).all()
        assert not room.any_hits(hits.point, -hits.point, t_max=1, leaving=hits.index).any()


def test_the_commands_mend_and_say_so(command):
    cube = box((0, 0, 0), (2, 2, 2))
    faces = np.concatenate([cube[:2, ::-1], cube[2:], cube[5:6], box((1, 0, 0), (4, 2, 2))[:-1]])
    trimesh.Trimesh(*trimesh.triangles.to_kwargs(faces).values(), process=False).export("spoilt.stl")
    facts = command.json("check spoilt.stl --summary")
    assert [facts[name] for name in ("triangles_turned", "triangles_left_out", "edges_left_open")] == [2, 1, 3]
    np.savetxt("probe.xyz", [(1.25, 1, 0.75)])
    (row,) = command.json("distance spoilt.stl probe.xyz")["points"]
    assert row["distance"] == -0.75 and row["nearest"] == [1.25, 1, 0]
    assert command.json("voxelize spoilt.stl --solid --resolution 16 -o out.npz")["filled"] == 16 * 8 * 8
