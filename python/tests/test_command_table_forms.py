"""Tables as people save them are read rightly, or the message names the doubt."""

import csv
import io
import json
from itertools import product
from pathlib import Path

import pytest

from boxen._cli.errors import CommandError
from boxen._cli.formats.tables import body
from boxen._cli.formats.tables.layout import RAY_COLUMNS
from boxen._cli.formats.tables.reader import read_table
from boxen._cli.report import Facts

EVERYWHERE = "--box -inf -inf -inf inf inf inf"
HEADER = "name,min_x,min_y,min_z,max_x,max_y,max_z\n"
CRATE, SHELF = "crate,0,-1,2,1.5,3,4\n", "shelf,1,1,1,2,2,1250.25\n"
CLEAN = HEADER + CRATE + SHELF
BOXES = [[0, -1, 2, 1.5, 3, 4], [1, 1, 1, 2, 2, 1250.25]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FIRST, SECOND = "0.5 1.5 2.5\n", "3.5 4.5 -5.5\n"
CLOUD = FIRST + SECOND
POINTS = [[0.5, 1.5, 2.5], [3.5, 4.5, -5.5]]


@pytest.fixture(params=["one block", "a block for each line"])
def blocks(request, monkeypatch):
    if request.param != "one block":
        monkeypatch.setattr(body, "_BLOCK_CHARACTERS", 1)


def save(text):
    Path("t.csv").write_bytes(text.encode(errors="surrogateescape"))


def read(command, text, option=""):
    """The numbers, the names and the warnings."""
    save(text)
    status, out, err = command.run("find t.csv --json", EVERYWHERE, option)
    assert status == 0, err
    rows = json.loads(out)["found"]
    numbers = [row["min"] if row["min"] == row["max"] else row["min"] + row["max"] for row in rows]
    return numbers, [row.get("name") for row in rows], err


def refusal(command, text, option=""):
    save(text)
    return command.error("bounds t.csv", option)


def with_labels(form):
    return "name," + ",".join(map(form.format, HEADER.strip().split(",")[1:])) + "\n" + CRATE + SHELF


BOX_FORMS = {
    **{f"units as {form}": with_labels(form) for form in ("{} [mm]", "{} (m)", "{}_mm", "{}/cm", "{} in feet")},
    "units between spaces": with_labels("{} [mm]").replace(",", " "),
    "bounds in brackets": "name,x (min),y (min),z (min),x (max),y (max),z (max) [m]\n" + CRATE + SHELF,
    "units row": HEADER + ",mm,mm,mm,[mm],(mm),Millimetres\n" + CRATE + SHELF,
    "row of no units": HEADER + ",-,-,-,-,-,-\n" + CRATE + SHELF,
    "Markdown table": (HEADER + "---," * 6 + "---\n" + CRATE + SHELF).replace(",", " | "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "joined files": f"{HEADER},m,m,m,m,m,m\n{CRATE}\ufeff{HEADER},m,m,m,m,m,m\n{SHELF}",
    "comments": f'# a, "b\n{HEADER}// c\n{CRATE}  % "d, 4\n# Exported: March 3, 2026\n{SHELF}#end',
    "comments, no header": f"# boxes of the north store, all in one\n{CRATE}# 2\n{SHELF}",
    "long preamble": "# about this file\n" * 300 + CLEAN,
    "title with quotes": '"Store 4" report\n' + CLEAN,
    "header in a comment with other separators": "# columns: " + HEADER.replace(",", " ") + CRATE + SHELF,
    "numbered columns": "0,1,2,3,4,5,6\n" + CRATE + SHELF,
    "separator line, no header": "sep=;\n" + (CRATE + SHELF).replace(",", ";"),
    "no-break spaces around cells": CLEAN.replace(",", "\xa0,\xa0"),
    "thousands commas": CLEAN.replace("1250.25", '"1,250.25"'),
    "thousands commas between tabs": CLEAN.replace(",", "\t").replace("1250", "1,250"),
    **{f"thousands {gap!r}": GERMAN.replace("1250", f"1{gap}250") for gap in ". \xa0\u202f'"},
    "full-width digits": CLEAN.replace("1.5", "\uff11\uff0e\uff15"),
    "trailing minus": CLEAN.replace("-1", "1-"),
    "stray bytes": f"L\udce4ger\n{HEADER[:-1]},h\udcf6he\n{CRATE[:-1]},\udce9\n# \udcb5m\n{SHELF[:-1]},\udcff\n",
    "a stray byte in units": with_labels("{} [\udcb5m]"),
}


@pytest.mark.parametrize("form", BOX_FORMS)
def test_boxes(command, blocks, form):
    assert read(command, BOX_FORMS[form]) == (BOXES, ["crate", "shelf"], "")


@pytest.mark.parametrize(
    "text",
    [
        *(f"# {' '.join(['word'] * count)}\n{FIRST}# {'word ' * count}\n{SECOND}" for count in range(8)),
        *(f"{line}\n{FIRST}{line}\n{SECOND}" for line in ("# x and y", "# 1 2 3 4 5 6", "#9 9 9", '# a "b')),
        "# z is up, x is east and y is north\n" + CLOUD,
        "# sorted by x y z\n" + CLOUD,
        "# z y x\n2.5 1.5 0.5\n-5.5 4.5 3.5\n",
        "# Columns: z, y, x\n2.5 1.5 0.5\n-5.5 4.5 3.5\n",
        "# x y z\n7 0.5 1.5 2.5\n9 3.5 4.5 -5.5\n",
        "Table of x y z\nx y z\n" + CLOUD,
        "Scan 2 of the north hall\n\n" + CLOUD,
        "2\n" + CLOUD,
        "X (m) Y (m) Z (m)\n" + CLOUD,
        "x y z\nmm mm mm\n" + CLOUD,
        "x,y,z,x [ft]\n0.5,1.5,2.5,9\n3.5,4.5,-5.5,9\n",
        "Point,Northing,Easting,Elevation\n101,1.5,0.5,2.5\n105,4.5,3.5,-5.5\n",
        "0.5\t1.5 2.5\n3.5 4.5\t-5.5\n",
        CLOUD.replace(" ", "\xa0"),
        ",0,1,2\n0,0.5,1.5,2.5\n7,3.5,4.5,-5.5\n",
        ",0,1,2\n0,0.5,1.5,2.5\n,0,1,2\n0,3.5,4.5,-5.5\n",
        " 0 1 2\n0 0.5 1.5 2.5\n1 3.5 4.5 -5.5\n",
        "Unnamed: 0,0,1,2\n0,0.5,1.5,2.5\n1,3.5,4.5,-5.5\n",
        '"","V1","V2","V3"\n"1",0.5,1.5,2.5\n"2",3.5,4.5,-5.5\n',
        "Column1 Column2 Column3\n" + CLOUD,
    ],
)
def test_points(command, blocks, text):
    assert read(command, text) == (POINTS, [None, None], "")


def test_a_comment_above_a_cloud(command, cases):
    facts = command.json("bounds comment-words.xyz")
    assert (facts["min"], facts["max"], facts["points"]) == ([0.5, 0.5, 0.5], [1.5, 0.5, 0.5], 2)


def test_decimal_commas_between_spaces_are_no_thousands(command):
    assert read(command, "1,5 200,5 300,5\n")[0] == [[1.5, 200.5, 300.5]]


def test_a_name_between_tabs_may_hold_numbers(command):
    for header in ("", "name\tx\ty\tz\n"):
        assert read(command, header + "4 5 6 7\t1\t2\t3\n") == ([[1, 2, 3]], ["4 5 6 7"], "")


def test_a_header_of_pandas_without_an_index_is_in_doubt(command, cases):
    assert "row 1: it may be a header that numbers the columns" in command.error("bounds pandas-boxes.csv")
    message = refusal(command, "0,1,2\n5.5,6,7\n")
    assert "put a header with x, y, z in its place, or above it if it is data" in message
    assert read(command, "x,y,z\n0,1,2\n5.5,6,7\n")[0] == [[0, 1, 2], [5.5, 6, 7]]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("0,1,2,3,4,5\n", [[0, 1, 2, 3, 4, 5]]),
        ("0.0,1.0,2.0\n5,6,7\n", [[0, 1, 2], [5, 6, 7]]),
        ("5,6,7\n0,1,2\n", [[5, 6, 7], [0, 1, 2]]),
        ("a,0,1,2\nb,5,6,7\n", [[0, 1, 2], [5, 6, 7]]),
        (",0,1,2,3,4,5\n0,10,10,10,11,11,11.0\n", [[10, 10, 10, 11, 11, 11]]),
    ],
)
def test_numbers_that_count_up_but_leave_no_doubt(command, text, numbers):
    assert read(command, text)[::2] == (numbers, "")


