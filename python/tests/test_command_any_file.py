"""Whatever a file holds, every command gives a result or one line that says why not."""

from pathlib import Path

import pytest

from boxen._cli.formats import ASSEMBLY_SUFFIXES
from boxen._cli.formats.tables.reader import TABLE_SUFFIXES

FILES = sorted(
    path
    for folder in (Path(__file__).parent / "cases", Path("/usr/share/assimp/models"))
    for path in folder.rglob("*")
    if path.suffix.lower() in ASSEMBLY_SUFFIXES + TABLE_SUFFIXES
)
LINES = [
    "bounds {}",
    "bounds {} --parts",
    "raycast {} --origin 0.1 0.2 99 --direction 0 0 -1 --all",
    "find {} --sphere 0 0 0 0.5",
    "find {} --sphere 0 0 0 1e9 -o out.laz",
    "find {} --sphere 0 0 0 1e9 -o out.csv",
    "pairs {} octahedron.ply",
    "clash {} octahedron.ply --picture out.png --size 8 60",
    "check {} --summary --picture out.png --size 8 60",
    "distance {} octahedron.ply",
    "distance octahedron.ply {} --summary --picture out.png --size 8 60",
    "voxelize {} --resolution 4 --rule winding -o out.glb",
    "voxelize {} --resolution 3 -o out.stl",
    "render {} -o out.png --size 8 8 --depth out.npy",
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_no_traceback(command, octahedron_file, path):
    Path("in").symlink_to(path.parent)
    for line in LINES:
        status, out, err = command.run(*(["in/" + path.name] if word == "{}" else word for word in line.split()))
        *warnings, last = err.splitlines() or ["boxen: warning: none"]
        assert all(warning.startswith("boxen: warning: ") for warning in warnings), line
        assert last.startswith("boxen: ") and last.startswith("boxen: warning: ") == (status == 0), line
        assert status == 0 or (status in (1, 2) and not out), line
