"""Inputs that several tests share."""

from itertools import product

import numpy as np

# The points with |x| + |y| + |z| <= 4.
OCTAHEDRON_VERTICES = np.vstack([4 * np.eye(3), -4 * np.eye(3)])
OCTAHEDRON_FACES = np.array(
    [(x, y, z) if (x + y + z) % 2 else (x, z, y) for x, y, z in product((0, 3), (1, 4), (2, 5))]
)
OCTAHEDRON = OCTAHEDRON_VERTICES[OCTAHEDRON_FACES]


def lattice_boxes(random, count):
    """Boxes on whole numbers, so that many touch and some are flat."""
    low = random.integers(-5, 5, (count, 3))
    return np.hstack([low, low + random.integers(0, 4, (count, 3))]).astype(float)


def lattice_rays(random, count):
    """Directions are powers of two or zero, so every t is a short binary fraction."""
    return random.integers(-7, 8, (count, 3)).astype(float), random.choice([-2.0, -1, 0, 1, 2], (count, 3))
