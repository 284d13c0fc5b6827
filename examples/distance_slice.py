"""Makes signed-distance samples of a mesh, as for training a model, and draws a slice of the field.

Usage: python distance_slice.py [MESH]. It writes samples.npz and slice.png, and needs boxen[cli].
"""

import sys

import numpy as np
import trimesh
from PIL import Image

import boxen

if len(sys.argv) > 1:
    source = trimesh.load_mesh(sys.argv[1])
else:  # a ring and a bar that overlap
    source = trimesh.creation.torus(1, 0.3) + trimesh.creation.box((3, 0.4, 0.4))
mesh = boxen.Mesh(source.vertices, source.faces, "float32")
box = mesh.bounds().expanded(mesh.bounds().mean_size() / 5)

# Half of the samples lie anywhere, and half near the surface.
random = np.random.default_rng(0)
anywhere = random.uniform(box.min, box.max, (50_000, 3))
near = mesh.nearest(anywhere).point + random.normal(0, box.mean_size() / 200, anywhere.shape)
points = np.vstack([anywhere, near]).astype(np.float32)
distances = mesh.signed_distance(points, threads=0)
np.savez("samples.npz", points=points, distances=distances)
print(f"{np.mean(distances[:50_000] < 0):.0%} of the box is inside")

# Points in the shape of an image give distances in that shape.
pixel = max(box.size().x, box.size().y) / 600
x, y = np.meshgrid(np.arange(box.min.x, box.max.x, pixel), np.arange(box.max.y, box.min.y, -pixel))
field = mesh.signed_distance(np.dstack([x, y, np.full_like(x, box.center().z)]), threads=0) / pixel
bands = (0.85 + 0.15 * np.cos(field / 2)) * np.clip(np.abs(field) / 1.5, 0, 1)
colors = np.where(field[..., None] < 0, (90, 160, 240), (250, 190, 110)) * bands[..., None]
Image.fromarray(colors.astype(np.uint8)).save("slice.png")
