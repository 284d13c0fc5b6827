"""A close view of each clash: its two parts as tinted glass, red where they overlap, and a ring around the place."""

import io
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from ... import Scene
from ..._arguments import Reals
from ..progress import Progress
from ..render.camera import View, axes_of, unit
from ..workers import worker_count
from .findings import Findings

WIDTH, HEIGHT = 288, 192
_COLORS = np.array([(70, 135, 225), (245, 175, 50), (225, 35, 35)], np.float32)  # of a, b and both
_BACKGROUND = (250, 250, 247)
_SHADES = 8
_CLEARNESS = 0.4  # of the nearer part
_RING = 11
_CUT = 3  # in radii: what is nearer to the camera than this is cut away
_LIGHT = unit(np.array([-0.35, -0.8, 1]))
_AT_ONCE = 64


@dataclass(frozen=True)
class Snapshot:
    """A parallel view of a ball around the centre, from the side `back`."""

    center: Reals
    radius: float
    back: Reals
    up: Reals
    png: bytes


def snapshots_of(found: Findings, view: View, threads: int, progress: Progress) -> dict[int, Snapshot]:
    """For the rows that need action."""
    rows, camera, snapshots = found.for_action().tolist(), _Camera(found, view), dict[int, Snapshot]()
    with ThreadPoolExecutor(worker_count(threads)) as pool:
        for some in progress.slices("drawing", len(rows), _AT_ONCE):
            snapshots.update(zip(rows[some], pool.map(camera.snapshot, rows[some]), strict=True))
    return snapshots


class _Camera:
    """A pixel is a place in a palette: the shade of a, that of b, and which of them is in front or if they overlap."""

    def __init__(self, found: Findings, view: View) -> None:
        self._found, self._view = found, view
        places = np.mgrid[:HEIGHT, :WIDTH].reshape(2, -1)[::-1].T + 0.5
        self._origins = np.column_stack([(places - (WIDTH / 2, HEIGHT / 2)) / (HEIGHT / 2), np.full(len(places), _CUT)])
        self._palette = _palette()

    def snapshot(self, row: int) -> Snapshot:
        clash, center = self._found.clashes[row], self._found.places[row]
        parts = int(clash.a), int(clash.b)
        sizes = [math.hypot(*self._found.scene.bounds(part).size()) for part in parts]
        near = max(4 * float(clash.depth), min(sizes) / 4)
        radius = max(min(min(sizes) * 0.6, near), 2 * float(clash.distance), 1e-300)
        axes = self._axes_for(parts[int(sizes[1] > sizes[0])])
        scenes = [self._staged(part, center, axes / radius) for part in parts]
        hits = [scene.first_hits(self._origins, (0, 0, -1)) for scene in scenes]
        a, b = (np.where(own.hit, 1 + self._shades(own.normal), 0) for own in hits)
        order = (hits[1].t < hits[0].t).astype(np.uint8)
        for front in (0, 1):
            (both,) = np.nonzero(hits[0].hit & hits[1].hit & (order == front))
            order[both[scenes[front].contains(hits[1 - front].point[both] - (0, 0, 1e-6))]] = 2
        pixels = ((order * (_SHADES + 1) + a) * (_SHADES + 1) + b).astype(np.uint8)
        image = Image.fromarray(pixels.reshape(HEIGHT, WIDTH))
        image.putpalette(self._palette)
        ring = (WIDTH / 2 - _RING, HEIGHT / 2 - _RING, WIDTH / 2 + _RING, HEIGHT / 2 + _RING)
        ImageDraw.Draw(image).ellipse(ring, outline=len(self._palette) // 3 - 1, width=2)
        image.save(png := io.BytesIO(), "PNG")
        return Snapshot(center, radius, axes[2], -axes[1], png.getvalue())

    def _axes_for(self, part: int) -> Reals:
        """Right, down and back. The view turns with the part about the upward axis, so that it shows three sides."""
        up, columns = self._view.up, self._found.parts[part].matrix[:3, :3].T
        east, north = np.roll(up, 1), np.roll(up, 2)
        level = max(columns, key=lambda column: math.hypot(column @ east, column @ north))
        angle = (math.atan2(level @ north, level @ east) + math.pi / 4) % (math.pi / 2) - math.pi / 4
        way = self._view.toward_camera
        back = unit(way + math.sin(angle) * np.cross(up, way) + (1 - math.cos(angle)) * (up * (up @ way) - way))
        return np.vstack([axes_of(replace(self._view, toward_camera=back)), back])

    def _staged(self, part: int, center: Reals, axes: Reals) -> Scene:
        """In the camera's coordinates."""
        matrix = self._found.parts[part].matrix.copy()
        matrix[:3, 3] -= center
        matrix[:3] = axes @ matrix[:3]
        scene = Scene()
        scene.insert(self._found.scene.mesh(part), matrix)
        return scene

    def _shades(self, normals: Reals) -> Reals:
        lit = np.nan_to_num(normals @ _LIGHT * np.sign(normals[:, 2])).clip(0, 0.999)
        return np.asarray(np.floor(lit * _SHADES))


def _palette() -> list[int]:
    """Black comes last."""
    shades = np.linspace(0.55, 1.05, _SHADES)[:, np.newaxis]
    a, b, both = (np.vstack([_BACKGROUND, shades * color]) for color in _COLORS)
    a, b = np.broadcast_arrays(a[:, np.newaxis], b)
    colors = np.array([a + _CLEARNESS * (b - a), b + _CLEARNESS * (a - b), (both[:, np.newaxis] + both) / 2])
    return [*colors.clip(0, 255).astype(int).ravel().tolist(), 0, 0, 0]
