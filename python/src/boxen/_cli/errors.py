"""What the command tells its user on standard error."""

import sys
from pathlib import Path

_LONGEST_QUOTE = 60


class CommandError(Exception):
    """Something that the user can put right. Its message is shown as one line, with no traceback."""


class UsageError(CommandError):
    """A wrong command line, whatever the files hold."""


class CheckFailed(Exception):
    """The command has done its work, and found what it was told to fail on."""


class FormatError(Exception):
    """Why a file cannot be read. Whoever opened the file adds its name."""


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out so that a file cannot drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or f'{noun}s'}"


def tell(message: str) -> None:
    print(f"boxen: {printable(message)}", file=sys.stderr)


def warn(path: Path, message: str) -> None:
    tell(f"warning: {path}: {message}")
