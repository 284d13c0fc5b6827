"""Times boxen's batch calls against the same calls from C++, and against other packages."""

import argparse
import ctypes
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import chain
from typing import Any

import numpy as np
import open3d
import rtree
import trimesh
from arm_rows import rows_of_arms
from box_rows import rows_of_boxes
from clash_rows import print_clash_cliffs, rows_of_buildings
from command_sizes import print_command_sizes
from pair_rows import rows_of_pairs
from point_rows import open3d_scene, print_wrong_signs, rows_of_points
from rows import Row, Run, print_header, print_row, timed
from section_rows import print_section_growth, rows_of_sections
from solid_rows import print_growth, print_real_meshes, rows_of_soups
from trimesh.ray.ray_pyembree import RayMeshIntersector
from workloads import Workloads

import boxen

MOST_COST_OVER_CPP = 1.2
PEER_POINTS = 50_000


class Bytes(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t))


class Timing(ctypes.Structure):
    _fields_ = (("seconds", ctypes.c_double), ("checksum", ctypes.c_size_t))


def hit_count(hits: boxen.Hits) -> int:
    return int(hits.hit.sum())


def item_count(lists: tuple[np.ndarray, np.ndarray]) -> int:
    return lists[0].size


def rows_against_cpp(library: ctypes.CDLL, w: Workloads) -> Iterator[Row]:
    def cpp(call: str, *arrays: np.ndarray, count: int = 0, threads: int = 1) -> Run:
        def run() -> tuple[float, int]:
            spans = [Bytes(array.ctypes.data, array.nbytes) for array in arrays] + [Bytes()] * 2
            timing = library.time_call(call.encode(), w.dtype == "float32", *spans[:2], ctypes.c_size_t(count), threads)
            return timing.seconds, timing.checksum

        return run

    def row(name: str, work: Callable[[], Any], checksum: Callable[[Any], int], theirs: Run) -> Row:
        return Row(f"{name}, {w.dtype}", timed(work, checksum), theirs)

    build_mesh, build_tree = partial(boxen.Mesh, w.vertices, w.faces, w.dtype), partial(boxen.BoxTree, w.boxes, w.dtype)
    mesh, tree = build_mesh(), build_tree()
    builds = (cpp("Mesh", w.vertices, w.faces.astype(np.uint32)), cpp("BoxTree", w.boxes))
    for build in builds:
        build()
    yield row("Mesh build", build_mesh, len, builds[0])
    yield row("BoxTree build", build_tree, len, builds[1])
    for kind, (origins, directions) in w.rays.items():
        rays = np.hstack([origins, directions, np.tile(np.array([0, np.inf], w.dtype), (len(origins), 1))])
        for target, threads in ((mesh, 1), (tree, 1), (mesh, 2)):
            call = f"{type(target).__name__}.first_hits"
            cast = partial(target.first_hits, origins, directions, threads=threads)
            name = f"{call}, {kind} rays{', 2 threads' if threads > 1 else ''}"
            yield row(name, cast, hit_count, cpp(call, rays, threads=threads))
    spheres = np.column_stack([w.centers, w.radii])
    yield row("find_boxes", lambda: tree.find_boxes(w.query_boxes), item_count, cpp("find_boxes", w.query_boxes))
    yield row("find_spheres", lambda: tree.find_spheres(w.centers, w.radii), item_count, cpp("find_spheres", spheres))
    yield row("nearest, k = 4", lambda: tree.nearest(w.centers, 4), item_count, cpp("nearest", w.centers, count=4))
    yield row("pairs", tree.pairs, len, cpp("pairs"))
    yield row("contains", lambda: mesh.contains(w.points), np.sum, cpp("contains", w.points))
    yield row("Mesh.nearest", lambda: mesh.nearest(w.near_points), len, cpp("Mesh.nearest", w.near_points))
    yield row("bounds_of", lambda: boxen.bounds_of(w.cloud), boxen.Box.longest_axis, cpp("bounds_of", w.cloud))
    for fill in ("surface", "solid"):
        fill_grid = partial(boxen.voxelize, mesh, 256, solid=fill == "solid")
        yield row(f"voxelize {fill}, 256", fill_grid, boxen.Voxels.count, cpp(f"voxelize {fill}", count=256))


