"""Writes some points of a cloud, with every digit."""

import io
from typing import BinaryIO

import numpy as np

from ..._arguments import Indices, Reals
from ..model import Model
from ..report import Column, write_csv, write_rows
from .cube_files import write_ply

LAS_SUFFIXES = (".las", ".laz")
POINT_SUFFIXES = (".xyz", ".csv", ".npy", ".ply", *LAS_SUFFIXES)


def write_points(cloud: Model, indices: Indices, points: Reals, suffix: str, stream: BinaryIO) -> None:
    """LAS is written only from LAS, whose records are copied."""
    if suffix in LAS_SUFFIXES:
        from .las.copying import copy_points

        copy_points(cloud.source, indices, stream, compress=suffix == ".laz")
    elif suffix == ".npy":
        np.save(stream, points)
    elif suffix == ".ply":
        write_ply(points, None, stream)
    else:
        text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
        columns: dict[str, Column] = dict(zip("xyz", points.T, strict=True))
        if suffix == ".xyz":
            write_rows(columns, "%s %s %s\n", text)
        else:
            names = cloud.names_of(indices)
            write_csv(columns if names is None else {"name": names, **columns}, text)
        text.detach()
