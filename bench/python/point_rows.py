"""Distances and inside tests against FCPW, Open3D and libigl, and the signs that each gets wrong."""

import os
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import fcpw
import igl
import numpy as np
import open3d
import trimesh
from rows import Row, Run, print_header, print_row, timed
from workloads import Workloads, as_soup

import boxen

os.environ["IGL_NUM_THREADS"] = "1"

NEAR = 0.01  # rows of distances count those below this


def open3d_scene(vertices: np.ndarray, faces: np.ndarray) -> open3d.t.geometry.RaycastingScene:
    scene = open3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(open3d.core.Tensor(vertices), open3d.core.Tensor(faces.astype(np.uint32)))
    return scene


def fcpw_scene(vertices: np.ndarray, faces: np.ndarray, tree: str = "bvh_surface_area") -> fcpw.scene_3D:
    scene = fcpw.scene_3D()
    scene.set_object_count(1)
    scene.set_object_vertices(np.asfortranarray(vertices), 0)
    scene.set_object_triangles(np.asfortranarray(faces, np.int32), 0)
    scene.build(getattr(fcpw.aggregate_type, tree), vectorize=True)
    return scene


def libigl_tree(vertices: np.ndarray, faces: np.ndarray) -> igl.FastWindingNumberBVH:
    tree = igl.FastWindingNumberBVH()
    tree.init(vertices.astype(float), faces.astype(np.int64))
    return tree


def fcpw_nearest(scene: fcpw.scene_3D, points: np.ndarray) -> Run:
    """Its results stay in its own list, untimed."""
    found = fcpw.interaction_3D_list()
    search = partial(scene.find_closest_points, np.asfortranarray(points), np.full(len(points), np.inf, "f"), found)
    return timed(search, lambda _: sum(one.d < NEAR for one in found))


def rows_of_points(w: Workloads) -> Iterator[Row]:
    def row(name: str, ours: Run, theirs: Run, aim: float) -> Row:
        return Row(f"{name}, {w.dtype}", ours, theirs, rounds=5, aim=aim)

    mesh, scene = boxen.Mesh(w.vertices, w.faces, w.dtype), open3d_scene(w.vertices, w.faces)
    trees = {tree: fcpw_scene(w.vertices, w.faces, tree) for tree in ("bvh_surface_area", "bvh_overlap_surface_area")}
    for kind, points in (("uniform", w.points), ("near", w.near_points)):
        ours = timed(partial(mesh.nearest, points), lambda found: (found.distance < NEAR).sum())
        for tree, peer in trees.items():
            yield row(f"`nearest`, {kind} points: FCPW, `{tree}`", ours, fcpw_nearest(peer, points), 3)
        ours = timed(partial(mesh.signed_distance, points), lambda d: (d < -NEAR).sum())
        signed = partial(scene.compute_signed_distance, open3d.core.Tensor(points), nthreads=1)
        yield row(
            f"`signed_distance`, {kind} points: Open3D", ours, timed(signed, lambda d: (d.numpy() < -NEAR).sum()), 3
        )

    occupancy = partial(scene.compute_occupancy, open3d.core.Tensor(w.points), nthreads=1)
    for rule in ("solid", "even_odd", "winding"):
        ours, theirs = timed(partial(mesh.contains, w.points, rule), np.sum), timed(occupancy, np.count_nonzero)
        yield row(f"`contains`, {rule}: Open3D `compute_occupancy`", ours, theirs, 1.5)

    for kind, vertices, faces, points, aim in (
        ("closed", w.vertices, w.faces, w.points, 5),
        ("holed", w.vertices, w.holed_faces, w.points, 1),
        ("soup", *as_soup(w.vertices, w.faces), w.points[:10_000], 0),
    ):
        mesh = boxen.Mesh(vertices, faces, w.dtype)
        name = f"{kind}, {len(mesh.boundary_edges())} open edges: libigl `FastWindingNumberBVH`"
        theirs = timed(
            partial(libigl_tree(vertices, faces).winding_number, points.astype(float)), lambda n: sum(n > 0.5)
        )
        yield row(
            f"`winding_number`, {name}",
            timed(partial(mesh.winding_number, points), lambda n: sum(n > 0.5)),
            theirs,
            aim,
        )
        if kind != "closed":
            yield row(f"`contains`, {name}", timed(partial(mesh.contains, points, "winding"), np.sum), theirs, 0)


def sides_of_convex(vertices: np.ndarray, faces: np.ndarray, points: np.ndarray) -> np.ndarray:
    """-1 inside, 0 on the surface and 1 outside, in whole numbers."""
    whole = np.vectorize(lambda x: int(Fraction(float(x)) * 2**149), otypes=[object])
    a, b, c = whole(vertices)[faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    assert (whole(vertices) @ normals.T <= (normals * a).sum(axis=1)).all(), "the mesh is not convex"
    return np.sign((whole(points) @ normals.T - (normals * a).sum(axis=1)).max(axis=1)).astype(int)


def print_wrong_signs(w: Workloads) -> None:
    """On a faceted ball, which is convex, so that whole numbers give the truth. A point on the surface has no sign."""
    ball = trimesh.creation.icosphere(2)
    vertices, faces = ball.vertices.astype(w.dtype), np.asarray(ball.faces)
    mesh, scene, tree = (
        boxen.Mesh(vertices, faces, w.dtype),
        open3d_scene(vertices, faces),
        libigl_tree(vertices, faces),
    )

    fcpw_contains = fcpw_scene(vertices, faces).contains  # for an array of points it writes no result
    tests: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "boxen": lambda points: mesh.signed_distance(points) < 0,
        "Open3D": lambda points: scene.compute_signed_distance(open3d.core.Tensor(points)).numpy() < 0,
        "libigl, fast winding number": lambda points: tree.winding_number(points.astype(float)) > 0.5,
        "libigl, pseudonormal": lambda points: (
            igl.signed_distance(
                points.astype(float), vertices.astype(float), faces, igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL
            )[0]
            < 0
        ),
        "FCPW": lambda points: np.array([fcpw_contains(point) for point in points]),
    }
    print_header("Wrong signs", "Points", *tests)
    steps = np.vstack([np.eye(3), -np.eye(3)])
    for feature, places in (("vertices", vertices), ("edges", vertices[ball.edges_unique].mean(axis=1))):
        for name, points in (
            (f"at {feature}, within a rounding", places[:, None] + steps * np.spacing(np.float32(0.5))),
            (f"beside {feature}, by 1e-5", places[:, None] + steps * 1e-5),
            (f"in line with {feature}, 0.25 away", places[:, None] + np.vstack([steps, [[1] * 3, [-1] * 3]]) / 4),
        ):
            probes = points.reshape(-1, 3).astype(w.dtype)
            sides = sides_of_convex(vertices, faces, probes)
            probes, truth = probes[sides != 0], sides[sides != 0] < 0
            print_row(name, len(probes), *(np.count_nonzero(test(probes) != truth) for test in tests.values()))
