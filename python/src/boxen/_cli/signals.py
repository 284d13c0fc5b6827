"""Ends the command on a signal, and leaves no unfinished file or child process behind.

The handler cleans up and exits by itself. An exception raised there could be lost: imports, finalizers and compiled
modules swallow them.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from .errors import tell

_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_STALLED_SECONDS = 2

_cleanups: list[Callable[[], object]] = []


@contextmanager
def ended_by_signals() -> Iterator[None]:
    """A signal that the caller ignores, as under nohup, stays ignored."""
    with ExitStack() as restore:
        for number in _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                restore.callback(signal.signal, number, signal.signal(number, _end))
        yield


@contextmanager
def cleaned_up_by(cleanup: Callable[[], object]) -> Iterator[None]:
    """Calls it when the block ends, or when a signal ends the command. It may come twice, and must not hang."""
    _cleanups.append(cleanup)
    try:
        yield
    finally:
        try:
            cleanup()
        finally:
            _cleanups.remove(cleanup)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    folder = TemporaryDirectory()
    with cleaned_up_by(folder.cleanup):
        yield Path(folder.name)


def unless_stalled(write: Callable[[], object]) -> None:
    """For last words. A terminal that was paused with Ctrl-S, or a full pipe, would block them for ever."""
    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    writer.join(_STALLED_SECONDS)


def _end(number: int, frame: object) -> NoReturn:
    for cleanup in _cleanups[::-1]:
        with suppress(Exception):  # nothing may keep the command alive
            cleanup()
    if number == signal.SIGINT:
        with suppress(Exception):
            unless_stalled(partial(tell, "interrupted"))
    else:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(128 + number)  # 130 for Ctrl-C. The first process of a container also survives its own signal.
