"""Clashes of a generated building against IfcOpenShell's tree, and the inputs on which clashes once grew too fast."""

import contextlib
import io
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import ifcopenshell.geom
import numpy as np
import trimesh
from manifold3d import Manifold, OpType
from rows import Row, Run, print_header, print_row, timed

import boxen
from boxen._cli.files import Source
from boxen._cli.formats import read_assembly
from boxen._cli.main import main
from boxen._cli.targets import scene_of
from ifc_files import Ifc, write_building

TOLERANCE = 0.002
CUBE = trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 1]])

Placed = list[tuple[boxen.Mesh, np.ndarray]]


def rows_of_buildings() -> Iterator[Row]:
    """Meshing is the same for both, and is not timed. The site is at the origin, as the peer works in float."""
    model = Ifc(site=(0, 0, 0))
    write_building(model, model, (10, 10), 5)
    with tempfile.TemporaryDirectory() as folder:
        model.write(path := Path(folder, "building.ifc"))
        parts, file = read_assembly(Source(path, threads=0)).parts, ifcopenshell.open(path)
    elements = [file.by_guid(part.guid) for part in parts]
    shapes = list(ifcopenshell.geom.iterator(ifcopenshell.geom.settings(), file, 1, include=elements))

    def with_tree(clash: Callable[[ifcopenshell.geom.tree], tuple]) -> Run:
        def run() -> tuple:
            tree = ifcopenshell.geom.tree(backend="opencascade.trianglebvh")
            for shape in shapes:
                tree.add_element(shape)
            return clash(tree)

        return timed(run, len)

    ours = timed(lambda: scene_of(parts, 1).clashes(tolerance=TOLERANCE), lambda found: (found.depth > 0).sum())
    for mode, clash in (
        ("intersection", lambda tree: tree.clash_intersection_many(elements, elements, TOLERANCE, check_all=False)),
        ("collision", lambda tree: tree.clash_collision_many(elements, elements)),
    ):
        yield Row(
            f"`clashes` of a building of {len(parts)} parts, with the build: IfcOpenShell, {mode}",
            ours,
            with_tree(clash),
            aim=2,
        )


def mesh_of(solid: Manifold) -> boxen.Mesh:
    mesh = solid.to_mesh64()
    return boxen.Mesh(mesh.vert_properties[:, :3], np.array(mesh.tri_verts, np.int64))


def union(solids: list[Manifold]) -> Manifold:
    return Manifold.batch_boolean(solids, OpType.Add)


def moved(*by: float) -> np.ndarray:
    return trimesh.transformations.translation_matrix(by)


def spots(count: int) -> list[tuple[int, int]]:
    side = int(count**0.5)
    return [(3 * (i % side), 3 * (i // side)) for i in range(count)]


def combs(count: int) -> Placed:
    teeth = [Manifold.cube((1, 5, 1)).translate((2 * i, 0, 0)) for i in range(count)]
    comb = mesh_of(union([*teeth, Manifold.cube((2 * count, 1, 1))]))
    return [(comb, np.eye(4)), (comb, moved(2 * count, 6, 0) @ np.diag([-1, -1, 1, 1]))]


def among_shells(count: int) -> Placed:
    shells = mesh_of(union([Manifold.cube().translate((x, y, 0)) for x, y in spots(count)]))
    cube = mesh_of(Manifold.cube())
    return [(shells, np.eye(4)), *((cube, moved(x + 1, y + 0.5, 0)) for x, y in spots(count))]


def plugged_plate(count: int) -> Placed:
    plug = Manifold.cylinder(1, 1, quality=8)
    holes = union([plug.translate((x, y, 0)) for x, y in spots(count)])
    plate = Manifold.cube((*np.max(spots(count), axis=0) + 4, 1)).translate((-2, -2, 0)) - holes
    return [(mesh_of(plate), np.eye(4)), *((mesh_of(plug.translate((x, y, 0))), np.eye(4)) for x, y in spots(count))]


def clashes_of(placed: Placed, tolerance: float | None) -> Run:
    scene = boxen.Scene()
    for mesh, matrix in placed:
        scene.insert(mesh, matrix)
    return timed(lambda: scene.clashes(tolerance=tolerance), len)


def two_files(folder: str, count: int) -> Run:
    """All parts of the first overlap each other, and the one part of the second."""
    paths = [f"{folder}/{count}-{size}.obj" for size in (count, 1)]
    for path, size in zip(paths, (count, 1), strict=True):
        scene = trimesh.Scene([CUBE.copy().apply_translation([(i + 1) / count / 2] * 3) for i in range(size)])
        scene.export(path)

    def run() -> int:
        with contextlib.redirect_stdout(printed := io.StringIO()):
            main(["clash", *paths, "--threads", "1", "--json"])
        return printed.getvalue().count('"kind"')

    return timed(run, int)


def print_clash_cliffs() -> None:
    print_header("`clashes` at 200 and at 2,000", "ms", "ms", "Growth", "Aim", "Clashes")

    def show(name: str, run_of: Callable[[int], Run], aim: int) -> None:
        (small, _), (large, count) = Row(name, run_of(200), run_of(2000), rounds=3).measure()
        print_row(name, f"{small * 1e3:.1f}", f"{large * 1e3:.1f}", f"{large / small:.1f}", f"at most {aim}", count)

    for name, make in (("Two combs", combs), ("Parts among shells", among_shells), ("A plugged plate", plugged_plate)):
        show(name, lambda count, make=make: clashes_of(make(count), None), 20)
        show(f"{name}, exactly", lambda count, make=make: clashes_of(make(count), 0), 20)
    with tempfile.TemporaryDirectory() as folder:
        show("The command, on two files", lambda count: two_files(folder, count), 12)
