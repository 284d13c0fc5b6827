"""Finds the clashes among the parts of one file, or between those of several, and shows them."""

from argparse import Namespace
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TextIO

from ..clashes import overview
from ..clashes.bcf import write_bcf
from ..clashes.findings import GRADES, Findings, find_clashes
from ..clashes.listing import ClashListing
from ..clashes.page import write_page
from ..clashes.shells import shells_of
from ..clashes.snapshots import snapshots_of
from ..errors import CheckFailed, counted, warn
from ..formats.assembly import Assembly
from ..frames import Frame
from ..model import Triangles
from ..outputs import written_together
from ..progress import Progress
from ..render import picture
from ..render.camera import view_of
from ..report import Style
from .common import output_suffix, read_all

_SUFFIXES = {"picture": (".png",), "report": (".html", ".htm"), "bcf": (".bcf", ".bcfzip")}


@dataclass(frozen=True)
class Judged:
    """Fails once all is printed."""

    findings: Findings
    fail_on: str | None

    def write(self, style: Style, out: TextIO) -> None:
        ClashListing(self.findings).write(style, out)
        if self.fail_on is None:
            return
        out.flush()
        if count := int((self.findings.grades <= GRADES.index(self.fail_on)).sum()):
            raise CheckFailed(f"{counted(count, 'clash', 'clashes')} of the kind {self.fail_on} or graver")
        if count := len(self.findings.failures()):
            raise CheckFailed(f"{counted(count, 'element')} could not be meshed, and may clash")


def run(options: Namespace) -> Judged:
    paths, view = [options.file, *options.others], view_of(options)
    outputs = {key: path for key in _SUFFIXES if (path := getattr(options, key))}
    for key, path in outputs.items():
        output_suffix(path, _SUFFIXES[key], *paths)
    has_snapshots = bool(options.report or options.bcf)
    steps = len(paths) + 1 + has_snapshots + (overview.STEPS if options.picture else 0)
    with written_together(list(outputs.values())) as opened, Progress(steps) as progress:
        streams = dict(zip(outputs, opened, strict=True))
        models = [_in_parts(model.triangles(), options) for model in read_all(paths, options, progress)]
        progress.step("comparing")
        found = find_clashes(models, options)
        if options.picture:
            image = overview.draw_clashes(models, found.clashes, picture.above_legend(view), options.threads, progress)
            image.save(streams["picture"], format="PNG")
        snapshots = snapshots_of(found, view, options.threads, progress) if has_snapshots else {}
        if options.report:
            write_page(found, snapshots, streams["report"])
        if options.bcf:
            frame = Frame(models[0].frame.unit, "y" if view.up[1] else "z")
            write_bcf(found, snapshots, frame.matrix_to(Frame(Fraction(1), "z")), streams["bcf"])
    return Judged(found, options.fail_on)


def _in_parts(model: Triangles, options: Namespace) -> Triangles:
    """Only parts clash, so a lone file that is one part has nothing to compare."""
    whole: Assembly = model.assembly
    if len(whole.parts) > 1 or (options.others and not options.shells):
        return model
    shells = shells_of(whole.parts[0], options.threads)
    if options.shells and len(shells) > 1:
        return replace(model, assembly=replace(whole, parts=shells, triangle_owners=None))
    if len(shells) > 1:
        warn(
            model.path, f"it is one part, so nothing in it can clash; pass --shells to compare its {len(shells)} shells"
        )
    return model
