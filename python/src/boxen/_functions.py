"""One shape against another. Every yes or no is exact."""

import math
from typing import overload

from numpy.typing import ArrayLike

from . import _native
from ._arguments import natural, triple
from ._box import Box, BoxLike, box_numbers, box_or_point
from ._convex import Convex, native_convex
from ._mat4 import Mat4
from ._mesh import Mesh
from ._oriented_box import OrientedBox
from ._results import Contact, Containment, Hit, Interval, Side, TriangleHit
from ._shapes import Frustum, Line, Plane, Sphere, Triangle, native_line
from ._value import BOX_KIND, NativeShape, Shape, native_shape, numbers_of
from ._vec3 import Vec3, vec3


def is_valid(shape: Shape | Convex | Mat4 | ArrayLike) -> bool:
    """False for a shape that meets nothing: one with a NaN, a stray infinity, a negative radius or an empty range."""
    if isinstance(shape, Mat4):
        return all(map(math.isfinite, shape._numbers))
    return shape._native.is_valid() if isinstance(shape, Convex) else _native.is_valid(native_shape(shape))


def intersects(box: Shape | Convex | Mesh | ArrayLike, shape: Shape | Convex | Mesh | ArrayLike) -> bool:
    """True if they share a point. It takes any two bounded shapes, a Convex and the surface of a Mesh included.

    A Box also takes any other shape, a Triangle any but an Interior, and an OrientedBox a Ray.
    """
    if isinstance(box, Mesh):
        return box.intersects(shape)
    if isinstance(shape, Mesh):
        return shape.intersects(box)
    if isinstance(box, Convex):
        return _meets_convex(box, shape, "shape")
    if isinstance(shape, Convex):
        return _meets_convex(shape, box, "box")
    return _native.intersects(native_shape(box, "box"), native_shape(shape))


def intersects_xy(a: BoxLike, b: BoxLike) -> bool:
    """True if the boxes' shadows on the xy plane share a point."""
    return _native.intersects_xy(box_numbers(a, "a"), box_numbers(b, "b"))


def intersects_centered(half_size: ArrayLike, plane: Plane) -> bool:
    """True if the plane meets the box from -half_size to half_size."""
    corner = vec3(triple(half_size, "half_size"))
    return _native.side((*-corner, *corner), numbers_of(plane, "plane", Plane)) == Side.crossing.value


def interiors_intersect(a: BoxLike, b: BoxLike) -> bool:
    """True if the boxes overlap by more than touching: resting contact is no collision, but a flat wall blocks."""
    return _native.interiors_intersect(box_numbers(a, "a"), box_numbers(b, "b"))


def may_intersect(box: BoxLike, shape: Sphere | Frustum) -> bool:
    """The usual cheap test, which is never False where `intersects` is True."""
    if isinstance(shape, Frustum):
        return classify(box, shape) is not Containment.outside
    return _native.may_intersect_sphere(box_numbers(box, "box"), numbers_of(shape, "shape", Sphere, Frustum))


def contains(box: BoxLike | OrientedBox, other: BoxLike) -> bool:
    """True if the point, or every point of the other box, is in the box or on it. An OrientedBox takes only points."""
    return _native.contains(_shape_or_box(box, "box"), native_shape(other))


def iou(a: BoxLike | OrientedBox, b: BoxLike | OrientedBox) -> float:
    """The common volume of two boxes, or of two oriented boxes, over their joint volume; 0 if that is 0 or infinite."""
    return _native.iou(_shape_or_box(a, "a"), _shape_or_box(b, "b"))


def intersection(a: BoxLike, b: BoxLike) -> Box:
    """The points in both boxes."""
    return Box._of(_native.intersection(box_numbers(a, "a"), box_numbers(b, "b")))


def closest_point(box: BoxLike | Triangle, point: ArrayLike) -> Vec3:
    """The point of the box, or of a Triangle, that is nearest. Raises ValueError if there is none."""
    if isinstance(box, Triangle):
        return vec3(_native.triangle_closest_point(box._numbers, triple(point, "point")))
    return vec3(_native.closest_point(box_numbers(box, "box"), triple(point, "point")))


def distance(box: Shape | ArrayLike, other: Shape | ArrayLike) -> float:
    """The least distance to a point, Box, OrientedBox or Capsule; inf if either is not valid.

    From an OrientedBox it takes all but a Capsule, and from a Triangle a point.
    """
    return _native.distance(_shape_or_box(box, "box"), native_shape(other, "other"))


def distance_squared(box: BoxLike, other: BoxLike) -> float:
    """The square of `distance`."""
    return _native.distance_squared(box_numbers(box, "box"), box_or_point(other, "other"))


@overload
def classify(box: BoxLike, shape: Plane) -> Side: ...
@overload
def classify(box: BoxLike, shape: Frustum) -> Containment: ...
def classify(box: BoxLike, shape: Plane | Frustum) -> Side | Containment:
    """The Side of a plane that the box is on, or its Containment in a frustum."""
    values = numbers_of(shape, "shape", Plane, Frustum)
    if isinstance(shape, Plane):
        return Side(_native.side(box_numbers(box, "box"), values))
    return Containment(_native.containment(box_numbers(box, "box"), values))


def clip(box: BoxLike, line: Line) -> Interval | None:
    """The range of t in which the ray or segment is in the box."""
    return Interval._one_in(_native.clip(box_numbers(box, "box"), native_line(line)))


def entrance(box: BoxLike | OrientedBox, line: Line) -> Hit | None:
    """The first point of the ray or segment in the solid box. From inside, that is its start, with a zero normal."""
    if isinstance(box, OrientedBox):
        return Hit._one_in(_native.oriented_entrance(box._numbers, native_line(line)))
    return Hit._one_in(_native.entrance(box_numbers(box, "box"), native_line(line)))


@overload
def surface_hit(box: Triangle, line: Line) -> TriangleHit | None: ...
@overload
def surface_hit(box: BoxLike, line: Line) -> Hit | None: ...
def surface_hit(box: BoxLike | Triangle, line: Line) -> Hit | TriangleHit | None:
    """The first point of the ray or segment on one of a box's six faces, also from inside; or its hit on a Triangle."""
    if isinstance(box, Triangle):
        return TriangleHit._one_in(_native.triangle_hit(box._numbers, native_line(line)))
    return Hit._one_in(_native.surface_hit(box_numbers(box, "box"), native_line(line)))


def sweep(moving: BoxLike, displacement: ArrayLike, obstacle: BoxLike) -> Contact | None:
    """The first contact, if the interiors would overlap on the way. Resting, sliding and leaving are free."""
    way = triple(displacement, "displacement")
    return Contact._one_in(_native.sweep(box_numbers(moving, "moving"), way, box_numbers(obstacle, "obstacle")))


def to_string(box: BoxLike, decimals: int | None = None) -> str:
    """The box as "[(min), (max)]" or "[empty]", by default with the shortest digits that read back the same."""
    if decimals is None:
        return _native.to_string(box_numbers(box, "box"))
    return _native.to_fixed_string(box_numbers(box, "box"), min(natural(decimals, "decimals"), 1 << 30))


def _meets_convex(convex: Convex, other: Shape | Convex | ArrayLike, name: str) -> bool:
    if not isinstance(other, Convex) and (shape := native_shape(other, name))[0] == BOX_KIND:
        return convex._native.meets_box(shape[1])  # which may be unbounded
    return convex._native.meets(native_convex(other, name))


def _shape_or_box(value: Shape | ArrayLike, name: str) -> NativeShape:
    return native_shape(value) if isinstance(value, Shape) else (BOX_KIND, box_numbers(value, name))
