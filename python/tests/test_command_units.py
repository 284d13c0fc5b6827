"""Units and up axes, where two files meet."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
import trimesh

from las_files import las_bytes, records_at
from mesh_files import Gltf

GEOGRAPHIC = 'GEOGCS["NAD83",DATUM["D",SPHEROID["GRS 1980",6378137,298.257]],UNIT["degree",0.0174532925199433]]'
IN_FEET = f'PROJCS["State",{GEOGRAPHIC},PARAMETER["false_easting",1312336],UNIT["foot",0.3048]]'
IN_SURVEY_FEET = (
    'PROJCRS["State",BASEGEOGCRS["N",DATUM["D",ELLIPSOID["G",6378137,298.257,LENGTHUNIT["metre",1]]]],'
    'CS[Cartesian,2],AXIS["x",east,LENGTHUNIT["US survey foot",0.304800609601219]]]'
)
WITH_HEIGHTS = f'COMPD_CS["Both",{IN_FEET},VERT_CS["NAVD88",VERT_DATUM["N",2005],UNIT["metre",1]]]'


def wkt(text):
    return b"LASF_Projection", 2112, text.encode() + b"\0"


def geo_keys(*pairs):
    keys = b"".join(struct.pack("<4H", key, 0, 1, value) for key, value in pairs)
    return b"LASF_Projection", 34735, struct.pack("<4H", 1, 1, 0, len(pairs)) + keys


def write_gltf_box(low, high):
    gltf, box = Gltf(), trimesh.creation.box(bounds=[low, high])
    gltf.write([{"mesh": gltf.mesh(gltf.primitive(box.vertices, box.faces))}], "box.gltf")


@pytest.mark.parametrize("files", ["inch.3mf mm.3mf", "mm.3mf inch.3mf", "mixed-units.3mf"])
def test_a_part_in_millimeters_lies_within_one_in_inches(command, cases, files):
    status, out, _ = command.run("clash --json", files)
    assert (status, [row["kind"] for row in json.loads(out)["clashes"]]) == (0, ["overlap"])


def test_results_are_in_the_first_files_unit_and_say_so(command, cases):
    in_inches, in_millimeters = (command.json("clash", files) for files in ("inch.3mf mm.3mf", "mm.3mf inch.3mf"))
    assert in_millimeters["clashes"][0]["depth"] == pytest.approx(25.4 * in_inches["clashes"][0]["depth"], rel=0.1)
    files = [{"file": "inch.3mf", "unit": "inch", "up": "z"}, {"file": "mm.3mf", "unit": "millimeter", "up": "z"}]
    assert {"unit": "inch", "up": "z", "files": files}.items() <= in_inches.items()
    said = ["inch.3mf: unit inch, z up", "mm.3mf: unit millimeter, z up; converted to unit inch"]
    for name in ("clash", "pairs", "distance"):
        assert command.output(name, "inch.3mf mm.3mf").splitlines()[-2:] == said
        assert command.run(name, "inch.3mf mm.3mf --csv")[2].splitlines() == [f"boxen: {line}" for line in said]


def test_a_file_that_states_nothing_is_taken_as_it_is(command, cases, octahedron_file):
    assert command.output("pairs inch.3mf octahedron.ply").splitlines()[-1] == (
        "octahedron.ply: no unit or up axis stated; its unit and up axis taken as for inch.3mf"
    )
    np.save("origin.npy", [[0, 0, -2]])
    assert command.json("distance inch.3mf origin.npy")["points"][0]["distance"] == 2
    assert command.output("clash octahedron.ply").splitlines()[-1] == "octahedron.ply: no unit or up axis stated"
    assert {"unit": None, "up": None}.items() <= command.json("bounds octahedron.ply").items()


def test_y_up_in_meters_meets_z_up_in_millimeters(command, cases):
    """mm.3mf is a tetrahedron from (2, 2, 2) to (7, 7, 7). What is at +y with z up is at -z with y up."""
    write_gltf_box([0.001, 0.008, -0.0035], [0.004, 0.009, -0.001])
    [gap] = command.json("clash mm.3mf box.gltf --clearance 1.5")["clashes"]
    assert (gap["distance"], gap["point"]) == (pytest.approx(1), [2, 2, 7])
    [gap] = command.json("clash box.gltf mm.3mf --clearance 0.0015")["clashes"]
    assert (gap["distance"], gap["point"]) == (pytest.approx(0.001), pytest.approx([0.002, 0.008, -0.002]))
    write_gltf_box([0.001, 0.0025, -0.0035], [0.004, 0.005, -0.001])
    assert command.json("pairs box.gltf mm.3mf --parts")["count"] == 1


@pytest.mark.parametrize(
    ("variable", "extended", "unit", "meters"),
    [
        ([], [], None, (1, 1)),
        ([wkt(GEOGRAPHIC)], [], None, (1, 1)),
        ([geo_keys((3072, 2263))], [], None, (1, 1)),
        ([wkt(IN_FEET)], [], "foot", (0.3048, 0.3048)),
        ([], [wkt(IN_SURVEY_FEET)], "US survey foot", (1200 / 3937, 1200 / 3937)),
        ([wkt(WITH_HEIGHTS)], [], "foot with heights in meter", (0.3048, 1)),
        ([geo_keys((3076, 9001), (4099, 9002))], [], "meter with heights in foot", (1, 0.3048)),
    ],
)
def test_a_survey_states_its_unit_in_its_coordinate_system(command, variable, extended, unit, meters):
    Path("t.las").write_bytes(las_bytes(records_at([[10, 20, 30]], 6), 6, 4, variable, extended))
    assert {"unit": unit, "up": "z", "max": [10, 20, 30]}.items() <= command.json("bounds t.las").items()
    write_gltf_box([-99, -1, -99], [99, 0, 99])
    [row] = command.json("distance box.gltf t.las")["points"]
    assert row["distance"] == pytest.approx(30 * meters[1], rel=1e-12)
    assert row["nearest"] == pytest.approx([10 * meters[0], 0, -20 * meters[0]], rel=1e-12)


def test_cubes_in_a_glb_are_in_meters_with_y_up(command, cases):
    command.output("voxelize mm.3mf --resolution 4 -o cubes.glb")
    assert np.allclose(trimesh.load_mesh("cubes.glb").bounds, [[0.002, 0.002, -0.007], [0.007, 0.007, -0.002]])
    assert command.json("clash mm.3mf cubes.glb")["summary"]["overlap"] == 1
