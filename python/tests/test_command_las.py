"""LAS and LAZ: what is read, and that a copy alters nothing."""

import io
import struct
from pathlib import Path

import laspy
import laszip
import numpy as np
import pytest

from boxen._cli.formats.las import laz
from las_files import las_bytes, random_records, records_at
from mesh_files import EVERYWHERE

OLD_AND_ODD = ["v1.0", "v1.1-format3", "latin1-header", "utf8-vlr", "two-channel-wave", "waveform"]


def records_in(name):
    """As LASzip reads them, from LAS or LAZ."""
    reader = laszip.LasUnZipper(io.BytesIO(Path(name).read_bytes()))
    count = reader.header.number_of_point_records or reader.header.extended_number_of_point_records
    records = np.empty((count, reader.header.point_data_record_length), np.uint8)
    reader.decompress_into(records.reshape(-1))
    return records


def without_figures(data):
    """The counts by return and the bounds are worked out anew."""
    kept = bytearray(data)
    kept[111:131], kept[179:227] = bytes(20), bytes(48)
    if data[25] == 4:
        kept[255:375] = bytes(120)
    return kept


def expect_copies_alike(command, name):
    command.output("find", name, EVERYWHERE, "-o out.laz")
    assert np.array_equal(records_in("out.laz"), records_in(name))
    for source in (name, "out.laz"):
        command.output("find", source, EVERYWHERE, "-o out.las")
        assert without_figures(Path("out.las").read_bytes()) == without_figures(Path(name).read_bytes())


@pytest.mark.parametrize("name", OLD_AND_ODD)
def test_odd_files_are_copied_byte_for_byte(command, cases, name):
    expect_copies_alike(command, f"{name}.las")


@pytest.mark.parametrize("point_format", range(11))
def test_every_point_format_is_copied_byte_for_byte(command, random, point_format):
    records = random_records(random, 300, point_format, extra_bytes=3)
    variable, extended = [(b"site", 1, b"\xff\0north")], [(b"site", 2, b"south"), (b"LASF_Spec", 65535, b"waves")]
    Path("in.las").write_bytes(las_bytes(records, point_format, 4, variable, extended, b"\xdd\xcc", encoding=2))
    expect_copies_alike(command, "in.las")


@pytest.mark.parametrize("minor", [3, 4])
@pytest.mark.parametrize("suffix", ["las", "laz"])
def test_waveforms_follow_the_points_that_are_kept(command, minor, suffix):
    records = records_at([[0, 0, 0], [5, 5, 5]], 4)
    Path("in.las").write_bytes(las_bytes(records, 4, minor, extended=[(b"LASF_Spec", 65535, b"waves")], encoding=2))
    command.output(f"find in.las --point 5 5 5 -o out.{suffix}")
    data = Path(f"out.{suffix}").read_bytes()
    assert data[struct.unpack_from("<Q", data, 227)[0] + 60 :] == b"waves"
    Path("in.las").write_bytes(Path("in.las").read_bytes()[:-1])
    assert "cut off" in command.error(f"find in.las --point 5 5 5 -o out.{suffix}")


def test_waveforms_in_another_file_are_not_left_behind_in_silence(command):
    Path("in.las").write_bytes(las_bytes(records_at([[0, 0, 0]], 4), 4, 3, encoding=4))
    status, _, err = command.run("find in.las --point 0 0 0 -o out.las")
    assert (status, ".wdp" in err) == (0, True)


@pytest.mark.parametrize(("minor", "point_format"), [(2, 1), (4, 1), (4, 6)])
def test_the_header_of_a_copy_describes_its_points(command, random, minor, point_format):
    indexes = [(b"copc", 1, b"stale"), (b"LAStools", 30, b"stale")]
    Path("in.las").write_bytes(las_bytes(random_records(random, 300, point_format), point_format, minor, indexes))
    command.output("find in.las --box 0 -inf -inf inf 1e9 inf -o out.laz")
    cloud = laspy.read("out.laz", laz_backend=laspy.LazBackend.Lazrs)
    assert 50 < len(cloud.points) < 200 and not cloud.vlrs
    assert np.array_equal([cloud.header.mins, cloud.header.maxs], [cloud.xyz.min(axis=0), cloud.xyz.max(axis=0)])
    returns = np.bincount(np.array(cloud.return_number))[1:6]
    assert cloud.header.number_of_points_by_return[:5].tolist() == returns.tolist()


