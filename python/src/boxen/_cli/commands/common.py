"""What the subcommands share: reading their inputs, and checking their outputs."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ..errors import UsageError, counted, warn
from ..files import Source
from ..frames import UNSTATED, Frame
from ..model import Model, Triangles
from ..outputs import written_whole
from ..progress import Progress
from ..reading import read_model
from ..report import Column

Columns = dict[str, Column | None]


def source_of(path: Path, options: Namespace) -> Source:
    return Source(path, options.assets, options.threads)


def model_of(path: Path, options: Namespace, progress: Progress, into: Frame) -> Model:
    progress.step("reading")
    source = replace(source_of(path, options), tell_share=progress.tell_share)
    return read_model(source, options.decimal, into, by_parts=options.parts, as_points=options.as_points)


def read_all(paths: Sequence[Path], options: Namespace, progress: Progress) -> list[Model]:
    """In the unit and up axis of the first."""
    first = read(paths[0], options, progress)
    return [first, *(read(path, options, progress, first.frame) for path in paths[1:])]


def read(path: Path, options: Namespace, progress: Progress, into: Frame = UNSTATED) -> Model:
    model = model_of(path, options, progress, into)
    if isinstance(model, Triangles) and (count := sum(g.loose_count() for g in model.assembly.geometries)):
        warn(path, f"only its triangles count, not the {counted(count, 'vertex', 'vertices')} of its lines and points")
    return model


def output_suffix(output: Path, allowed: tuple[str, ...], *inputs: Path) -> str:
    if output.suffix.lower() not in allowed:
        raise UsageError(f"{output}: the output's name must end in {' or '.join(allowed)}")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise UsageError(f"{output}: the output would replace the input")
    return output.suffix.lower()


def optional_output(
    output: Path | None, allowed: tuple[str, ...], *inputs: Path
) -> AbstractContextManager[BinaryIO | None]:
    """For one that is optional."""
    if output is None:
        return nullcontext()
    output_suffix(output, allowed, *inputs)
    return written_whole(output)
