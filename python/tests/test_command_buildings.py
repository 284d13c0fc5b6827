"""IFC and STEP files, from reading them to a report and a BCF file."""

import io
import json
import math
import re
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from bcf.bcfxml import load as load_bcf
from PIL import Image

from boxen._cli.files import Source
from boxen._cli.formats import read_assembly
from ifc_files import SURVEY_POINT, TURN, Ifc, guid_of, write_building
from step_files import Step

FILES = "structure.ifc services.ifc"


def on_site(x, y, z):
    return np.add(SURVEY_POINT, (x * math.cos(TURN) - y * math.sin(TURN), x * math.sin(TURN) + y * math.cos(TURN), z))


@pytest.fixture
def planted(command):
    structure, services = Ifc(in_millimeters=True), Ifc()
    overlaps = write_building(structure, services, (2, 2), 1)
    services.block("IfcDuctSegment", "Grazing <duct> & \x01ü", (1, 0.29, 2.7), (2, 0.6, 2.9))
    services.block("IfcColumn", "Second column", (6, 0, 0.25), (6.4, 0.4, 3))
    structure.write("structure.ifc")
    services.write("services.ifc")
    return overlaps | {("Beam 0.0.0", "Grazing <duct> & \x01ü"): 0.01, ("Column 0.0.1", "Second column"): 0.4}


def overlaps_in(result):
    return {(row["name_a"], row["name_b"]): row["depth"] for row in result["clashes"] if row["kind"] == "overlap"}


def test_two_files_give_the_planted_clashes_in_every_form(command, planted):
    result = command.json("clash", FILES, "--report out.html --bcf out.bcf")
    assert overlaps_in(result) == pytest.approx(planted, rel=0.02)
    assert [row["name_b"] for row in result["clashes"] if row["duplicate"]] == ["Second column"]
    assert (result["unit"], result["up"], result["summary"]["tolerance"]) == ("meter", "z", 0.001)
    assert result["summary"]["touch"] > 4
    for row in result["clashes"]:
        assert (row["guid_a"], row["guid_b"]) == (guid_of(row["name_a"]), guid_of(row["name_b"]))
        assert (row["file_a"], row["file_b"]) == tuple(FILES.split())
    assert result["clashes"][1]["class_b"] == "IfcPipeSegment"
    assert Path("out.html").read_text().count('"iVBOR') == len(planted)

    with load_bcf(Path("out.bcf")) as read:
        assert read.version.version_id == "2.1"
        topics = {}
        for topic in read.topics.values():
            [view] = topic.viewpoints.values()
            topics[tuple(view.get_selected_guids())] = topic.topic, view.visualization_info, view.snapshot
    assert set(topics) == {tuple(map(guid_of, pair)) for pair in planted}
    topic, info, snapshot = topics[guid_of("Wall 0.0.0"), guid_of("Pipe 0.0.0")]
    assert topic.title == "Wall 0.0.0 overlaps Pipe 0.0.0"
    camera = info.perspective_camera
    eye, way = (np.array([p.x, p.y, p.z]) for p in (camera.camera_view_point, camera.camera_direction))
    to_clash = on_site(0.1, 2, 2.5) - eye
    assert np.linalg.norm(np.cross(to_clash, way)) < 0.05 and 0.5 < to_clash @ way < 5 and camera.camera_up_vector.z > 0
    with Image.open(io.BytesIO(snapshot)) as image:
        red, green, blue = np.asarray(image.convert("RGB")).astype(int).transpose(2, 0, 1)
    assert red[96, 144] > 3 * green[96, 144] and (blue > red + 30).mean() > 0.2
    assert ((green > blue + 50) & (red > green)).mean() > 0.01


def test_a_pair_keeps_its_topic_between_runs(command, planted):
    command.output("clash", FILES, "--bcf all.bcf")
    command.output("clash services.ifc structure.ifc --a ifcpipe* --bcf some.bcf")
    with ZipFile("all.bcf") as every, ZipFile("some.bcf") as some:
        assert {"bcf.version"} < set(some.namelist()) < set(every.namelist())


def test_classes_filter_and_group(command, planted):
    assert set(overlaps_in(command.json("clash", FILES, "--a IfcFlowSegment --b IfcBeam"))) == {
        ("Grazing <duct> & \x01ü", "Beam 0.0.0")
    }
    assert re.findall(r"(?m)^\d.*: Ifc.*", command.output("clash", FILES, "--within")) == [
        "1 duplicate: IfcColumn with IfcColumn",
        "1 overlap: IfcWall with IfcPipeSegment",
        "1 overlap: IfcBeam with IfcDuctSegment",
    ]


def test_elements_are_parts_that_share_their_shapes_and_keep_their_digits(command, planted):
    shares = []
    assembly = read_assembly(Source(Path("structure.ifc"), tell_share=shares.append))
    assert {part.category for part in assembly.parts} == {"IfcSlab", "IfcColumn", "IfcBeam", "IfcWall"}
    assert len(assembly.parts) == 20 and len(assembly.geometries) <= 8
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] == 1
    corners = np.array([on_site(x, y, z) for x in (0, 12) for y in (0, 8) for z in (0, 3)])
    bounds = command.json("bounds structure.ifc")
    np.testing.assert_allclose([bounds["min"], bounds["max"]], [corners.min(0), corners.max(0)], rtol=0, atol=1e-8)


