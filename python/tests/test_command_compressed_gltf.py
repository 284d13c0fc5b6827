"""glTF whose data is packed by Draco or meshopt."""

from pathlib import Path

import DracoPy
import numpy as np
import pytest
import trimesh

from mesh_files import Gltf, triangles_in

DRACO = "KHR_draco_mesh_compression"
BALL = trimesh.creation.icosphere(subdivisions=1)
VERTICES, FACES = np.float32(BALL.vertices), np.uint32(BALL.faces)
MODELS = Path("/usr/share/assimp/models/glTF2")


def as_set(triangles):
    """Both encoders reorder the triangles, and turn their corners."""
    return {min(tuple(np.roll(triangle, turn, axis=0).flat) for turn in range(3)) for triangle in triangles}


def draco_primitive(gltf, data, **others):
    """`others` gives the dtype of each further attribute, which has four numbers for a vertex."""
    numbers = {"POSITION": DracoPy.decode(data).get_attribute_by_type(DracoPy.AttributeType.POSITION)["unique_id"]}
    attributes = {"POSITION": gltf.accessor(VERTICES, bufferView=None)}
    for number, (name, dtype) in enumerate(others.items()):
        numbers[name], attributes[name] = number, gltf.accessor(np.zeros((len(VERTICES), 4)), dtype, bufferView=None)
    packing = {"bufferView": gltf.view(np.frombuffer(data, np.uint8)), "attributes": numbers}
    indices = gltf.accessor(FACES.ravel(), "uint16", bufferView=None)
    return {"attributes": attributes, "indices": indices, "extensions": {DRACO: packing}}


def test_draco_with_a_skin(command):
    gltf, first = Gltf(), np.tile([1, 0, 0, 0], (len(VERTICES), 1))
    data = DracoPy.encode(VERTICES, FACES, 24, generic_attributes={0: np.uint8(first), 1: np.float32(first)})
    mesh = gltf.mesh(draco_primitive(gltf, data, JOINTS_0="uint8", WEIGHTS_0="float32"))
    nodes = [{"mesh": mesh, "skin": 0}, {}, {"translation": [5, 0, 0]}]
    gltf.write(nodes, skins=[{"joints": [1, 2]}], extensionsRequired=[DRACO])
    moved = triangles_in("scene.gltf") - (5, 0, 0)
    assert as_set(moved.round(4)) == as_set(np.float64(VERTICES[FACES]).round(4))


def test_draco_points(command):
    gltf = Gltf()
    gltf.write([{"mesh": gltf.mesh({**draco_primitive(gltf, DracoPy.encode(VERTICES)), "mode": 0})}])
    found = command.json("bounds scene.gltf")
    assert (found["points"], found["size"]) == (42, pytest.approx([2, 2, 2], abs=1e-3))


@pytest.mark.skipif(not MODELS.exists(), reason="needs Debian's assimp-testmodels")
def test_the_engine_packed_by_draco_is_the_engine(command):
    packed, plain = (
        command.json(f"find {path} --parts --box -inf -inf -inf inf inf inf")["found"]
        for path in (MODELS / "draco/2CylinderEngine.gltf", *MODELS.glob("2CylinderEngine-glTF-Binary/*.glb"))
    )
    assert len(packed) == len(plain) == 67
    boxes = [[(row["min"], row["max"]) for row in rows] for rows in (packed, plain)]
    assert np.allclose(*boxes, rtol=0, atol=0.5)


def write_meshopt(name, version, **changes):
    meshopt = pytest.importorskip("meshopt")
    gltf = Gltf()

    def accessor(values, stored, mode, **fields):
        packing = gltf.tree["bufferViews"].pop(
            gltf.view(np.frombuffer(meshopt.encode_gltf_buffer(stored, mode, version), np.uint8))
        )
        packing |= {"count": len(values), "byteStride": values[0].nbytes, "mode": mode, **fields, **changes}
        number = gltf.accessor(values, values.dtype.name)
        gltf.tree["bufferViews"][-1] |= {"buffer": 1, "byteOffset": 0, "extensions": {name: packing}}
        return number

    shared_exponents = meshopt.encode_filter_exp(VERTICES, 24, "Separate")
    positions = accessor(VERTICES, shared_exponents, "ATTRIBUTES", filter="EXPONENTIAL")
    primitive = {"attributes": {"POSITION": positions}, "indices": accessor(FACES.ravel(), FACES, "TRIANGLES")}
    gltf.write([{"mesh": gltf.mesh(primitive)}], extensionsRequired=[name])
    Path("scene.gltf").write_text(Path("scene.gltf").read_text().replace('"}], "ext', '"}, {"byteLength": 999}], "ext'))


@pytest.mark.parametrize(("name", "version"), [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)])
def test_meshopt(command, name, version):
    write_meshopt(name, version)
    assert as_set(triangles_in("scene.gltf").round(4)) == as_set(np.float64(VERTICES[FACES]).round(4))


@pytest.mark.parametrize(
    "changes", [{"count": 2**40}, {"count": 45}, {"byteStride": 3}, {"byteLength": 9}, {"mode": "?"}, {"filter": "?"}]
)
def test_damaged_meshopt(command, changes):
    write_meshopt("EXT_meshopt_compression", 0, **changes)
    assert "it is damaged" in command.error("bounds scene.gltf")


def test_damaged_draco(command, random):
    whole = Gltf()
    whole.mesh(draco_primitive(whole, data := DracoPy.encode(VERTICES, FACES, compression_level=7)))
    start, kept, statuses = whole.data.index(data), whole.data, set()
    for place in start + random.integers(len(data), size=60):
        whole.data = kept[:place] + bytes([kept[place] ^ 0x55]) + kept[place + 1 :]
        whole.write([{"mesh": 0}])
        status, out, err = command.run("bounds scene.gltf")
        assert status == 0 or (status, out, err.count("\n")) == (1, "", 1)
        statuses.add(status)
    assert 1 in statuses
