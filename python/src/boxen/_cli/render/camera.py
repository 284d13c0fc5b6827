"""A pinhole camera that frames a model within the unit ball."""

from argparse import Namespace
from dataclasses import dataclass

import numpy as np

from ..._arguments import Reals
from ..errors import UsageError

DISTANCE = 4.0
_MARGIN = 1.06
_Y_UP_SUFFIXES = (".obj", ".ply", ".off", ".gltf", ".glb")


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    toward_camera: Reals
    up: Reals


def view_of(options: Namespace) -> View:
    axis = "xyz".index(options.up or ("y" if options.file.suffix.lower() in _Y_UP_SUFFIXES else "z"))
    direction = np.array(options.view or np.roll((0.55, 0.45, 1.0) if axis == 1 else (-1.0, 0.7, 0.6), axis - 1))
    if not direction.any():
        raise UsageError("--view must not be 0 0 0")
    return View(options.size, direction, np.eye(3)[axis])


def axes_of(view: View) -> Reals:
    """The unit vectors to the right and down."""
    back = unit(view.toward_camera)
    sideways = np.cross(view.up, back)
    right = unit(sideways) if sideways.any() else np.cross(np.roll(view.up, -1), back)
    return np.array([right, np.cross(right, back)])


class Camera:
    """A place in the picture is in pixels, right and down from its top left corner."""

    def __init__(self, outline: Reals, view: View) -> None:
        self._back = unit(view.toward_camera)
        self._axes = axes_of(view)
        self.eye = self._back * DISTANCE
        self.light = unit(0.6 * self._back - (0.45, 0.7) @ self._axes)

        seen = self._on_screen(outline)
        low, high = seen.min(axis=0), seen.max(axis=0)
        self.pixel = _MARGIN * float(((high - low) / view.size).max()) or 1 / view.size[1]
        self._corner = (low + high - self.pixel * np.array(view.size)) / 2

    def directions(self, places: Reals) -> Reals:
        """Each is of length 1 along the line of sight."""
        return np.asarray((self._corner + places * self.pixel) @ self._axes - self._back)

    def places(self, points: Reals) -> Reals:
        return np.asarray((self._on_screen(points) - self._corner) / self.pixel)

    def pixel_steps(self) -> Reals:
        """What one pixel to the right, and one down, add to a direction."""
        return self.pixel * self._axes

    def _on_screen(self, points: Reals) -> Reals:
        return np.asarray(points @ self._axes.T / (DISTANCE - points @ self._back)[..., np.newaxis])


def unit(vectors: Reals) -> Reals:
    scaled = vectors / np.abs(vectors).max(axis=-1, keepdims=True)
    return np.asarray(scaled / np.linalg.norm(scaled, axis=-1, keepdims=True))
