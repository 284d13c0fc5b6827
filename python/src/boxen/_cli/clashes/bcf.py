"""Writes BCF 2.1: a topic for each clash that needs action."""

import uuid
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from ..._arguments import Reals
from ..errors import printable
from ..frames import Frame, unit_name
from .findings import GRADES, Findings
from .snapshots import Snapshot

_TOPICS = uuid.UUID("6f0d1b0e-52f5-4d3b-9c57-0b0c5e1a7a42")
_COLORS = ("4687E1", "F5AF32")
_TITLES = {"duplicate": "{} duplicates {}", "overlap": "{} overlaps {}", "close": "{} is too close to {}"}
_FIELD_OF_VIEW = 60
_EYE_DISTANCE = 2.5  # in radii


def write_bcf(found: Findings, snapshots: Mapping[int, Snapshot], to_bcf: Reals, stream: BinaryIO) -> None:
    """The matrix leads to meters with z up. A pair keeps its topic's GUID, so that tools can follow it between runs."""
    now, uses = datetime.now(timezone.utc).isoformat(timespec="seconds"), Counter[str]()
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        version = Element("Version", VersionId="2.1")
        _add(version, "DetailedVersion", "2.1")
        archive.writestr("bcf.version", _text_of(version))
        for number, (row, snapshot) in enumerate(snapshots.items(), start=1):
            parts = int(found.clashes.a[row]), int(found.clashes.b[row])
            key = ascii(sorted(found.parts[part].guid or found.parts[part].name for part in parts))
            uses[key] += 1
            topic = uuid.uuid5(_TOPICS, f"{key}{uses[key]}")
            view = uuid.uuid5(topic, "viewpoint")
            markup = Element("Markup")
            header = SubElement(markup, "Header")
            for file in dict.fromkeys(found.texts["file"][part] for part in parts):
                _add(SubElement(header, "File", isExternal="true"), "Filename", Path(file).name)
            markup.append(_topic(found, row, topic, number, now))
            viewpoints = SubElement(markup, "Viewpoints", Guid=str(view))
            _add(viewpoints, "Viewpoint", "viewpoint.bcfv")
            _add(viewpoints, "Snapshot", "snapshot.png")
            guids = [found.parts[part].guid for part in parts]
            archive.writestr(f"{topic}/markup.bcf", _text_of(markup))
            archive.writestr(f"{topic}/viewpoint.bcfv", _text_of(_viewpoint(guids, snapshot, to_bcf, view)))
            archive.writestr(f"{topic}/snapshot.png", snapshot.png, ZIP_STORED)


def _topic(found: Findings, row: int, guid: uuid.UUID, number: int, now: str) -> Element:
    clash, grade, frame = found.clashes[row], GRADES[found.grades[row]], found.models[0].frame
    parts = int(clash.a), int(clash.b)
    topic = Element("Topic", Guid=str(guid), TopicType="Clash", TopicStatus="Open")
    _add(topic, "Title", _TITLES[grade].format(*(found.parts[part].name for part in parts)))
    _add(topic, "Index", str(number))
    _add(topic, "Labels", grade)
    _add(topic, "CreationDate", now)
    _add(topic, "CreationAuthor", "boxen")
    measure = f"Distance {clash.distance:.4g}" if grade == "close" else f"Depth {clash.depth:.4g}"
    sides = (", ".join(filter(None, (texts[part] for texts in found.texts.values()))) for part in parts)
    _add(topic, "Description", f"{measure}{_unit_of(frame)}. {'. '.join(sides)}.")
    return topic


def _unit_of(frame: Frame) -> str:
    return f" {unit_name(frame.unit)}" if frame.unit else ""


def _viewpoint(guids: list[str], snapshot: Snapshot, to_bcf: Reals, guid: uuid.UUID) -> Element:
    info = Element("VisualizationInfo", Guid=str(guid))
    if known := [(part, color) for part, color in zip(guids, _COLORS, strict=True) if part]:
        components = SubElement(info, "Components")
        selection = SubElement(components, "Selection")
        SubElement(components, "Visibility", DefaultVisibility="true")
        coloring = SubElement(components, "Coloring")
        for part, color in known:
            SubElement(selection, "Component", IfcGuid=printable(part))
            SubElement(SubElement(coloring, "Color", Color=color), "Component", IfcGuid=printable(part))
    turn = to_bcf[:3, :3]
    eye = snapshot.center + snapshot.back * (_EYE_DISTANCE * snapshot.radius)
    ways = (turn / abs(turn).max()) @ -snapshot.back, (turn / abs(turn).max()) @ snapshot.up
    camera = SubElement(info, "PerspectiveCamera")
    for tag, vector in zip(("CameraViewPoint", "CameraDirection", "CameraUpVector"), (turn @ eye, *ways), strict=True):
        element = SubElement(camera, tag)
        for axis, value in zip("XYZ", vector.tolist(), strict=True):
            _add(element, axis, repr(value))
    _add(camera, "FieldOfView", str(_FIELD_OF_VIEW))
    return info


def _add(parent: Element, tag: str, text: str) -> None:
    """XML cannot hold control characters, so they are spelled out."""
    SubElement(parent, tag).text = printable(text)


def _text_of(root: Element) -> bytes:
    return bytes(tostring(root, "UTF-8", xml_declaration=True))
