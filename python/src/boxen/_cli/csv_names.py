"""Spells a name in a CSV so that a spreadsheet keeps it as text, and reads that spelling back as the same name."""

import re

from .formats.tables.text import has_comment_mark

_SIGN = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
_BREAKS = r";\t\r\n"
# A formula may start the name. It may also stand between two breaks in it, since a spreadsheet that splits rows at
# semicolons or tabs misses quotes that follow a comma. Apostrophes that a name has there get one more.
_FIRST = rf"(?='* *(?:{_SIGN}|[\t\r\n]))"
_INNER = rf"""(?='*[ "]*{_SIGN}[^{_BREAKS}]*[{_BREAKS}])"""
_FORMULA = re.compile(rf"\A{_FIRST}|(?<=[{_BREAKS}]){_INNER}")
_GUARD = re.compile(rf"\A'{_FIRST}|(?<=[{_BREAKS}])'{_INNER}")
_NEEDS_QUOTES = re.compile(rf'[,"|{_BREAKS}]')


def spell_name(name: str) -> str:
    text = _FORMULA.sub("'", name)
    is_plain = text == text.strip() and not has_comment_mark(text) and not _NEEDS_QUOTES.search(text)
    return text if is_plain else _in_quotes(text)


def read_names(cells: list[str], row_texts: list[str]) -> list[str]:
    """White space around a name counts only inside quotes."""
    names = list(map(str.strip, cells))
    if names != cells and '"' in "".join(row_texts):
        rows = zip(cells, names, row_texts, strict=True)
        names = [cell if cell != name and _in_quotes(cell) in text else name for cell, name, text in rows]
    if "'" in "".join(names):
        names = [_GUARD.sub("", name) if "'" in name else name for name in names]
    return names


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
