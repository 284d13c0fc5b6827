"""The lines and rows of a CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

from ...errors import FormatError

COMMENT_MARKS = ("#", "//", "%")
NOT_UTF8 = "not UTF-8 text; save it as CSV in UTF-8"

_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Row(NamedTuple):
    """Its number counts from 1, as in a spreadsheet. `padded` is the cells with the white space around them."""

    number: int
    cells: list[str]
    padded: list[str]
    text: str


class Lines:
    """Those of a UTF-8 file, with their line ends as they are. `is_utf8` finds the stray bytes that they may hold."""

    def __init__(self, stream: BinaryIO) -> None:
        self._text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")

    def rewind(self) -> None:
        self._text.seek(0)

    def close(self) -> None:
        self._text.close()

    def take(self, characters: int) -> list[str]:
        """The next whole lines, of about that length in all."""
        lines = self._text.readlines(characters)
        _refuse_zeros("".join(lines))
        return lines

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline():
            _refuse_zeros(line)
            yield line


def _refuse_zeros(text: str) -> None:
    if "\0" in text:
        raise FormatError(f"it holds zero bytes, so it is {NOT_UTF8}")


def is_utf8(text: str) -> bool:
    return text.isascii() or not _STRAY_BYTE.search(text)


def has_comment_mark(line: str) -> bool:
    return line.lstrip().startswith(COMMENT_MARKS)


def split_rows(
    lines: Iterable[str], separator: str, *, strict: bool, first_number: int = 1, more: Iterable[str] = ()
) -> Iterator[Row]:
    """The rows that begin in `lines`, blank ones too. A quoted cell may go on in `more`, but not from a comment."""
    lines = iter(lines)
    rest, first, later = chain(lines, more), list[str](), list[str]()

    def row_lines() -> Iterator[str]:
        while True:
            if first:
                yield first.pop()
            elif line := next(rest, ""):
                later.append(line)
                yield line
            else:
                return

    reader = csv.reader(row_lines(), delimiter=separator, skipinitialspace=True, strict=strict)
    for number, line in enumerate(lines, start=first_number):
        text = line.removeprefix("\ufeff")  # as where files are joined
        try:
            if '"' not in text and separator != " ":
                cells = text.rstrip("\r\n").split(separator)
            elif '"' not in text:
                cells = list(filter(None, text.rstrip("\r\n").replace("\t", " ").split(" ")))
            elif has_comment_mark(text):
                [cells] = csv.reader([text], delimiter=separator, skipinitialspace=True)
            else:
                first.append(text)
                cells = next(reader)
        except csv.Error as error:
            raise FormatError(f"row {number}: a quote is not closed, or the file is cut off ({error})") from error
        if later:
            text += "".join(later)
            later.clear()
        yield Row(number, list(map(str.strip, cells)), cells, text)


def filled_width(cells: list[str]) -> int:
    """The count of cells up to the last one that is not blank."""
    return max((column for column, cell in enumerate(cells, start=1) if cell), default=0)
