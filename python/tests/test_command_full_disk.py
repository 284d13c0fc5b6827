"""Every output, with the disk filling at any byte."""

from pathlib import Path

import numpy as np
import pytest

from boxen._cli.formats.point_files import POINT_SUFFIXES
from boxen._cli.formats.voxel_files import VOXEL_SUFFIXES
from conftest import Command
from las_files import las_bytes, random_records
from mesh_files import EVERYWHERE

resource = pytest.importorskip("resource")

SMALL = "--size 24 64"
LINES = [
    *(f"find in.las {EVERYWHERE} -o out{suffix}" for suffix in POINT_SUFFIXES),
    *(f"voxelize octahedron.ply --resolution 4 -o out{suffix}" for suffix in VOXEL_SUFFIXES),
    "voxelize octahedron.ply --cell-size 2.1 -o out.stl",
    "find in.npy --point 0 0 0 -o out.npy",
    f"render octahedron.ply {SMALL} -o out.png",
    f"render octahedron.ply {SMALL} -o out.png --depth out.npy",
    "render octahedron.ply --size 1 1 -o out.png --depth out.npy",
    *(f"{name} octahedron.ply {SMALL} --picture out.png" for name in ("clash", "check", "distance octahedron.ply")),
]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """What it prints is captured in memory, where no limit cuts it."""
    monkeypatch.chdir(tmp_path)
    return Command(capsys)


def run_with_files_limited_to(size, command, line):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        return command.run(line)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("line", LINES)
def test_a_full_disk_leaves_the_older_files_whole(command, octahedron_file, random, line):
    Path("in.las").write_bytes(las_bytes(random_records(random, 400, 7), 7, extended=[(b"site", 1, b"north")]))
    np.save("in.npy", np.zeros((100, 3)))
    command.output(line)
    outputs = list(Path().glob("out.*"))
    size = max(path.stat().st_size for path in outputs)
    assert run_with_files_limited_to(size, command, line)[0] == 0
    for path in outputs:
        path.write_bytes(b"older")
    older = contents()
    for limit in {0, 1, 2048, 4096, 8192, *range(0, size, size // 12 + 1), size - 9, size - 1} & set(range(size)):
        status, out, err = run_with_files_limited_to(limit, command, line)
        assert (status, out, err.count("\n")) == (1, "", 1), limit
        assert "cannot write out." in err and "File too large" in err, limit
        assert contents() == older, limit
