"""Casts rays at boxes, a mesh or a scene alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .. import BoxTree, Mesh, Scene
from .._arguments import Bools, Indices, Reals
from .formats.assembly import Part


class RayHits(NamedTuple):
    """One row for each hit, by ray. Items have their numbers in the file."""

    ray: Indices
    item: Indices
    t: Reals
    point: Reals
    normal: Reals


@dataclass(frozen=True)
class Target:
    items: BoxTree | Mesh | Scene
    threads: int
    first_triangles: Indices | None = None  # of a scene's instances

    def first_hits(self, origins: Reals, directions: Reals, t_min: float = 0, t_max: float = math.inf) -> RayHits:
        hits = self.items.first_hits(origins, directions, t_min, t_max, threads=self.threads)
        return self._numbered(np.flatnonzero(hits.hit), hits[hits.hit])

    def all_hits(self, origins: Reals, directions: Reals, t_min: float, t_max: float) -> RayHits:
        hits, offsets = self.items.all_hits_each(origins, directions, t_min, t_max, threads=self.threads)
        return self._numbered(np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)), hits)

    def any_hits(self, origins: Reals, directions: Reals) -> Bools:
        return self.items.any_hits(origins, directions, threads=self.threads)

    def _numbered(self, rays: Indices, hits: Any) -> RayHits:
        items = hits.index if self.first_triangles is None else self.first_triangles[hits.instance] + hits.index
        return RayHits(rays, items, hits.t, hits.point, hits.normal)


def scene_of(parts: Iterable[Part], threads: int) -> Scene:
    """An instance for each part, in order. Those of one geometry share a mesh."""
    scene = Scene()
    mesh_of = cache(lambda geometry: Mesh(geometry.vertices, geometry.faces, threads=threads))
    for part in parts:
        scene.insert(mesh_of(part.geometry), part.matrix)
    return scene