def test_rays(command):
    for text in (
        ",0,1,2,3,4,5\n0,1,2,3,0,0,-1\n",
        ",".join(RAY_COLUMNS) + "\nmm,mm,mm,-,-,m\n# down\n1,2,3,0,0,-1\n",
    ):
        save(text)
        assert read_table(Path("t.csv"), None, RAY_COLUMNS).numbers.tolist() == [[1, 2, 3, 0, 0, -1]]
    save("0,1,2,3,4,5\n1,2,3,0,0,-1\n")
    with pytest.raises(CommandError, match="may be a header that numbers the columns"):
        read_table(Path("t.csv"), None, RAY_COLUMNS)


@pytest.mark.parametrize(
    "text",
    [
        (Path(__file__).parent / "cases/survey-pnezd.txt").read_text(),
        "101,1.5,1.5,1.5\n102,2.5,2.5,2.5\n104,1.5,2.5,1.5\n",
        "101,1.5,1.5,1.5\n",
        "7,1.5,1.5,1.5\n3,2.5,2.5,2.5\n7,1.5,2.5,1.5\n",
        "7,10,10,10\n3,20,20,20\n5,10,20,10\n",
        "1.0 1.5 1.5 1.5\n3.0 2.5 2.5 2.5\n",
        "1;1,5;1,5;1,5;9;9\n5;2,5;2,5;2,5;9;9\n",
    ],
)
def test_a_first_column_that_may_number_the_points(command, text):
    assert "column 1 may be x or a point number; name each column" in refusal(command, text, "--points")


