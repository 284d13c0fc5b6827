"""3MF, with components in other model files of its archive. A part is each mesh that the build places."""

import zipfile
import zlib
from array import array
from dataclasses import dataclass, field
from typing import IO, BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from ..._arguments import Reals
from ..errors import FormatError, counted, quoted
from ..files import Source
from ..frames import METERS_IN, Frame, unit_name
from .assembly import IDENTITY, MOST_PARTS, Assembly, Geometry, Part
from .indexed import vertex_indices

_SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing/"
_CORE = (f"{_SCHEMAS}core/2015/02", f"{_SCHEMAS}2013/01")  # the second is of programs older than the standard
_PRODUCTION = f"{_SCHEMAS}production/2015/06"
# Those that are read, and those that leave the triangles as they are.
_KNOWN_EXTENSIONS = (*_CORE, _PRODUCTION, f"{_SCHEMAS}material/2015/02", f"{_SCHEMAS}trianglesets/2021/07")
_START_RELATIONSHIP = f"{_SCHEMAS}2013/01/3dmodel"
_DEEPEST = 100  # of components within components


@dataclass(frozen=True)
class _Reference:
    """An item of the build, or a component."""

    file: str
    object_id: str
    matrix: Reals


@dataclass
class _Object:
    name: str
    is_built: bool = True  # not of the type "other", which slicers give to their modifiers
    geometry: Geometry | None = None
    components: list[_Reference] = field(default_factory=list)
    part_count: int | None = None


