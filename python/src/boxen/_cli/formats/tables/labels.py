"""What the labels of a CSV's columns mean: their keys and units."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .text import is_utf8

_SURVEY_KEYS = {"easting": "x", "northing": "y", "elevation": "z"}
_KEY = re.compile(r"(min|max|origin|direction)([xyz])|([xyz])(min|max)")
_LENGTHS = {
    "nm": "nm|nanomet(?:er|re)s?",
    "um": "[u\xb5\u03bc]m|microns?|micromet(?:er|re)s?",
    "mm": "mm|millimet(?:er|re)s?",
    "cm": "cm|centimet(?:er|re)s?",
    "dm": "dm",
    "m": "m|met(?:er|re)s?",
    "km": "km|kilomet(?:er|re)s?",
    "in": "in|inch|inches",
    "ft": "ft|foot|feet",
    "yd": "yd|yards?",
    "px": "px|pixels?",
}
_WITH_UNIT = re.compile(
    rf"(.+?)(?:\s*[(\[]([^()\[\]]*)[)\]]|(?: in |\s*[ _/,]\s*)({'|'.join(_LENGTHS.values())}))", re.IGNORECASE
)
_LONGEST_LABEL = 100
_LEAD_IN = re.compile(r".*[:=]|columns?|fields?|format|coordinates|points|data|are|as|by|is|of|the", re.IGNORECASE)


def _column_key(label: str) -> str:
    """'Min X', 'minX' and 'x_min' all give 'min_x'. A stray byte may stand for any letter, so it spoils the key."""
    letters = re.sub(r"[\W_]", "", label.casefold()) if is_utf8(label) else label
    match = _KEY.fullmatch(letters)
    return f"{match[1] or match[4]}_{match[2] or match[3]}" if match else letters


@lru_cache(maxsize=1 << 12)  # the search for the layout asks again and again
def _plain_and_loose_key(label: str) -> tuple[str, str]:
    plain = _column_key(label)
    loose = plain if _KEY.fullmatch(plain.replace("_", "")) else _column_key(split_unit(label)[0])
    return plain, _SURVEY_KEYS.get(loose, loose)


def column_keys(labels: Sequence[str]) -> list[str]:
    """'x [mm]' and 'Easting' give 'x' too, unless another column is plainly x."""
    keys = list(map(_plain_and_loose_key, labels))
    taken = {plain for plain, _ in keys}
    return [plain if loose in taken else loose for plain, loose in keys]


def split_unit(label: str) -> tuple[str, str]:
    """'x [mm]', 'x (mm)', 'x_mm' and 'x in mm' all give 'x' and 'mm'."""
    match = _WITH_UNIT.fullmatch(label) if len(label) <= _LONGEST_LABEL else None
    return (match[1], match[2] or match[3] or "") if match else (label, "")


def length_unit(text: str) -> str | None:
    """The symbol of the unit, however it is spelled and bracketed."""
    bare = text.strip("()[] ")
    return next((unit for unit, forms in _LENGTHS.items() if re.fullmatch(forms, bare, re.IGNORECASE)), None)


def with_units_joined(words: list[str]) -> list[str]:
    """Puts 'x' and '[mm]' together again, where spaces split them."""
    labels: list[str] = []
    for word in words:
        if labels and word.startswith(("(", "[")) and word.endswith((")", "]")):
            labels[-1] += f" {word}"
        else:
            labels.append(word)
    return labels


def comment_labels(line: str) -> list[str]:
    """The words of a comment, without a lead-in such as 'Columns:'."""
    words = with_units_joined(re.findall(r'[^\s,;|"]+', line.strip().lstrip("#/%")))
    keys = column_keys(words)
    first_axis = next((place for place, key in enumerate(keys) if re.fullmatch(r"(.*_)?[xyz]", key)), 0)
    start = max((place + 1 for place in range(first_axis) if _LEAD_IN.fullmatch(words[place])), default=0)
    return words[start:]
