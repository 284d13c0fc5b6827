"""Reads and writes whole files."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import CommandError


def read_bytes(path: Path) -> bytes:
    """The content of a file that has some."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from error
    if not data or data.isspace():
        raise CommandError(f"{path}: the file is empty")
    return data


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content appears at the path only if the block ends well. An older file stays until then."""
    target = path.resolve()
    draft = target.with_name(f".boxen-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            try:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                stream.close()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror or error}") from error
