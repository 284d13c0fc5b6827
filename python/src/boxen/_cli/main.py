"""Runs a subcommand, and turns every failure into one line and an exit status."""

import io
import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from importlib import import_module

from .errors import CheckFailed, CommandError, UsageError, tell
from .options import parse_options

_EXTRAS = dict.fromkeys(("PIL", "tqdm", "mapbox_earcut", "laszip", "DracoPy", "meshopt"), "cli") | {
    "ifcopenshell": "ifc",
    "cascadio": "step",
}
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_WRONG_USAGE = 2
_CHECK_FAILED = 3
_INTERRUPTED = 130
_BROKEN_PIPE = 141


class _Signalled(BaseException):
    """Its argument is the signal."""


def main(arguments: Sequence[str] | None = None) -> int:
    with redirect_stderr(sys.stderr or io.StringIO()):  # a stream that was closed at the start is None
        options = parse_options(sys.argv[1:] if arguments is None else arguments)
        with _unwound_by_signals():
            return _status_of(options)


def _status_of(options: Namespace) -> int:
    try:
        _run(options)
    except UsageError as error:
        tell(str(error))
        return _WRONG_USAGE
    except CheckFailed as error:
        tell(str(error))
        return _CHECK_FAILED
    except (CommandError, ValueError) as error:
        tell(str(error).removeprefix("boxen: "))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        python = ", under Python 3.11 or later," if error.name == "meshopt" else ""
        tell(f"the command needs {error.name}; install it{python} with: pip install 'boxen[{_EXTRAS[error.name]}]'")
    except MemoryError:
        tell("not enough memory")
    except KeyboardInterrupt:
        tell("interrupted")
        return _INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else Python fails to flush it again at exit
        if isinstance(error, BrokenPipeError):
            return _BROKEN_PIPE
        tell(f"{error.filename or 'cannot print the result'}: {error.strerror}")
    else:
        return 0
    return 1


def _run(options: Namespace) -> None:
    command = import_module(f"{__package__}.commands.{options.command}")  # needs the extra, which --help does not
    if sys.stdout is None:
        raise CommandError("cannot print the result: standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if options.style == "csv" else None, errors="backslashreplace")
    command.run(options).write(options.style, sys.stdout)
    sys.stdout.flush()


@contextmanager
def _unwound_by_signals() -> Iterator[None]:
    """A signal that would end the process at once ends it after the block has removed its unfinished files."""

    def unwind(number: int, frame: object) -> None:
        for other in caught:
            signal.signal(other, signal.SIG_IGN)
        raise _Signalled(number)

    may_catch = threading.current_thread() is threading.main_thread()
    caught = [number for number in _ENDING_SIGNALS if may_catch and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, unwind)
        yield
    except _Signalled as signalled:
        signal.signal(signalled.args[0], signal.SIG_DFL)
        signal.raise_signal(signalled.args[0])
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
