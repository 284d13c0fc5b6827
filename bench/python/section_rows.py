"""Parallel sections of the bunny. The count is their total area, in thousandths."""

from collections.abc import Iterable, Iterator
from functools import partial

import manifold3d
import numpy as np
import trimesh
from rows import Row, Run, print_header, print_row, timed
from workloads import Workloads

import boxen

UP = np.array([0.0, 0.0, 1.0])


def heights_in(vertices: np.ndarray, count: int) -> np.ndarray:
    return np.linspace(vertices[:, 2].min(), vertices[:, 2].max(), 2 * count + 1)[1::2]


def area_of(sections: Iterable[Iterable[np.ndarray]]) -> int:
    def of_loop(x: np.ndarray, y: np.ndarray) -> float:
        return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2

    return round(1000 * sum(abs(of_loop(*loop.T[:2])) for loops in sections for loop in loops))


def sliced(mesh: boxen.Mesh, count: int) -> Run:
    return timed(partial(mesh.sections, UP, heights_in(mesh.vertices, count)), area_of)


def rows_of_sections(w: Workloads) -> Iterator[Row]:
    heights = heights_in(w.vertices, 100)

    def by_trimesh(mesh: trimesh.Trimesh) -> Iterator[list[np.ndarray]]:
        paths = mesh.section_multiplane(np.zeros(3), UP, heights)
        return ([path.vertices[line.points] for line in path.entities] for path in paths)  # read after the timing

    def by_manifold(solid: manifold3d.Manifold) -> list[list[np.ndarray]]:
        return [solid.slice(height).to_polygons() for height in heights]

    build = partial(boxen.Mesh, w.vertices, w.faces)
    peers = (
        ("trimesh `section_multiplane`", partial(trimesh.Trimesh, w.vertices, w.faces, process=False), by_trimesh, 20),
        (
            "manifold3d `slice`",
            lambda: manifold3d.Manifold(manifold3d.Mesh64(w.vertices, w.faces.astype(np.uint64))),
            by_manifold,
            1,
        ),
    )
    for name, make, cut, aim in peers:
        yield Row(f"100 `sections`: {name}", sliced(build(), 100), timed(partial(cut, make()), area_of), 5, aim)
        ours = timed(lambda: build().sections(UP, heights), area_of)
        theirs = timed(lambda make=make, cut=cut: cut(make()), area_of)
        yield Row(f"100 `sections`, with the build: {name}", ours, theirs, 5, aim)


def print_section_growth() -> None:
    small, large = (
        boxen.Mesh(ball.vertices, ball.faces)
        for ball in (trimesh.creation.uv_sphere(count=[count, count]) for count in (100, 316))
    )
    print_header("`sections` of a ball, at ten times", "ms", "ms", "Growth")
    for name, more in ((f"its {len(small):,} triangles", sliced(large, 100)), ("its 100 planes", sliced(small, 1000))):
        (before, _), (after, _) = Row(name, sliced(small, 100), more).measure()
        print_row(name, f"{before * 1e3:.1f}", f"{after * 1e3:.1f}", f"{after / before:.1f}")
