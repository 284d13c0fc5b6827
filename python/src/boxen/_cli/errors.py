"""What the command tells its user on standard error."""

import sys


class CommandError(Exception):
    """Something that the user can put right. Its message is shown as one line, with no traceback."""


class UsageError(CommandError):
    """A wrong command line, whatever the files hold."""


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out so that a file cannot drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def tell(message: str) -> None:
    print(f"boxen: {printable(message)}", file=sys.stderr)
