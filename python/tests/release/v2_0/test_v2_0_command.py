"""Command lines written against what is new in release 2.0. Never edit them: see tests/release/README.md.

Keys of JSON and columns of CSV are looked up by name, so a later release may add some.
"""

import csv
import io
import json
import sys
import zipfile
from importlib.metadata import entry_points
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

# A wedge whose faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
VERTICES = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def obj(vertices, faces):
    """A face counts back from the last vertex."""
    lines = [("v", *vertex) for vertex in vertices] + [("f", *(i - len(vertices) for i in face)) for face in faces]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def cubes(**places):
    """Cubes of 2 along x, each a part."""
    return "".join(f"o {name}\n" + obj(list(product((x, x + 2), (0, 2), (0, 2))), SIDES) for name, x in places.items())


def gltf(uri):
    """The wedge's triangles, in meters and with y up."""
    accessor = {"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3", "min": [0] * 3, "max": [4] * 3}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [accessor],
            "bufferViews": [{"buffer": 0, "byteLength": 144}],
            "buffers": [{"uri": uri, "byteLength": 144}],
        }
    )


FILES = {
    "wedge.obj": obj(VERTICES, FACES),
    "open.obj": obj(VERTICES, FACES[:3]),
    "dirty.obj": obj(VERTICES, [[0, 1, 2], *FACES[1:], FACES[3]]),
    # The wall touches the beam, which overlaps pipe1 by 0.5. pipe2 is 0.5 further on.
    "site.obj": cubes(wall=0, beam=2, pipe1=3.5, pipe2=6),
    "copy.obj": cubes(copy=6),
    "far.obj": cubes(far=20),
    "union.obj": cubes(left=0, right=1),
    "shells.obj": "".join(obj(np.add(VERTICES, (x, 0, 0)), FACES) for x in (0, 3)),
    "probe.xyz": "1.75 1 1\n",
    "survey.csv": "# Two pegs\nname,northing,easting,elevation\np,2,1,3\nname,northing,easting,elevation\nq,5,4,6\n",
    "units.csv": 'x [mm],y [mm],z [mm]\n1,2,3\n"1,234.5",5,6\n',
    "pandas.csv": ",0,1,2\n0,1,2,3\n1,4,5,6\n",
    "model/wedge.gltf": gltf("../buffers/wedge.bin"),
}


