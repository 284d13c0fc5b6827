"""Runs a subcommand, and turns every failure into one line and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib import import_module

from .errors import CheckFailed, CommandError, UsageError, tell
from .options import parse_options
from .signals import ended_by_signals

_EXTRAS = dict.fromkeys(("PIL", "tqdm", "mapbox_earcut", "laszip", "DracoPy", "meshopt"), "cli") | {
    "ifcopenshell": "ifc",
    "cascadio": "step",
}
_WRONG_USAGE = 2
_CHECK_FAILED = 3
_BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    with redirect_stderr(sys.stderr or io.StringIO()), ended_by_signals():  # a stream closed at the start is None
        return _status_of(parse_options(sys.argv[1:] if arguments is None else arguments))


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
