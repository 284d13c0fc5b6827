"""The geometry of a glTF mesh: its primitives, unpacked, morphed and skinned."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._arguments import Indices, Reals
from ...errors import counted
from ..assembly import NO_FACES, Geometry
from ..polygons import strip_triangles
from .document import Document, Record, normalised

DRACO = "KHR_draco_mesh_compression"

_TRIANGLES, _STRIP, _FAN = 4, 5, 6  # lower modes are points and lines


class _Primitive:
    """Its attributes and indices, from the accessors or from Draco."""

    def __init__(self, document: Document, record: Record) -> None:
        self.record, self.attributes = record, record.child("attributes")
        self._document, self._draco = document, record.child("extensions").child(DRACO)
        is_packed = self._draco.fields and "bufferView" not in self._accessor("POSITION")
        self._unpacked: Any = self._unpack() if is_packed else None

    def attribute(self, name: str, shape: str) -> NDArray[Any]:
        numbers = self._draco.child("attributes")
        if self._unpacked is None or name not in numbers:
            return self._document.array(self.attributes.get(name, int), shape)
        found = self._unpacked.get_attribute_by_unique_id(numbers.get(name, int))
        if found is None or np.shape(found["data"])[1:] != (int(shape[-1]),):
            raise self._draco.damage(f"has no {shape} for {name} in its data")
        return normalised(self._accessor(name), found["data"])

    def corners(self, vertex_count: int) -> tuple[int, Indices]:
        """The mode, and the indices."""
        mode = self.record.get("mode", int, _TRIANGLES)
        if hasattr(self._unpacked, "faces"):
            mode, indices = _TRIANGLES, np.asarray(self._unpacked.faces, np.int64).ravel()
        elif self._unpacked is not None or "indices" not in self.record:
            indices = np.arange(vertex_count)
        else:
            indices = self._document.array(self.record.get("indices", int), "SCALAR").ravel()
        if indices.dtype.kind == "f":
            raise self.record.damage("has indices that are not integers")
        if len(indices) and (indices.min() < 0 or indices.max() >= vertex_count):
            index = indices.min() if indices.min() < 0 else indices.max()
            raise self.record.damage(f"names vertex {index}, but has {vertex_count}, numbered from 0")
        return mode, indices.astype(np.int64)

    def _accessor(self, name: str) -> Record:
        return self._document.item("accessors", self.attributes.get(name, int))

    def _unpack(self) -> Any:
        import DracoPy

        try:
            return DracoPy.decode(bytes(self._document.view(self._draco.get("bufferView", int))))
        except (DracoPy.FileTypeException, ValueError, RuntimeError) as error:
            raise self._draco.damage("has data that Draco cannot unpack") from error


def has_joints(mesh: Record) -> bool:
    return any("JOINTS_0" in primitive.child("attributes") for primitive in mesh.children("primitives"))


def geometry_of(document: Document, mesh: Record, weights: tuple[float, ...], joints: Reals | None) -> Geometry:
    """All the mesh's primitives as one. `joints` holds a skin's matrices, which lead from the mesh to the world."""
    vertices: list[Reals] = [np.empty((0, 3))]
    faces, count = [NO_FACES], 0
    for record in mesh.children("primitives"):
        if "POSITION" in record.child("attributes"):  # else the format says to skip it
            piece = _piece(document, _Primitive(document, record), weights, joints)
            vertices.append(piece.vertices)
            faces.append(piece.faces + count)
            count += len(piece.vertices)
    return Geometry(np.concatenate(vertices), np.concatenate(faces))


def _piece(document: Document, primitive: _Primitive, weights: tuple[float, ...], joints: Reals | None) -> Geometry:
    positions = primitive.attribute("POSITION", "VEC3")
    for weight, target in zip(weights, primitive.record.children("targets"), strict=False):
        if weight and "POSITION" in target:
            shifts = document.array(target.get("POSITION", int), "VEC3")
            if len(shifts) != len(positions):
                raise target.damage(f"moves {len(shifts)} of {len(positions)} vertices")
            positions = positions + weight * shifts.astype(np.float64)
    mode, indices = primitive.corners(len(positions))
    faces = _triangles(primitive.record, mode, indices) if mode >= _TRIANGLES else NO_FACES
    if joints is not None:
        positions, mirroring = _skinned(primitive, positions, joints)
        faces = np.where(mirroring[faces].sum(axis=1, keepdims=True) < 0, faces[:, ::-1], faces)
    return Geometry.of_used(positions, faces, indices if mode < _TRIANGLES else indices[:0])


def _skinned(primitive: _Primitive, positions: NDArray[Any], joints: Reals) -> tuple[Reals, Reals]:
    """The weighted mean of where a vertex's joints put it, and a number that is negative if those mostly mirror it.

    Stored weights are rounded, so they are divided by their sum. A vertex without any follows its first joint.
    """
    sets = list(_joint_sets(primitive, len(positions)))
    numbers, weights = np.hstack([n for n, _ in sets]).astype(np.int64), np.hstack([w for _, w in sets]).astype(float)
    weights[~weights.any(axis=1), 0] = 1
    numbers[weights == 0] = 0
    if numbers.size and not 0 <= numbers.min() <= numbers.max() < len(joints):
        raise primitive.record.damage(f"names a joint that is not among the {len(joints)} of its skin")
    weights /= weights.sum(axis=1, keepdims=True)
    placed = np.zeros((len(positions), 3))
    for number, weight in zip(numbers.T, weights.T, strict=True):
        (moved,) = weight.nonzero()
        matrices = joints[number[moved], :3]
        images = (matrices[..., :3] * positions[moved, np.newaxis]).sum(axis=2) + matrices[..., 3]
        placed[moved] += weight[moved, np.newaxis] * images
    return placed, (np.linalg.slogdet(joints[:, :3, :3])[0][numbers] * weights).sum(axis=1)


def _joint_sets(primitive: _Primitive, count: int) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """The joints and their weights, four of each at a time."""
    number = 0
    while number == 0 or f"JOINTS_{number}" in primitive.attributes:
        joints, weights = (primitive.attribute(f"{name}_{number}", "VEC4") for name in ("JOINTS", "WEIGHTS"))
        if not len(joints) == len(weights) == count:
            raise primitive.attributes.damage("differ in their counts")
        yield joints, weights
        number += 1


def _triangles(primitive: Record, mode: int, indices: Indices) -> Indices:
    if mode > _FAN:
        raise primitive.damage(f"has the unknown mode {mode}")
    if 0 < len(indices) < 3 or (mode == _TRIANGLES and len(indices) % 3):
        raise primitive.damage(f"has {counted(len(indices), 'corner')}, which do not make whole triangles")
    if mode == _STRIP:
        return strip_triangles(indices)
    if mode == _FAN:
        return np.column_stack([indices[1:-1], indices[2:], indices[:1].repeat(len(indices[2:]))])
    return indices.reshape(-1, 3)
