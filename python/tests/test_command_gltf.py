import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from boxen._cli.formats.assembly import Assembly
from mesh_files import EVERYWHERE, Gltf, parts_in, triangles_in

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 2, 0]]
FIVE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 1], [0, 2, 3]])


@pytest.fixture
def gltf(command):
    return Gltf()


def read_back(gltf, primitive, **node):
    gltf.write([{"mesh": gltf.mesh(primitive), **node}])
    return triangles_in("scene.gltf").tolist()


def test_node_transforms_are_applied(command, gltf):
    gltf.mesh(gltf.primitive(TRIANGLE))
    gltf.write(
        [
            {"name": "plain", "mesh": 0},
            {"translation": [10, 0, 0], "scale": [1, 1.000001, 1], "children": [2]},
            {"name": "mirrored", "mesh": 0, "scale": [-3, 1, 1], "translation": [0, 0, 5]},
        ]
    )
    assert parts_in(command, "scene.gltf") == [
        ("plain", [0, 0, 0], [1, 2, 0]),
        ("mirrored", [7, 0, 5], [10, 2.000002, 5]),
    ]
    [hit] = command.json("raycast scene.gltf --origin 9 1 9 --direction 0 0 -1")["hits"]
    assert (hit["index"], hit["name"], hit["t"], hit["normal"]) == (1, "mirrored", 4, [0, 0, 1])


def test_a_rotation_turns_as_scipy_does(gltf, random):
    turn = Rotation.from_quat(random.normal(size=4))
    node = {"rotation": turn.as_quat().tolist(), "scale": [1, 2, 3], "translation": [4, 5, 6]}
    expected = turn.apply(FIVE[2:] * [1, 2, 3]) + np.array([4, 5, 6])
    assert np.allclose(read_back(gltf, gltf.primitive(FIVE[2:]), **node), [expected], rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    ("mode", "faces"), [(5, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]), (6, [[1, 2, 0], [2, 3, 0], [3, 4, 0]])]
)
def test_strips_and_fans(gltf, mode, faces):
    assert read_back(gltf, gltf.primitive(FIVE, mode=mode)) == FIVE[faces].tolist()
    indexed = Gltf()
    assert read_back(indexed, indexed.primitive(FIVE[::-1], [4, 3, 2, 1, 0], mode=mode)) == FIVE[faces].tolist()


@pytest.mark.parametrize("mode", [0, 1, 2, 3])
def test_points_and_lines_belong_to_their_part(command, gltf, mode):
    mesh = gltf.mesh(gltf.primitive(TRIANGLE), gltf.primitive(FIVE, [0, 3], mode=mode), name="both")
    gltf.write([{"mesh": mesh}])
    assert parts_in(command, "scene.gltf") == [("both", [0, 0, 0], [1, 2, 1])]


@pytest.mark.parametrize(("base", "last"), [({}, [0, 2, 0]), ({"bufferView": None}, [0, 0, 0])])
def test_sparse_positions(gltf, base, last):
    indices = {"bufferView": gltf.view(np.uint8([1])), "componentType": 5121}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": gltf.view(np.float32([7, 8, 9]))}}
    positions = gltf.accessor(TRIANGLE, sparse=sparse, **base)
    assert read_back(gltf, gltf.primitive(positions)) == [[[0, 0, 0], [7, 8, 9], last]]


def test_normalised_and_interleaved_positions(gltf):
    view = gltf.view(np.int8([[127, 0, -128, 9], [0, -127, 1, 9], [0, 0, 0, 9]]), byteStride=4)
    positions = gltf.accessor(np.zeros((3, 3)), "int8", bufferView=view, normalized=True)
    assert read_back(gltf, gltf.primitive(positions)) == [[[1, 0, -1], [0, -1, 1 / 127], [0, 0, 0]]]


def test_morph_targets_have_their_weights(gltf):
    primitive = gltf.primitive(TRIANGLE, targets=[{"POSITION": gltf.accessor([[0, 0, 4]] * 3)}])
    assert read_back(gltf, primitive, weights=[0.5]) == [[[0, 0, 2], [1, 0, 2], [0, 2, 2]]]


def test_instanced_data(command, gltf):
    attributes = {
        "TRANSLATION": gltf.accessor([[0, 0, 1], [5, 0, 0]]),
        "ROTATION": gltf.accessor([[0, 0, 0, 127], [0, 0, 127, 0]], "int8", normalized=True),
    }
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    gltf.write([{"name": "n", "mesh": gltf.mesh(gltf.primitive(TRIANGLE)), "scale": [2] * 3, "extensions": extensions}])
    assert parts_in(command, "scene.gltf") == [("n", [0, 0, 2], [2, 4, 2]), ("n", [8, -4, 0], [10, 0, 0])]


