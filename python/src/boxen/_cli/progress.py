"""A progress bar on standard error, if that is a terminal and the work is long."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from types import TracebackType

from tqdm import tqdm

from .signals import cleaned_up_by, unless_stalled

_QUIET_SECONDS = 0.5
_TICK_SECONDS = 0.1

tqdm.set_lock(threading.RLock())  # its own is a named semaphore, which a signal would leave behind


class Progress:
    """Counts a known number of steps. Its clock keeps running inside a step, and it leaves nothing behind."""

    def __init__(self, steps: int) -> None:
        screen = shutil.get_terminal_size()  # tqdm's own choice shows nothing on a terminal that states no size
        self._bar = tqdm(
            ncols=screen.columns - 1,
            nrows=screen.lines,
            total=steps,
            disable=None,
            leave=False,
            delay=_QUIET_SECONDS,
            miniters=0,
            bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}",
        )
        self._steps_begun = 0
        self._ended = threading.Event()
        self._clock = threading.Thread(target=self._tick)
        self._cleanup = ExitStack()

    def __enter__(self) -> "Progress":
        self._cleanup.enter_context(cleaned_up_by(lambda: unless_stalled(self._bar.close)))
        self._clock.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._ended.set()
        self._clock.join()
        self._bar.close()
        self._cleanup.close()

    def step(self, label: str) -> None:
        """Begins the next step."""
        self._bar.set_description_str(label, refresh=False)
        self._bar.n = self._steps_begun
        self._steps_begun += 1

    def tell_share(self, share: float) -> None:
        """Of the step that has begun."""
        self._bar.n = self._steps_begun - 1 + share

    def slices(self, label: str, count: int, size: int) -> Iterator[slice]:
        """Begins a step that goes through `count` things, `size` at a time."""
        self.step(label)
        for start in range(0, count, size):
            self.tell_share(start / count)
            yield slice(start, min(start + size, count))

    def _tick(self) -> None:
        while not self._ended.wait(_TICK_SECONDS):
            self._bar.update(0)
