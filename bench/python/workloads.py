"""The bunny, and seeded queries on it."""

import numpy as np
import trimesh

CAMERA_SIDE = 1024
QUERIES = 200_000
HOLES = 24


def as_soup(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each triangle is 1% smaller, so that no two share an edge."""
    corners = vertices[faces]
    shrunk = 0.99 * corners + 0.01 * corners.mean(axis=1, keepdims=True)
    return shrunk.reshape(-1, 3), np.arange(3 * len(shrunk)).reshape(-1, 3)


class Workloads:
    def __init__(self, path: str, dtype: str) -> None:
        random = np.random.default_rng(1)
        source = trimesh.load_mesh(path, process=False)
        low, high = source.bounds
        self.dtype = dtype
        self.vertices = np.array(source.vertices, dtype)
        self.faces = np.array(source.faces)
        triangles = self.vertices[self.faces]
        self.boxes = np.hstack([triangles.min(axis=1), triangles.max(axis=1)])

        self.points = random.uniform(low, high, (QUERIES, 3)).astype(dtype)
        self.cloud = random.uniform(low, high, (4_000_000, 3)).astype(dtype)
        self.query_boxes = self.boxes[random.integers(len(self.boxes), size=QUERIES)]
        self.centers = (self.query_boxes[:, :3] + self.query_boxes[:, 3:]) / 2
        self.radii = (self.query_boxes[:, 3:] - self.query_boxes[:, :3]).max(axis=1) / 2

        size = (high - low).max()
        eye = (low + high) / 2 + (0, 0, 2 * size)
        tiles = np.arange(CAMERA_SIDE**2).reshape(CAMERA_SIDE // 4, 4, -1, 4).transpose(0, 2, 1, 3).ravel()
        screen = (np.column_stack(np.divmod(tiles, CAMERA_SIDE)[::-1]) + 0.5) / CAMERA_SIDE - 0.5
        camera = np.column_stack([0.6 * screen, np.full(len(screen), -1.0)]).astype(dtype)
        self.rays = {
            "camera": (np.tile(eye, (len(camera), 1)).astype(dtype), camera),
            "rows": (np.tile(eye, (len(camera), 1)).astype(dtype), camera[np.argsort(tiles)]),
            "random": (self.points, random.normal(size=(QUERIES, 3)).astype(dtype)),
        }

        reach = np.linalg.norm(high - low) / 100 / np.sqrt(3)
        near = random.choice(self.vertices, QUERIES) + random.uniform(-reach, reach, (QUERIES, 3))
        self.near_points = near.astype(dtype)
        centers = triangles.mean(axis=1)
        gaps = np.linalg.norm(centers[:, None] - random.choice(centers, HOLES), axis=-1).min(axis=1)
        self.holed_faces = self.faces[gaps > 0.045 * size]
