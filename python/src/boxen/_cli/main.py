"""Runs a subcommand, and turns every failure into one line and an exit status."""

import os
import sys
from collections.abc import Sequence

from .errors import CommandError, UsageError, tell
from .options import parse_options

_EXTRA_MODULES = ("trimesh", "PIL", "tqdm")
_WRONG_USAGE = 2
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_options(sys.argv[1:] if arguments is None else arguments)
    try:
        from . import commands  # needs the extra, which --help does not

        getattr(commands, f"run_{options.command}")(options).write(options.style, sys.stdout)
        sys.stdout.flush()
    except UsageError as error:
        tell(str(error))
        return _WRONG_USAGE
    except (CommandError, ValueError) as error:
        tell(str(error).removeprefix("boxen: "))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA_MODULES:
            raise
        tell(f"the command needs {error.name}; install it with: pip install 'boxen[cli]'")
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