def test_a_part_is_a_whole_node_under_its_authors_name(command, gltf):
    gltf.mesh(gltf.primitive(TRIANGLE), gltf.primitive(FIVE[2:]), name="bolt")
    gltf.write([{"mesh": 0}, {"mesh": 0, "name": "world"}, {"mesh": 0, "name": "world"}])
    assert parts_in(command, "scene.gltf") == [(name, [0, 0, 0], [1, 2, 3]) for name in ("bolt", "world", "world")]


@pytest.mark.parametrize("uri", ["d%C3%BC%20b.bin", "dü b.bin", "./sub/../dü%20b.bin"])
def test_addresses_of_buffers(gltf, uri):
    gltf.write([{"mesh": gltf.mesh(gltf.primitive(TRIANGLE))}], uri=uri)
    Path("sub").mkdir()
    Path("dü b.bin").write_bytes(gltf.data)
    assert triangles_in("scene.gltf").tolist() == [TRIANGLE]


@pytest.fixture
def write_naming(gltf):
    """Writes model/scene.gltf, with its buffer at an address. The data lies in private/data.bin."""
    mesh = gltf.mesh(gltf.primitive(TRIANGLE))
    for folder in ("model", "model-2", "private"):
        Path(folder).mkdir()
        Path(folder, "data.bin").write_bytes(gltf.data)
    Path("model/link.bin").symlink_to("../private/data.bin")
    Path("model/folder").symlink_to("../private")
    Path("model/own.bin").symlink_to("data.bin")
    return lambda uri: gltf.write([{"mesh": mesh}], "model/scene.gltf", uri.format(Path.cwd()))


@pytest.mark.parametrize(
    "uri",
    [
        *("../private/data.bin", "%2e%2e%2fprivate/data.bin", "{}/private/data.bin", "link.bin", "folder/data.bin"),
        *("folder/../private/data.bin", "../model-2/data.bin", "{}/model/data.bin"),
    ],
)
def test_a_buffer_outside_the_folder_needs_assets(command, write_naming, uri):
    write_naming(uri)
    Path("elsewhere").mkdir()
    for allowed in ("", "--assets elsewhere"):
        assert "pass --assets" in command.error("find model/scene.gltf", EVERYWHERE, allowed)
    assert command.json("bounds model/scene.gltf --assets elsewhere --assets .")["max"] == [1, 2, 0]


def test_a_refusal_does_not_tell_whether_the_file_exists(command, write_naming):
    write_naming("../private/data.bin")
    message = command.error("bounds model/scene.gltf")
    Path("private/data.bin").unlink()
    assert command.error("bounds model/scene.gltf") == message


def test_links_that_stay_within_the_folder(command, write_naming):
    write_naming("own.bin")
    Path("alias").symlink_to("model")
    assert command.json("bounds alias/scene.gltf")["max"] == [1, 2, 0]
    write_naming("data%00.bin")
    assert "no name of a file" in command.error("bounds model/scene.gltf")
    assert "expected a folder" in command.error("bounds model/scene.gltf --assets gone")


def test_a_hidden_node_hides_all_below_it(command, gltf):
    def visible(value):
        return {"extensions": {"KHR_node_visibility": {"visible": value}}}

    gltf.mesh(gltf.primitive(TRIANGLE))
    gltf.write([{"children": [1], **visible(False)}, {"mesh": 0, **visible(True)}, {"mesh": 0, "name": "shown"}])
    _, out, _ = command.run("find scene.gltf --parts --json", EVERYWHERE)
    assert [row["name"] for row in json.loads(out)["found"]] == ["shown"]
    gltf.write([{"mesh": 0, **visible(False)}])
    assert "shows no node" in command.error("bounds scene.gltf")


