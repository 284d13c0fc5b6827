import csv
import io
import os
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import boxen
from boxen._cli import report
from boxen._cli.commands import voxelize
from mesh_files import triangles_in

# Three edges of different length, in a corner of space. Cells of 0.5 count 24 x 12 x 8.
ORIGIN, EDGES = np.array([1, -2, 3]), np.array([12, 6, 4])
VOXELIZE = "voxelize wedge.stl --cell-size 0.5 --solid -o"


@pytest.fixture
def wedge_cells(command):
    vertices = ORIGIN + np.vstack([np.zeros(3), np.diag(EDGES)])
    trimesh.Trimesh(vertices, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).export("wedge.stl")
    i, j, k = np.indices((24, 12, 8))
    return i + 2 * j + 3 * k <= 24


def test_npz(command, wedge_cells):
    assert command.json(VOXELIZE, "v.npz")["filled"] == wedge_cells.sum()
    with np.load("v.npz") as saved:
        assert np.array_equal(saved["voxels"], wedge_cells)
        assert (saved["origin"].tolist(), saved["cell_size"].tolist()) == (ORIGIN.tolist(), [0.5] * 3)


def test_binvox_as_trimesh_reads_it(command, wedge_cells):
    command.output(VOXELIZE, "v.binvox")
    assert Path("v.binvox").read_bytes().startswith(b"#binvox 1\ndim 24 24 24\ntranslate 1.0 -2.0 3.0\nscale 12.0\n")
    with Path("v.binvox").open("rb") as file:
        cells = trimesh.exchange.binvox.load_binvox(file).matrix
    assert np.array_equal(cells, np.pad(wedge_cells, [(0, 0), (0, 12), (0, 16)]))


@pytest.mark.parametrize("axis", range(3))
def test_binvox_of_a_thin_rod(command, axis):
    trimesh.creation.box(np.roll([300, 2, 1], axis)).export("rod.stl")
    command.output("voxelize rod.stl --resolution 300 -o rod.binvox")
    with Path("rod.binvox").open("rb") as file:
        cells = trimesh.exchange.binvox.load_binvox(file).matrix
    x, y, z = np.roll([300, 2, 1], axis)
    assert cells.shape == (300, 300, 300) and cells.sum() == 600 and cells[:x, :y, :z].all()
    assert "4,096 cells a side" in command.error("voxelize rod.stl --resolution 4097 -o long.binvox")
    assert not Path("long.binvox").exists()


@pytest.mark.parametrize("suffix", ["stl", "ply", "obj", "off", "glb"])
def test_mesh_of_cubes(command, wedge_cells, suffix):
    command.output(VOXELIZE, f"v.{suffix}")
    cubes = trimesh.load_mesh(f"v.{suffix}")
    assert cubes.volume == pytest.approx(wedge_cells.sum() / 8)
    assert cubes.center_mass == pytest.approx(ORIGIN + (np.argwhere(wedge_cells).mean(axis=0) + 0.5) / 2)
    assert command.json(f"bounds v.{suffix}")["max"] == (ORIGIN + EDGES).tolist()


@pytest.mark.parametrize("suffix", ["ply", "obj", "off", "glb"])
def test_cubes_far_from_the_origin_keep_their_shape(command, cases, suffix):
    facts = command.json(f"voxelize utm.obj --resolution 16 --solid -o v.{suffix}")
    cubes = trimesh.load_mesh(f"v.{suffix}", process=False)
    steps = (cubes.triangles - facts["origin"]) * 16
    assert len(steps) == 1812 and np.array_equal(steps, steps.round())
    assert np.array_equal(trimesh.triangles.area(steps), np.full(1812, 0.5))


def test_stl_is_refused_where_float32_would_crush_the_cubes(command, cases):
    assert "write .ply, .obj, .off or .glb" in command.error("voxelize utm.obj --resolution 16 --solid -o v.stl")
    assert not Path("v.stl").exists()


@pytest.mark.parametrize("suffix", ["stl", "ply", "obj", "off"])
def test_cubes_have_every_digit_of_the_grid(command, wedge_cells, suffix):
    command.output(f"voxelize wedge.stl --resolution 7 -o v.{suffix}")
    grid = boxen.Grid.from_resolution((ORIGIN, ORIGIN + EDGES), 7)
    walls = np.array([grid.cell(*cell) for cell in np.ndindex(grid.counts())])
    for corners in (triangles_in(f"v.{suffix}"), trimesh.load_mesh(f"v.{suffix}", process=False).triangles):
        assert all(set(corners[..., axis].flat) == set(walls[..., axis].flat) for axis in range(3))


@pytest.mark.parametrize(("cells", "start"), [("--cell-size 0.5", b"voxels"), ("--resolution 7", b"solid")])
def test_the_normals_of_an_stl_point_outward(command, wedge_cells, cells, start):
    command.output("voxelize wedge.stl --solid -o v.stl", cells)
    with Path("v.stl").open("rb") as file:
        assert file.peek().startswith(start)
        stored = trimesh.exchange.stl.load_stl(file)
    assert trimesh.load_mesh("v.stl").volume > 0
    assert np.allclose(stored["face_normals"], trimesh.triangles.normals(triangles_in("v.stl"))[0])


