"""The JSON of a glTF 2 file, with checked access to its fields and to the arrays that it describes."""

import base64
import binascii
import json
import re
import struct
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from ...._arguments import Reals
from ...errors import FormatError, quoted
from ...files import Source

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_GLB_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MOST_UNSTORED = 1 << 24  # elements of an accessor that the file does not hold, which are zero
_MOST_MESHOPT_RATIO = 1024  # at best, a byte of its data describes four blocks of 256 bytes

T = TypeVar("T")


@dataclass(frozen=True)
class Record:
    """A JSON object, with the label by which a message names it."""

    label: str
    fields: dict[str, Any]

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def damage(self, cause: str) -> FormatError:
        return FormatError(f"it is damaged: {self.label or 'it'} {cause}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Required unless there is a default. No integer of glTF is negative."""
        if key not in self and default is None:
            raise self.damage(f"has no {key}")
        return self._checked(key, self.fields[key] if key in self else default, kind)

    def list_of(self, key: str, kind: type[T]) -> list[T]:
        return [self._checked(key, value, kind) for value in self.get(key, list, [])]

    def child(self, key: str) -> "Record":
        """Empty if it is absent."""
        return Record(f"{self.label}.{key}".lstrip("."), self.get(key, dict, {}))

    def children(self, key: str) -> list["Record"]:
        label = f"{self.label}.{key}".lstrip(".")
        return [Record(f"{label}[{i}]", fields) for i, fields in enumerate(self.list_of(key, dict))]

    def numbers(self, key: str, default: tuple[float, ...]) -> Reals:
        """As many as the default has."""
        values = self.list_of(key, float) if key in self else default
        if len(values) != len(default):
            raise self.damage(f"has {len(values)} numbers in its {key}, not {len(default)}")
        return np.array(values, np.float64)

    def _checked(self, key: str, value: Any, kind: type[T]) -> T:
        if kind is float and type(value) is int and abs(value) < 1e308:
            value = float(value)
        elif kind is int and type(value) is float and value.is_integer():
            value = int(value)
        is_out_of_range = type(value) is int and not 0 <= value < 1 << 53
        if is_out_of_range or type(value) is not kind:
            raise self.damage(f"has {quoted(json.dumps(value))} for its {key}")
        return value


class Document:
    def __init__(self, data: bytes, source: Source) -> None:
        text, self._binary_chunk = _chunks(data) if data.startswith(b"glTF") else (data, None)
        try:
            tree = json.loads(text.rstrip(b"\0").decode("utf-8-sig", errors="replace"))
        except json.JSONDecodeError as error:
            raise FormatError(
                f"it is cut off or not glTF: its JSON fails at line {error.lineno}, column {error.colno}"
            ) from error
        except (ValueError, RecursionError) as error:
            raise FormatError("it is not glTF: its JSON is nested too deep or has too long a number") from error
        if not isinstance(tree, dict):
            raise FormatError("it is not glTF: its JSON is no object")
        self.root = Record("", tree)
        _check_version(
            str(self.root.child("asset").fields.get("version", 1 if type(tree.get("meshes")) is dict else 2))
        )
        self._source = source
        self._lists: dict[str, list[Record]] = {}
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._arrays: dict[tuple[int, str], NDArray[Any]] = {}

    def all(self, kind: str) -> list[Record]:
        if kind not in self._lists:
            self._lists[kind] = self.root.children(kind)
        return self._lists[kind]

    def item(self, kind: str, index: int) -> Record:
        if index >= len(self.all(kind)):
            raise FormatError(f"it is damaged: it refers to {kind}[{index}], but has {len(self.all(kind))} {kind}")
        return self.all(kind)[index]

    def array(self, index: int, shape: str) -> NDArray[Any]:
        """An accessor's (count, width) values, with sparse ones put in and normalised ones scaled."""
        if (index, shape) not in self._arrays:
            self._arrays[index, shape] = self._decoded(self.item("accessors", index), shape)
        return self._arrays[index, shape]

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view, unpacked if meshopt has packed them."""
        if index not in self._views:
            view = self.item("bufferViews", index)
            extensions = view.child("extensions")
            packing = next((extensions.child(name) for name in MESHOPT if name in extensions), None)
            self._views[index] = self._unpacked(packing) if packing else self._slice(view)
        return self._views[index]

    def _decoded(self, accessor: Record, shape: str) -> NDArray[Any]:
        if accessor.get("type", str) != shape:
            raise accessor.damage(f"is a {accessor.get('type', str)}, where a {shape} is needed")
        dtype, count, width = _component(accessor), accessor.get("count", int), _WIDTHS[shape]
        if "bufferView" in accessor:
            values = self._stored(accessor, dtype, count, width)
        elif count > _MOST_UNSTORED:
            raise FormatError(
                f"{accessor.label} has {count} elements and no data; at most {_MOST_UNSTORED} are supported"
            )
        else:
            values = np.zeros((count, width), dtype)
        if "sparse" in accessor:
            sparse = accessor.child("sparse")
            changes, indices = sparse.get("count", int), sparse.child("indices")
            places = self._stored(indices, _component(indices), changes, 1).ravel()
            if places.dtype.kind != "u" or (places >= count).any():
                raise indices.damage(f"names an element that is not among the {count}")
            values = values.copy()
            values[places] = self._stored(sparse.child("values"), dtype, changes, width)
        return normalised(accessor, values)

    def _stored(self, user: Record, dtype: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        number = user.get("bufferView", int)
        view, data = self.item("bufferViews", number), self.view(number)
        size, offset = width * dtype.itemsize, user.get("byteOffset", int, 0)
        stride = view.get("byteStride", int, 0) or size
        if count == 0:
            return np.empty((0, width), dtype)
        if stride < size or offset + (count - 1) * stride + size > len(data):
            raise user.damage(f"does not fit into {view.label}")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))

    def _slice(self, view: Record) -> memoryview:
        buffer = self._buffer(view.get("buffer", int))
        start, length = view.get("byteOffset", int, 0), view.get("byteLength", int)
        if start + length > len(buffer):
            raise view.damage("reaches past the end of its buffer")
        return buffer[start : start + length]

    def _unpacked(self, packing: Record) -> memoryview:
        import meshopt

        data, count, stride = self._slice(packing), packing.get("count", int), packing.get("byteStride", int)
        mode, step = packing.get("mode", str), packing.get("filter", str, "NONE")
        if count * stride > _MOST_MESHOPT_RATIO * len(data):
            raise packing.damage(f"announces {count} elements, which its {len(data)} bytes cannot hold")
        try:
            return memoryview(meshopt.decode_gltf_buffer(data, count, stride, mode, step).tobytes())
        except (ValueError, TypeError, RuntimeError) as error:
            raise packing.damage(f"has data that cannot be unpacked ({error})") from error

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            buffer = self.item("buffers", index)
            length = buffer.get("byteLength", int)
            is_chunk = index == 0 and "uri" not in buffer
            data = self._binary_chunk if is_chunk and self._binary_chunk is not None else self._fetched(buffer, length)
            if len(data) < length:
                raise FormatError(f"it is cut off: {buffer.label} has {len(data)} of its {length} bytes")
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def _fetched(self, buffer: Record, length: int) -> bytes:
        uri = buffer.get("uri", str)
        if uri[:5].lower() == "data:":
            kind, _, content = uri.partition(",")
            try:
                data = unquote_to_bytes(content)
                return base64.b64decode(data + b"==") if kind.lower().endswith(";base64") else data
            except (binascii.Error, UnicodeError) as error:
                raise buffer.damage("has data that is not base64") from error
        if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|//", uri):
            raise FormatError(f"the address {quoted(uri)} is not supported; a buffer must be a path or embedded")
        path = self._source.named_file(unquote(uri))
        try:
            if not path.is_file():
                raise FormatError(f"a file that it refers to is missing: {path}")
            if (size := path.stat().st_size) < length:
                raise FormatError(f"a file that it refers to is cut off: {path} has {size} of its {length} bytes")
            with path.open("rb") as stream:
                return stream.read(length)
        except OSError as error:
            raise FormatError(f"a file that it refers to cannot be read: {path}: {error.strerror}") from error


def normalised(accessor: Record, values: NDArray[Any]) -> NDArray[Any]:
    """Integers as shares of their range, if the accessor asks for that."""
    if accessor.get("normalized", bool, False) and values.dtype.kind != "f":
        return np.asarray(np.maximum(values / float(np.iinfo(values.dtype).max), -1.0))
    return values


def _component(record: Record) -> np.dtype[Any]:
    if (code := record.get("componentType", int)) not in _COMPONENTS:
        raise record.damage(f"has the unknown componentType {code}")
    return np.dtype(_COMPONENTS[code])


def _check_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise FormatError(f"it is glTF {version}, and only version 2 of glTF is supported")


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    """The JSON and the binary data of a .glb."""
    if len(data) < _GLB_HEADER.size:
        raise FormatError("it is cut off within its header")
    _, version, length = _GLB_HEADER.unpack_from(data)
    _check_version(str(version))
    if len(data) < length:
        raise FormatError(f"it is cut off: it has {len(data)} of its {length} bytes")
    chunks: dict[bytes, memoryview] = {}
    end = _GLB_HEADER.size
    while end + _CHUNK_HEADER.size <= length:
        size, kind = _CHUNK_HEADER.unpack_from(data, end)
        start, end = end + _CHUNK_HEADER.size, end + _CHUNK_HEADER.size + size
        if end > len(data):
            raise FormatError("it is damaged: a chunk reaches past its end")
        chunks.setdefault(kind, memoryview(data)[start:end])
    if b"JSON" not in chunks:
        raise FormatError("it is damaged: it has no chunk of JSON")
    return bytes(chunks[b"JSON"]), chunks.get(b"BIN\0")
