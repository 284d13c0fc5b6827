"""Draws a model by casting rays at it."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ... import Mesh, bounds_of
from ..._arguments import Indices, Reals
from ..formats.assembly import Assembly
from ..model import Boxes, Model, Triangles
from ..progress import Progress
from ..targets import RayHits, Target
from .camera import DISTANCE, Camera, View, unit

STEPS = 2  # to build a Stage, and to draw it once
SAMPLES = 2  # along each side of a pixel
LEGEND_HEIGHT = 52

_RAYS_AT_ONCE = 1 << 17
_SHADOW_GAP = 1e-4
_LEAST_RADIUS = 1e-3
_LEAST_EDGE = 1e-300  # whose inverse is finite
_BACKGROUND = (0.98, 0.98, 0.97)
_PALETTE = np.array(
    [
        (0.42, 0.62, 0.86),
        (0.95, 0.62, 0.32),
        (0.48, 0.76, 0.52),
        (0.88, 0.45, 0.45),
        (0.68, 0.57, 0.85),
        (0.93, 0.81, 0.38),
        (0.42, 0.78, 0.78),
    ]
)
_HEIGHT_RAMP = np.array([(0.2, 0.25, 0.7), (0.15, 0.6, 0.75), (0.35, 0.75, 0.35), (0.95, 0.8, 0.2), (0.85, 0.25, 0.15)])
_BOX_CORNERS = np.array(list(product((0, 1), repeat=3)))

Paint = Callable[[Indices], Reals]  # gives the colours of items


def on_ramp(shares: Reals, ramp: Reals) -> Reals:
    """The colours from 0 to 1 along evenly spaced ones."""
    return np.column_stack([np.interp(shares, np.linspace(0, 1, len(ramp)), channel) for channel in ramp.T])


def above_legend(view: View) -> View:
    return replace(view, size=(view.size[0], max(1, view.size[1] - LEGEND_HEIGHT)))


def with_room_for_legend(picture: Image.Image) -> Image.Image:
    image = Image.new("RGB", (picture.width, picture.height + LEGEND_HEIGHT), "white")
    image.paste(picture)
    return image


class Stage:
    """A model before a camera. It is moved and scaled into the unit ball, so that no size or place troubles that."""

    def __init__(self, model: Model, view: View, threads: int, progress: Progress) -> None:
        progress.step("building")
        self._view, self._threads, self._progress = view, threads, progress
        low, high = _finite_bounds(model)
        self._center, self._half_edge = low / 2 + high / 2, max(float((high / 2 - low / 2).max()) or 1.0, _LEAST_EDGE)
        self._model = self._staged(model)
        self._target = self._model.target(threads)
        self._camera = Camera(_outline(self._model, self._target), view)

    def draw(self, paint: Paint | None = None, shading: float = 1.0) -> Image.Image:
        """A perspective view, SAMPLES times as large. Points are small cubes.

        Without `paint`, each box or part has its own colour, and the points of one cloud that of their height.
        """
        paint = paint or self._own_paint()
        width, height = (side * SAMPLES for side in self._view.size)
        pixels = np.empty((height, width, 3), np.uint8)
        for rows, hits in self._cast(SAMPLES, "rendering"):
            colors = np.full(((rows.stop - rows.start) * width, 3), _BACKGROUND)
            colors[hits.ray] = paint(hits.item) * (1 - shading + shading * self._brightness(hits)[:, np.newaxis])
            pixels[rows] = _bytes_of(colors).reshape(-1, width, 3)
        return Image.fromarray(pixels)

    def with_parts_showing(self, image: Image.Image, parts: Indices, colors: Reals, opacity: float) -> Image.Image:
        """An image of `draw`, in which these parts show through the others. `colors` has a row for every part."""
        self._progress.step("building")
        whole = self._model.triangles()
        alone = copy(self)
        alone._model = replace(whole, assembly=Assembly([whole.assembly.parts[part] for part in parts.tolist()]))
        alone._target = alone._model.target(self._threads)
        behind = alone.draw(lambda items: colors[parts[alone._model.groups(items)]])
        is_shown = (np.asarray(behind) != _bytes_of(np.array(_BACKGROUND))).any(axis=2)
        return Image.composite(Image.blend(behind, image, opacity), image, Image.fromarray(is_shown))

    def depth(self) -> Reals:
        """Along the line of sight to what each pixel's centre shows, in the file's units; inf for nothing."""
        depths = np.full(self._view.size[::-1], np.inf)
        for rows, hits in self._cast(1, "measuring"):
            with np.errstate(over="ignore"):
                depths[rows].flat[hits.ray] = hits.t * self._half_edge * 2
        return depths

    def rays(self) -> dict[str, tuple[float, ...]]:
        """Pixel (row, column) shows eye + depth * (first_ray + row * row_step + column * column_step)."""
        column_step, row_step = self._camera.pixel_steps()
        with np.errstate(over="ignore"):
            eye = self._center + self._camera.eye * self._half_edge * 2
        first_ray = self._camera.directions(np.array([0.5, 0.5]))
        vectors = {"eye": eye, "first_ray": first_ray, "row_step": row_step, "column_step": column_step}
        return {key: tuple(vector.tolist()) for key, vector in vectors.items()}

    def places(self, points: Reals) -> Reals:
        """Where `draw` shows points of the file."""
        return self._camera.places(self._within_unit_ball(points)) * SAMPLES

    def _cast(self, samples: int, label: str) -> Iterator[tuple[slice, RayHits]]:
        width, height = (side * samples for side in self._view.size)
        for rows in self._progress.slices(label, height, max(1, _RAYS_AT_ONCE // width)):
            places = (np.mgrid[rows, :width].reshape(2, -1)[::-1].T + 0.5) / samples
            yield rows, self._target.first_hits(self._camera.eye, self._camera.directions(places))

    def _brightness(self, hits: RayHits) -> Reals:
        camera = self._camera
        facing = np.einsum("ij,ij->i", hits.normal, unit(camera.eye - hits.point))
        normal = hits.normal * np.sign(facing)[:, np.newaxis]
        shadowed = self._target.any_hits(hits.point + _SHADOW_GAP * normal, camera.light)
        brightness = 0.34 + 0.3 * np.abs(facing) + 0.48 * (normal @ camera.light).clip(0) * ~shadowed
        if isinstance(self._model, Boxes) and self._model.kind != "points":
            to_faces = np.abs(self._model.corners[hits.item] - hits.point[:, np.newaxis]).min(axis=1)
            brightness[(to_faces < camera.pixel * DISTANCE).sum(axis=1) >= 2] *= 0.6
        return np.asarray(brightness)

    def _own_paint(self) -> Paint:
        model = self._model
        if not (isinstance(model, Boxes) and model.kind == "points") or model.has_parts():
            return lambda items: _PALETTE[model.groups(items) % len(_PALETTE)]
        heights = model.corners[:, 0] @ self._view.up
        low, high = np.nanpercentile(heights, (1, 99))  # a few stray points must not wash the others out
        return lambda items: on_ramp((heights[items] - low) / (high - low or 1), _HEIGHT_RAMP)

    def _within_unit_ball(self, points: Reals) -> Reals:
        return np.asarray((points - self._center) / self._half_edge / 2)

    def _staged(self, model: Model) -> Model:
        """Endless boxes are cut short."""
        if isinstance(model, Triangles):
            matrix = np.eye(4)
            matrix[:3] = np.column_stack([np.eye(3), -self._center]) / self._half_edge / 2
            return replace(model, assembly=model.assembly.moved(matrix))
        corners = self._within_unit_ball(model.boxes())
        if model.kind == "points":
            radius = min(0.02, 0.6 / math.sqrt(len(model)))
            corners += [[-radius], [radius]]
        else:
            corners = corners.clip(-0.55, 0.55)
            is_thin = (corners[:, 1] - corners[:, 0] < 2 * _LEAST_RADIUS).sum(axis=1) >= 2  # no ray would hit it
            corners[is_thin] += [[-_LEAST_RADIUS], [_LEAST_RADIUS]]
        assert isinstance(model, Boxes)
        return replace(model, corners=corners)


def _bytes_of(colors: Reals) -> NDArray[np.uint8]:
    return np.asarray((colors.clip(0, 1) * 255).round(), np.uint8)


def _finite_bounds(model: Model) -> Reals:
    if (box := model.bounds()).is_bounded():
        return np.array(box)
    corners = model.boxes().reshape(-1, 3)
    finite = np.where(np.isfinite(corners), corners, np.nan)
    return np.nan_to_num([np.fmin.reduce(finite), np.fmax.reduce(finite)])


def _outline(model: Model, target: Target) -> Reals:
    """Points that the picture must hold."""
    if isinstance(target.items, Mesh):
        points = target.items.vertices
    elif isinstance(model, Triangles):
        points = model.assembly.boxes[:, _BOX_CORNERS, range(3)].reshape(-1, 3)
    elif model.kind == "points":
        points = model.boxes().reshape(-1, 3)
    else:
        points = bounds_of(model.boxes()).corners()
    return np.asarray(points[np.isfinite(points).all(axis=1)])
