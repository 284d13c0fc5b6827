"""Splits a part into its shells: the sets of triangles that hang together by their corners."""

from dataclasses import replace

import numpy as np

from ... import BoxTree, Mesh, bounds_of
from ..._arguments import Indices
from ..formats.assembly import Geometry, Part


def shells_of(part: Part, threads: int) -> list[Part]:
    """In the order of their first triangles. The wall of a cavity stays with the shell around it."""
    vertices, faces = part.geometry.vertices, part.geometry.faces
    shell_of = _components(np.unique(vertices + 0.0, axis=0, return_inverse=True)[1].ravel()[faces])
    if shell_of.any():
        shell_of = _containers(part.geometry, shell_of, threads)[shell_of]
    return [
        replace(part, name=f"{part.name} {number}", geometry=Geometry.of_used(vertices, faces[members]))
        for number, members in enumerate(_members(shell_of), start=1)
    ]


def _members(labels: Indices) -> list[Indices]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _components(corners: Indices) -> Indices:
    """For each face, from 0 on. Each round hangs every root below the lowest root that it shares a face with."""
    roots = np.arange(corners.max() + 1)
    while np.ptp(labels := roots[corners], axis=1).any():
        np.minimum.at(roots, labels.ravel(), labels.min(axis=1).repeat(3))
        while ((above := roots[roots]) != roots).any():
            roots = above
    _, firsts, numbers = np.unique(labels[:, 0], return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(firsts))[numbers])


def _containers(geometry: Geometry, shell_of: Indices, threads: int) -> Indices:
    """For each shell: itself, or if it faces inward once mended, the smallest whose box holds it."""
    corners, members = geometry.vertices[geometry.faces], _members(shell_of)
    boxes = np.array([bounds_of(corners[own].reshape(-1, 3)) for own in members])
    signs = Mesh(geometry.vertices, geometry.faces, threads=threads).mended_orientation()
    with np.errstate(all="ignore"):
        volumes = np.bincount(shell_of, signs * np.linalg.det(corners - boxes.mean(axis=1)[shell_of, np.newaxis]))
    containers, tree = np.arange(len(boxes)), BoxTree(boxes, threads=threads)
    for cavity in np.flatnonzero(volumes < 0).tolist():
        near = tree.find(tree[cavity])
        holds = (boxes[near, 0] <= boxes[cavity, 0]) & (boxes[near, 1] >= boxes[cavity, 1])
        if len(around := near[holds.all(axis=1) & (volumes[near] > -volumes[cavity])]):
            containers[cavity] = around[volumes[around].argmin()]
    return containers
