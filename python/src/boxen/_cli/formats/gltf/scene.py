"""The scene of a glTF file. A part is a node with a mesh, or one instance of it."""

import re
from fractions import Fraction
from typing import BinaryIO

import numpy as np

from ...._arguments import Reals
from ...errors import FormatError, counted
from ...files import Source
from ...frames import Frame
from ..assembly import IDENTITY, MOST_PARTS, Assembly, Geometry, Part
from .document import MESHOPT, Document, Record
from .meshes import DRACO, geometry_of, has_joints

FRAME = Frame(Fraction(1), "y")

_INSTANCING, _VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
# Those that are read, and those that concern only looks, motion, picking or notes.
_KNOWN_EXTENSIONS = re.compile(
    "|".join([_INSTANCING, _VISIBILITY, DRACO, *MESHOPT, "KHR_mesh_quantization", "KHR_node_(select|hover)ability"])
    + "|[A-Z0-9]+_(materials?|textures?|lights|techniques?|animation|interactivity|xmp)(_.*)?"
)


def read(stream: BinaryIO, source: Source) -> Assembly:
    return assembly_of(Document(stream.read(), source), names_by_mesh=False)


def assembly_of(document: Document, *, names_by_mesh: bool) -> Assembly:
    for extension in document.root.list_of("extensionsRequired", str):
        if not _KNOWN_EXTENSIONS.fullmatch(extension):
            raise FormatError(f"the extension {extension} is not supported; export it without")
    geometries: dict[tuple[int, tuple[float, ...], int | None], Geometry] = {}
    parts: list[Part] = []
    with np.errstate(all="ignore"):
        nodes = _Nodes(document)
        for node, matrix in nodes.shown:
            number = node.get("mesh", int)
            mesh = document.item("meshes", number)
            weights = tuple(node.list_of("weights", float) or mesh.list_of("weights", float))
            skin = node.get("skin", int) if "skin" in node and has_joints(mesh) else None
            if (key := (number, weights, skin)) not in geometries:
                geometries[key] = geometry_of(document, mesh, weights, None if skin is None else nodes.joints(skin))
            if len((geometry := geometries[key]).vertices):
                name = (_name(mesh) if names_by_mesh else "") or _name(node) or _name(mesh) or node.label
                # The joints place a skin, and its node does not.
                matrices = _instances(document, node, matrix if skin is None else IDENTITY, MOST_PARTS - len(parts))
                parts += [Part(name, geometry, instance) for instance in matrices]
    warnings = [f"left out {counted(len(nodes.hidden), 'node')} that it marks as hidden"] if nodes.hidden else []
    used = {key[0] for key in geometries} | {node.get("mesh", int) for node in nodes.hidden}
    if left_out := len(set(range(len(document.all("meshes")))) - used):
        warnings.append(f"left out {counted(left_out, 'mesh', 'meshes')} that its scene does not show")
    if warnings and not parts:
        raise FormatError("its scene shows no node with a mesh")
    return Assembly(parts, warnings, frame=FRAME)


