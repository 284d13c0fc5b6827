"""Writes the outer faces of voxels as a mesh, with every digit of their corners."""

import json
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ... import Grid, Voxels
from ..._arguments import Indices, Reals
from ..errors import CommandError
from ..frames import Frame
from .gltf.scene import FRAME
from .stl import TRIANGLE_RECORD

CUBE_SUFFIXES = (".stl", ".ply", ".obj", ".off", ".glb")

_ROWS_AT_ONCE = 1 << 14
_GLB_LIMIT = (1 << 32) - 1
_MOST_STL_SHIFT = 0.01  # of a cell


@dataclass(frozen=True)
class _Cubes:
    """Vertex i lies on wall corners[i, axis] of the grid."""

    grid: Grid
    corners: Indices
    faces: Indices

    def vertices(self) -> Reals:
        return np.column_stack([self._walls(axis) for axis in range(3)])

    def _walls(self, axis: int) -> Reals:
        used, places = np.unique(self.corners[:, axis], return_inverse=True)
        last = self.grid.counts()[axis]
        cells = (self.grid.cell(*(min(wall, last - 1) * (a == axis) for a in range(3))) for wall in used.tolist())
        return np.array([(c.max if wall == last else c.min)[axis] for wall, c in zip(used, cells, strict=True)])[places]


def write_cubes(voxels: Voxels, frame: Frame, suffix: str, stream: BinaryIO) -> None:
    """`frame` is that of the voxels. Only glTF has one of its own."""
    cubes = _outer_faces(voxels)
    if suffix == ".glb":
        return _write_glb(cubes, frame, stream)
    vertices, faces = cubes.vertices(), cubes.faces
    if suffix == ".stl":
        _write_stl(cubes, vertices, stream)
    elif suffix == ".ply":
        write_ply(vertices, faces, stream)
    elif suffix == ".obj":
        _write_lines("v %r %r %r\n", vertices, stream)
        _write_lines("f %d %d %d\n", faces + 1, stream)
    else:
        stream.write(f"OFF\n{len(vertices)} {len(faces)} 0\n".encode())
        _write_lines("%r %r %r\n", vertices, stream)
        _write_lines("3 %d %d %d\n", faces, stream)
    return None


def write_ply(vertices: Reals, faces: Indices | None, stream: BinaryIO) -> None:
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
    header += "".join(f"property double {axis}\n" for axis in "xyz")
    if faces is not None:
        header += f"element face {len(faces)}\nproperty list uchar uint vertex_indices\n"
    stream.write(f"{header}end_header\n".encode())
    stream.write(np.ascontiguousarray(vertices, "<f8").ravel().data)
    if faces is not None:
        records = np.empty(len(faces), [("count", "u1"), ("corners", "<u4", 3)])
        records["count"], records["corners"] = 3, faces
        stream.write(records.tobytes())


def _write_lines(template: str, rows: NDArray[Any], stream: BinaryIO) -> None:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = rows[start : start + _ROWS_AT_ONCE]
        stream.write((template * len(block) % tuple(block.ravel().tolist())).encode())


def _write_stl(cubes: _Cubes, vertices: Reals, stream: BinaryIO) -> None:
    """Binary if float32 holds every corner, else as text. Most programs read that as float32 too."""
    with np.errstate(over="ignore"):
        shifts = np.abs(vertices.astype(np.float32) - vertices)
    if (shifts > _MOST_STL_SHIFT * np.array(cubes.grid.cell_size())).any():
        raise CommandError(
            "STL has the digits of a float32, which are too few for such small cells this far from the origin; "
            "write .ply, .obj, .off or .glb"
        )
    a, b, c = cubes.corners[cubes.faces.T]
    normals = np.cross(b - a, c - a)
    if shifts.any():
        points = np.array(["vertex {!r} {!r} {!r}\n".format(*vertex) for vertex in vertices.tolist()], object)
        stream.write(b"solid voxels\n")
        facet = "facet normal %d %d %d\nouter loop\n%s%s%sendloop\nendfacet\n"
        _write_lines(facet, np.hstack([normals, points[cubes.faces]]), stream)
        stream.write(b"endsolid voxels\n")
    else:
        records = np.zeros(len(normals), TRIANGLE_RECORD)
        records["normal"], records["corners"] = normals, vertices[cubes.faces]
        stream.write(b"voxels".ljust(80) + struct.pack("<I", len(records)) + records.tobytes())


def _write_glb(cubes: _Cubes, frame: Frame, stream: BinaryIO) -> None:
    """The positions are the walls' numbers, which float32 holds. The node's matrix, in JSON, has every digit."""
    placement = np.diag([*cubes.grid.cell_size(), 1.0])
    placement[:3, 3] = cubes.grid.box().min
    positions, indices = cubes.corners.astype("<f4"), cubes.faces.astype("<u4")
    extent = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    tree = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "voxels", "mesh": 0, "matrix": (frame.matrix_to(FRAME) @ placement).T.ravel().tolist()}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(positions), **extent},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": indices.size},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": positions.nbytes},
            {"buffer": 0, "byteLength": indices.nbytes, "byteOffset": positions.nbytes},
        ],
        "buffers": [{"byteLength": (size := positions.nbytes + indices.nbytes)}],
    }
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    if (total := 28 + len(text) + size) > _GLB_LIMIT:
        raise CommandError(f"a .glb holds at most 4 GiB, and these {len(indices)} triangles need more; write .ply")
    stream.write(struct.pack("<4sIII4s", b"glTF", 2, total, len(text), b"JSON") + text)
    stream.write(struct.pack("<I4s", size, b"BIN\0") + positions.tobytes() + indices.tobytes())


def _outer_faces(voxels: Voxels) -> _Cubes:
    """The walls between marked and unmarked cells, wound outward."""
    unit = np.eye(3, dtype=np.int64)
    quads = []
    for axis in range(3):
        u, v = unit[axis - 2], unit[axis - 1]
        square = np.array([0 * u, u, u + v, v])
        steps = np.diff(voxels.array.view(np.int8), axis=axis, prepend=np.int8(0), append=np.int8(0))
        quads.append(np.argwhere(steps < 0)[:, np.newaxis] + square)
        quads.append(np.argwhere(steps > 0)[:, np.newaxis] + square[::-1])
    lattice = [count + 1 for count in voxels.grid.counts()]
    used, corners = np.unique(
        np.ravel_multi_index(tuple(np.vstack(quads).reshape(-1, 3).T), lattice), return_inverse=True
    )
    faces = corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return _Cubes(voxels.grid, np.column_stack(np.unravel_index(used, lattice)), faces)
