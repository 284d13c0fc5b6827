"""The units that a LAS file states, in its well-known text (WKT) or its GeoTIFF keys."""

import math
import re
from fractions import Fraction

import numpy as np

from ...frames import METERS_IN, Frame
from .header import Header

_WKT, _GEO_KEYS = 2112, 34735
_LINEAR_UNIT_KEY, _VERTICAL_UNIT_KEY = 3076, 4099
_EPSG_UNITS = {9001: METERS_IN["meter"], 9002: METERS_IN["foot"], 9003: METERS_IN["US survey foot"]}
_UNIT = re.compile(r'\b(?:LENGTH)?UNIT *[\[(] *"[^"]*" *, *([0-9]*\.?[0-9]+(?:E[-+]?[0-9]{1,2})?)')


def frame_of(header: Header) -> Frame:
    """With no unit for degrees, or for a coordinate system that is given only by its number."""
    extended = header.extended_records(header.block["extended_start"], header.block["extended_count"])
    found = {record.number: record for record in header.records + extended if record.user == b"LASF_Projection"}
    unit = height = None
    if record := found.get(_WKT):
        unit, height = _wkt_units(header.read(record.data_start, record.end).decode("latin-1").upper())
    if not unit and (record := found.get(_GEO_KEYS)):
        data = header.read(record.data_start, record.end)
        entries = np.frombuffer(data, "<u2", len(data) // 8 * 4).reshape(-1, 4)[1:].tolist()
        units = {key: _EPSG_UNITS.get(value) for key, place, _, value in entries if place == 0}
        unit, height = units.get(_LINEAR_UNIT_KEY), units.get(_VERTICAL_UNIT_KEY)
    return Frame(unit, "z", height if unit and height != unit else None)


def _wkt_units(text: str) -> tuple[Fraction | None, Fraction | None]:
    """A system's own unit follows those of the system that it is based on, and of its parameters."""
    horizontal, *vertical = re.split(r"\bVERT(?:_?CS|CRS) *[\[(]", text, maxsplit=1)
    is_linear = re.search(r"\b(?:PROJ(?:CS|CRS)|LOCAL_CS|ENGCRS) *[\[(]", horizontal)
    return _last_unit(horizontal) if is_linear else None, _last_unit("".join(vertical))


def _last_unit(system: str) -> Fraction | None:
    """WKT rounds the survey foot to 7 or more digits. It differs from the foot in the sixth."""
    numbers = _UNIT.findall(system.partition("TARGETCRS")[0])
    if not numbers or not 0 < (meters := float(numbers[-1])) < math.inf:
        return None
    return next((known for known in METERS_IN.values() if math.isclose(known, meters, rel_tol=2e-7)), Fraction(meters))
