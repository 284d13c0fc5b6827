"""Writes scenes for the command to read, and shows what it read."""

import base64
import json
from pathlib import Path

import numpy as np

from boxen._cli.files import Source
from boxen._cli.formats import read_assembly

EVERYWHERE = "--box -inf -inf -inf inf inf inf"
COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


def triangles_in(name):
    """(n, 3, 3) corners, in the order of their numbers."""
    flat = read_assembly(Source(Path(name))).flattened()
    return flat.vertices[flat.faces]


def parts_in(command, name):
    return [(row["name"], row["min"], row["max"]) for row in command.json("find --parts", name, EVERYWHERE)["found"]]


class Gltf:
    """Each method adds a record and returns its number."""

    def __init__(self):
        self.data = b""
        self.tree = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "meshes": []}

    def view(self, array, **fields):
        self.data += bytes(-len(self.data) % 4)
        record = {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes, **fields}
        self.data += array.tobytes()
        return self._add("bufferViews", record)

    def accessor(self, values, dtype="float32", **fields):
        array = np.array(values, dtype)
        shape = "SCALAR" if array.ndim == 1 else f"VEC{array.shape[1]}"
        record = {"componentType": COMPONENT_TYPES[dtype], "count": len(array), "type": shape}
        record = {**record, "bufferView": self.view(array), **fields}
        return self._add("accessors", {key: value for key, value in record.items() if value is not None})

    def primitive(self, positions, indices=None, **fields):
        """The positions are vertices or an accessor. It is returned, not added."""
        accessor = positions if isinstance(positions, int) else self.accessor(positions)
        if indices is not None:
            fields["indices"] = self.accessor(np.ravel(indices), "uint16")
        return {"attributes": {"POSITION": accessor}, **fields}

    def mesh(self, *primitives, **fields):
        return self._add("meshes", {"primitives": primitives, **fields})

    def write(self, nodes, name="scene.gltf", uri=None, **fields):
        children = {child for node in nodes for child in node.get("children", ())}
        scenes = [{"nodes": [number for number in range(len(nodes)) if number not in children]}]
        uri = uri or f"data:application/octet-stream;base64,{base64.b64encode(self.data).decode()}"
        buffers = [{"byteLength": len(self.data), "uri": uri}]
        Path(name).write_text(json.dumps({**self.tree, "nodes": nodes, "scenes": scenes, "buffers": buffers, **fields}))

    def _add(self, kind, record):
        self.tree[kind].append(record)
        return len(self.tree[kind]) - 1
