"""The items that meet a shape."""

from argparse import Namespace

import numpy as np

from ... import Box, Capsule, OrientedBox, Plane, Sphere, Triangle
from ..._value import Shape
from ..errors import CommandError, UsageError
from ..formats.point_files import LAS_SUFFIXES, POINT_SUFFIXES, write_points
from ..progress import Progress
from ..report import Facts, Listing
from .common import Columns, optional_output, read


def run(options: Namespace) -> Facts | Listing:
    word, shape = _query(options)
    output = optional_output(options.output, POINT_SUFFIXES, options.file)
    suffix = options.output.suffix.lower() if options.output else ""
    if suffix in LAS_SUFFIXES and options.file.suffix.lower() not in LAS_SUFFIXES:
        raise UsageError(f"{options.output}: LAS and LAZ are written only from LAS and LAZ")
    with output as stream, Progress(3 if stream else 2) as progress:
        model = read(options.file, options, progress)
        if stream and model.kind != "points":
            raise CommandError(f"{model.path}: it holds {model.kind}, but -o writes points")
        progress.step("searching")
        index, boxes = model.find(shape, options.threads)
        if stream:
            progress.step("writing")
            write_points(model, index, boxes[:, 0], suffix, stream)
            return Facts({"output": str(options.output), "found": len(index), "points": model.count()})
    columns: Columns = {"index": index, "name": model.names_of(index), "min": boxes[:, 0], "max": boxes[:, 1]}
    return Listing("found", f"the {word} meets {len(index)} of {model.count()} {model.kind}", columns)


def _query(options: Namespace) -> tuple[str, Shape]:
    if options.box:
        box = Box(options.box[:3], options.box[3:])
        if box.is_empty():
            raise UsageError(
                "--box is empty: it takes the min x, y and z, then the max, and no min may be above its max"
            )
        return "box", box
    if options.sphere:
        if options.sphere[3] < 0:
            raise UsageError("the radius of --sphere must not be negative")
        return "sphere", Sphere(options.sphere[:3], options.sphere[3])
    if options.capsule:
        if options.capsule[6] < 0:
            raise UsageError("the radius of --capsule must not be negative")
        return "capsule", Capsule(options.capsule[:3], options.capsule[3:6], options.capsule[6])
    if options.oriented_box:
        return "oriented box", OrientedBox(options.oriented_box[:3], np.reshape(options.oriented_box[3:], (3, 3)))
    if options.triangle:
        return "triangle", Triangle(*np.reshape(options.triangle, (3, 3)))
    if options.plane:
        if not any(options.plane[:3]):
            raise UsageError("the normal of --plane must not be 0 0 0")
        return "plane", Plane(options.plane[:3], options.plane[3])
    return "point", Box.from_point(options.point)
