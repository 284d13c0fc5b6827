"""A picture, and its depths."""

from argparse import Namespace

import numpy as np

from ..outputs import written_together
from ..progress import Progress
from ..render import picture
from ..render.camera import view_of
from ..report import Facts
from .common import output_suffix, read


def run(options: Namespace) -> Facts:
    output_suffix(options.output, (".png",), options.file)
    if options.depth:
        output_suffix(options.depth, (".npy",), options.file)
    outputs, view = [path for path in (options.output, options.depth) if path], view_of(options)
    with written_together(outputs) as streams, Progress(picture.STEPS + len(outputs)) as progress:
        stage = picture.Stage(read(options.file, options, progress), view, options.threads, progress)
        stage.draw().reduce(picture.SAMPLES).save(streams[0], format="PNG")
        if options.depth:
            np.save(streams[1], stage.depth())
    depth = {"depth": str(options.depth), **stage.rays()} if options.depth else {}
    return Facts({"output": str(options.output), "width": view.size[0], "height": view.size[1], **depth})
