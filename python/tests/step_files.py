"""Writes STEP assemblies of prisms, in AP214."""

from pathlib import Path

import numpy as np


class Step:
    """Lengths are in millimeters, or in meters."""

    def __init__(self, prefix=".MILLI."):
        self._lines = []
        units = [
            self._add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({prefix},.METRE.))"),
            self._add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"),
            self._add("(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT())"),
        ]
        self._space = self._add(
            f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({','.join(units)}))"
            "REPRESENTATION_CONTEXT('',''))"
        )
        self._application = self._add("APPLICATION_CONTEXT('automotive design')")
        self._origin = self._axes((0, 0, 0))
        self._whole = self._product("assembly", "SHAPE_REPRESENTATION", [])

    def block(self, name, x, y, height, bore=None):
        """Centred on the z axis, from z = 0, with a round hole of that radius."""
        corners = [(-x / 2, -y / 2), (x / 2, -y / 2), (x / 2, y / 2), (-x / 2, y / 2)]
        low, high = ([self._vertex((*c, z)) for c in corners] for z in (0, height))
        lows, highs = ([self._line(ring[i], ring[(i + 1) % 4]) for i in range(4)] for ring in (low, high))
        posts = [self._line(*ends) for ends in zip(low, high, strict=True)]
        faces = [
            self._face(
                self._plane((*corners[i], 0), (*normal, 0), (0, 0, 1)),
                [[(lows[i], 1), (posts[(i + 1) % 4], 1), (highs[i], 0), (posts[i], 0)]],
            )
            for i, normal in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)])
        ]
        bottom, top = [[(edge, 0) for edge in lows[::-1]]], [[(edge, 1) for edge in highs]]
        if bore:
            wall, below, above = self._tube(bore, height, outward=False)
            faces, bottom, top = [*faces, wall], [*bottom, [(below, 1)]], [*top, [(above, 0)]]
        return self._solid(name, faces, bottom, top, height)

    def rod(self, name, radius, height):
        wall, below, above = self._tube(radius, height, outward=True)
        return self._solid(name, [wall], [[(below, 0)]], [[(above, 1)]], height)

    def broken(self, name):
        """A solid whose shell has no face."""
        shell = self._add("CLOSED_SHELL('',())")
        return self._product(
            name, "ADVANCED_BREP_SHAPE_REPRESENTATION", [self._add(f"MANIFOLD_SOLID_BREP('',{shell})")]
        )

    def place(self, product, at, x_axis=(1, 0, 0)):
        use = self._add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('{len(self._lines)}','','',{self._whole[0]},{product[0]},$)")
        move = self._add(f"ITEM_DEFINED_TRANSFORMATION('','',{self._origin},{self._axes(at, (0, 0, 1), x_axis)})")
        relation = self._add(
            f"(REPRESENTATION_RELATIONSHIP('','',{product[1]},{self._whole[1]})"
            f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})SHAPE_REPRESENTATION_RELATIONSHIP())"
        )
        shape = self._add(f"PRODUCT_DEFINITION_SHAPE('','',{use})")
        self._add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})")

    def write(self, path):
        head = (
            "FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
        )
        data = "".join(self._lines)
        Path(path).write_text(f"ISO-10303-21;\nHEADER;\n{head}\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n")

    def _add(self, entity):
        self._lines.append(f"#{len(self._lines) + 1}={entity};\n")
        return f"#{len(self._lines)}"

    def _triple(self, kind, numbers):
        return self._add(f"{kind}('',({','.join(f'{float(x):.12f}' for x in numbers)}))")

    def _axes(self, at, z=(0, 0, 1), x=(1, 0, 0)):
        parts = self._triple("CARTESIAN_POINT", at), self._triple("DIRECTION", z), self._triple("DIRECTION", x)
        return self._add(f"AXIS2_PLACEMENT_3D('',{','.join(parts)})")

    def _plane(self, *axes):
        return self._add(f"PLANE('',{self._axes(*axes)})")

    def _vertex(self, at):
        return self._add(f"VERTEX_POINT('',{self._triple('CARTESIAN_POINT', at)})"), np.array(at, float)

    def _line(self, start, end):
        way = self._add(f"VECTOR('',{self._triple('DIRECTION', end[1] - start[1])},1.)")
        line = self._add(f"LINE('',{self._triple('CARTESIAN_POINT', start[1])},{way})")
        return self._add(f"EDGE_CURVE('',{start[0]},{end[0]},{line},.T.)")

    def _face(self, surface, loops, outward=True):
        bounds = []
        for loop in loops:
            edges = [self._add(f"ORIENTED_EDGE('',*,*,{edge},.{'FT'[way]}.)") for edge, way in loop]
            ring = self._add(f"EDGE_LOOP('',({','.join(edges)}))")
            bounds.append(self._add(f"FACE_BOUND('',{ring},.T.)"))
        return self._add(f"ADVANCED_FACE('',({','.join(bounds)}),{surface},.{'FT'[outward]}.)")

    def _tube(self, radius, height, outward):
        ends = [self._vertex((radius, 0, z)) for z in (0, height)]
        circles = [self._add(f"CIRCLE('',{self._axes((0, 0, z))},{float(radius)})") for z in (0, height)]
        below, above = (self._add(f"EDGE_CURVE('',{v},{v},{c},.T.)") for (v, _), c in zip(ends, circles, strict=True))
        seam = self._line(*ends)
        surface = self._add(f"CYLINDRICAL_SURFACE('',{self._origin},{float(radius)})")
        loop = [(below, outward), (seam, 1), (above, not outward), (seam, 0)]
        return self._face(surface, [loop], outward), below, above

    def _solid(self, name, walls, bottom, top, height):
        lids = self._face(self._plane((0, 0, 0), (0, 0, -1)), bottom), self._face(self._plane((0, 0, height)), top)
        shell = self._add(f"CLOSED_SHELL('',({','.join([*walls, *lids])}))")
        return self._product(
            name, "ADVANCED_BREP_SHAPE_REPRESENTATION", [self._add(f"MANIFOLD_SOLID_BREP('',{shell})")]
        )

    def _product(self, name, kind, items):
        context = self._add(f"PRODUCT_CONTEXT('',{self._application},'mechanical')")
        product = self._add(f"PRODUCT('{name}','{name}','',({context}))")
        version = self._add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = self._add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{self._application},'design')")
        definition = self._add(f"PRODUCT_DEFINITION('design','',{version},{stage})")
        shape = self._add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        representation = self._add(f"{kind}('',({','.join([self._origin, *items])}),{self._space})")
        self._add(f"SHAPE_DEFINITION_REPRESENTATION({shape},{representation})")
        return definition, representation
