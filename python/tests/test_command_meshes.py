import base64
import json
from pathlib import Path

import numpy as np
import pytest
import trimesh

BALL = trimesh.creation.icosphere(subdivisions=1).apply_translation((1, 2, 3))
CLOUD = trimesh.PointCloud(BALL.vertices)
EXPORTS = {
    "ball.obj": BALL.export(file_type="obj").encode(),
    "normals.obj": BALL.export(file_type="obj", include_normals=True).encode(),
    "ball.off": BALL.export(file_type="off").encode() + b"\n",
    "ball.stl": BALL.export(file_type="stl"),
    "text.stl": BALL.export(file_type="stl_ascii").encode(),
    "ball.ply": BALL.export(file_type="ply"),
    "text.ply": BALL.export(file_type="ply", encoding="ascii"),
    "ball.glb": BALL.export(file_type="glb"),
    "ball.gltf": BALL.export(file_type="gltf", embed_buffers=True)["model.gltf"],
    "cloud.ply": CLOUD.export(file_type="ply"),
    "text-cloud.ply": CLOUD.export(file_type="ply", encoding="ascii"),
}
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"


def write_gltf(nodes, roots, primitive=(), accessor=()):
    """A scene whose one mesh is the triangle (0, 0, 0), (1, 0, 0), (0, 2, 0)."""
    data = base64.b64encode(np.array([0, 0, 0, 1, 0, 0, 0, 2, 0], "<f4").tobytes()).decode()
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **dict(primitive)}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", **dict(accessor)}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{data}"}],
    }
    Path("scene.gltf").write_text(json.dumps(tree))


@pytest.mark.parametrize("name", EXPORTS)
def test_each_format(command, name):
    Path(name).write_bytes(EXPORTS[name])
    found = command.json("bounds", name)
    assert (found["min"], found["max"]) == ([0, 1, 2], [2, 3, 4])
    assert found["points"] == 42 if "cloud" in name else found["triangles"] == 80


@pytest.mark.parametrize("name", EXPORTS)
def test_a_cut_off_file_gives_no_partial_answer(command, name):
    data = EXPORTS[name]
    Path(name).write_bytes(data)
    everything = f"find {name} --box -9 -9 -9 9 9 9 --csv"
    whole = command.output(everything)
    after_vertices = data.find(b"end_header\n") + 11 + 42 * 12
    for length in {*range(0, len(data), len(data) // 40), *range(len(data) - 25, len(data)), after_vertices}:
        if name.endswith(".obj") and b"\n" in data[length - 1 : length + 1]:
            continue  # whole lines make a whole OBJ
        Path(name).write_bytes(data[:length])
        status, out, err = command.run(everything)
        assert (status, out, err.count("\n")) in ((1, "", 1), (0, whole, 0)), length


def test_an_obj_cut_between_lines_warns_of_unused_vertices(command):
    Path("t.obj").write_text(SQUARE + "f 1 2 3\n")
    status, _, err = command.run("bounds t.obj")
    assert (status, "cut off?" in err) == (0, True)


@pytest.mark.parametrize(
    ("text", "triangles"),
    [
        (SQUARE + "f 1 2 3 4", 2),
        (SQUARE + "f -4 -3 -2 -1\n", 2),
        (SQUARE + "v 0 0.5 0\nf 1 2 3 4 5\n", 3),
        ("\ufeff" + SQUARE.replace(" ", "\t").replace("\n", "\r\n  ") + "f 1 2 3 # first\n f 1 3 4\n", 2),
        ("mtllib gone.mtl\n" + SQUARE + "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1//1 3//1 4//1\n", 2),
    ],
)
def test_forms_of_obj(command, text, triangles):
    Path("t.obj").write_bytes(text.encode())
    found = command.json("bounds t.obj")
    assert (found["min"], found["max"], found["triangles"]) == ([0, 0, 0], [1, 1, 0], triangles)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE + "f 1 2 9\n", "damaged"),
        (SQUARE + "f 0 1 2\n", "counts from 1"),
        (SQUARE + "v 1 x 2\nf 1 2 3\n", "damaged"),
        (SQUARE + "f -1 -2 -3\n" + SQUARE + "f -1 -2 -3\n", "negative indices"),
        (SQUARE + "f\nf 1 2 3 4\n", "the line 'f' is short"),
        ("# nothing\n", "no triangles or points"),
    ],
)
def test_a_faulty_obj(command, text, message):
    Path("t.obj").write_text(text)
    assert message in command.error("bounds t.obj")


def test_objects_of_an_obj_keep_their_order_and_names(command):
    Path("t.obj").write_text(f"o left\n{SQUARE}f 1 2 3 4\no right\nv 5 0 0\nf 2 5 3\n")
    rows = command.json("find t.obj --plane 0 0 1 0")["found"]
    assert [(row["name"], row["max"][0]) for row in rows] == [("left", 1), ("left", 1), ("right", 5)]


def test_node_transforms_are_applied(command):
    nodes = [
        {"name": "plain", "mesh": 0},
        {"translation": [10, 0, 0], "scale": [1, 1.000001, 1], "children": [2]},
        {"name": "mirrored", "mesh": 0, "scale": [-3, 1, 1], "translation": [0, 0, 5]},
    ]
    write_gltf(nodes, roots=[0, 1])
    rows = command.json("find scene.gltf --parts --box -99 -99 -99 99 99 99")["found"]
    assert [(row["name"], row["min"], row["max"]) for row in rows] == [
        ("plain", [0, 0, 0], [1, 2, 0]),
        ("mirrored", [7, 0, 5], [10, 2.000002, 5]),
    ]
    [hit] = command.json("raycast scene.gltf --origin 9 1 9 --direction 0 0 -1")["hits"]
    assert (hit["index"], hit["name"], hit["t"], hit["normal"]) == (1, "mirrored", 4, [0, 0, 1])


@pytest.mark.parametrize("change", [{"primitive": {"mode": 6}}, {"accessor": {"sparse": {}}}])
def test_gltf_that_would_be_misread_is_refused(command, change):
    write_gltf([{"mesh": 0}], roots=[0], **change)
    assert "not supported" in command.error("bounds scene.gltf")


def test_gltf_with_a_cut_off_or_missing_buffer(command):
    files = BALL.export(file_type="gltf", merge_buffers=True)
    for name, data in files.items():
        Path(name).write_bytes(data)
    assert command.json("bounds model.gltf")["triangles"] == 80
    [buffer] = Path().glob("*.bin")
    buffer.write_bytes(files[buffer.name][:-8])
    assert "cut off" in command.error("bounds model.gltf")
    buffer.unlink()
    assert buffer.name in command.error("bounds model.gltf")
