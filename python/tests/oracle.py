"""Answers in rational arithmetic, by plain loops. Boxes are six finite numbers, min and then max."""

import math
from fractions import Fraction
from itertools import product

import numpy as np


def exact(values):
    return np.frompyfunc(Fraction, 1, 1)(np.asarray(values, np.float64))


def entry_t(box, origin, direction, t_min=0, t_max=math.inf):
    """Where the ray enters the box, or None."""
    for low, high, o, d in zip(exact(box[:3]), exact(box[3:]), exact(origin), exact(direction), strict=True):
        if d != 0:
            near, far = sorted([(low - o) / d, (high - o) / d])
            t_min, t_max = max(t_min, near), min(t_max, far)
        elif not low <= o <= high:
            return None
    return t_min if t_min <= t_max else None


def squared_distance(box, point):
    return sum(max(low - p, 0, p - high) ** 2 for low, high, p in zip(*exact([box[:3], box[3:], point]), strict=True))


def overlap(a, b):
    return all(a[i] <= b[i + 3] and b[i] <= a[i + 3] for i in range(3))


def corners(box):
    return exact(list(product(*zip(box[:3], box[3:], strict=True))))


def plane_values(points, normal, offset):
    return points @ exact(normal) + Fraction(offset)


def triangle_meets_box(triangle, box):
    """Clips the triangle by the six faces, and sees whether anything is left."""
    polygon = list(exact(triangle))
    for side, bound in enumerate(exact(box)):
        depth = [(p[side] - bound) if side < 3 else (bound - p[side - 3]) for p in polygon]
        kept = []
        for i, p in enumerate(polygon):
            if depth[i - 1] * depth[i] < 0:
                kept.append(p + (polygon[i - 1] - p) * (depth[i] / (depth[i] - depth[i - 1])))
            if depth[i] >= 0:
                kept.append(p)
        polygon = kept
    return bool(polygon)


def triangle_hit(triangle, origin, direction):
    """(t, u, v) by Cramer's rule, or None."""
    a, b, c = exact(triangle)
    back, offset = -exact(direction), exact(origin) - a
    determinant = _determinant(back, b - a, c - a)
    if determinant == 0:
        return None
    t = _determinant(offset, b - a, c - a) / determinant
    u = _determinant(back, offset, c - a) / determinant
    v = _determinant(back, b - a, offset) / determinant
    return (t, u, v) if min(t, u, v, 1 - u - v) >= 0 else None


def triangle_squared_distance(triangle, point):
    """The least of the minima over each edge and, by the normal equations, over the face."""
    a, b, c = exact(triangle) - exact(point)
    nearest = []
    for p, q in ((a, b), (b, c), (c, a)):
        share = min(max(-(p @ (q - p)) / ((q - p) @ (q - p) or 1), 0), 1)
        nearest.append(p + (q - p) * share)
    e, f = b - a, c - a
    if determinant := (e @ e) * (f @ f) - (e @ f) ** 2:
        u = ((e @ f) * (a @ f) - (f @ f) * (a @ e)) / determinant
        v = ((e @ f) * (a @ e) - (e @ e) * (a @ f)) / determinant
        if min(u, v, 1 - u - v) >= 0:
            nearest.append(a + e * u + f * v)
    return min(p @ p for p in nearest)


def _determinant(p, q, r):
    return sum(p[i] * (q[i - 2] * r[i - 1] - q[i - 1] * r[i - 2]) for i in range(3))
