"""STEP, meshed by OpenCASCADE through cascadio. A part is each use of a product that has a shape."""

import re
import sys
from dataclasses import replace
from fractions import Fraction
from subprocess import DEVNULL, PIPE, Popen
from typing import BinaryIO

import cascadio  # noqa: F401 (so that a missing extra is named)

from ..errors import FormatError, quoted
from ..files import Source
from ..frames import Frame
from ..signals import cleaned_up_by, temporary_folder
from .assembly import Assembly, SharedGeometries
from .exchange import whole_tail
from .gltf.document import Document
from .gltf.scene import assembly_of

_DEFLECTION = 2e-5  # of a facet from its curved face, in meters
_FLOAT_STEPS = 2**-22  # a few of them, in which it writes vertices and matrices
# OpenCASCADE prints to standard output and heeds no interrupt, so it gets a process of its own.
_CONVERT = f"""
import cascadio, pathlib, sys
glb = cascadio.load(sys.stdin.buffer.read(), tol_linear={_DEFLECTION * 1000}, use_parallel=sys.argv[2] != "1")
pathlib.Path(sys.argv[1]).write_bytes(glb)
"""


def read(stream: BinaryIO, source: Source) -> Assembly:
    whole_tail(stream, "STEP")
    with temporary_folder() as folder:
        path = folder / "meshed.glb"
        command = [sys.executable, "-c", _CONVERT, str(path), str(source.threads)]
        with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=folder) as mesher, cleaned_up_by(mesher.kill):
            printed, _ = mesher.communicate(stream.read())
        if mesher.returncode:
            raise FormatError(f"OpenCASCADE failed on it, with status {mesher.returncode}")
        glb = path.read_bytes()
    log = re.sub(r"\x1b\[[0-9;]*m", "", printed.decode(errors="replace"))
    errors = re.findall(r"\*\*\*\* ERR StepFile : (.*?)\s*\*\*\*\*", log)
    if not glb:
        raise FormatError(f"it is damaged: {errors[0]}" if errors else "OpenCASCADE finds no shape in it to mesh")
    meshed, shared = assembly_of(Document(glb, source), names_by_mesh=True), SharedGeometries()
    parts = [replace(part, geometry=shared.of(part.geometry)) for part in meshed.parts]
    assembly = Assembly(parts, [f"its text has a fault: {error}" for error in errors], frame=Frame(Fraction(1), "z"))
    failures = [quoted(name) for name in re.findall(r"skipped node '(.*)' without", log)]
    return replace(assembly, rounding=max(_DEFLECTION, _FLOAT_STEPS * assembly.reach()), failures=failures)
