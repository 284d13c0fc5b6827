import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import trimesh

import boxen
from boxen._cli.main import main
from samples import OCTAHEDRON_FACES, OCTAHEDRON_VERTICES


@pytest.fixture
def random():
    return np.random.default_rng(2026)


@pytest.fixture(params=["float64", "float32"])
def dtype(request):
    return request.param


@pytest.fixture(params=[boxen.BoxTree, boxen.BoxArray])
def container(request):
    return request.param


@dataclass
class Command:
    """Runs `boxen` in this process, in an empty folder. An argument that is no string is a row of numbers."""

    capture: pytest.CaptureFixture

    def run(self, *arguments):
        words = [word for a in arguments for word in (a.split() if isinstance(a, str) else map(str, np.ravel(a)))]
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
        return status, *self.capture.readouterr()

    def output(self, *arguments):
        status, out, err = self.run(*arguments)
        assert (status, err) == (0, "")
        return out

    def json(self, *arguments):
        return json.loads(self.output(*arguments, "--json"))

    def error(self, *arguments):
        status, out, err = self.run(*arguments)
        assert status in (1, 2)
        assert out == ""
        assert err.count("\n") == 1
        return err


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command(capfd)


@pytest.fixture
def cases(command):
    shutil.copytree(Path(__file__).parent / "cases", ".", dirs_exist_ok=True)


@pytest.fixture
def octahedron_file(command):
    trimesh.Trimesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, process=False).export("octahedron.ply")
    return Path("octahedron.ply")
