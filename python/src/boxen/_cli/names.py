"""Names of millions of rows, without a Python object for each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._arguments import Indices


class PackedNames:
    """A list of texts that hold no zero byte. It is filled first, and read after."""

    def __init__(self) -> None:
        self._bytes = bytearray(1)

    def extend(self, names: Iterable[str]) -> None:
        self._bytes += "\0".join([*names, ""]).encode()

    def drop_last(self) -> None:
        del self._bytes[self._bytes.rindex(0, 0, -1) + 1 :]

    def __getitem__(self, index: int) -> str:
        return self._bytes[self._zeros[index] + 1 : self._zeros[index + 1]].decode()

    @cached_property
    def _zeros(self) -> memoryview:
        return np.flatnonzero(np.frombuffer(self._bytes, np.uint8) == 0).data


Names = PackedNames | list[str]


@dataclass(frozen=True)
class NameColumn:
    """The names of these items. `owners` gives the places of items among the names, where many share one."""

    names: Names
    items: Indices
    owners: Callable[[Indices], Indices] = np.asarray

    def __len__(self) -> int:
        return len(self.items)

    def texts(self, rows: slice, spell: Callable[[str], str]) -> list[str]:
        places, repeats = np.unique(self.owners(self.items[rows]), return_inverse=True)
        return list(np.array([spell(self.names[place]) for place in places.tolist()], object)[repeats])
