"""Whether a triangle meets a plane or a sphere, exactly. The library tests boxes, which pick the candidates."""

from fractions import Fraction

from .. import Box, Plane, Side, Sphere, classify, intersects

Point = list[Fraction]


def meets_plane(corners: list[list[float]], plane: Plane) -> bool:
    sides = {classify(Box(corner, corner), plane) for corner in corners}
    return sides not in ({Side.negative}, {Side.positive})


def meets_sphere(corners: list[list[float]], sphere: Sphere) -> bool:
    if any(intersects(Box(corner, corner), sphere) for corner in corners):
        return True
    a, b, c = ([Fraction(x) - Fraction(o) for x, o in zip(p, sphere.center, strict=True)] for p in corners)
    reach = Fraction(sphere.radius) ** 2
    edges = ((a, b), (b, c), (c, a))
    normal = _cross(_minus(b, a), _minus(c, a))
    if any(normal) and all(_dot(_cross(p, q), normal) >= 0 for p, q in edges):  # the centre is over the face
        return _dot(normal, a) ** 2 <= reach * _dot(normal, normal)
    return any(_edge_passes_within(p, q, reach) for p, q in edges)


def _edge_passes_within(p: Point, q: Point, reach: Fraction) -> bool:
    """True if the point nearest to the origin lies between the ends, at a squared distance of at most `reach`."""
    along, moment = _minus(q, p), _cross(p, q)
    return _dot(p, along) < 0 < _dot(q, along) and _dot(moment, moment) <= reach * _dot(along, along)


def _minus(p: Point, q: Point) -> Point:
    return [p[i] - q[i] for i in range(3)]


def _dot(p: Point, q: Point) -> Fraction:
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]


def _cross(p: Point, q: Point) -> Point:
    return [p[i - 2] * q[i - 1] - p[i - 1] * q[i - 2] for i in range(3)]
