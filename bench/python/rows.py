"""A row sets two sides on the same work. They run in turn, and each is given its best time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Run = Callable[[], tuple[float, int]]  # gives the seconds taken, and a count by which to compare answers


@dataclass(frozen=True)
class Row:
    name: str
    ours: Run
    theirs: Run
    rounds: int = 7
    aim: float = 0

    def measure(self) -> tuple[tuple[float, int], tuple[float, int]]:
        turns = [(self.ours(), self.theirs()) for _ in range(self.rounds)]
        return min(ours for ours, _ in turns), min(theirs for _, theirs in turns)


def timed(work: Callable[[], Any], checksum: Callable[[Any], int]) -> Run:
    def run() -> tuple[float, int]:
        start = time.perf_counter()
        result = work()
        return time.perf_counter() - start, int(checksum(result))

    return run


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