@pytest.fixture
def boxen_2_0(tmp_path, monkeypatch, capsys):
    """Runs the installed command's entry point among the files above, checks its status and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("model").mkdir()
    Path("buffers").mkdir()
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode())
    Path("buffers/wedge.bin").write_bytes(np.array(VERTICES, "<f4")[FACES].tobytes())
    (script,) = entry_points(group="console_scripts", name="boxen")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["boxen", *line.split()])
        with pytest.raises(SystemExit) as stop:
            sys.exit(script.load()())
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == status, err
        return json.loads(out) if "--json" in line else out

    return run


def column(rows, key):
    return [row[key] for row in rows]


def test_slice(boxen_2_0):
    result = boxen_2_0("slice wedge.obj --step 2 --json")
    rows = result["sections"]
    assert result["count"] == 2 and column(rows, "height") == [1, 3]
    assert column(rows, "area") == pytest.approx([4.5, 0.5])
    assert column(rows, "length") == pytest.approx([3 * (2 + 2**0.5), 2 + 2**0.5])
    assert column(rows, "loops") == [1, 1] and column(rows, "open") == [0, 0]
    assert np.allclose(rows[0]["polylines"], [[[0, 0, 1], [3, 0, 1], [0, 3, 1], [0, 0, 1]]])

    (middle,) = boxen_2_0("slice union.obj --json")["sections"]
    assert (middle["height"], middle["area"]) == pytest.approx((1, 6))
    (cut,) = boxen_2_0("slice open.obj --at 1 --json")["sections"]
    assert cut["open"] == 1 and cut["area"] is None
    rows = csv.DictReader(io.StringIO(boxen_2_0("slice union.obj --axis x --at 0.5 9 --csv")))
    assert [float(row["area"]) for row in rows] == pytest.approx([4, 0])
    boxen_2_0("slice wedge.obj --step 2 -o layers.svg")
    assert ElementTree.parse("layers.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("site.obj --tolerance 0", {"wall beam touch", "beam pipe1 overlap"}),
        ("site.obj --tolerance 0.75", {"wall beam touch", "beam pipe1 touch", "pipe1 pipe2 touch"}),
        ("site.obj --a PIPE* --b wall --b beam", {"pipe1 beam overlap"}),
        ("site.obj --skip be* --clearance 1", {"pipe1 pipe2 close"}),
        ("site.obj far.obj copy.obj", {"pipe2 copy overlap"}),
        ("site.obj copy.obj --within", {"wall beam touch", "beam pipe1 overlap", "pipe2 copy overlap"}),
    ],
)
def test_which_parts_clash(boxen_2_0, arguments, expected):
    result = boxen_2_0(f"clash {arguments} --json")
    assert result["count"] == len(expected)
    assert {"{name_a} {name_b} {kind}".format(**row) for row in result["clashes"]} == expected


def test_depths_duplicates_and_shells(boxen_2_0):
    result = boxen_2_0("clash site.obj copy.obj --tolerance 0.01 --json")
    (row,), summary = result["clashes"], result["summary"]
    assert row["duplicate"] is True and (row["file_a"], row["file_b"]) == ("site.obj", "copy.obj")
    assert [summary[key] for key in ("overlap", "duplicate", "not_meshed", "tolerance")] == [1, 1, 0, 0.01]
    assert result["unit"] is None and result["up"] is None and len(result["files"]) == 2
    (row,) = boxen_2_0("clash site.obj --skip wall --json")["clashes"]
    assert 0.45 <= row["depth"] < 0.5001 and row["duplicate"] is False
    assert column(boxen_2_0("clash shells.obj --shells --json")["clashes"], "kind") == ["overlap"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("site.obj --fail-on duplicate", 0),
        ("site.obj copy.obj --fail-on duplicate", 3),
        ("site.obj --fail-on overlap", 3),
        ("site.obj --skip pipe1 --fail-on overlap", 0),
        ("site.obj --skip pipe1 --fail-on touch", 3),
        ("site.obj --skip wall --fail-on close", 3),
    ],
)
def test_fail_on(boxen_2_0, arguments, status):
    assert boxen_2_0(f"clash {arguments} --json", status)["count"] > 0


def test_report_and_bcf(boxen_2_0):
    def topics(path):
        with zipfile.ZipFile(path) as bcf:
            assert ElementTree.fromstring(bcf.read("bcf.version")).get("VersionId") == "2.1"
            markups = [bcf.read(name) for name in bcf.namelist() if name.endswith("markup.bcf")]
        return [ElementTree.fromstring(markup).find("Topic").get("Guid") for markup in markups]

    boxen_2_0("clash site.obj --report clashes.html --bcf first.bcf --fail-on overlap", 3)
    boxen_2_0("clash site.obj --skip wall --bcf second.bcf")
    assert "pipe1" in Path("clashes.html").read_text(encoding="utf-8")
    assert len(topics("first.bcf")) == 1 and topics("first.bcf") == topics("second.bcf")


def test_the_solid(boxen_2_0):
    keys = "triangles_turned", "triangles_left_out", "edges_left_open"
    for file, expected in ("dirty.obj", [1, 1, 0]), ("open.obj", [0, 0, 3]):
        summary = boxen_2_0(f"check {file} --json")["summary"]
        assert [summary[key] for key in keys] == expected
    for rule, expected in ("", -1), ("--rule winding", -0.25), ("--rule even_odd", 0.25):
        (row,) = boxen_2_0(f"distance union.obj probe.xyz {rule} --json")["points"]
        assert row["distance"] == pytest.approx(expected)
    boxen_2_0("voxelize open.obj -o open.npz --resolution 4 --solid")
    boxen_2_0("voxelize open.obj -o open.npz --resolution 4 --solid --rule even_odd", 1)


def test_assets_and_units(boxen_2_0):
    boxen_2_0("bounds model/wedge.gltf", 1)
    result = boxen_2_0("bounds model/wedge.gltf --assets buffers --json")
    assert (result["max"], result["unit"], result["up"]) == ([4, 4, 4], "meter", "y")
    (row,) = boxen_2_0("slice model/wedge.gltf --assets buffers --at 1 --json")["sections"]
    assert [y for _, y, _ in row["polylines"][0]] == [1] * 4


@pytest.mark.parametrize(("file", "x"), [("survey.csv", 4), ("units.csv", 1234.5), ("pandas.csv", 4)])
def test_tables(boxen_2_0, file, x):
    result = boxen_2_0(f"bounds {file} --json")
    assert (result["min"], result["max"]) == ([1, 2, 3], [x, 5, 6])