def test_an_output_is_written_whole_or_not_at_all(command, wedge_cells, monkeypatch):
    def fail_halfway(voxels, frame, suffix, stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(voxelize, "write_voxels", fail_halfway)
    Path("old.npz").write_bytes(b"old")
    assert [command.run(VOXELIZE, name)[:2] for name in ("old.npz", "new.npz")] == [(1, "")] * 2
    assert sorted(path.name for path in Path().iterdir()) == ["old.npz", "wedge.stl"]
    assert Path("old.npz").read_bytes() == b"old"


def test_voxelize_refuses(command, wedge_cells):
    assert "replace the input" in command.error(VOXELIZE, "wedge.stl")
    assert "cells" in command.error("voxelize wedge.stl -o v.npz --resolution 100000")
    Path("open.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "not closed" in command.error("voxelize open.obj --rule even_odd -o v.npz")


def drawn(command, *arguments):
    command.output("render", *arguments, "-o p.png --size 80 60")
    with Image.open("p.png") as image:
        assert (image.format, image.size) == ("PNG", (80, 60))
        return np.asarray(image).min(axis=2) < 230


def test_a_picture_shows_the_outline_the_right_way_round(command, wedge_cells):
    covered = drawn(command, "wedge.stl --view 0 0 1")
    rows, columns = np.nonzero(covered)
    width, height = np.ptp(columns) + 1, np.ptp(rows) + 1
    assert width > 70
    assert width / height == pytest.approx(2, rel=0.1)
    assert covered.sum() == pytest.approx(width * height / 2, rel=0.1)
    assert covered[rows.max() - 3, columns.min() + 3]
    assert not covered[rows.min() + 3, columns.max() - 3]


@pytest.mark.parametrize(
    "row", ["0,0,0,1,2,3", "1e300,0,0,2e300,1e300,1e300", "-inf,-inf,-inf,inf,inf,0", "0,0,0,1,1,0", "1,1,1,1,1,1"]
)
def test_any_box_can_be_drawn(command, row):
    Path("t.csv").write_text(row)
    assert 0 < drawn(command, "t.csv").mean() < 0.9


def test_a_point_cloud_can_be_drawn(command, random):
    trimesh.PointCloud(random.normal(size=(300, 3))).export("cloud.ply")
    assert 0.02 < drawn(command, "cloud.ply").mean() < 0.6


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_an_output_keeps_the_older_files_permissions(command, wedge_cells, monkeypatch, mode):
    def write(voxels, frame, suffix, stream):
        [draft] = Path().glob(".*.part")
        stream.write(oct(draft.stat().st_mode & 0o777).encode())

    monkeypatch.setattr(voxelize, "write_voxels", write)
    Path("v.npz").touch()
    Path("v.npz").chmod(mode)
    os.utime("v.npz", (0, 0))
    command.output(VOXELIZE, "v.npz")
    assert (Path("v.npz").stat().st_mode & 0o777, Path("v.npz").read_text()) == (mode, oct(mode))
    assert Path("v.npz").stat().st_mtime > 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes")
def test_an_output_replaces_only_an_ordinary_file(command, wedge_cells):
    os.mkfifo("v.npz")
    assert "no ordinary file" in command.error(VOXELIZE, "v.npz")
    assert Path("v.npz").is_fifo()


def test_a_list_of_many_blocks_is_one_whole_in_each_style(command, monkeypatch):
    monkeypatch.setattr(report, "_ROWS_AT_ONCE", 7)
    names = [f"box%s{'x' * i}" for i in range(12)]
    Path("t.csv").write_text("".join(f"{name},0,0,0,1,1,1\n" for name in names))
    rows = [[a, b, names[a], names[b]] for a, b in combinations(range(12), 2)]
    assert [list(pair.values()) for pair in command.json("pairs t.csv")["pairs"]] == rows
    cells = [list(map(str, row)) for row in rows]
    assert list(csv.reader(io.StringIO(command.output("pairs t.csv --csv"))))[1:] == cells
    header, *lines, _ = command.output("pairs t.csv").splitlines()
    assert [line.split() for line in lines] == cells
    assert {line.rindex("box") for line in lines} == {header.index("name_b")}


@pytest.mark.parametrize("name", ["slab.csv", "slab.stl"])
def test_depth_leads_back_to_the_surface(command, name):
    low, high = np.array([[5000, -20, 3], [5040, 10, 9]])
    np.savetxt("slab.csv", [[*low, *high]])
    trimesh.creation.box(bounds=[low, high]).export("slab.stl")
    facts = command.json("render", name, "-o p.png --depth d.npy --size 40 30 --view 1 2 3")
    depth = np.load("d.npy")
    assert depth.shape == (30, 40)
    rows, columns = np.indices(depth.shape)[..., np.newaxis]
    rays = facts["first_ray"] + rows * facts["row_step"] + columns * facts["column_step"]
    assert rays @ [1, 2, 3] == pytest.approx(np.full(depth.shape, -(14**0.5)))
    walls = (np.array([low, high]) - facts["eye"])[:, np.newaxis, np.newaxis] / rays
    entry, leave = walls.min(axis=0).max(axis=-1), walls.max(axis=0).min(axis=-1)
    assert depth == pytest.approx(np.where(entry <= leave, entry, np.inf), rel=1e-9)
    with Image.open("p.png") as image:
        assert ((np.asarray(image).min(axis=2) < 230) == np.isfinite(depth)).mean() > 0.93
    assert 0.2 < np.isfinite(depth).mean() < 0.9
