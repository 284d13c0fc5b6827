"""Draws a model by casting rays at it."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from .. import BoxTree, Mesh, bounds_of
from .._arguments import Reals
from .model import Model
from .progress import Progress

STEPS = 2

_SAMPLES = 2  # along each side of a pixel
_RAYS_AT_ONCE = 1 << 17
_CAMERA_DISTANCE = 4.0  # for a model within the unit ball
_MARGIN = 1.06
_SHADOW_GAP = 1e-4
_LEAST_RADIUS = 1e-3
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


class _Camera:
    """Looks from the direction `view` at corners about the origin, and frames them all."""

    def __init__(self, corners: Reals, view: Reals, up: Reals, width: int, height: int) -> None:
        self._back = _unit(view)
        sideways = np.cross(up, self._back)
        self._right = _unit(sideways) if sideways.any() else np.cross(np.roll(up, -1), self._back)
        self._up = np.cross(self._back, self._right)
        self._width, self._height = width, height
        self.eye = self._back * _CAMERA_DISTANCE
        self.light = _unit(0.6 * self._back + 0.7 * self._up - 0.45 * self._right)

        seen = corners @ np.column_stack([self._right, self._up]) / (_CAMERA_DISTANCE - corners @ self._back)[:, None]
        low, high = seen.min(axis=0), seen.max(axis=0)
        self._middle = (low + high) / 2
        self.pixel = _MARGIN * float(((high - low) / (width, height)).max()) or 1 / height

    def directions(self, rows: slice) -> Reals:
        y, x = np.mgrid[rows, : self._width].reshape(2, -1, 1)
        across = self._middle[0] + (x + 0.5 - self._width / 2) * self.pixel
        upward = self._middle[1] - (y + 0.5 - self._height / 2) * self.pixel
        return np.asarray(across * self._right + upward * self._up - self._back)


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    toward_camera: Reals
    up: Reals


def draw(model: Model, view: View, threads: int, progress: Progress, tints: Reals | None = None) -> Image.Image:
    """A shaded perspective view. Each box or part has its own colour, and points are small cubes.

    `tints` gives each item's colour instead. They are hardly shaded, so that a legend can be read against them.
    """
    progress.step("building")
    model = _within_unit_ball(model)
    boxes = model.boxes()
    target = model.mesh(threads) if model.kind == "triangles" else BoxTree(boxes, threads=threads)
    width, height = (side * _SAMPLES for side in view.size)
    camera = _Camera(_outline(model), view.toward_camera, view.up, width, height)

    pixels = np.empty((height, width, 3), np.uint8)
    for rows in progress.slices("rendering", height, max(1, _RAYS_AT_ONCE // width)):
        directions = camera.directions(rows)
        hits = target.first_hits(camera.eye, directions, threads=threads)
        index, point, normal = hits.index[hits.hit], hits.point[hits.hit], hits.normal[hits.hit]
        brightness = _brightness(target, camera, point, normal, threads)
        if model.kind in ("boxes", "parts"):
            near_face = np.abs(boxes[index] - point[:, None]).min(axis=1) < camera.pixel * _SAMPLES * _CAMERA_DISTANCE
            brightness[near_face.sum(axis=1) >= 2] *= 0.6
        colors = np.full(directions.shape, _BACKGROUND)
        if tints is None:
            colors[hits.hit] = _PALETTE[model.groups(index) % len(_PALETTE)] * brightness[:, None]
        else:
            colors[hits.hit] = tints[index] * (0.8 + 0.2 * brightness[:, None])
        pixels[rows] = (colors.clip(0, 1) * 255).round().reshape(-1, width, 3)
    return Image.fromarray(pixels).reduce(_SAMPLES)


def _brightness(target: Mesh | BoxTree, camera: _Camera, point: Reals, normal: Reals, threads: int) -> Reals:
    facing = np.einsum("ij,ij->i", normal, _unit(camera.eye - point))
    normal = normal * np.sign(facing)[:, None]
    shadowed = target.any_hits(point + _SHADOW_GAP * normal, camera.light, threads=threads)
    return np.asarray(0.34 + 0.3 * np.abs(facing) + 0.48 * (normal @ camera.light).clip(0) * ~shadowed)


def _within_unit_ball(model: Model) -> Model:
    """Moves and scales the model, so that no size or place troubles the camera. Endless boxes are cut short."""
    finite = np.where(np.isfinite(model.corners), model.corners, np.nan).reshape(-1, 3)
    low, high = np.nan_to_num(np.fmin.reduce(finite)), np.nan_to_num(np.fmax.reduce(finite))
    half_edge = float((high / 2 - low / 2).max()) or 1.0
    corners = (model.corners - (low / 2 + high / 2)) / half_edge / 2
    if model.kind == "points":
        radius = min(0.02, 0.6 / math.sqrt(len(model)))
        corners = np.concatenate([corners - radius, corners + radius], axis=1)
    elif model.kind != "triangles":
        corners = corners.clip(-0.55, 0.55)
        is_thin = (corners[:, 1] - corners[:, 0] < 2 * _LEAST_RADIUS).sum(axis=1) >= 2  # no ray would hit it
        corners[is_thin] += [[-_LEAST_RADIUS], [_LEAST_RADIUS]]
    return replace(model, corners=corners)


def _outline(model: Model) -> Reals:
    """Points that the picture must hold."""
    points = model.corners.reshape(-1, 3)
    if model.kind in ("triangles", "points"):
        return np.asarray(points[np.isfinite(points).all(axis=1)])
    return bounds_of(points).corners()


def _unit(vectors: Reals) -> Reals:
    scaled = vectors / np.abs(vectors).max(axis=-1, keepdims=True)
    return np.asarray(scaled / np.linalg.norm(scaled, axis=-1, keepdims=True))
