"""Runs the examples, and the code in the manual."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def run_python(script, folder):
    done = subprocess.run(
        [sys.executable, script], cwd=folder, capture_output=True, text=True, timeout=300, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


PYTHON_BLOCKS = {
    f"{page.stem}-{number}": code
    for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
    for number, code in enumerate(blocks(page, "python"), start=1)
}


@pytest.mark.parametrize("name", PYTHON_BLOCKS)
def test_python_block(name, tmp_path):
    (tmp_path / "block.py").write_text(PYTHON_BLOCKS[name], encoding="utf-8")
    run_python("block.py", tmp_path)


def test_the_command_prints_what_its_page_shows(command):
    page = ROOT / "docs/command.md"
    Path("room.csv").write_text(*blocks(page, "csv"))
    Path("wedge.obj").write_text(*blocks(page, "obj"))
    Path("spike.off").write_text(*blocks(page, "off"))
    Path("probes.xyz").write_text(*blocks(page, "xyz"))
    runs = re.findall(r"(?m)^\$ boxen (.*)\n((?:\n|[^$\n].*\n)*)", "".join(blocks(page, "console")))
    assert {line.split()[0] for line, _ in runs} == {
        "bounds",
        "raycast",
        "find",
        "pairs",
        "clash",
        "check",
        "distance",
        "slice",
        "voxelize",
        "render",
    }
    for line, shown in runs:
        assert command.output(line) == shown


def test_distance_example_samples_a_ring_and_a_bar(tmp_path):
    # The ring's 1.73 and the bar's 0.48, less 0.18 that they share, in a box of 3.83 x 3.43 x 1.43.
    assert run_python(ROOT / "examples/distance_slice.py", tmp_path) == "11% of the box is inside\n"
    assert {path.name for path in tmp_path.iterdir()} == {"samples.npz", "slice.png"}


def test_dask_example_on_a_local_cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", os.fspath(tmp_path))
    assert run_python(ROOT / "examples/dask_rays.py", tmp_path).splitlines() == [
        "250000 of 250000 rays hit, at depths from 0.88 to 1.10",
        "The same as on one machine: True",
    ]


def test_arm_example_finds_the_post(tmp_path):
    assert run_python(ROOT / "examples/arm_trajectory.py", tmp_path).splitlines() == [
        "56 of 200 steps collide, from step 117 on",
        "A step before, panda_hand_0 is 1.3 mm from the post",
    ]
