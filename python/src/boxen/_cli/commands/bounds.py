"""The smallest box around everything."""

from argparse import Namespace

from ..frames import UNSTATED
from ..progress import Progress
from ..report import Facts
from .common import model_of


def run(options: Namespace) -> Facts:
    with Progress(1) as progress:
        model = model_of(options.file, options, progress, UNSTATED)
        box = model.bounds()
    center = box.center() if box.is_bounded() else (None, None, None)
    facts = {"min": box.min, "max": box.max, "size": box.size(), "center": center, model.kind: model.count()}
    return Facts({**facts, **model.frame.facts()})
