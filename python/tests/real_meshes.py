"""The meshes of Debian's assimp-testmodels and PyPI's example-robot-data. The benchmark uses them too."""

import contextlib
import hashlib
import io
import subprocess
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from boxen._cli.errors import CommandError
from boxen._cli.files import Source
from boxen._cli.formats import ASSEMBLY_SUFFIXES, read_assembly

FOLDERS = {
    "assimp-testmodels": Path("/usr/share/assimp/models"),
    "example-robot-data": Path(distribution("example-robot-data").locate_file("cmeel.prefix/share/example-robot-data")),
}


def real_meshes(*packages):
    """Gives (path, vertices, faces) once for each distinct mesh, with a file's parts as one.

    Assimp converts the formats that boxen does not read. Files that neither reads, or without triangles, are left out.
    """
    listed = subprocess.run(["assimp", "listext"], capture_output=True, text=True, check=True).stdout
    suffixes = set(listed.strip().replace("*", "").split(";"))
    seen = set()
    for path in sorted(path for package in packages or FOLDERS for path in FOLDERS[package].rglob("*")):
        if path.suffix.lower() not in suffixes or "invalid" in path.parts or not (mesh := _read(path)):
            continue
        digest = hashlib.sha256(mesh.vertices[mesh.faces].tobytes()).digest()
        if len(mesh.faces) and digest not in seen and np.isfinite(mesh.vertices).all():
            seen.add(digest)
            yield path, mesh.vertices, mesh.faces


def _read(path):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        if path.suffix.lower() not in ASSEMBLY_SUFFIXES:
            source, path = path, Path(folder, "mesh.stl")
            if subprocess.run(
                ["assimp", "export", source, path, "-fstlb"], capture_output=True, check=False
            ).returncode:
                return None
        try:
            return read_assembly(Source(path)).flattened()
        except CommandError:
            return None
