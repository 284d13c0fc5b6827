"""Where rays hit."""

from argparse import Namespace

import numpy as np

from ..._arguments import Reals
from ..errors import UsageError, counted
from ..formats.tables.layout import RAY_COLUMNS
from ..formats.tables.reader import read_table
from ..names import NameColumn, Names
from ..progress import Progress
from ..report import Listing
from .common import Columns, read

_RAYS_AT_ONCE = 1 << 16


def run(options: Namespace) -> Listing:
    rays, ray_names = _rays(options)
    with Progress(3) as progress:
        model = read(options.file, options, progress)
        progress.step("building")
        target = model.target(options.threads)
        cast = target.all_hits if options.all else target.first_hits
        found = []
        for part in progress.slices("casting", len(rays), _RAYS_AT_ONCE):
            hits = cast(rays[part, :3], rays[part, 3:], options.t_min, options.t_max)
            found.append(hits._replace(ray=hits.ray + part.start))
    ray, index, t, point, normal = (np.concatenate(column) for column in zip(*found, strict=True))
    columns: Columns = {
        "ray": ray if options.rays else None,
        "ray_name": None if ray_names is None else NameColumn(ray_names, ray),
        "index": index,
        "name": model.names_of(index),
        "t": t,
        "point": point,
        "normal": normal,
    }
    return Listing("hits", f"{counted(len(ray), 'hit')} by {counted(len(rays), 'ray')}", columns)


def _rays(options: Namespace) -> tuple[Reals, Names | None]:
    if options.t_min > options.t_max:
        raise UsageError(f"--t-min {options.t_min} is above --t-max {options.t_max}")
    if options.rays and not (options.origin or options.direction):
        table = read_table(options.rays, options.decimal, RAY_COLUMNS)
        return table.numbers, table.names
    if options.origin and options.direction and not options.rays:
        return np.array([options.origin + options.direction]), None
    raise UsageError("pass either --origin and --direction, or --rays")
