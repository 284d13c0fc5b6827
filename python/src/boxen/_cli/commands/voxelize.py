"""The cells of a grid that a mesh fills."""

from argparse import Namespace

from ... import voxelize
from ..errors import CommandError
from ..formats.voxel_files import VOXEL_SUFFIXES, write_voxels
from ..outputs import written_whole
from ..progress import Progress
from ..report import Facts
from .common import output_suffix, read


def run(options: Namespace) -> Facts:
    suffix = output_suffix(options.output, VOXEL_SUFFIXES, options.file)
    solid, rule = options.solid or options.rule is not None, options.rule or "solid"
    with written_whole(options.output) as stream, Progress(4) as progress:
        model = read(options.file, options, progress)
        progress.step("building")
        mesh = model.triangles().mesh(options.threads)
        progress.step("voxelizing")
        if rule == "even_odd" and not mesh.is_closed():
            raise CommandError(
                f"{model.path}: the mesh is not closed, so it has no inside by the rule even_odd; "
                "pass --solid and no --rule, which spans its holes"
            )
        resolution = None if options.cell_size else options.resolution
        voxels = voxelize(
            mesh, resolution, cell_size=options.cell_size, solid=solid, rule=rule, threads=options.threads
        )
        progress.step("writing")
        write_voxels(voxels, model.frame, suffix, stream)
    grid = voxels.grid
    facts = {"cells": grid.counts(), "origin": grid.box().min, "cell_size": grid.cell_size(), "filled": voxels.count()}
    return Facts({"output": str(options.output), **facts})
