"""IFC, meshed by IfcOpenShell. A part is an element. Spaces and openings are none."""

import re
import shutil
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any, BinaryIO

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell.util import geolocation, unit

from ..errors import FormatError, counted, quoted
from ..files import Source
from ..frames import Frame
from ..signals import cleaned_up_by, temporary_folder
from ..workers import worker_count
from .assembly import Assembly, Geometry, Part, SharedGeometries
from .exchange import whole_tail

_DEFLECTION = 0.001  # of a facet from its curved face, in meters
_CURVED = ("IfcConic", "IfcCircleProfileDef", "IfcEllipseProfileDef", "IfcSweptDiskSolid", "IfcRevolvedAreaSolid")
_NO_PARTS = ("IfcFeatureElementSubtraction", "IfcVirtualElement")
_SHAPE_PIECES = ("IfcRepresentationItem", "IfcProfileDef", "IfcRepresentation", "IfcRepresentationMap")


def read(stream: BinaryIO, source: Source) -> Assembly:
    try:
        model, warnings = _parsed(stream)
        return _assembly_of(model, source, warnings)
    except (ifcopenshell.Error, RuntimeError) as error:
        raise FormatError(f"IfcOpenShell cannot read it: {error}") from error


def _parsed(stream: BinaryIO) -> tuple[Any, list[str]]:
    last_entries = re.findall(rb"(?m)^\s*#(\d+)\s*=", whole_tail(stream, "IFC"))[-1:]
    ifcopenshell.get_log()
    with temporary_folder() as folder:  # it takes neither a stream nor a byte order mark
        copy = (path := folder / "model.ifc").open("wb")
        with cleaned_up_by(copy.close):
            shutil.copyfileobj(stream, copy)
        model: Any = ifcopenshell.open(path)
    errors = re.findall(r"(?m)^\[error\](?: \[[^]]*\])* (.*)", ifcopenshell.get_log())
    # At a fault in the syntax, it gives what it has read so far.
    if errors and last_entries and not any(entry.id() == int(last_entries[0]) for entry in model):
        raise FormatError(f"it is damaged: {errors[0]}")
    return model, [f"its text has {counted(len(errors), 'fault')}, such as: {errors[0]}"] if errors else []


def _assembly_of(model: Any, source: Source, warnings: list[str]) -> Assembly:
    elements = [e for e in model.by_type("IfcElement") if e.Representation and not any(map(e.is_a, _NO_PARTS))]
    parts: dict[int, list[tuple[bool, Part]]] = {}
    shared, lineage = SharedGeometries(), cache(lambda name: _lineage(model, name))
    for shape in _shapes(model, elements, source):
        vertices = np.frombuffer(shape.geometry.verts_buffer).reshape(-1, 3)
        faces = np.frombuffer(shape.geometry.faces_buffer, np.int32).reshape(-1, 3).astype(np.int64)
        matrix = np.reshape(shape.transformation.matrix, (4, 4)).T
        if len(faces) and np.isfinite(matrix).all():
            geometry = shared.of(Geometry.of_used(vertices, faces))
            part = Part(shape.name or shape.type, geometry, matrix, lineage(shape.type), shape.guid)
            parts.setdefault(shape.id, []).append((shape.context == "Body", part))
        source.tell_share(len(parts) / len(elements))
    faulty = _products_with(model, re.findall(r"Failed to convert:\s*#(\d+)", ifcopenshell.get_log()))
    failures = [
        f"{element.is_a()} {quoted(element.Name or '')} {element.GlobalId}{', in part' * (element.id() in parts)}"
        for element in elements
        if _has_own_body(element) and (element.id() not in parts or element.id() in faulty)
    ]
    if not parts:
        raise FormatError(f"none of its {counted(len(failures), 'element')} with a shape could be meshed")
    bodies = ([part for is_body, part in own if is_body] or [own[0][1]] for _, own in sorted(parts.items()))
    return Assembly(
        [part for body in bodies for part in body],
        warnings,
        frame=Frame(Fraction(1), "z", to_map=_to_map(model)),
        rounding=_DEFLECTION if any(map(model.by_type, _CURVED)) else 0.0,
        failures=failures,
    )


def _shapes(model: Any, elements: list[Any], source: Source) -> Iterator[Any]:
    """Each is in meters, about its own origin, so that its matrix keeps the digits of a survey."""
    settings: Any = ifcopenshell.geom.settings()
    settings.set("mesher-linear-deflection", _DEFLECTION)
    settings.set("no-normals", True)
    if elements:
        yield from ifcopenshell.geom.iterator(settings, model, worker_count(source.threads), include=elements)


def _lineage(model: Any, name: str) -> tuple[str, ...]:
    """The class, and those that it is a kind of."""
    declaration: Any = ifcopenshell.schema_by_name(model.schema_identifier).declaration_by_name(name)
    above = declaration.supertype()
    return (declaration.name(), *(_lineage(model, above.name()) if above else ()))


def _has_own_body(element: Any) -> bool:
    """A stair or a layered wall may have only an axis, and leave its body to its pieces."""
    kinds = {shape.RepresentationIdentifier for shape in element.Representation.Representations or ()}
    return "Body" in kinds or not element.IsDecomposedBy


def _products_with(model: Any, entries: list[str]) -> set[int]:
    """Among others, the numbers of the products whose shapes hold these."""
    found = set(map(int, entries))
    waiting = [model.by_id(number) for number in found]
    while waiting:
        entry = waiting.pop()
        if any(map(entry.is_a, (*_SHAPE_PIECES, "IfcProductRepresentation"))):
            users = [user for user in model.get_inverse(entry) if user.id() not in found]
            found.update(user.id() for user in users)
            waiting += users
    return found


def _to_map(model: Any) -> tuple[float, ...] | None:
    """In meters. Many files state a scale of 1 between other units, so only one near to the true ratio counts."""
    conversion = geolocation.get_helmert_transformation_parameters(model) if model.by_type("IfcProject") else None
    if conversion is None:
        return None
    own_unit = unit.calculate_unit_scale(model)
    systems = [] if model.schema == "IFC2X3" else model.by_type("IfcProjectedCRS")
    # With none stated, the scale tells the map's unit, but for the hair by which a projection stretches.
    implied = own_unit / conversion.scale
    unstated = 1.0 if model.schema == "IFC2X3" or abs(implied - 1) < 0.01 else implied
    map_unit = _meters_in(systems[0].MapUnit) if systems and systems[0].MapUnit else unstated
    matrix = geolocation.auto_local2global(model, np.eye(4))
    scale = conversion.scale * map_unit / own_unit
    matrix[:3] *= [scale if abs(scale - 1) < 0.01 else 1] * 3 + [map_unit]
    return tuple(matrix.ravel().tolist())


def _meters_in(length: Any) -> float:
    if length.is_a("IfcConversionBasedUnit"):
        factor = length.ConversionFactor
        return float(factor.ValueComponent.wrappedValue * _meters_in(factor.UnitComponent))
    return float(unit.get_prefix_multiplier(length.Prefix))
