"""Solids as users meet them: many real meshes and a soup, with building and preparing counted."""

from collections.abc import Iterator

import numpy as np
import open3d
import trimesh
from point_rows import libigl_tree, open3d_scene
from rows import Row, Run, print_header, print_row, timed
from workloads import Workloads, as_soup

import boxen
from real_meshes import real_meshes

POINTS = 50_000
LEAST_TRIANGLES = 1000


def points_around(vertices: np.ndarray) -> np.ndarray:
    return np.random.default_rng(1).uniform(vertices.min(axis=0), vertices.max(axis=0), (POINTS, 3)).astype("f")


def signed_distances(vertices: np.ndarray, faces: np.ndarray, points: np.ndarray) -> Run:
    return timed(lambda: boxen.Mesh(vertices, faces, "float32").signed_distance(points), lambda d: (d < 0).sum())


def contains(vertices: np.ndarray, faces: np.ndarray, points: np.ndarray) -> Run:
    return timed(lambda: boxen.Mesh(vertices, faces, "float32").contains(points), np.sum)


def row_of_mesh(name: str, vertices: np.ndarray, faces: np.ndarray) -> Row:
    points = points_around(vertices)
    tensor = open3d.core.Tensor(points)
    theirs = timed(
        lambda: open3d_scene(vertices, faces).compute_signed_distance(tensor, nthreads=1),
        lambda d: (d.numpy() < 0).sum(),
    )
    return Row(name, signed_distances(vertices, faces, points), theirs, rounds=1)


def print_real_meshes() -> None:
    """Open3D signs by one ray's parity, so the counts of points inside differ on dirty meshes."""
    rows = (row_of_mesh(path.name, v.astype("f"), f) for path, v, f in real_meshes() if len(f) >= LEAST_TRIANGLES)
    measured = sorted(((row.name, *row.measure()) for row in rows), key=lambda entry: entry[2][0] / entry[1][0])
    print_header(
        "Build, prepare and 50,000 signed distances: Open3D",
        "boxen, ms",
        "Peer, ms",
        "Times as fast",
        "Aim",
        "boxen's count",
        "Peer's count",
    )

    def show(name: str, ours: tuple[float, int], theirs: tuple[float, int], aim: object) -> None:
        times = (f"{ours[0] * 1e3:.0f}", f"{theirs[0] * 1e3:.0f}", f"{theirs[0] / ours[0]:.2f}")
        print_row(name, *times, aim, int(ours[1]), int(theirs[1]))

    show(f"The sum of {len(measured)} meshes", *np.sum([entry[1:] for entry in measured], axis=0), 3)
    show("The median", *measured[len(measured) // 2][1:], "")
    for entry in measured[:5]:
        show(*entry, 0.7)


def rows_of_soups(w: Workloads) -> Iterator[Row]:
    vertices, faces = as_soup(w.vertices, w.faces)
    points = points_around(vertices)
    wide = points.astype(float)
    theirs = timed(lambda: libigl_tree(vertices, faces).winding_number(wide), lambda n: (n > 0.5).sum())
    yield Row(
        "`contains`, soup, with the build: libigl `FastWindingNumberBVH`",
        contains(vertices, faces, points),
        theirs,
        aim=1,
    )


def print_growth() -> None:
    """Three balls that overlap, at 30,000 triangles and at ten times that."""

    def balls(count: int) -> tuple[np.ndarray, np.ndarray]:
        ball = trimesh.creation.uv_sphere(count=[count, count])
        whole = trimesh.util.concatenate([ball.copy().apply_translation(to) for to in np.eye(3) * 0.7])
        return whole.vertices.astype("f"), np.asarray(whole.faces)

    sizes = [balls(count) for count in (50, 158)]
    points = points_around(sizes[0][0])
    print_header("With the build, 50,000 points", "Triangles", "ms", "Triangles", "ms", "Growth")
    for name, work, meshes in (
        ("`signed_distance`, overlapping balls", signed_distances, sizes),
        ("`contains`, their soup", contains, [as_soup(*mesh) for mesh in sizes]),
    ):
        (small, _), (large, _) = Row(name, *(work(*mesh, points) for mesh in meshes), rounds=3).measure()
        print_row(
            name,
            len(meshes[0][1]),
            f"{small * 1e3:.0f}",
            len(meshes[1][1]),
            f"{large * 1e3:.0f}",
            f"{large / small:.1f}",
        )
