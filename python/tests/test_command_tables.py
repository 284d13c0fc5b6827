import csv
import io
from pathlib import Path

import numpy as np
import pytest

from boxen._cli.formats.tables import body

HEADER = "name,min_x,min_y,min_z,max_x,max_y,max_z\n"
BODY = "crâte,0,-1,2,1.5,3,4\nshelf,1,1,1,2,2,1250.25\n"
CLEAN = HEADER + BODY
BOXES = [[0, -1, 2, 1.5, 3, 4], [1, 1, 1, 2, 2, 1250.25]]
LIST_ALL = "--box -inf -inf -inf inf inf inf"


def each_line(text, change):
    return "".join(f"{change(line)}\n" for line in text.splitlines())


def listed(command, name, *options):
    rows = command.json("find", name, LIST_ALL, *options)["found"]
    return [row["min"] + row["max"] for row in rows], [row.get("name") for row in rows]


SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": each_line(CLEAN, lambda line: '"' + line.replace(",", '","') + '"'),
    "letter case": HEADER.title().replace("_", " ") + BODY,
    "axis first": "NAME,xmin,ymin,zmin,xmax,ymax,zmax\n" + BODY,
    "column order": each_line(CLEAN, lambda line: ",".join(line.split(",")[::-1])),
    "extra columns": "id," + HEADER.replace("\n", ",note\n") + each_line(BODY, lambda line: f'7,{line},"a,\nb"'),
    "empty columns": each_line(CLEAN, lambda line: f",{line},,"),
    "blank rows": each_line(CLEAN, lambda line: f"\n{line}\n,,,,,,\n  "),
    "title": "Store 4, level 2\nexported: 2026\n\n" + CLEAN,
    "header as a comment": "# " + CLEAN.replace(",", " "),
    "quotes after spaces": each_line(CLEAN, lambda line: '"' + line.replace(",", '", "') + '"'),
    "no header": BODY,
    "no header, title": "Store 4\n" + BODY,
    "no header, decimal commas": BODY.replace(",", ";").replace(".", ","),
    "other spellings": CLEAN.replace("-1", "\N{MINUS SIGN}1.0").replace("1.5", "+15E-1"),
}


@pytest.fixture(params=["one block", "a block for each line"])
def blocks(request, monkeypatch):
    if request.param != "one block":
        monkeypatch.setattr(body, "_BLOCK_CHARACTERS", 1)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_csv_as_people_save_it(command, blocks, form):
    Path("t.csv").write_bytes(SAVED_AS[form].encode())
    assert listed(command, "t.csv") == (BOXES, ["crâte", "shelf"])


def test_tables_without_names(command):
    np.savetxt("bare.csv", BOXES, delimiter=",")
    np.savetxt("spaces.txt", BOXES)
    np.save("flat.npy", np.asfortranarray(BOXES, np.float32))
    np.save("corners.npy", np.reshape(BOXES, (2, 2, 3)))
    for name in ("bare.csv", "spaces.txt", "flat.npy", "corners.npy"):
        assert listed(command, name) == (BOXES, [None, None])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1.5", "wide"), "row 2, column max_x: 'wide' is not a number"),
        (CLEAN.replace("1.5", "nan"), "row 2, column max_x: 'nan' is not a number"),
        (CLEAN.replace("1.5", "1_5"), "row 2, column max_x: '1_5' is not a number"),
        (CLEAN.replace("1.5", "1e999"), "row 2, column max_x: '1e999' is too large"),
        ("title\n\n" + CLEAN.replace("1.5", ""), "row 4, column max_x: the cell is empty"),
        (CLEAN.replace("1.5", "-2"), "row 2, column min_x: the min 0.0 is above its max -2.0"),
        (CLEAN + "c,inf,0,0,inf,1,1\n", "row 4, column min_x: a bound of inf"),
        (CLEAN + "c,0,0,0,1", "row 4, column max_y: the row is short"),
        (CLEAN.replace("1.5", "1,5"), "row 2, column 8: the row is long"),
        (CLEAN + '"c,0,0', "row 4: a quote is not closed"),
        (CLEAN.replace("1.5", '"1,5"'), "row 2, column max_x: the decimal mark of '1,5' is ambiguous"),
        (CLEAN.replace("max_y", "depth"), "row 1: the header has no column max_y"),
        (CLEAN.replace("name", "MIN_X"), "row 1: the header has column min_x twice"),
        (BODY + CLEAN, "row 1: a row of numbers stands above the header"),
        ("id,x,y,z,w,h,d\n" + BODY, "row 1: these column names are unknown"),
        ("7,0,0,0,1,1,1\n", "row 1: with no header, its 7 columns are ambiguous"),
        ("0,0,O,1,1,1\n0,0,0,1,1,1\n", "row 1, column 3 (min_z): 'O' is not a number"),
        ("0,0\n0,0,0,1,1,1\n", "row 1, column 3 (min_z): the row is short"),
        ("a,0\nb,0,0,0,1,1,1\n", "row 1, column 3 (min_y): the row is short"),
        (CLEAN + "\n\nc,2,0,0,1,1,1\n", "row 6, column min_x: the min 2.0"),
        (CLEAN + '"a\nb",0,0,0,1,1,1\nc,2,0,0,1,1,1\n', "row 5, column min_x: the min 2.0"),
        ("0;0;0;1,5;1;1\n0;0;0;1.5;1;1\n", "row 1, column 4 (max_x): the decimal mark of '1,5' is ambiguous"),
        ("0;0;0;1.5;1;1\n0;0;0;1,5;1;1\n", "row 2, column 4 (max_x): the decimal mark of '1,5' is ambiguous"),
        ('0,0,0,1,1,1,a\n0,0,0,1,1,1,"b', "row 2: a quote is not closed"),
        ("0,0,0,1,1,1\n0,0,0,1,1,1,7\n", "row 2, column 7: the row is long"),
        (HEADER, "the table has no rows"),
        ("\n \n", "the file is empty"),
        ("hello\n", "found neither a header"),
    ],
)
def test_a_fault_is_named_with_its_place(command, blocks, text, message):
    Path("t.csv").write_bytes(text.encode())
    assert command.error("bounds t.csv").startswith(f"boxen: t.csv: {message}")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused(command, encoding):
    Path("t.csv").write_bytes(CLEAN.encode(encoding))
    assert "save it as CSV in UTF-8" in command.error("bounds t.csv")


