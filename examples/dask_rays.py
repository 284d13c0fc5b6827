"""Spreads rays over Dask workers: a depth map of a hilly terrain, cast in strips.

Usage: python dask_rays.py [SCHEDULER_ADDRESS]. Without an address it starts a local cluster.
"""

import sys

import numpy as np
from distributed import Client

import boxen


def terrain(side: int) -> boxen.Mesh:
    """A height field over the unit square."""
    x, y = np.meshgrid(*[np.linspace(0, 1, side)] * 2, indexing="ij")
    vertices = np.column_stack([x.ravel(), y.ravel(), 0.1 * (np.sin(9 * x) * np.cos(7 * y)).ravel()])
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return boxen.Mesh(vertices, (corner + np.array([0, side, side + 1, 0, side + 1, 1])).reshape(-1, 3))


def depths(origins: np.ndarray, mesh: boxen.Mesh) -> np.ndarray:
    """Runs on a worker. Only t travels back."""
    return mesh.first_hits(origins, (0, 0, -1)).t


def spread_depths(client: Client, mesh: boxen.Mesh, origins: np.ndarray, strips: int = 8) -> np.ndarray:
    # The mesh travels once to each worker, as vertices and faces, and builds its tree there.
    shared_mesh = client.scatter(mesh, broadcast=True)
    parts = client.scatter(np.array_split(origins, strips))
    return np.concatenate(client.gather(client.map(depths, parts, mesh=shared_mesh)))


def main() -> None:
    mesh = terrain(200)
    x, y = np.meshgrid(*[np.linspace(0, 1, 500)] * 2)
    origins = np.column_stack([x.ravel(), y.ravel(), np.ones(x.size)])
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(sys.argv[1]) if len(sys.argv) > 1 else Client(**local) as client:
        t = spread_depths(client, mesh, origins)
    print(f"{np.isfinite(t).sum()} of {len(t)} rays hit, at depths from {t.min():.2f} to {t.max():.2f}")
    print("The same as on one machine:", np.array_equal(t, depths(origins, mesh)))


if __name__ == "__main__":
    main()
