"""The command's time and peak memory at two sizes, each beside a yardstick. Every run is a process of its own."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh
from rows import print_header, print_row

ROUNDS = 3
# getrusage would count the memory of the process that started this one.
PRINT_PEAK = "import sys; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0], file=sys.stderr)"

Case = tuple[str, str, str, str]  # the work and its code, then the yardstick and its code


def command(*words: object) -> str:
    return f"from boxen._cli.main import main; assert main({list(map(str, words))}) == 0"


def tables(folder: Path, count: int) -> Iterator[Case]:
    boxes = np.sort(np.random.default_rng(1).uniform(-1000, 1000, (count, 2, 3)), axis=1).reshape(-1, 6)
    plain, other = folder / "plain.csv", folder / "other.csv"
    header = "min_x,min_y,min_z,max_x,max_y,max_z"
    np.savetxt(plain, boxes, "%.6f", ",", header=header, comments="")
    loadtxt = "`loadtxt` of plain rows", f"import numpy; numpy.loadtxt({str(plain)!r}, delimiter=',', skiprows=1)"
    yield f"`bounds`, CSV of {count:,} boxes", command("bounds", plain), *loadtxt
    lines = plain.read_text().splitlines()[1:]
    other.write_text(f"name,{header}\n" + "".join(f"box {i},{line}\n" for i, line in enumerate(lines)))
    yield f"`bounds`, CSV of {count:,} named boxes", command("bounds", other), *loadtxt
    other.write_text(plain.read_text().replace(",", ";").replace(".", ","))
    yield f"`bounds`, CSV of {count:,} boxes with decimal commas", command("bounds", other), *loadtxt


def meshes(folder: Path, count: int) -> Iterator[Case]:
    side = round((count / 2) ** 0.5) + 1
    x, y = np.indices((side, side)).reshape(2, -1) / 7
    vertices = np.column_stack([x, y, np.sin(x) * np.cos(y)])
    cells = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (cells + np.array([0, side, side + 1, 0, side + 1, 1])).reshape(-1, 3)
    obj, ply = folder / "hills.obj", folder / "hills.ply"
    with obj.open("w") as file:
        np.savetxt(file, vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, faces + 1, "f %d %d %d")
    records = np.rec.fromarrays([np.full(len(faces), 3), faces], [("count", "u1"), ("corners", "<i4", 3)])
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    ply.write_bytes(header.encode() + vertices.astype("<f4").tobytes() + records.tobytes())
    yield f"`bounds`, OBJ of {len(faces):,} triangles", command("bounds", obj), "Its binary PLY", command("bounds", ply)


def pairs(folder: Path, count: int) -> Iterator[Case]:
    path, boxes = folder / "pile.npy", round((2 * count) ** 0.5)
    np.save(path, np.tile([0.0, 0, 0, 1, 1, 1], (boxes, 1)))
    unprinted = f"import boxen, numpy; boxen.BoxTree(numpy.load({str(path)!r})).pairs(threads=0)"
    for style in ("--csv", "--json"):
        work = f"`pairs {style}`, {boxes * (boxes - 1) // 2:,} pairs"
        yield work, command("pairs", path, style), "`BoxTree.pairs`, not printed", unprinted


def rods(folder: Path, count: int) -> Iterator[Case]:
    rod = folder / "rod.stl"
    trimesh.creation.box((1000, 5, 5)).export(rod)
    binvox, npz = (
        command("voxelize", rod, "--resolution", count, "-o", rod.with_suffix(end)) for end in (".binvox", ".npz")
    )
    yield f"`voxelize` a thin rod to `.binvox`, resolution {count:,}", binvox, "To `.npz`", npz


def measure(code: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    start = time.perf_counter()
    run = [sys.executable, "-c", f"{code}\n{PRINT_PEAK}"]
    done = subprocess.run(run, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(done.stderr) * 1024 / 1e6


def print_command_sizes(is_wanted: Callable[[str], object]) -> None:
    print_header("Command", "s", "MB", "Yardstick", "s", "MB")
    for cases, count in ((tables, 1_000_000), (meshes, 2_000_000), (pairs, 17_000_000), (rods, 2000)):
        if not is_wanted(f"command: {cases.__name__}"):
            continue
        for size in (count // 10, count):
            with TemporaryDirectory() as folder:
                for work, code, yardstick, yardstick_code in cases(Path(folder), size):
                    turns = [(*measure(code), *measure(yardstick_code)) for _ in range(ROUNDS)]
                    ours, our_peak, theirs, their_peak = np.min(turns, axis=0)
                    print_row(work, f"{ours:.2f}", f"{our_peak:.0f}", yardstick, f"{theirs:.2f}", f"{their_peak:.0f}")