class _ModelFile:
    """Takes in the XML as it is parsed, as a tree of it would need many times the memory."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self.objects: dict[str, _Object] = {}
        self.items: list[_Reference] = []
        self.unit = METERS_IN["millimeter"]
        self._name, self._object = name, _Object("")
        self._namespaces: dict[str | None, str] = {}
        self._coordinates, self._corners = array("d"), array("q")
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartNamespaceDeclHandler = self._namespaces.__setitem__
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        with _member(archive, name) as stream:
            try:
                parser.ParseFile(stream)
            except (KeyError, ValueError, OverflowError) as error:
                cause = f"the attribute {error} is missing" if isinstance(error, KeyError) else "a number is malformed"
                raise FormatError(f"it is damaged: {name}, line {parser.CurrentLineNumber}: {cause}") from error

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = tag.rpartition(" ")
        if namespace not in _CORE:
            if tag == "beamlattice":
                raise FormatError("beam lattices are not supported; export it as triangles")
        elif tag == "vertex":
            self._coordinates.extend((float(attributes["x"]), float(attributes["y"]), float(attributes["z"])))
        elif tag == "triangle":
            self._corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))
        elif tag == "object":
            self._object = _Object(attributes.get("name", ""), attributes.get("type") != "other")
            self.objects[attributes["id"]] = self._object
        elif tag in ("component", "item"):
            file = attributes.get(f"{_PRODUCTION} path", self._name)
            reference = _Reference(file, attributes["objectid"], _matrix(attributes.get("transform")))
            (self.items if tag == "item" else self._object.components).append(reference)
        elif tag == "model":
            if (unit := attributes.get("unit", "millimeter")) not in METERS_IN:
                raise FormatError(f"it is damaged: {self._name} has the unknown unit {quoted(unit)}")
            self.unit = METERS_IN[unit]
            for prefix in attributes.get("requiredextensions", "").split():
                if (extension := self._namespaces.get(prefix, prefix)) not in _KNOWN_EXTENSIONS:
                    raise FormatError(f"the extension {extension} is not supported; export it without")

    def _end(self, tag: str) -> None:
        if tag.endswith(" mesh") and tag.removesuffix(" mesh") in _CORE:
            vertices = np.array(self._coordinates).reshape(-1, 3)
            faces = vertex_indices(np.array(self._corners), len(vertices)).reshape(-1, 3)
            self._object.geometry = Geometry.of_used(vertices, faces) if len(faces) else None
            self._coordinates, self._corners = array("d"), array("q")


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._files: dict[str, _ModelFile] = {}
        self._left_out = 0

    def assembly(self) -> Assembly:
        with _member(self._archive, "_rels/.rels") as stream:
            relationships = ElementTree.parse(stream).getroot()
        starts = [entry.get("Target", "") for entry in relationships if entry.get("Type") == _START_RELATIONSHIP]
        if not starts:
            raise FormatError("it is not 3MF: its archive names no model")
        root = self._file(starts[0])
        if sum(self._part_count(item, 0) for item in root.items) > MOST_PARTS:
            raise FormatError(f"it has more than {MOST_PARTS} parts, which is not supported")
        parts = [part for item in root.items for part in self._placed(item, self._matrix_of(item, root), "")]
        if self._left_out and not parts:
            raise FormatError("its only objects are of the type 'other', which is not built")
        warnings = [
            f"converted {name} from {unit_name(file.unit)} to {unit_name(root.unit)}"
            for name, file in self._files.items()
            if file.unit != root.unit
        ]
        if self._left_out:
            warnings.append(f"left out {counted(self._left_out, 'object')} of the type 'other', which is not built")
        return Assembly(parts, warnings, frame=Frame(root.unit, "z"))

    def _matrix_of(self, reference: _Reference, holder: _ModelFile) -> Reals:
        """A transform is in the unit of the file that holds it, and an object in that of its own."""
        scale = float(self._file(reference.file).unit / holder.unit)
        return reference.matrix if scale == 1 else reference.matrix * (scale, scale, scale, 1)

    def _file(self, name: str) -> _ModelFile:
        if name not in self._files:
            self._files[name] = _ModelFile(self._archive, name)
        return self._files[name]

    def _object(self, reference: _Reference) -> _Object:
        objects = self._file(reference.file).objects
        if reference.object_id not in objects:
            raise FormatError(f"it is damaged: {reference.file} has no object {quoted(reference.object_id)}")
        return objects[reference.object_id]

    def _part_count(self, reference: _Reference, depth: int) -> int:
        if depth > _DEEPEST:
            raise FormatError(f"an object holds itself, or components are nested more than {_DEEPEST} deep")
        found = self._object(reference)
        if found.part_count is None:
            if found.geometry and not found.is_built:
                found.geometry = None
                self._left_out += 1
            found.part_count = bool(found.geometry) + sum(self._part_count(c, depth + 1) for c in found.components)
        return found.part_count

    def _placed(self, reference: _Reference, matrix: Reals, outer_name: str) -> list[Part]:
        found = self._object(reference)
        name = found.name or outer_name
        if not np.isfinite(matrix).all():
            raise FormatError(f"it is damaged: the transform of object {quoted(reference.object_id)} is not finite")
        parts = [Part(name or f"object {reference.object_id}", found.geometry, matrix)] if found.geometry else []
        for component in found.components if found.part_count else ():
            parts += self._placed(component, matrix @ self._matrix_of(component, self._file(reference.file)), name)
        return parts


def read(stream: BinaryIO, source: Source) -> Assembly:
    try:
        with zipfile.ZipFile(stream) as archive, np.errstate(all="ignore"):
            return _Package(archive).assembly()
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise FormatError("it is cut off or not 3MF: it is no whole ZIP archive") from error
    except (expat.ExpatError, ElementTree.ParseError, LookupError) as error:
        raise FormatError(f"it is damaged: its XML cannot be read ({error})") from error
    except RuntimeError as error:
        raise FormatError("its archive is encrypted, or packed in a way that is not supported") from error


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """Names in a package are addresses, and their letter case does not count."""
    wanted = unquote(name).lstrip("/").lower()
    for member in archive.namelist():
        if unquote(member).lower() == wanted:
            return archive.open(member)
    raise FormatError(f"it is damaged or not 3MF: its archive lacks {name}")


def _matrix(transform: str | None) -> Reals:
    """The file gives the images of the three axes, and then of the origin."""
    if not transform:
        return IDENTITY
    return np.vstack([np.array(transform.split(), np.float64).reshape(4, 3).T, IDENTITY[3]])
