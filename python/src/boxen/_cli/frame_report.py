"""Tells the user in which unit and up axis a result is, and what was converted to get there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TextIO

from .errors import printable, tell
from .model import Model
from .report import Facts, Listing, Style

_NOUNS = {"unit": "unit", "up": "up axis"}


@dataclass(frozen=True)
class Framed:
    """A result in the frame of the first model."""

    result: Facts | Listing
    models: Sequence[Model]

    def write(self, style: Style, out: TextIO) -> None:
        (self._with_facts() if style == "json" else self.result).write(style, out)
        for model in self.models:
            if style == "text":
                print(printable(self._sentence(model)), file=out)
            elif style == "csv" and len(self.models) > 1:  # which has no place for it
                tell(self._sentence(model))

    def _with_facts(self) -> Facts | Listing:
        files = [{"file": str(model.path), **model.frame.facts()} for model in self.models]
        facts = {**self.models[0].frame.facts(), "files": files}
        if isinstance(self.result, Facts):
            return Facts({**self.result.values, **facts})
        return replace(self.result, context={**self.result.context, **facts})

    def _sentence(self, model: Model) -> str:
        own, first = model.frame.facts(), self.models[0].frame.facts()
        stated = ", ".join(_worded(key, value) for key, value in own.items())
        sentence = f"{model.path}: {stated if any(own.values()) else 'no unit or up axis stated'}"
        if changed := [_worded(key, first[key]) for key in own if own[key] and first[key] and own[key] != first[key]]:
            sentence += f"; converted to {', '.join(changed)}"
        if doubted := [_NOUNS[key] for key in own if bool(own[key]) != bool(first[key])]:
            sentence += f"; its {' and '.join(doubted)} taken as for {self.models[0].path}"
        if model.frame.lies_elsewhere_than(self.models[0].frame):
            sentence += "; moved by the map conversions of both"
        elif bool(model.frame.to_map) != bool(self.models[0].frame.to_map):
            sentence += f"; its origin taken as for {self.models[0].path}, since only one has a map conversion"
        return sentence


def _worded(key: str, value: str | None) -> str:
    if value is None:
        return f"no {_NOUNS[key]} stated"
    return f"{value} up" if key == "up" else f"unit {value}"
