"""Opens the files that the command reads."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

from .errors import CommandError, FormatError, quoted


@dataclass(frozen=True)
class Source:
    """A file to read, with what its reader may use: the folders of --assets, and threads, where 0 means all cores."""

    path: Path
    assets: Sequence[Path] = ()
    threads: int = 1
    tell_share: Callable[[float], None] = field(default=lambda share: None, compare=False)  # of it that is read

    def named_file(self, name: str) -> Path:
        """A file that this one names. Whether one that is out of bounds exists is not told."""
        if "\0" in name:
            raise FormatError(f"it is damaged: {quoted(name)} is no name of a file")
        found = Path(os.path.realpath(self.path.parent / name))
        folders = self.assets if Path(name).anchor else (self.path.parent, *self.assets)
        if not any(found.is_relative_to(os.path.realpath(folder)) for folder in folders):
            fault = "is an absolute path" if Path(name).anchor else "lies outside its folder"
            raise FormatError(
                f"it refers to {quoted(name)}, which {fault}; if you trust it, pass --assets with a folder that holds "
                "that file"
            )
        return found


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A stream that can seek, of a file that has some content. A FormatError in the block gets the file's name."""
    try:
        with path.open("rb") as file:
            stream = file if file.seekable() else io.BytesIO(file.read())
            if all(map(bytes.isspace, iter(partial(stream.read, io.DEFAULT_BUFFER_SIZE), b""))):
                raise FormatError("the file is empty")
            stream.seek(0)
            yield stream
    except FormatError as error:
        raise CommandError(f"{path}: {error}") from error
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from error
