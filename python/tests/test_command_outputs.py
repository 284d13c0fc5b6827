from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from boxen._cli import commands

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


@pytest.mark.parametrize("suffix", ["stl", "ply", "obj", "off", "glb"])
def test_mesh_of_cubes(command, wedge_cells, suffix):
    command.output(VOXELIZE, f"v.{suffix}")
    cubes = trimesh.load_mesh(f"v.{suffix}")
    assert cubes.volume == pytest.approx(wedge_cells.sum() / 8)
    assert cubes.center_mass == pytest.approx(ORIGIN + (np.argwhere(wedge_cells).mean(axis=0) + 0.5) / 2)
    assert command.json(f"bounds v.{suffix}")["max"] == (ORIGIN + EDGES).tolist()


@pytest.mark.parametrize(("failure", "status"), [(OSError(28, "No space left on device"), 1), (KeyboardInterrupt, 130)])
def test_an_output_is_written_whole_or_not_at_all(command, wedge_cells, monkeypatch, failure, status):
    def fail_halfway(voxels, suffix, stream):
        stream.write(b"half")
        raise failure

    monkeypatch.setattr(commands, "write_voxels", fail_halfway)
    Path("old.npz").write_bytes(b"old")
    assert [command.run(VOXELIZE, name)[:2] for name in ("old.npz", "new.npz")] == [(status, "")] * 2
    assert sorted(path.name for path in Path().iterdir()) == ["old.npz", "wedge.stl"]
    assert Path("old.npz").read_bytes() == b"old"


def test_voxelize_refuses(command, wedge_cells):
    assert "replace the input" in command.error(VOXELIZE, "wedge.stl")
    assert "cells" in command.error("voxelize wedge.stl -o v.npz --resolution 100000")
    Path("open.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "not closed" in command.error("voxelize open.obj --solid -o v.npz")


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
