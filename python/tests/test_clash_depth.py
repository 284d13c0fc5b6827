"""Compares depths with the common solid that manifold3d finds."""

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import boxen


def arrays_of(solid):
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int64)


def turned(solid, random):
    return solid.transform(np.column_stack([Rotation.random(rng=random).as_matrix(), random.normal(size=3) * 0.3]))


def depth_found(a, b, random, dtype):
    """At a random pose, far from the origin."""
    pose, scene = np.eye(4), boxen.Scene(dtype=dtype)
    pose[:3, :3] = Rotation.random(rng=random).as_matrix()
    pose[:3, 3] = random.normal(size=3) * (10 if dtype == "float32" else 1e6)
    for solid in (a, b):
        scene.insert(boxen.Mesh(*arrays_of(solid), dtype), pose)
    return float(scene.clashes().depth.sum())


def deepest(planes, weights, on=None):
    """The greatest r for which some point, on that plane if there is one, lies r * weight behind each plane."""
    equal = {} if on is None else {"A_eq": [[*on[:3], 0]], "b_eq": [-on[3]]}
    found = linprog(
        [0, 0, 0, -1], np.column_stack([planes[:, :3], weights]), -planes[:, 3], bounds=(None, None), **equal
    )
    return -found.fun if found.success else 0


def test_convex_solids_match_linear_programs(dtype, random):
    for _ in range(25):
        a, b = (
            turned(Manifold.hull_points(random.normal(size=(9, 3)) * random.uniform(0.1, 2, 3)), random) for _ in "ab"
        )
        if (common := a ^ b).volume() < 1e-4:
            continue
        planes_a, planes_b, around = (ConvexHull(arrays_of(solid)[0]).equations for solid in (a, b, common))
        depth = 2 * deepest(around, np.ones(len(around)))
        for own, other in ((planes_a, planes_b), (planes_b, planes_a)):
            weights = np.repeat([0, 1], [len(own), len(other)])
            depth = max(depth, *(deepest(np.vstack([own, other]), weights, face) for face in own))
        assert 0.9 * depth <= depth_found(a, b, random, dtype) <= depth + 1e-4


@pytest.mark.parametrize("seed", range(6))
def test_hollow_and_branching_solids_are_as_deep_as_samples_show(dtype, seed):
    random = np.random.default_rng(seed)

    def lump():
        bars = [turned(Manifold.cube(random.uniform(0.2, 2, 3), center=True), random) for _ in range(3)]
        return bars[0] + bars[1] + Manifold.sphere(0.5, 8) - bars[2].scale((0.4, 0.4, 2))

    a, b = lump(), lump()
    vertices, faces = arrays_of(a ^ b)
    skin = trimesh.sample.sample_surface(trimesh.Trimesh(vertices, faces, process=False), 50_000, seed=seed)[0]
    within = random.uniform(vertices.min(axis=0), vertices.max(axis=0), (100_000, 3))
    reaches = [boxen.Mesh(*arrays_of(solid)).nearest(skin).distance.max() for solid in (a, b)]
    sampled = max(*reaches, -2 * boxen.Mesh(vertices, faces).signed_distance(within).min())
    assert 0.9 * sampled <= depth_found(a, b, random, dtype) <= sampled + 0.06  # twice the spacing of the samples
