"""Finds the clashes among the parts of some files."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from functools import cache, cached_property

import numpy as np

from ... import Clashes, Mesh, Scene
from ..._arguments import Bools, Indices, Reals
from ..._native import clash_kinds
from ..errors import CommandError, counted, quoted
from ..formats.assembly import Part
from ..model import Triangles
from ..targets import scene_of
from .tolerance import default_tolerance

GRADES = ("duplicate", "overlap", "touch", "close")  # the gravest first


@dataclass(frozen=True)
class Findings:
    """The parts of all files are numbered in a row. The clashes come deepest first, and then nearest first."""

    models: Sequence[Triangles]
    scene: Scene
    clashes: Clashes
    tolerance: float
    clearance: float

    @cached_property
    def parts(self) -> list[Part]:
        return [part for model in self.models for part in model.assembly.parts]

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        """The name, class, guid and file of each part."""
        return {
            "name": [part.name for part in self.parts],
            "class": [part.category for part in self.parts],
            "guid": [part.guid for part in self.parts],
            "file": [str(model.path) for model in self.models for _ in model.assembly.parts],
        }

    @cached_property
    def numbers(self) -> Indices:
        """Of each part in its own file."""
        return np.concatenate([np.arange(len(model.assembly.parts)) for model in self.models])

    @cached_property
    def grades(self) -> Indices:
        """Of each clash, its place in GRADES."""
        return np.where(self.clashes.duplicate, 0, 1 + kind_numbers(self.clashes))

    @cached_property
    def places(self) -> Reals:
        return self.clashes.point_a / 2 + self.clashes.point_b / 2

    def for_action(self) -> Indices:
        """All but the touches."""
        return np.flatnonzero(self.clashes.kind != "touch")

    def failures(self) -> list[str]:
        return [f"{model.path}: {failure}" for model in self.models for failure in model.assembly.failures]

    def totals(self) -> dict[str, float]:
        """The duplicates are among the overlaps."""
        counts = np.bincount(kind_numbers(self.clashes), minlength=len(clash_kinds)).tolist()
        meshes = [self.scene.mesh(part) for part in np.union1d(self.clashes.a, self.clashes.b).tolist()]
        return {
            **dict(zip(clash_kinds, counts, strict=True)),
            "duplicate": int(self.clashes.duplicate.sum()),
            "open_parts": sum(map(cache(_is_open), meshes)),
            "not_meshed": len(self.failures()),
            "tolerance": self.tolerance,
        }

    def headline(self) -> str:
        counts = [len(model.assembly.parts) for model in self.models]
        parts = " and ".join(counted(count, "part") for count in (counts if len(counts) < 3 else [sum(counts)]))
        return f"{counted(len(self.clashes), 'clash', 'clashes')} among {parts}"


def find_clashes(models: Sequence[Triangles], options: Namespace) -> Findings:
    files = [model.assembly for model in models]
    parts = [part for file in files for part in file.parts]
    tolerance = default_tolerance(files) if options.tolerance is None else options.tolerance
    is_kept = ~_matching(parts, options.skip, "") if options.skip else np.ones(len(parts), bool)
    a, b = (
        is_kept & _matching(parts, given, flag) if given else is_kept
        for given, flag in ((options.side_a, "--a"), (options.side_b, "--b"))
    )
    scene = scene_of(parts, options.threads)
    file_of = np.repeat(np.arange(len(files)), [len(file.parts) for file in files])
    sets = [(a, b)]
    if len(files) > 1 and not options.within:
        # A pair that could stand either way round has the earlier file first.
        cuts = [(file_of == file, file_of > file) for file in range(len(files) - 1)]
        sets = [(a & own, b & later) for own, later in cuts]
        sets += [(a & ~b & later, b & own) for own, later in cuts] + [
            (a & b & later, b & ~a & own) for own, later in cuts
        ]
    runs = [scene.clashes(options.clearance, tolerance=tolerance, a=x, b=y, threads=options.threads) for x, y in sets]
    found = Clashes(*(np.concatenate([getattr(run, field.name) for run in runs]) for field in fields(Clashes)))
    order = np.lexsort((found.b, found.a, found.distance, -found.depth, kind_numbers(found)))
    return Findings(models, scene, found[order], tolerance, options.clearance)


def kind_numbers(clashes: Clashes) -> Indices:
    """Their places in clash_kinds."""
    return np.asarray((clashes.kind[:, np.newaxis] == np.array(clash_kinds)).argmax(axis=1))


def _matching(parts: Sequence[Part], patterns: Sequence[str], flag: str) -> Bools:
    """By name, class or GUID. With a flag, one must match: a mistyped filter would pass for a model without clashes."""
    folded = [pattern.casefold() for pattern in patterns]
    fits = cache(lambda text: any(text.casefold() == p or fnmatchcase(text.casefold(), p) for p in folded))
    found = np.array([part.guid in patterns or fits(part.name) or any(map(fits, part.classes)) for part in parts])
    if flag and not found.any():
        known = list(dict.fromkeys(part.category or quoted(part.name) for part in parts))
        raise CommandError(f"{flag} matches no part's name or class; there are {', '.join(known[:12])}")
    return found


def _is_open(mesh: Mesh) -> bool:
    """True if it has a hole or is a mere sheet, even once it is mended."""
    return bool(len(mesh.spanned_edges())) or not mesh.mended_orientation().any()
