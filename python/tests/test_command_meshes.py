import json
import re
from pathlib import Path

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
ENDING_IN_A_NUMBER = ("ball.obj", "normals.obj", "ball.off", "text.ply", "text-cloud.ply")
ONE_TRIANGLE = {"triangles": 1, "max": [1, 1, 0]}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_format(command, name):
    Path(name).write_bytes(EXPORTS[name])
    found = command.json("bounds", name)
    assert (found["min"], found["max"]) == ([0, 1, 2], [2, 3, 4])
    assert found["points"] == 42 if "cloud" in name else found["triangles"] == 80


@pytest.mark.parametrize("name", EXPORTS)
def test_a_cut_off_file_gives_no_silent_partial_answer(command, name):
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
        if status == 0 and err:  # what is left is a legal file that lacks its last line break
            assert name in ENDING_IN_A_NUMBER and "cut off" in err and b"\n" not in data[length - 1 : length], length
        else:
            assert (status, out, err.count("\n")) in ((1, "", 1), (0, whole, 0)), length


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("on-camera.gltf", {"triangles": 2, "max": [11, 1, 0]}),
        ("wire.obj", {"max": [9, 9, 9]}),
        ("quad-and-triangles.ply", {"triangles": 6}),
        ("relative.obj", {"max": [1, 1, 5]}),
        ("no-last-newline.obj", {"triangles": 4}),
        ("normals.off", ONE_TRIANGLE),
        ("end-solid.stl", ONE_TRIANGLE),
        ("padded.stl", ONE_TRIANGLE),
        ("spaced-buffer.gltf", ONE_TRIANGLE),
        ("scenes/parent-buffer.gltf --assets .", ONE_TRIANGLE),
        ("skin-scale.gltf", {"size": pytest.approx([1, 1, 1])}),
        ("old-namespace.3mf", {"triangles": 4, "max": [1, 1, 1]}),
        ("trianglesets.3mf", {"triangles": 4, "max": [1, 1, 1]}),
        ("range-grid.ply", {"points": 3, "max": [1, 1, 2]}),
        ("wrapped-face.off", {"triangles": 2, "max": [1, 1, 0]}),
        ("msvc-nan-normal.ply", {"triangles": 4, "max": [1, 1, 1]}),
        ("quantised.gltf", {"max": [2, 2, 0]}),
        ("survey.txt", {"points": 2, "size": [1.125, 2.25, 1]}),
        ("coloured.txt --points", {"points": 2, "max": [2.5, 3.5, 0.2]}),
    ],
)
def test_odd_but_legal_files(command, cases, name, facts):
    assert facts.items() <= command.json("bounds", name).items()


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("other-type.3mf", "left out 1 object of the type 'other'"),
        ("hidden-node.gltf", "left out 1 node that it marks as hidden"),
        ("hidden-required.gltf", "left out 1 node that it marks as hidden"),
    ],
)
def test_what_a_file_does_not_show_or_build_is_left_out(command, cases, name, warning):
    status, out, err = command.run("bounds --json", name)
    assert (status, json.loads(out)["max"], warning in err, err.count("\n")) == (0, [1, 1, 1], True, 1)


@pytest.mark.parametrize("word", ["-nan(ind)", "nan(snan)", "-1.#IND00", "1.#QNAN", "1.#INF", "-1.#INF00e+000"])
def test_numbers_that_are_not_finite_as_microsoft_prints_them(command, word):
    Path("t.obj").write_text(f"v 0 0 0\nv 1 2 3\nv 9 9 {word}\n")
    status, out, err = command.run("bounds t.obj --json")
    assert (status, json.loads(out)["max"], "1 vertex that is not finite" in err) == (0, [1, 2, 3], True)


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("same-name.obj", ("wall", "wall")),
        ("numbered-names.obj", ("wall #1", "wall #2")),
        ("groups.obj", ("left", "right")),
    ],
)
def test_objects_stay_apart_under_their_names(command, cases, name, names):
    [pair] = command.json("pairs --parts", name)["pairs"]
    assert (pair["name_a"], pair["name_b"]) == names


def test_a_concave_face_gains_no_surface(command, cases):
    assert command.json("raycast concave.obj --origin 2 0.5 1 --direction 0 0 -1")["count"] == 0
    assert command.json("raycast concave.obj --origin 1.9 2 1 --direction 0 0 -1")["count"] == 1


def test_triangles_are_numbered_in_file_order(command, cases):
    hits = command.json("raycast quad-and-triangles.off --origin 1.5 0.7 -1 --direction 0 0 1 --all")["hits"]
    assert [hit["index"] for hit in hits] in ([0, 3], [1, 3])


def test_lines_beside_triangles_are_not_dropped_silently(command, cases):
    status, _, err = command.run("find wire.obj --point 5 5 5")
    assert (status, "not the 2 vertices of its lines" in err) == (0, True)
    assert [row["name"] for row in command.json("find wire.obj --parts --point 6 6 6")["found"]] == ["wire"]


@pytest.mark.parametrize("name", EXPORTS)
def test_damage_never_gives_a_traceback(command, name, random):
    for _ in range(15):
        data = bytearray(EXPORTS[name])
        for place in random.integers(min(len(data), 700), size=2):
            data[place] = random.choice(list(b'\0\xff\n -.9e#/"{'))
        Path(name).write_bytes(data)
        status, out, err = command.run("find", name, "--point 0 0 0")
        assert status == 0 or (status, out, err.count("\n")) == (1, "", 1)
        assert all(re.match(f"boxen: (warning: )?{name}: ", line) for line in err.splitlines())