@pytest.mark.parametrize(
    "text",
    [
        "1.5 2 3 9\n2 5 6 9\n",
        "-1 2 3 9\n2 5 6 9\n",
        "0 0 1.5 9\n0 1 1.5 9\n1 0 2.5 9\n",
        "0 0.5 3 9\n0 1.5 6 9\n",
        "7 2 3 200 180 90\n4 5 6 210 170 95\n",
        "1 2 3\n2 5.5 6\n3 1 1\n",
    ],
)
def test_a_first_column_that_is_x(command, text):
    assert read(command, text, "--points")[0] == [list(map(float, line.split()[:3])) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("below", "warning"),
    [
        ("Total,1,0,3,3.5,5,1254.25\n", "row 4 is skipped, as it holds the totals"),
        ("Total,1,0,3,4,5,1254\nEnd of report\n", "row 4 is skipped, as it holds the totals"),
        ("Total,,,,3.5,5,\n", "row 4 and any below it are skipped as a footer: 'Total,,,,3.5,5,'"),
        ("\n(2 rows)\nExported by Ann,,,,,,\nRows:,2\n", "row 5 and any below it are skipped as a footer"),
    ],
)
def test_what_is_skipped_below_the_data_gets_a_warning(command, blocks, below, warning):
    numbers, names, err = read(command, CLEAN + below)
    assert (numbers, names) == (BOXES, ["crate", "shelf"])
    assert warning in err


@pytest.mark.parametrize(
    ("text", "count", "warning"),
    [
        (CLEAN + "Subtotal,1,0,3,3.5,5,1254.25\n" + CRATE, 4, "row 4 is read as data, but its name says"),
        (CLEAN + CRATE + "Summe,1,-1,5,5,8,1258.25\n", 4, "row 5 is read as data, but is the sum"),
        (CLEAN + "# " + CRATE, 3, "row 4 is read as data, though '# crate' may start a comment"),
        (f"x y z\n{FIRST}# y x z\n{SECOND}", 2, "read as x, y, z, but the comment in row 3 has another order"),
        ("# y x z in metres\n" + CLOUD, 2, "read as x, y, z, but the comment in row 1 has another order"),
    ],
)
def test_a_doubtful_row_gets_a_warning(command, blocks, text, count, warning):
    numbers, _, err = read(command, text)
    assert len(numbers) == count
    assert warning in err