def test_files_with_other_origins_meet_on_the_map(command):
    first, second = (
        Ifc(in_millimeters=True, by_map=True),
        Ifc(site=on_site(10, 0, 0), turn=TURN + math.pi / 2, by_map=True),
    )
    first.block("IfcWall", "wall", (0, 0, 0), (9, 1, 3))
    second.block("IfcBeam", "beam", (0, 0, 1), (1, 1.25, 2))
    first.write("a.ifc")
    second.write("b.ifc")
    assert overlaps_in(command.json("clash a.ifc b.ifc")) == {("wall", "beam"): pytest.approx(0.25)}
    assert "moved by the map conversions" in command.output("clash a.ifc b.ifc")


@pytest.mark.parametrize("in_part", [False, True])
def test_an_element_that_cannot_be_meshed_is_listed(command, in_part):
    model = Ifc()
    model.block("IfcWall", "good", (0, 0, 0), (1, 1, 1))
    model.block("IfcWall", "bad", (5, 0, 0), (5, 0, 1))
    model.write("t.ifc")
    if in_part:
        good, bad = re.findall(r"'SweptSolid',\((#\d+)\)", text := Path("t.ifc").read_text())
        Path("t.ifc").write_text(text.replace(f"({bad})", f"({good},{bad})"))
    status, out, err = command.run("clash t.ifc --json --fail-on overlap")
    named = f"IfcWall 'bad' {guid_of('bad')}{', in part' * in_part}"
    assert (status, json.loads(out)["not_meshed"], json.loads(out)["summary"]["not_meshed"]) == (
        3,
        [f"t.ifc: {named}"],
        1,
    )
    assert f"not meshed: {named}\n" in err


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: text.replace("=IFCCOLUMN(", "=IFCCOLUMN((", 1), "damaged"),
        (lambda text: text.replace("'IFC4'", "'IFC9'"), "IFC9"),
        (lambda text: "<ifcXML/>", "not IFC"),
    ],
)
def test_a_damaged_ifc_file_is_refused(command, planted, spoil, message):
    Path("t.ifc").write_text(spoil(Path("structure.ifc").read_text()))
    assert message in command.error("bounds t.ifc")


def test_ifc_as_windows_saves_it(command, planted):
    Path("T.IFC").write_bytes(b"\xef\xbb\xbf" + Path("services.ifc").read_bytes().replace(b"\n", b"\r\n"))
    assert command.json("bounds T.IFC") == command.json("bounds services.ifc")


@pytest.mark.parametrize(("prefix", "scale"), [(".MILLI.", 1), ("$", 0.001)])
def test_a_step_assembly_has_its_parts_names(command, prefix, scale):
    step = Step(prefix)
    step.place(step.block("plate", *np.multiply((100, 60, 10), scale), bore=20 * scale), (0, 0, 0))
    step.place(step.rod("shaft", 20 * scale, 50 * scale), (0, 0, -20 * scale), (1, 0.3, 0))
    pin = step.rod("St\\X2\\00FC\\X0\\tze", 4 * scale, 30 * scale)
    for x in (-40, 40):
        step.place(pin, (x * scale, 0, (10 if x < 0 else 9.5) * scale))
    step.write("t.step")
    result = command.json("clash t.step")
    found = [(row["name_a"], row["name_b"], row["kind"], row["depth"]) for row in result["clashes"]]
    assert found == [
        ("plate", "Stütze", "overlap", pytest.approx(0.0005, rel=1e-3)),
        ("plate", "shaft", "touch", 0),
        ("plate", "Stütze", "touch", 0),
    ]
    assert len(read_assembly(Source(Path("t.step"))).geometries) == 3


def test_faults_of_a_step_file_are_told(command):
    step = Step()
    step.place(step.rod("rod", 1, 2), (0, 0, 0))
    step.place(step.broken("lid"), (0, 0, 0))
    step.write("t.stp")
    status, out, err = command.run("bounds t.stp --json")
    assert (status, json.loads(out)["max"][2]) == (0, pytest.approx(0.002)) and "not meshed: 'lid'" in err
    Path("cut.stp").write_text(Path("t.stp").read_text()[:-40])
    assert "cut off" in command.error("bounds cut.stp")
    Path("empty.stp").write_text("ISO-10303-21;\nEND-ISO-10303-21;\n")
    assert "empty.stp: " in command.error("bounds empty.stp")


@pytest.mark.parametrize(("suffix", "module"), [("ifc", "ifcopenshell"), ("step", "cascadio")])
def test_a_missing_extra_is_named(command, monkeypatch, suffix, module):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"boxen._cli.formats.{suffix}", raising=False)
    Path(f"t.{suffix}").write_text("ISO-10303-21;")
    assert f"pip install 'boxen[{suffix}]'" in command.error(f"bounds t.{suffix}")
