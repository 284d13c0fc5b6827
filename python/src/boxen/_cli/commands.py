"""One function for each subcommand. Each finishes its work before anything is printed."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

import numpy as np

from .. import Box, BoxTree, Capsule, OrientedBox, Plane, Sphere, Triangle, voxelize
from .._arguments import Reals
from .._value import Shape
from . import clashes, deviation, faults, marks, picture
from .camera import View
from .csv_layout import RAY_COLUMNS
from .errors import CommandError, UsageError, counted, warn
from .files import Source
from .frame_report import Framed
from .frames import UNSTATED, Frame
from .model import Model, Triangles
from .names import NameColumn, Names
from .outputs import written_together, written_whole
from .point_files import LAS_SUFFIXES, POINT_SUFFIXES, write_points
from .progress import Progress
from .reading import read_model, read_points
from .report import Column, Facts, Listing
from .tables import read_table
from .voxel_files import VOXEL_SUFFIXES, write_voxels

_RAYS_AT_ONCE = 1 << 16
_Y_UP_SUFFIXES = (".obj", ".ply", ".off", ".gltf", ".glb")
_LEGIBLE_SHADING = 0.2  # leaves colours near enough to those of a legend

Columns = dict[str, Column | None]


def run_bounds(options: Namespace) -> Facts:
    with Progress(1) as progress:
        progress.step("reading")
        model = _model(options.file, options, UNSTATED)
        box = model.bounds()
    center = box.center() if box.is_bounded() else (None, None, None)
    facts = {"min": box.min, "max": box.max, "size": box.size(), "center": center, model.kind: model.count()}
    return Facts({**facts, **model.frame.facts()})


def run_raycast(options: Namespace) -> Listing:
    rays, ray_names = _rays(options)
    with Progress(3) as progress:
        model = _read(options.file, options, progress)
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


def run_find(options: Namespace) -> Facts | Listing:
    word, shape = _query(options)
    output = _output(options.output, POINT_SUFFIXES, options.file)
    suffix = options.output.suffix.lower() if options.output else ""
    if suffix in LAS_SUFFIXES and options.file.suffix.lower() not in LAS_SUFFIXES:
        raise UsageError(f"{options.output}: LAS and LAZ are written only from LAS and LAZ")
    with output as stream, Progress(3 if stream else 2) as progress:
        model = _read(options.file, options, progress)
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


def run_pairs(options: Namespace) -> Listing | Framed:
    paths = [path for path in (options.file, options.other) if path]
    with Progress(len(paths) + 2) as progress:
        models = _read_all(paths, options, progress)
        progress.step("building")
        trees = [BoxTree(model.boxes(), threads=options.threads) for model in models]
        progress.step("pairing")
        a, b = trees[0].pairs(trees[1] if options.other else None, threads=options.threads).T
    columns: Columns = {"index_a": a, "index_b": b, "name_a": models[0].names_of(a), "name_b": models[-1].names_of(b)}
    items = " and ".join(f"{model.count()} {model.kind}" for model in models)
    summary = f"{counted(len(a), 'pair')} of boxes that touch or overlap, among {items}"
    listing = Listing("pairs", summary, columns)
    return Framed(listing, models) if options.other else listing


def run_clash(options: Namespace) -> Framed:
    paths = [path for path in (options.file, options.other) if path]
    output, view = _output(options.picture, (".png",), *paths), picture.above_legend(_view(options))
    with output as stream, Progress(len(paths) + 1 + (clashes.PICTURE_STEPS if stream else 0)) as progress:
        models = [model.triangles() for model in _read_all(paths, options, progress)]
        files = [model.assembly for model in models]
        progress.step("comparing")
        found, open_parts = clashes.find_clashes(files, options.clearance, options.threads)
        if stream:
            clashes.draw_clashes(models, found, view, options.threads, progress).save(stream, format="PNG")
    b = found.b - (len(files[0].parts) if options.other else 0)
    kinds = clashes.kind_numbers(found)
    columns: Columns = {
        "index_a": found.a,
        "index_b": b,
        "name_a": NameColumn(files[0].names(), found.a),
        "name_b": NameColumn(files[-1].names(), b),
        "kind": NameColumn(list(clashes.KINDS), kinds),
        "depth": found.depth,
        "distance": found.distance,
        "point": found.point_a,
    }
    counts = dict(zip(clashes.KINDS, np.bincount(kinds, minlength=len(clashes.KINDS)).tolist(), strict=True))
    parts = " and ".join(counted(len(file.parts), "part") for file in files)
    summary = f"{counted(len(b), 'clash', 'clashes')} among {parts}"
    return Framed(Listing("clashes", summary, columns, Facts({**counts, "open_parts": open_parts})), models)


def run_check(options: Namespace) -> Facts | Listing:
    output, view = _output(options.picture, (".png",), options.file), picture.above_legend(_view(options))
    with output as stream, Progress(2 + (picture.STEPS if stream else 0)) as progress:
        model = _read(options.file, options, progress).triangles()
        progress.step("checking")
        found = faults.find_faults(model.assembly, options.threads, by_parts=options.each_part)
        if stream:
            stage = picture.Stage(model, view, options.threads, progress)
            image = stage.draw(lambda items: np.array(marks.GREY))
            marks.marked(image, stage, faults.marks_of(found)).save(stream, format="PNG")
    summary = faults.summary_of(found)
    if options.summary:
        return Facts({"triangles": len(model), **summary})
    count = sum(len(kind.parts) for kind in found)
    columns = faults.columns_of(found, model.assembly.names() if options.each_part else None)
    return Listing("faults", f"{counted(count, 'fault')} in {counted(len(model), 'triangle')}", columns, Facts(summary))


def run_distance(options: Namespace) -> Framed:
    output, view = _output(options.picture, (".png",), options.file, options.points), _view(options)
    with output as stream, Progress(4 + (picture.STEPS if stream else 0)) as progress:
        model = _read(options.file, options, progress)
        progress.step("reading")
        cloud = read_points(_source(options.points, options), options.decimal, model.frame)
        progress.step("building")
        mesh = model.triangles().mesh(options.threads)
        progress.step("measuring")
        points = cloud.corners[:, 0]
        nearest = mesh.nearest(points, threads=options.threads)
        is_inside = mesh.contains(points, options.rule, threads=options.threads)
        distances = np.where(is_inside, 0 - nearest.distance, nearest.distance)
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


def run_voxelize(options: Namespace) -> Facts:
    suffix = _output_suffix(options.output, VOXEL_SUFFIXES, options.file)
    solid, rule = options.solid or options.rule is not None, options.rule or "even_odd"
    with written_whole(options.output) as stream, Progress(4) as progress:
        model = _read(options.file, options, progress)
        progress.step("building")
        mesh = model.triangles().mesh(options.threads)
        progress.step("voxelizing")
        if solid and rule == "even_odd" and not mesh.is_closed():
            raise CommandError(
                f"{model.path}: the mesh is not closed, so it has no inside by the rule even_odd; "
                "pass --rule winding or --rule enclosed, or leave out --solid"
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


def run_render(options: Namespace) -> Facts:
    _output_suffix(options.output, (".png",), options.file)
    if options.depth:
        _output_suffix(options.depth, (".npy",), options.file)
    outputs, view = [path for path in (options.output, options.depth) if path], _view(options)
    with written_together(outputs) as streams, Progress(picture.STEPS + len(outputs)) as progress:
        stage = picture.Stage(_read(options.file, options, progress), view, options.threads, progress)
        stage.draw().reduce(picture.SAMPLES).save(streams[0], format="PNG")
        if options.depth:
            np.save(streams[1], stage.depth())
    depth = {"depth": str(options.depth), **stage.rays()} if options.depth else {}
    return Facts({"output": str(options.output), "width": view.size[0], "height": view.size[1], **depth})


def _source(path: Path, options: Namespace) -> Source:
    return Source(path, options.assets, options.threads)


def _model(path: Path, options: Namespace, into: Frame) -> Model:
    source = _source(path, options)
    return read_model(source, options.decimal, into, by_parts=options.parts, as_points=options.as_points)


def _read_all(paths: Sequence[Path], options: Namespace, progress: Progress) -> list[Model]:
    """In the unit and up axis of the first."""
    first = _read(paths[0], options, progress)
    return [first, *(_read(path, options, progress, first.frame) for path in paths[1:])]


def _read(path: Path, options: Namespace, progress: Progress, into: Frame = UNSTATED) -> Model:
    progress.step("reading")
    model = _model(path, options, into)
    if isinstance(model, Triangles) and (count := sum(g.loose_count() for g in model.assembly.geometries)):
        warn(path, f"only its triangles count, not the {counted(count, 'vertex', 'vertices')} of its lines and points")
    return model


def _view(options: Namespace) -> View:
    axis = "xyz".index(options.up or ("y" if options.file.suffix.lower() in _Y_UP_SUFFIXES else "z"))
    direction = np.array(options.view or np.roll((0.55, 0.45, 1.0) if axis == 1 else (-1.0, 0.7, 0.6), axis - 1))
    if not direction.any():
        raise UsageError("--view must not be 0 0 0")
    return View(options.size, direction, np.eye(3)[axis])


def _output_suffix(output: Path, allowed: tuple[str, ...], *inputs: Path) -> str:
    if output.suffix.lower() not in allowed:
        raise UsageError(f"{output}: the output's name must end in {' or '.join(allowed)}")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise UsageError(f"{output}: the output would replace the input")
    return output.suffix.lower()


def _output(output: Path | None, allowed: tuple[str, ...], *inputs: Path) -> AbstractContextManager[BinaryIO | None]:
    """For one that is optional."""
    if output is None:
        return nullcontext()
    _output_suffix(output, allowed, *inputs)
    return written_whole(output)


def _rays(options: Namespace) -> tuple[Reals, Names | None]:
    if options.t_min > options.t_max:
        raise UsageError(f"--t-min {options.t_min} is above --t-max {options.t_max}")
    if options.rays and not (options.origin or options.direction):
        table = read_table(options.rays, options.decimal, RAY_COLUMNS)
        return table.numbers, table.names
    if options.origin and options.direction and not options.rays:
        return np.array([options.origin + options.direction]), None
    raise UsageError("pass either --origin and --direction, or --rays")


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