def skinned(gltf, joints, weights):
    primitive = gltf.primitive(TRIANGLE)
    for number in range(len(joints[0]) // 4):
        four = slice(4 * number, 4 * number + 4)
        primitive["attributes"][f"JOINTS_{number}"] = gltf.accessor(np.array(joints)[:, four], "uint8")
        primitive["attributes"][f"WEIGHTS_{number}"] = gltf.accessor(
            np.array(weights)[:, four], "uint8", normalized=True
        )
    return {"mesh": gltf.mesh(primitive), "skin": 0, "translation": [50, 50, 50]}


def test_joints_place_a_skin_and_its_node_does_not(gltf):
    joints = [[0, 9, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 0]]
    weights = [[255, 0, 0, 0, 0, 0, 0, 0], [127, 127, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 255, 0]]
    inverses = np.float32([np.eye(4), np.eye(4)])
    inverses[1, 3, :3] = (0, -1, 0)
    skin = {"joints": [1, 2], "inverseBindMatrices": gltf.accessor(inverses.reshape(2, 16), type="MAT4")}
    hip, knee = {"translation": [0, 0, 4], "children": [2]}, {"translation": [0, 1, 0], "rotation": [0, 0, 1, 1]}
    gltf.write([skinned(gltf, joints, weights), hip, knee], skins=[skin])
    # The knee turns by a quarter about (0, 1): (1, 0) goes to (1, 2), and (0, 2) to (-1, 1).
    assert triangles_in("scene.gltf").tolist() == [[[0, 0, 4], [1, 1, 4], [-1, 1, 4]]]


def test_a_mirrored_skin_keeps_its_outside(command, gltf):
    nodes = [skinned(gltf, [[0] * 4] * 3, [[255, 0, 0, 0]] * 3), {"scale": [-1, 1, 1]}]
    gltf.write(nodes, skins=[{"joints": [1]}])
    [hit] = command.json("raycast scene.gltf --origin -0.1 0.1 1 --direction 0 0 -1")["hits"]
    assert hit["normal"] == [0, 0, 1]
    gltf.write([skinned(gltf, [[1] * 4] * 3, [[255, 0, 0, 0]] * 3), {}], skins=[{"joints": [1]}])
    assert "names a joint that is not among the 1" in command.error("bounds scene.gltf")


def test_too_many_triangles_to_copy_are_refused_at_once(command, gltf):
    gltf.mesh(gltf.primitive(TRIANGLE, [0, 1, 2] * 100_000))
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": gltf.accessor(np.zeros((5001, 3)))}}}
    gltf.write([{"mesh": 0, "extensions": extensions}])
    assert "500,100,000 triangles in all, but the limit is 500,000,000" in command.error("check scene.gltf")


@pytest.mark.parametrize(
    ("primitive", "nodes", "fields", "message"),
    [
        ({}, [{"mesh": 0}], {"extensionsRequired": ["EXT_unheard_of"]}, "EXT_unheard_of is not supported"),
        ({}, [{"mesh": 0}], {"asset": {"version": "1.0"}}, "only version 2"),
        ({}, [{"mesh": 0}], {"uri": "scheme:mesh.bin"}, "a buffer must be a path"),
        ({}, [{"mesh": 3}], {}, "refers to meshes[3]"),
        ({}, [{"mesh": -1}], {}, "nodes[0] has '-1' for its mesh"),
        ({}, [{"children": [1]}, {"mesh": 0, "children": [1]}], {}, "nodes[1] is its own ancestor"),
        ({}, [{"mesh": 0, "scale": [1, 1]}], {}, "2 numbers in its scale"),
        ({"indices": [0, 1, 3]}, [{"mesh": 0}], {}, "names vertex 3"),
        ({"indices": [0, 1, 2, 0]}, [{"mesh": 0}], {}, "do not make whole triangles"),
    ],
)
def test_a_faulty_or_unsupported_file(command, gltf, primitive, nodes, fields, message):
    gltf.mesh(gltf.primitive(TRIANGLE, **primitive))
    gltf.write(nodes, **fields)
    assert message in command.error("bounds scene.gltf")


def test_a_cut_off_or_missing_buffer(command):
    files = trimesh.creation.icosphere(subdivisions=1).export(file_type="gltf", merge_buffers=True)
    for name, data in files.items():
        Path(name).write_bytes(data)
    assert command.json("bounds model.gltf")["triangles"] == 80
    [buffer] = Path().glob("*.bin")
    buffer.write_bytes(files[buffer.name][:-8])
    assert "cut off" in command.error("bounds model.gltf")
    buffer.unlink()
    assert buffer.name in command.error("bounds model.gltf")


def test_instances_answer_as_their_copies_do_and_are_not_flattened(command, gltf, random, monkeypatch):
    ball = trimesh.creation.icosphere(subdivisions=1)
    for _ in range(6):
        gltf.mesh(gltf.primitive(ball.vertices, ball.faces))
    matrices = [np.vstack([random.normal(size=(3, 4)), [0, 0, 0, 1]]) for _ in range(6)]
    assert {np.sign(np.linalg.det(matrix)) for matrix in matrices} == {-1, 1}
    nodes = [{"name": str(i), "matrix": matrix.T.ravel().tolist()} for i, matrix in enumerate(matrices)]
    np.save("rays.npy", random.normal(size=(50, 6)))

    def answers(meshes):
        gltf.write(
            [{**node, "mesh": mesh} for node, mesh in zip(nodes, meshes, strict=True)],
            meshes=gltf.tree["meshes"][: max(meshes) + 1],
        )
        queries = (
            "raycast --rays rays.npy",
            "raycast --rays rays.npy --all",
            "find --sphere 1 1 1 1.5",
            f"find {EVERYWHERE}",
        )
        command.output("render scene.gltf -o p.png --size 40 30")
        with Image.open("p.png") as image:
            assert (np.asarray(image).min(axis=2) < 230).mean() > 0.05
        return [command.json(query, "scene.gltf") for query in queries]

    of_copies = answers(range(6))
    assert all(answer["count"] > 20 for answer in of_copies)
    monkeypatch.delattr(Assembly, "flattened")
    assert answers([0] * 6) == of_copies