def test_a_laz_without_chunks(command, cases):
    with laspy.open("unchunked.laz") as file:
        points = records_in("unchunked.laz")[:, :12].view("<i4") * file.header.scales + file.header.offsets
    found = command.json("find unchunked.laz", EVERYWHERE)["found"]
    assert len(found) == 3 and [row["min"] for row in found] == points.tolist()


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_chunks_are_unpacked_in_order_on_any_threads(command, random, monkeypatch, threads):
    monkeypatch.setattr(laz, "_BYTES_AT_ONCE", 1 << 13)
    cloud = laspy.LasData(laspy.LasHeader(version="1.4", point_format=6))
    cloud.X, cloud.Y, cloud.Z = random.integers(-99, 99, (3, 160_000))
    cloud.write("in.laz", laz_backend=laspy.LazBackend.Lazrs)
    command.output("find in.laz", EVERYWHERE, "-o out.npy --threads", threads)
    assert np.array_equal(np.load("out.npy"), cloud.xyz)


def test_withheld_points_are_left_out(command, cases):
    status, out, err = command.run("bounds withheld.las")
    assert (status, err) == (0, "boxen: warning: withheld.las: left out 1 point that it marks as withheld\n")
    facts = dict(line.split(maxsplit=1) for line in out.splitlines())
    assert (facts["max"].endswith(", 1)"), facts["points"]) == (True, "2")


@pytest.mark.parametrize(
    ("minor", "point_format", "bits", "kept"),
    [
        (2, 0, 0x80, [0, 2]),
        (2, 0, 0x7F, [0, 1, 2]),
        (0, 0, 0x80, [0, 1, 2]),
        (4, 6, 4, [0, 2]),
        (4, 6, 0xFB, [0, 1, 2]),
    ],
)
def test_points_keep_the_numbers_of_their_records(command, octahedron_file, minor, point_format, bits, kept):
    records = records_at([[0, 0, 0], [1, 1, 900], [2, 2, 2]], point_format)
    records[1, 15] = bits
    Path("in.las").write_bytes(las_bytes(records, point_format, minor))
    if minor:  # laspy writes no LAS 1.0
        laspy.read("in.las").write("in.laz")
    for name in map(str, Path().glob("in.la?")):
        for line in (f"find {name} {EVERYWHERE}", f"distance octahedron.ply {name}"):
            _, out, err = command.run(line, "--csv")
            assert [int(row.partition(",")[0]) for row in out.splitlines()[1:]] == kept
            assert "finite" not in err
        assert command.run("find", name, EVERYWHERE, "-o out.las")[0] == 0
        assert np.array_equal(records_in("out.las"), records[kept])


@pytest.mark.parametrize("point_format", [3, 7])
def test_damage_to_a_laz_gives_no_traceback_and_no_noise(command, random, point_format):
    Path("in.las").write_bytes(las_bytes(random_records(random, 20, point_format), point_format))
    command.output("find in.las", EVERYWHERE, "-o whole.laz")
    whole = Path("whole.laz").read_bytes()
    for place in [*range(94, 111), *range(375, 500, 4), *range(len(whole) - 16, len(whole))]:
        Path("t.laz").write_bytes(whole[:place] + bytes([random.choice([0, 3, 255])]) + whole[place + 1 :])
        status, out, err = command.run("bounds t.laz")
        assert status == 0 or (status, out, err.count("\n")) == (1, "", 1), place
        assert all(line.startswith("boxen: ") for line in err.splitlines()), place
