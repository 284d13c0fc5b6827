"""Exact and fast 3D queries on boxes, meshes and scenes: rays, distances, clashes and voxels.

Every yes or no is what real arithmetic gives on the numbers as stored. Shapes are closed, so touching counts.
"""

from . import _native
from ._arguments import DtypeError
from ._bodies import Bodies
from ._bounds import bounding_sphere, bounds_of, bounds_of_indexed, transformed
from ._box import Box, Interior
from ._containers import BoxArray, BoxTree
from ._convex import Convex, separation, separation_each
from ._each import contains_each, distance_each, intersects_each, iou_each, iou_matrix, transformed_each
from ._functions import (
    classify,
    clip,
    closest_point,
    contains,
    distance,
    distance_squared,
    entrance,
    interiors_intersect,
    intersection,
    intersects,
    intersects_centered,
    intersects_xy,
    iou,
    is_valid,
    may_intersect,
    surface_hit,
    sweep,
    to_string,
)
from ._mat4 import Mat4
from ._mesh import Mesh, closest_points
from ._oriented_box import OrientedBox, oriented_boxes
from ._pairs import Found, HitLists, Neighbors, Samples
from ._results import (
    BodySeparations,
    BoxContact,
    BoxHit,
    Clashes,
    Contact,
    Containment,
    Gap,
    Hit,
    Hits,
    Interval,
    ItemHit,
    MeshContact,
    MeshHit,
    MeshHits,
    MeshPoints,
    SceneContact,
    SceneHit,
    SceneHits,
    ScenePoints,
    Separation,
    Separations,
    Side,
    Slide,
    TriangleHit,
)
from ._scene import Scene
from ._shapes import Capsule, Depth, Frustum, Plane, Ray, Segment, Sphere, Triangle
from ._vec3 import Vec3, cross, dot, length, normalized
from ._voxels import Grid, Voxels, voxelize

__version__: str = _native.version

__all__ = [
    "Bodies",
    "BodySeparations",
    "Box",
    "BoxArray",
    "BoxContact",
    "BoxHit",
    "BoxTree",
    "Capsule",
    "Clashes",
    "Contact",
    "Containment",
    "Convex",
    "Depth",
    "DtypeError",
    "Found",
    "Frustum",
    "Gap",
    "Grid",
    "Hit",
    "HitLists",
    "Hits",
    "Interior",
    "Interval",
    "ItemHit",
    "Mat4",
    "Mesh",
    "MeshContact",
    "MeshHit",
    "MeshHits",
    "MeshPoints",
    "Neighbors",
    "OrientedBox",
    "Plane",
    "Ray",
    "Samples",
    "Scene",
    "SceneContact",
    "SceneHit",
    "SceneHits",
    "ScenePoints",
    "Segment",
    "Separation",
    "Separations",
    "Side",
    "Slide",
    "Sphere",
    "Triangle",
    "TriangleHit",
    "Vec3",
    "Voxels",
    "bounding_sphere",
    "bounds_of",
    "bounds_of_indexed",
    "classify",
    "clip",
    "closest_point",
    "closest_points",
    "contains",
    "contains_each",
    "cross",
    "distance",
    "distance_each",
    "distance_squared",
    "dot",
    "entrance",
    "interiors_intersect",
    "intersection",
    "intersects",
    "intersects_centered",
    "intersects_each",
    "intersects_xy",
    "iou",
    "iou_each",
    "iou_matrix",
    "is_valid",
    "length",
    "may_intersect",
    "normalized",
    "oriented_boxes",
    "separation",
    "separation_each",
    "simd_target",
    "surface_hit",
    "sweep",
    "to_string",
    "transformed",
    "transformed_each",
    "voxelize",
]


def simd_target() -> str:
    """The instruction set in use, such as "AVX2". BOXEN_SIMD_TARGET in the environment caps it."""
    return _native.simd_target()
