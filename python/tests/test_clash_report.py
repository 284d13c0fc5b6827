"""Opens the report in Chromium, and uses it."""

import html
import json
import re
import subprocess
from functools import cache
from pathlib import Path

from boxen._cli.clashes import snapshots
from test_command_clashes import write_obj

NAMES = ["</script><img src=x onerror=document.title=1>", "<!--<script>", "DATA &amp; \"ü' \u2028 ${x}"]
HELPERS = """
const cells = n => [...document.querySelectorAll(`tbody td:nth-child(${n})`)].map(cell => cell.firstChild?.textContent);
const press = text => [...document.querySelectorAll("button")].find(button => button.textContent === text).click();
const range = () => document.querySelector("#range").textContent;
const search = text =>
    Object.assign(document.querySelector("#search"), { value: text }).dispatchEvent(new Event("input"));
const seen = [];
"""


def seen_in_chromium(steps):
    """What the steps push onto `seen`, once the page has loaded."""
    driver = f"onload = () => {{ {HELPERS} {steps}; document.body.textContent = JSON.stringify(seen); }}"
    Path("driven.html").write_text(f"{Path('out.html').read_text()}<script>{driver}</script>")
    flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile --dump-dom"
    line = ["chromium", *flags.split(), Path("driven.html").resolve().as_uri()]
    page = subprocess.run(line, capture_output=True, check=True, timeout=120, encoding="utf-8").stdout
    return json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", page)[1]))


def test_names_stay_text_and_the_table_sorts_and_filters(command):
    spans = [(0, 4), (3.75, 8), (7.5, 9), (9, 10)]
    write_obj("t.obj", [[[low, 0, 0], [high, 1, 1]] for low, high in spans], [*NAMES, "plain"])
    command.output("clash t.obj --report out.html")
    assert not re.search(r"https?:|src=[\"']|href", Path("out.html").read_text())
    assert seen_in_chromium("""
        seen.push(document.title, cells(6), cells(7), [...document.images].map(image => image.naturalWidth));
        press("Depth"); seen.push(cells(4));
        press("Depth"); seen.push(cells(4));
        document.querySelector("[value=touch]").click(); seen.push(cells(3));
        search("PLAIN"); seen.push(cells(1));
        search("plain onerror"); seen.push(range());
    """) == [
        *("Clash report", NAMES[1::-1], NAMES[:0:-1], [288, 288], ["0.25", "0.5"], ["0.5", "0.25"]),
        *(["overlap", "overlap", "touch"], ["3"], "None to show"),
    ]


def test_five_thousand_clashes_come_a_page_at_a_time(command, monkeypatch):
    boxes = [[[i, 0, 0], [i + 1.1 + i / 10_000, 1, 1]] for i in range(5001)]
    write_obj("t.obj", boxes, [f"beam {i}" for i in range(5001)])
    draw = cache(snapshots._Camera.snapshot)  # one picture stands for all, to keep this quick
    monkeypatch.setattr(snapshots._Camera, "snapshot", lambda camera, row: draw(camera, 0))
    command.output("clash t.obj --report out.html")
    assert seen_in_chromium("""
        seen.push(range(), document.images.length, cells(6)[0]);
        press("Next"); seen.push(range(), cells(1)[0]);
        press("Part A"); seen.push(range(), cells(6).slice(9, 11));
        search("4321"); seen.push(cells(6));
    """) == [
        *("1 to 100 of 5000", 100, "beam 4999", "101 to 200 of 5000", "101"),
        *("1 to 100 of 5000", ["beam 9", "beam 10"], ["beam 4320", "beam 4321"]),
    ]
