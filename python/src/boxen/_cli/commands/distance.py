"""How far points are from a mesh."""

from argparse import Namespace

import numpy as np

from ..errors import CommandError, counted, warn
from ..frame_report import Framed
from ..progress import Progress
from ..reading import read_points
from ..render import deviation, picture
from ..render.camera import view_of
from ..report import Facts, Listing
from .common import Columns, optional_output, read, source_of

_LEGIBLE_SHADING = 0.2  # leaves colours near enough to those of a legend


def run(options: Namespace) -> Framed:
    output, view = optional_output(options.picture, (".png",), options.file, options.points), view_of(options)
    with output as stream, Progress(4 + (picture.STEPS if stream else 0)) as progress:
        model = read(options.file, options, progress)
        progress.step("reading")
        cloud = read_points(source_of(options.points, options), options.decimal, model.frame)
        progress.step("building")
        mesh = model.triangles().mesh(options.threads)
        progress.step("measuring")
        points = cloud.corners[:, 0]
        nearest = mesh.signed_nearest(points, options.rule, threads=options.threads)
        distances = nearest.distance
        (index,) = np.isfinite(distances).nonzero()
        if len(index) == 0:
            raise CommandError(f"{cloud.path}: no point has a finite distance to {model.path}")
        summary = deviation.summary_of(distances[index])
        if stream:
            limit = deviation.color_limit(summary)
            stage = picture.Stage(cloud, picture.above_legend(view), options.threads, progress)
            image = stage.draw(lambda items: deviation.colors_of(distances[items], limit), _LEGIBLE_SHADING)
            deviation.with_legend(image.reduce(picture.SAMPLES), limit).save(stream, format="PNG")
    if left_out := cloud.count() - len(index):
        warn(cloud.path, f"left out {counted(left_out, 'point')} with no finite distance")
    if options.summary:
        return Framed(Facts({"points": len(index), **summary}), [model, cloud])
    columns: Columns = {
        "point": index,
        "point_name": cloud.names_of(index),
        "distance": distances[index],
        "nearest": nearest.point[index],
        "triangle": nearest.index[index],
        "name": model.names_of(nearest.index[index]),
    }
    inside = f"{np.count_nonzero(distances < 0)} of {counted(len(index), 'point')} inside"
    return Framed(Listing("points", inside, columns, Facts(summary)), [model, cloud])
