"""Writes IFC4 files of extruded parts, and a building of them. The benchmark uses them too."""

import math
import uuid
from pathlib import Path

import ifcopenshell.guid
import numpy as np

SURVEY_POINT = (512_345.678, 5_412_345.678, 412.3)
TURN = 0.5


def guid_of(name):
    return ifcopenshell.guid.compress(uuid.uuid5(uuid.NAMESPACE_OID, name).hex)


class Ifc:
    """All lengths are given in meters, on a site at that point and turned by that angle.

    The file states where the site lies by a placement, or else by a map conversion.
    """

    def __init__(self, in_millimeters=False, site=SURVEY_POINT, turn=TURN, by_map=False):
        self._lines, self._scale = [], 1000 if in_millimeters else 1
        unit = self._add(f"IFCSIUNIT(*,.LENGTHUNIT.,{'.MILLI.' if in_millimeters else '$'},.METRE.)")
        self._origin = self._axes((0, 0, 0))
        self._context = self._add(f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{self._origin},$)")
        units = self._add(f"IFCUNITASSIGNMENT(({unit}))")
        self._add(f"IFCPROJECT('{guid_of('project')}',$,'project',$,$,$,$,({self._context}),{units})")
        east = math.cos(turn), math.sin(turn), 0
        self._site = self._add(f"IFCLOCALPLACEMENT($,{self._origin if by_map else self._axes(site, x=east)})")
        if by_map:
            meter = self._add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)")
            system = self._add(f"IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,{meter})")
            numbers = _spelled([*site, *east[:2], 1 / self._scale])
            self._add(f"IFCMAPCONVERSION({self._context},{system},{numbers})")

    def block(self, kind, name, low, high):
        x, y, height = np.subtract(high, low).round(9)
        profile = self._add(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{self._lengths([x, y])})")
        return self._element(kind, name, profile, height, self._axes(np.add(low, (x / 2, y / 2, 0))))

    def pipe(self, name, start, end, radius, kind="IfcPipeSegment"):
        way = np.subtract(end, start)
        profile = self._add(f"IFCCIRCLEPROFILEDEF(.AREA.,$,$,{self._lengths([radius])})")
        return self._element(kind, name, profile, np.linalg.norm(way), self._axes(start, way, np.cross(way, (3, 5, 7))))

    def void(self, element, opening):
        self._add(f"IFCRELVOIDSELEMENT('{guid_of(opening)}',$,$,$,{element},{opening})")

    def write(self, path):
        head = "FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('IFC4'));"
        data = "".join(self._lines)
        Path(path).write_text(f"ISO-10303-21;\nHEADER;\n{head}\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n")

    def _add(self, entity):
        self._lines.append(f"#{len(self._lines) + 1}={entity};\n")
        return f"#{len(self._lines)}"

    def _lengths(self, meters):
        return _spelled(np.multiply(meters, self._scale))

    def _direction(self, way):
        return self._add(f"IFCDIRECTION(({_spelled(way)}))")

    def _axes(self, at, z=(0, 0, 1), x=(1, 0, 0)):
        point = self._add(f"IFCCARTESIANPOINT(({self._lengths(at)}))")
        return self._add(f"IFCAXIS2PLACEMENT3D({point},{self._direction(z)},{self._direction(x)})")

    def _element(self, kind, name, profile, height, axes):
        up = self._direction((0, 0, 1))
        solid = self._add(f"IFCEXTRUDEDAREASOLID({profile},{self._origin},{up},{self._lengths([height])})")
        body = self._add(f"IFCSHAPEREPRESENTATION({self._context},'Body','SweptSolid',({solid}))")
        shape = self._add(f"IFCPRODUCTDEFINITIONSHAPE($,$,({body}))")
        place = self._add(f"IFCLOCALPLACEMENT({self._site},{axes})")
        text = name.encode("utf-16-be").hex().upper()
        rest = ",$" * (4 if kind == "IfcSpace" else 2)
        return self._add(f"{kind.upper()}('{guid_of(name)}',$,'\\X2\\{text}\\X0\\',$,$,{place},{shape}{rest})")


def _spelled(numbers):
    return ",".join(f"{float(x):.16E}" for x in numbers)


def write_building(structure, services, bays, floors):
    """Rooms of 6 by 4 by 3 meters. Gives {(name, name): depth} for the overlaps; all else only touches, or is apart.

    In each row of rooms, a pipe goes through an opening in each wall, but for every third, which lacks it.
    """
    planted = {}
    for i, j, k in np.ndindex(*bays, floors):
        room, at = f"{k}.{j}.{i}", np.array([6 * i, 4 * j, 3 * k])
        structure.block("IfcSlab", f"Slab {room}", at, np.add(at, (6, 4, 0.25)))
        structure.block("IfcSpace", f"Room {room}", np.add(at, (0, 0, 0.25)), np.add(at, (6, 4, 3)))
        structure.block("IfcColumn", f"Column {room}", np.add(at, (0, 0, 0.25)), np.add(at, (0.4, 0.4, 3)))
        structure.block("IfcBeam", f"Beam {room}", np.add(at, (0.4, 0, 2.6)), np.add(at, (6, 0.3, 3)))
        structure.block("IfcWall", f"Front {room}", np.add(at, (0.4, 0, 0.25)), np.add(at, (6, 0.2, 2.6)))
        wall = structure.block("IfcWall", f"Wall {room}", np.add(at, (0, 0.4, 0.25)), np.add(at, (0.2, 4, 3)))
        services.pipe(f"Pipe {room}", np.add(at, (-1, 2, 2.5)), np.add(at, (5, 2, 2.5)), 0.075)
        services.pipe(f"Riser {room}", np.add(at, (3, 2, 0.25)), np.add(at, (3, 2, 2.4)), 0.03)
        services.block("IfcDuctSegment", f"Duct {room}", np.add(at, (1, 3, 2.7)), np.add(at, (5, 3.5, 3)))
        if (i + j + k) % 3:
            ends = np.add(at, (-0.1, 2, 2.5)), np.add(at, (0.3, 2, 2.5))
            structure.void(wall, structure.pipe(f"Hole {room}", *ends, 0.075, "IfcOpeningElement"))
        else:
            planted[f"Wall {room}", f"Pipe {room}"] = 0.15
    return planted
