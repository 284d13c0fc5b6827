"""The items whose boxes touch or overlap."""

from argparse import Namespace

from ... import BoxTree
from ..errors import counted
from ..frame_report import Framed
from ..progress import Progress
from ..report import Listing
from .common import Columns, read_all


def run(options: Namespace) -> Listing | Framed:
    paths = [path for path in (options.file, options.other) if path]
    with Progress(len(paths) + 2) as progress:
        models = read_all(paths, options, progress)
        progress.step("building")
        trees = [BoxTree(model.boxes(), threads=options.threads) for model in models]
        progress.step("pairing")
        a, b = trees[0].pairs(trees[1] if options.other else None, threads=options.threads).T
    columns: Columns = {"index_a": a, "index_b": b, "name_a": models[0].names_of(a), "name_b": models[-1].names_of(b)}
    items = " and ".join(f"{model.count()} {model.kind}" for model in models)
    summary = f"{counted(len(a), 'pair')} of boxes that touch or overlap, among {items}"
    listing = Listing("pairs", summary, columns)
    return Framed(listing, models) if options.other else listing