class _Nodes:
    """Those of the default scene that have a mesh, in file order: `shown` with their matrices, and `hidden`."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._matrices: dict[int, Reals] = {}
        self._is_shown: dict[int, bool] = {}
        nodes = document.all("nodes")
        if document.all("scenes") or "scene" in document.root:
            self._place(document.item("scenes", document.root.get("scene", int, 0)).list_of("nodes", int))
        else:
            self._place_the_rest()
        with_mesh = [index for index in sorted(self._matrices) if "mesh" in nodes[index]]
        self.shown = [(nodes[index], self._matrices[index]) for index in with_mesh if self._is_shown[index]]
        self.hidden = [nodes[index] for index in with_mesh if not self._is_shown[index]]
        if not (nodes or document.all("scenes")):  # a library of meshes
            self.shown = [(Record(mesh.label, {"mesh": i}), IDENTITY) for i, mesh in enumerate(document.all("meshes"))]

    def joints(self, number: int) -> Reals:
        """For each joint of a skin, the matrix from the mesh to the world."""
        skin = self._document.item("skins", number)
        joints = skin.list_of("joints", int)
        if not self._matrices.keys() >= set(joints):  # some programs leave the skeleton out of the scene
            self._place_the_rest()
        if not joints or not self._matrices.keys() >= set(joints):
            raise skin.damage("lacks its joints, or they are their own ancestors")
        matrices = np.array([self._matrices[joint] for joint in joints])
        if "inverseBindMatrices" not in skin:
            return matrices
        inverses = self._document.array(skin.get("inverseBindMatrices", int), "MAT4")
        if len(inverses) < len(joints):
            raise skin.damage(f"has {len(inverses)} inverse bind matrices for {len(joints)} joints")
        return np.asarray(matrices @ inverses[: len(joints)].reshape(-1, 4, 4).transpose(0, 2, 1))

    def _place_the_rest(self) -> None:
        nodes = self._document.all("nodes")
        children = (node.list_of("children", int) for node in nodes)
        self._place(sorted(set(range(len(nodes))).difference(self._matrices, *children)))

    def _place(self, roots: list[int]) -> None:
        waiting = [(root, IDENTITY, True) for root in roots]
        while waiting:
            index, above, is_shown = waiting.pop()
            node = self._document.item("nodes", index)
            if index in self._matrices:
                raise node.damage("is its own ancestor, or stands twice in the scene")
            own = _own_matrix(node)
            matrix = self._matrices[index] = above if own is IDENTITY else above @ own
            if "extensions" in node:
                is_shown = is_shown and node.child("extensions").child(_VISIBILITY).get("visible", bool, True)
            self._is_shown[index] = is_shown
            waiting += [(child, matrix, is_shown) for child in node.list_of("children", int)]


def _name(record: Record) -> str:
    return str(record.fields["name"]) if "name" in record else ""


def _own_matrix(node: Record) -> Reals:
    if "matrix" in node:
        matrix = node.numbers("matrix", (0,) * 16).reshape(4, 4).T
        if not np.allclose(matrix[3], IDENTITY[3], rtol=0, atol=1e-5):
            raise node.damage("has a matrix that is not affine")
        return np.vstack([matrix[:3], IDENTITY[3]])
    defaults = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
    if not any(key in node for key in defaults):
        return IDENTITY
    return np.asarray(_composed(*(node.numbers(key, default)[np.newaxis] for key, default in defaults.items()))[0])


def _composed(translations: Reals, rotations: Reals, scales: Reals) -> Reals:
    """(n, 4, 4) matrices. The quaternions need not be of length 1, as stored ones hardly ever are."""
    x, y, z, w = rotations.T
    turns = np.array(
        [
            [w * w + x * x - y * y - z * z, 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), w * w - x * x + y * y - z * z, 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), w * w - x * x - y * y + z * z],
        ]
    ) / (w * w + x * x + y * y + z * z)
    matrices = np.tile(IDENTITY, (len(rotations), 1, 1))
    matrices[:, :3, :3] = turns.transpose(2, 0, 1) * scales[:, np.newaxis]
    matrices[:, :3, 3] = translations
    return matrices


def _instances(document: Document, node: Record, matrix: Reals, most: int) -> list[Reals]:
    attributes = node.child("extensions").child(_INSTANCING).child("attributes")
    defaults = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
    given = {
        key: document.array(attributes.get(key, int), f"VEC{len(default)}")
        for key, default in defaults.items()
        if key in attributes
    }
    if given:
        count, *others = {len(values) for values in given.values()}
        if others:
            raise attributes.damage("differ in their counts")
        if count > most:
            raise FormatError(f"it has more than {MOST_PARTS} parts, which is not supported")
        columns = (
            np.broadcast_to(given.get(key, d), (count, len(d))).astype(np.float64) for key, d in defaults.items()
        )
        matrix = matrix @ _composed(*columns)
    if not np.isfinite(matrix).all():
        raise node.damage("has a transform that is not finite, or a rotation of all zeros")
    return list(matrix) if given else [matrix]