@pytest.mark.parametrize("header", ["", HEADER])
def test_numbered_names_are_no_comments(command, blocks, header):
    for last in ("#2", "shelf"):
        text = header + CRATE.replace("crate", "#1") + SHELF.replace("shelf", last)
        assert read(command, text) == (BOXES, ["#1", last], "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x [m],y [m],z [mm]\n1,2,3\n", "row 1: the columns are in m and mm"),
        ("x,y,z\nm,m,ft\n1,2,3\n", "row 2: the columns are in ft and m"),
        ("x,y,z\nm,m,m\n1,2,3\nx,y,z\nft,ft,ft\n1,2,3\n", "row 5, column x: 'ft' is not a number"),
        ("x,y,z\n1,2,3\ny,x,z\n1,2,3\n", "row 3, column x: 'y' is not a number"),
        ("x y z\n1 2 3\ny x z\n1 2 3\n", "row 3, column x: 'y' is not a number"),
        ("x,y,z\n1,2,3\n#N/A,2,3\n", "row 3, column x: '#N/A' is not a number"),
        ("x,y,z\n#DIV/0!,2,3\n1,2,3\n", "row 2, column x: '#DIV/0!' is not a number"),
        ("#REF!,2,3\n1,2,3\n", "row 1, column 1 (x): '#REF!' is not a number"),
        (CLOUD + "nan nan nan\n", "row 3, column 1 (x): 'nan' is not a number"),
        (HEADER + "lamp,-,-,-,-,-,-\n" + CRATE, "row 2, column min_x: '-' is not a number"),
        (HEADER + CRATE + "lamp,,,,,,\n" + SHELF, "row 3, column min_x: the cell is empty"),
        (HEADER + "lamp,,,,,,\n", "row 2, column min_x: the cell is empty"),
        (CLEAN + "#3,0,0,x,1,1,1\n", "row 4, column min_z: 'x' is not a number"),
        (CLEAN + "lam", "row 4, column min_x: the row is short"),
        (CLEAN.replace("-1", "(1)"), "row 2, column min_y: '(1)' is not a number"),
        ("a 1 2 3\n\n0 0 0 1 1 1\n", "row 1, column 5 (max_y): the row is short"),
        ("a 1\n# b\n" + CLOUD, "row 1, column 3 (z): the row is short"),
        ("3\n" + CLOUD, "the table has 2 rows, but the lone number above them is 3"),
        ("# cx cy cz w h d\n0 0 0 1 1 1\n", "row 1: these column names are unknown"),
        ("# left,front,low,w,d,h\n0,0,0,1,1,1\n", "row 1: these column names are unknown"),
        ("north east up\n\n" + CLOUD, "if it is a title, start it with #"),
        ("1.250;2,5;3\n", "the decimal mark of '2,5' is ambiguous"),
        ("1,250;2.5;3\n", "the decimal mark of '1,250' is ambiguous"),
        ('"1,250",2,3\n', "the decimal mark of '1,250' is ambiguous"),
        ("1.200,5;1,200.5;3\n", "the decimal mark of '1.200,5' is ambiguous"),
        (CLEAN.replace("1250", "1\udca0250"), "row 3, column max_z: the cell is not UTF-8 text"),
        (CLEAN.replace("shelf", "\udce9tag\udce8re"), "the name in row 3 is not UTF-8 text"),
        ("\udcc4x,\udcc4y,\udcc4z\n1,2,3\n", "it is not UTF-8 text"),
    ],
)
def test_what_is_ambiguous_or_faulty_is_refused(command, blocks, text, message):
    assert message in refusal(command, text)


@pytest.mark.parametrize(
    ("text", "point"),
    [('"1,250",2.5,3\n', [1250, 2.5, 3]), ("1.250;1.000,5;3\n", [1250, 1000.5, 3]), ("1,250;2,5;3\n", [1.25, 2.5, 3])],
)
def test_other_numbers_settle_a_doubtful_one(command, text, point):
    assert read(command, text)[0] == [point]


def spelled(name):
    out = io.StringIO()
    Facts({"name": name}).write("csv", out)
    return out.getvalue().removeprefix("name\n").removesuffix("\n")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("-A1", "'-A1"),
        ("'-A1", "''-A1"),
        ("'s-Hertogenbosch", "'s-Hertogenbosch"),
        ("a;=2+2", '"a;=2+2"'),
        ("a\t=2+2", '"a\t=2+2"'),
        ("a;=2+2;b", '"a;\'=2+2;b"'),
        ("#a", '"#a"'),
        (" a ", '" a "'),
    ],
)
def test_how_a_name_is_written(name, cell):
    assert spelled(name) == cell


def test_every_name_comes_back_from_a_written_csv(command, blocks):
    names = ["-A1", "a;=2+2", "min_x min_y", "x;y;z;1;2;3", "name", "#N/A", "// a", "%", "\xa0a", "a\u2028b"]
    names += ["".join(letters) for count in range(4) for letters in product("'=; \"\t\r\na", repeat=count)]
    names += ["".join(letters) for letters in product("'=;", repeat=5)]
    save("name,x,y,z\n" + "".join(f"{spelled(name)},{index},0,0\n" for index, name in enumerate(names)))
    command.output("find t.csv", EVERYWHERE, "-o out.csv")
    assert [row["name"] for row in command.json("find out.csv", EVERYWHERE)["found"]] == names
    Path("listed.csv").write_bytes(command.output("find out.csv --csv", EVERYWHERE).encode())
    assert [row["name"] for row in command.json("find listed.csv", EVERYWHERE)["found"]] == names
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        assert not any(row[0].lstrip().startswith(tuple("=+-@")) for row in csv.reader(file))
