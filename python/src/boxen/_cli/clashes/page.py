"""Writes the report: one page that holds its data and its pictures."""

import base64
import json
from collections.abc import Mapping
from importlib.resources import files
from typing import BinaryIO

import numpy as np

from .findings import GRADES, Findings
from .listing import short_lengths, short_points
from .snapshots import Snapshot


def write_page(found: Findings, snapshots: Mapping[int, Snapshot], stream: BinaryIO) -> None:
    clashes = found.clashes
    used, sides = np.unique([clashes.a, clashes.b], return_inverse=True)
    columns = (*sides.reshape(2, -1), found.grades, short_lengths(clashes.depth), short_lengths(clashes.distance))
    places = short_points(found.places, found.tolerance)
    data = {
        "headline": found.headline(),
        "files": [str(model.path) for model in found.models],
        "unit": found.models[0].frame.facts()["unit"],
        "tolerance": found.tolerance,
        "clearance": found.clearance,
        "failures": found.failures(),
        "grades": GRADES,
        "parts": [[texts[part] for texts in found.texts.values()] for part in used.tolist()],
        "rows": list(zip(*(np.nan_to_num(column).tolist() for column in (*columns, places)), strict=True)),
        "pictures": {row: base64.b64encode(snapshot.png).decode() for row, snapshot in snapshots.items()},
    }
    before, after = files(__package__).joinpath("page.html").read_text(encoding="utf-8").split("DATA")
    # With no "<", no name can end the script or open a comment in it.
    stream.write((before + json.dumps(data, separators=(",", ":")).replace("<", "\\u003c") + after).encode())