def test_an_ambiguous_comma_needs_the_option(command):
    Path("t.csv").write_text("0;0;0;1;1;1,250\n")
    assert "--decimal" in command.error("bounds t.csv")
    assert command.json("bounds t.csv --decimal comma")["max"] == [1, 1, 1.25]
    assert command.json("bounds t.csv --decimal point")["max"] == [1, 1, 1250]


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((4, 5)), "must have shape (n, 6) or (n, 2, 3), not (4, 5)"),
        (np.array([[0, 0, 0, 1, 1, 1], [0, 2, 0, 1, 1, 1]]), "row 1, column min_y: the min 2.0 is above"),
        (np.full((1, 6), np.nan), "row 0, column min_x: NaN"),
        (np.full((1, 6), None), "not a whole .npy file of numbers"),
        (np.zeros((0, 6)), "no rows"),
    ],
)
def test_a_faulty_npy(command, array, message):
    np.save("t.npy", array)
    assert message in command.error("bounds t.npy")


def test_a_cut_off_npy(command):
    np.save("whole.npy", BOXES)
    data = Path("whole.npy").read_bytes()
    for length in range(0, len(data), 7):
        Path("t.npy").write_bytes(data[:length])
        assert "t.npy" in command.error("bounds t.npy")


def test_names_cannot_run_in_a_spreadsheet_or_drive_the_terminal(command):
    names = ["=1+1", "+1", "-x", "@a", 'a,"b"\nc', "\x1b[2J"]
    with Path("t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([HEADER.strip().split(","), *([name, -1, 0, 0, 1, 1, 1] for name in names)])
    rows = list(csv.DictReader(io.StringIO(command.output("find t.csv --point 0 0 0 --csv"))))
    assert [row["name"] for row in rows] == ["'=1+1", "'+1", "'-x", "'@a", *names[4:]]
    assert rows[0]["min_x"] == "-1.0"
    assert listed(command, "t.csv")[1] == names
    assert "\x1b" not in command.output("pairs t.csv")


def test_a_carriage_return_in_a_name_reads_back(command, cases):
    out = command.output("find return-in-name.csv --point 0 0 0 --csv")
    assert [row["name"] for row in csv.DictReader(io.StringIO(out, newline=""))] == ["first\rsecond"]


def test_a_late_byte_that_is_not_utf_8_is_named_by_its_row(command):
    Path("t.csv").write_bytes((HEADER + BODY * 9000).encode() + BODY.encode("cp1252"))
    assert "the name in row 18002 is not UTF-8" in command.error("bounds t.csv")


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (",", ","), ("\t", "."), (" ", ".")])
def test_a_long_table_gives_every_digit_and_name(command, random, monkeypatch, separator, mark):
    monkeypatch.setattr(body, "_BLOCK_CHARACTERS", 300)
    boxes = np.sort(random.normal(size=(400, 2, 3)) * 10.0 ** random.integers(-9, 9, (400, 1, 1)), axis=1)
    forms = ["a.{}", "é {}", 'pipe {}"', "a,b;{}", "two\nlines {}", "#{}"]
    names = [random.choice(forms, p=[0.7, 0.1, 0.05, 0.05, 0.05, 0.05]).format(i) for i in range(400)]
    with Path("t.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(HEADER.strip().split(","))
        for name, box in zip(names, boxes.reshape(-1, 6).tolist(), strict=True):
            writer.writerow([name, *(repr(number).replace(".", mark) for number in box)])
    assert listed(command, "t.csv") == (boxes.reshape(-1, 6).tolist(), names)