def rows_against_peers(w: Workloads) -> Iterator[Row]:
    def row(name: str, ours: Run, theirs: Run, aim: float = 20) -> Row:
        return Row(f"{name}, {w.dtype}", ours, theirs, rounds=3, aim=aim)

    mesh, tree = boxen.Mesh(w.vertices, w.faces, w.dtype), boxen.BoxTree(w.boxes, w.dtype)
    peer = trimesh.Trimesh(w.vertices, w.faces, process=False)
    embree = RayMeshIntersector(peer)
    embree.intersects_first(*(column[:1] for column in w.rays["random"]))  # builds its scene
    for kind, rays in w.rays.items():
        ours = timed(partial(mesh.first_hits, *rays), hit_count)
        located = timed(partial(embree.intersects_location, *rays, multiple_hits=False), lambda found: len(found[0]))
        first = timed(partial(embree.intersects_first, *rays), lambda index: (index >= 0).sum())
        yield row(f"{kind} rays: trimesh `intersects_location` (triangle and point)", ours, located, aim=3)
        yield row(f"{kind} rays: trimesh `intersects_first` (triangle only)", ours, first, aim=3)

    points = w.points[:PEER_POINTS]
    inside = (timed(partial(test, points), np.sum) for test in (mesh.contains, embree.contains_points))
    yield row("contains: trimesh `contains_points`", *inside)

    pitch = peer.extents.max() / 128
    for fill, peer_work in (
        ("surface", lambda: peer.voxelized(pitch).matrix),
        ("solid", lambda: peer.voxelized(pitch).fill().matrix),
    ):
        ours = timed(partial(boxen.voxelize, mesh, cell_size=pitch, solid=fill == "solid"), boxen.Voxels.count)
        yield row(f"voxelize {fill}, 128: trimesh `voxelized`", ours, timed(peer_work, np.sum))

    boxes, queries = w.boxes.astype(np.float64), w.query_boxes[:PEER_POINTS]
    index = rtree.Index(
        (np.arange(len(boxes)), boxes[:, :3], boxes[:, 3:]), properties=rtree.index.Property(dimension=3)
    )
    ours = timed(lambda: tree.find_boxes(queries), item_count)
    in_bulk = timed(lambda: index.intersection_v(queries[:, :3], queries[:, 3:]), item_count)
    in_a_loop = timed(lambda: [list(index.intersection(box)) for box in queries.tolist()], lambda r: sum(map(len, r)))
    yield row("box queries: rtree `intersection_v`", ours, in_bulk)
    yield row("box queries: rtree `intersection` in a loop", ours, in_a_loop)


