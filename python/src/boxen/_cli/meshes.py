"""Reads meshes, point clouds and scenes through trimesh."""

import io
import logging
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from .._arguments import Indices, Reals
from . import mesh_checks
from .errors import CommandError, tell
from .files import read_bytes

_CHECKS = {
    ".obj": mesh_checks.check_obj,
    ".stl": mesh_checks.check_stl,
    ".ply": mesh_checks.check_ply,
    ".off": mesh_checks.check_off,
    ".gltf": mesh_checks.check_gltf,
    ".glb": mesh_checks.check_glb,
}
MESH_SUFFIXES = tuple(_CHECKS)

logging.getLogger("trimesh").disabled = True


@dataclass(frozen=True)
class Part:
    """One object of a file, where the scene puts it. A point cloud has no faces."""

    name: str
    vertices: Reals
    faces: Indices

    def points(self) -> Reals:
        """The vertices that are in use."""
        if len(self.faces) == 0:
            return self.vertices
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        return self.vertices[used]


def read_parts(path: Path) -> list[Part]:
    """Every object of the file. Raises CommandError rather than return some of them."""
    suffix = path.suffix.lower()
    data = read_bytes(path)
    try:
        checked = _CHECKS[suffix](data)
        parts = _load(checked.data, path)
        warning = checked.check_result(sum(len(p.faces) for p in parts), sum(len(p.vertices) for p in parts))
    except ValueError as error:
        raise CommandError(f"{path}: {error}") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise CommandError(f"{path}: it is damaged ({error!r})") from error
    if not any(np.isfinite(part.points()).all(axis=1).any() for part in parts):
        raise CommandError(f"{path}: it holds no triangles or points; it may be cut off")
    if warning:
        tell(f"warning: {path}: {warning}")
    return parts


def _load(data: bytes, path: Path) -> list[Part]:
    file_type = path.suffix.lower()[1:]
    options: dict[str, Any] = {"split_objects": True, "group_material": False} if file_type == "obj" else {}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Older NumPy only warns where text stops being numbers, and returns those before it.
            warnings.filterwarnings("error", message="string or file could not be read")
            scene = trimesh.load_scene(
                io.BytesIO(data),
                file_type=file_type,
                resolver=trimesh.resolvers.FilePathResolver(str(path)),
                process=False,
                skip_materials=True,
                fix_texture=False,
                **options,
            )
            scene.graph.repair_rigid = None  # it would alter transforms that are nearly rigid
            nodes = [(str(node), *scene.graph[node]) for node in scene.graph.nodes_geometry]
            parts = [_placed(name, scene.geometry[geometry], matrix) for name, matrix, geometry in nodes]
    except MemoryError:
        raise
    except FileNotFoundError as error:
        raise ValueError(f"a file that it refers to is missing: {error}") from error
    except Exception as error:  # trimesh reports a damaged file by whatever exception it runs into
        raise ValueError(f"it is cut off or damaged ({str(error) or type(error).__name__})") from error
    # trimesh reads the objects of OBJ and the nodes of glTF from last to first.
    return parts if file_type == "stl" else parts[::-1]


def _placed(name: str, geometry: Any, matrix: Reals) -> Part:
    vertices = np.asarray(geometry.vertices, np.float64)
    faces = np.asarray(getattr(geometry, "faces", ()), np.int64)
    if faces.size and (faces.shape[1:] != (3,) or faces.min() < 0 or faces.max() >= len(vertices)):
        raise ValueError("a face lacks a vertex")
    if vertices.shape[1:] != (3,):
        raise ValueError("a vertex lacks a coordinate")
    faces = faces.reshape(-1, 3)
    if not np.array_equal(matrix, np.eye(4)):
        vertices = vertices @ matrix[:3, :3].T + matrix[:3, 3]
        if np.linalg.det(matrix[:3, :3]) < 0:
            faces = faces[:, ::-1]
    return Part(name, vertices, faces)
