"""Splits text into lines and words with array operations, and has NumPy read the numbers among them."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..._arguments import Bools, Indices, Reals
from ..errors import FormatError, quoted
from .assembly import NO_INDICES

MAY_BE_CUT = "it ends without a line break, so its last line may be cut off"

_BLOCK_CHARACTERS = 1 << 18
_KEY_BYTES = 8
_KEY_MASKS = np.array([256**length - 1 for length in range(_KEY_BYTES + 1)], np.uint64)
_COMMENT = re.compile(rb"#(?<!\.#).*")  # 1.#INF is no comment
# How Microsoft's C library prints what is not finite.
_MICROSOFT_NAN = re.compile(rb"(?i)nan\(\w*\)|1\.#(?:IND|[QS]NAN)0*(?:e\+0+)?")
_MICROSOFT_INFINITY = re.compile(rb"(?i)1\.#INF0*(?:e\+0+)?")


def blocks(stream: BinaryIO, first_line: int = 1) -> Iterator[tuple[bytes, int]]:
    """Runs of whole lines in UTF-8, with the number of the first. None ends at a line with a last backslash."""
    # Only names and comments hold more than ASCII, so a byte that is not UTF-8 does no harm.
    with io.TextIOWrapper(stream, "utf-8-sig", "backslashreplace") as reader:
        while start := reader.read(_BLOCK_CHARACTERS):
            pieces = [start[:-1], start[-1] + reader.readline(), reader.readline()]
            while pieces[-1].rstrip().endswith("\\"):
                pieces.append(reader.readline())
            text = "".join(pieces).encode()
            if b"\0" in text:
                raise FormatError("it holds zero bytes, so it is damaged or not UTF-8 text")
            yield text, first_line
            first_line += text.count(b"\n")


def blanked(pattern: re.Pattern[bytes], text: bytes) -> bytes:
    """With spaces for every match, so that the rest stays in its place."""
    return pattern.sub(lambda match: b" " * len(match[0]), text)


def without_comments(text: bytes) -> bytes:
    return blanked(_COMMENT, text)


def could_go_on(index: float, highest: int) -> bool:
    """True if the index is the start of a longer one that is in range."""
    return 0 < abs(index) * 10 <= highest


class Words:
    """The words of `plain`, which is `text` with parts blanked or in lower case. Lines without words are left out."""

    def __init__(self, text: bytes, plain: bytes, first_line: int) -> None:
        self._text, self._first_line = text, first_line
        self.bytes = np.frombuffer(plain + b"\n" * _KEY_BYTES, np.uint8)
        edges = np.flatnonzero(np.diff(self.bytes > ord(" "), prepend=False))
        self.starts, self.ends = edges[::2].copy(), edges[1::2].copy()
        breaks = np.flatnonzero(self.bytes == ord("\n"))
        counts = np.diff(np.searchsorted(self.starts, breaks), prepend=0)
        self.lines = np.flatnonzero(counts)
        self.counts = counts[self.lines]
        self.firsts = np.cumsum(self.counts) - self.counts
        self._line_ends = breaks[self.lines]
        self.ends_in_word = bool(len(self.ends)) and self.ends[-1] == len(plain)
        self.ends_in_line = bool(len(self.lines)) and self._line_ends[-1] == len(plain)

    def keys(self, words: Indices) -> NDArray[np.uint64]:
        """The first eight bytes of each word as a number, for `is_among`."""
        windows: NDArray[np.uint64] = np.ndarray(len(self.bytes) - _KEY_BYTES + 1, "<u8", self.bytes, strides=(1,))
        starts = self.starts[words]
        return np.asarray(windows[starts] & _KEY_MASKS[np.minimum(self.ends[words] - starts, _KEY_BYTES)])

    def word(self, word: int) -> str:
        return self._text[self.starts[word] : self.ends[word]].decode()

    def line(self, line: int, skipped_words: int = 0) -> str:
        """As it is written, comment included."""
        first = self.firsts[line]
        start = self.ends[first + skipped_words - 1] if skipped_words else self.starts[first]
        return self._text[start : self._line_ends[line]].replace(b"\\\n", b" ").decode().strip()

    def place(self, word: int) -> str:
        breaks = self._text.count(b"\n", 0, self.starts[word])
        return f"line {self._first_line + breaks}"

    def damage(self, word: int, cause: str) -> FormatError:
        return FormatError(f"it is cut off or damaged: {self.place(word)}: {cause}")

    def refuse_short(self, is_short: Bools) -> None:
        """Takes a flag for each line."""
        if is_short.any():
            line = int(is_short.argmax())
            raise self.damage(self.firsts[line], f"the line {quoted(self.line(line))} is short")

    def numbers(self, words: Indices, dtype: type[np.generic], stop: bytes = b"") -> NDArray[Any]:
        """Of words in rising order, each read up to the `stop` byte if it has one."""
        if len(words) == 0:
            return np.empty(0, dtype)
        starts, ends = self.starts[words], self.ends[words]
        if stop and stop in self._text:
            stops = np.append(np.flatnonzero(self.bytes == ord(stop)), len(self.bytes))
            ends = np.minimum(ends, stops[np.searchsorted(stops, starts + 1)])
        runs = np.diff(np.column_stack([starts, ends + 1]).ravel(), prepend=0)
        row = self.bytes[: ends[-1] + 1][np.repeat(np.tile([False, True], len(words)), runs)]
        row[np.cumsum(runs[1::2]) - 1] = ord(" ")
        try:
            return _parsed(row[:-1].tobytes(), dtype)
        except ValueError:
            word = words[_first_faulty(row.tobytes().split(), dtype)]
            noun = "number" if dtype is np.float64 else "vertex number"
            raise self.damage(word, f"{quoted(self.word(word))} is not a {noun}") from None


def is_among(keys: NDArray[np.uint64], *words: str) -> Bools:
    wanted = np.array([word.encode() for word in words], f"S{_KEY_BYTES}").view("<u8")
    return np.asarray(np.logical_or.reduce([keys == key for key in wanted]))


def _parsed(row: bytes, dtype: type[np.generic]) -> NDArray[Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # older NumPy only warns as it reads 1.5 as the integer 1
        if b"(" in row or b"#" in row:
            row = _MICROSOFT_NAN.sub(b"nan", _MICROSOFT_INFINITY.sub(b"inf", row))
        return np.loadtxt([row.decode("latin-1")], dtype, comments=None, delimiter=" ", ndmin=1)


def _first_faulty(words: list[bytes], dtype: type[np.generic]) -> int:
    low, high = 0, len(words)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            _parsed(b" ".join(words[low:middle]), dtype)
            low = middle
        except ValueError:
            high = middle
    return low


@dataclass(frozen=True)
class NumberLines:
    """A text of nothing but numbers. Of the lines that have some, i holds values[starts[i] : ends[i]]."""

    values: Reals
    starts: Indices
    ends: Indices
    line_numbers: Indices
    ends_in_number: bool

    @classmethod
    def read(cls, stream: BinaryIO, first_line: int) -> "NumberLines":
        values, counts, lines, ends_in_number = [np.empty(0)], [NO_INDICES], [NO_INDICES], False
        for text, line in blocks(stream, first_line):
            words = Words(text, without_comments(text), line)
            values.append(words.numbers(np.arange(len(words.starts)), np.float64))
            counts.append(words.counts)
            lines.append(words.lines + line)
            ends_in_number = words.ends_in_word
        all_counts = np.concatenate(counts)
        ends = np.cumsum(all_counts)
        return cls(np.concatenate(values), ends - all_counts, ends, np.concatenate(lines), ends_in_number)

    def require_count(self, announced: int) -> None:
        if len(self.starts) < announced:
            raise FormatError(f"it is cut off: it has {len(self.starts)} of the {announced} lines that it announces")
        if len(self.starts) > announced:
            raise FormatError(
                f"it is damaged: from line {self.line_numbers[announced]} on it has more than it announces"
            )

    def refuse(self, first: int, is_faulty: Bools, cause: str) -> None:
        """Takes a flag for each line from `first` on."""
        if is_faulty.any():
            raise FormatError(f"it is cut off or damaged: line {self.line_numbers[first + is_faulty.argmax()]} {cause}")