def rows_against_open3d(w: Workloads) -> Iterator[Row]:
    """Open3D takes only float32. Its rays are packed beforehand, and those that leave a surface get an epsilon."""

    def row(name: str, ours: Run, theirs: Run) -> Row:
        return Row(f"{name}, {w.dtype}", ours, theirs, aim=1.2)

    def packed(origins: np.ndarray, directions: np.ndarray) -> open3d.core.Tensor:
        return open3d.core.Tensor(np.hstack(np.broadcast_arrays(origins, directions)).astype(np.float32))

    def blocked(rays: open3d.core.Tensor, start: float = 0) -> Run:
        return timed(partial(scene.test_occlusions, rays, tnear=start, nthreads=1), lambda hit: hit.numpy().sum())

    mesh = boxen.Mesh(w.vertices, w.faces, w.dtype)
    scene = open3d_scene(w.vertices, w.faces)
    for kind, rays in w.rays.items():
        theirs = packed(*rays)
        cast = timed(
            partial(scene.cast_rays, theirs, nthreads=1), lambda hits: np.isfinite(hits["t_hit"].numpy()).sum()
        )
        listed = timed(partial(scene.list_intersections, theirs, nthreads=1), lambda hits: len(hits["t_hit"]))
        all_hits = timed(partial(mesh.all_hits_each, *rays), lambda found: len(found[0]))
        yield row(
            f"`first_hits`, {kind} rays: Open3D `cast_rays`", timed(partial(mesh.first_hits, *rays), hit_count), cast
        )
        yield row(
            f"`any_hits`, {kind} rays: Open3D `test_occlusions`",
            timed(partial(mesh.any_hits, *rays), np.sum),
            blocked(theirs),
        )
        yield row(f"`all_hits_each`, {kind} rays: Open3D `list_intersections`", all_hits, listed)

    seen = mesh.first_hits(*w.rays["rows"])
    seen, sun = seen[seen.hit], np.array([0.25, 0.85, 0.5], w.dtype)
    shadows = timed(partial(mesh.any_hits, seen.point, sun, leaving=seen.index), np.sum)
    yield row(
        "`any_hits`, shadows with `leaving`: Open3D `test_occlusions`", shadows, blocked(packed(seen.point, sun), 1e-5)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the build of cpp_calls.cpp")
    parser.add_argument("bunny")
    parser.add_argument("filter", nargs="?", default="", help="a pattern for 'cpp: ROW', 'peer: ROW' or 'command'")
    options = parser.parse_args()
    library = ctypes.CDLL(options.library)
    library.time_call.restype = Timing
    workloads = [Workloads(options.bunny, dtype) for dtype in ("float64", "float32")]
    print(
        boxen.simd_target(),
        *(
            f"{name} {version(name)}"
            for name in ("numpy", "trimesh", "open3d", "embreex", "rtree", "fcpw", "libigl", "coal", "ifcopenshell")
        ),
        sep=", ",
    )

    agree = True
    print_header("Call", "Python, ms", "C++, ms", "Cost", f"At most {MOST_COST_OVER_CPP}")
    for row in (row for w in workloads for row in rows_against_cpp(library, w)):
        if re.search(options.filter, f"cpp: {row.name}"):
            (ours, our_count), (theirs, their_count) = row.measure()
            agree = agree and our_count == their_count
            verdict = (
                "ANSWERS DIFFER" if our_count != their_count else "yes" if ours <= MOST_COST_OVER_CPP * theirs else "no"
            )
            print_row(row.name, f"{ours * 1e3:.1f}", f"{theirs * 1e3:.1f}", f"{ours / theirs:.2f}", verdict)

    print_command_sizes(partial(re.search, options.filter))

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # FCPW has no setting for its threads
    print_header("Work and peer", "boxen, ms", "Peer, ms", "Times as fast", "Aim", "boxen's count", "Peer's count")
    for row in chain(
        rows_against_open3d(workloads[1]),
        rows_of_points(workloads[1]),
        rows_of_soups(workloads[1]),
        rows_of_pairs(workloads[1]),
        rows_of_arms(),
        rows_of_sections(workloads[0]),
        rows_of_boxes(),
        rows_of_buildings() if re.search(options.filter, "peer: `clashes` of a building") else (),
        *map(rows_against_peers, workloads),
    ):
        if re.search(options.filter, f"peer: {row.name}"):
            (ours, our_count), (theirs, their_count) = row.measure()
            times = (f"{ours * 1e3:.1f}", f"{theirs * 1e3:.1f}", f"{theirs / ours:.2f}")
            print_row(row.name, *times, row.aim or "", our_count, their_count)
    if re.search(options.filter, "peer: real meshes"):
        print_real_meshes()
    if re.search(options.filter, "peer: growth of solids"):
        print_growth()
    if re.search(options.filter, "peer: growth of clashes"):
        print_clash_cliffs()
    if re.search(options.filter, "peer: growth of `sections`"):
        print_section_growth()
    if re.search(options.filter, "peer: wrong signs"):
        print_wrong_signs(workloads[1])
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
