"""Writes files whole, or not at all."""

import io
import os
import secrets
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from .errors import CommandError
from .signals import cleaned_up_by


class _Draft(io.FileIO):
    """Keeps the first failure to write, for `finish` to raise. A library in between might swallow it or crash on it."""

    _failure: OSError | None = None

    def write(self, data: Any) -> int:
        if self._failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self._failure = error
        size = memoryview(data).nbytes
        self.seek(size, io.SEEK_CUR)
        return size

    def fileno(self) -> int:
        """Given the descriptor, NumPy writes through a C stream of its own, and ignores a failure to close that."""
        raise io.UnsupportedOperation("fileno")

    def finish(self) -> None:
        if self._failure:
            raise self._failure
        os.fsync(super().fileno())
        self.close()


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    with written_together([path]) as (stream,):
        yield stream


@contextmanager
def written_together(paths: Sequence[Path]) -> Iterator[list[BinaryIO]]:
    """Streams whose contents appear at the paths only if the block ends well, and all of them are on the disk.

    An older file stays until then, and passes on who may read it.
    """
    targets = [Path(os.path.realpath(path)) for path in paths]
    with ExitStack() as cleanup:
        drafts = []
        for path, target in zip(paths, targets, strict=True):
            with _blamed_on(path):
                drafts.append(_new_draft(target, cleanup))
        streams = [cleanup.enter_context(io.BufferedWriter(draft)) for draft in drafts]
        yield list(streams)
        for path, stream, draft in zip(paths, streams, drafts, strict=True):
            with _blamed_on(path):
                stream.flush()
                draft.finish()
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            with _blamed_on(path):
                Path(str(draft.name)).replace(target)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror or error}") from error


def _new_draft(target: Path, cleanup: ExitStack) -> _Draft:
    is_new = not os.path.lexists(target)
    if not (is_new or target.is_file()):
        raise OSError("it is no ordinary file")
    path = target.with_name(f".boxen-{secrets.token_hex(8)}.part")
    cleanup.enter_context(cleaned_up_by(partial(_remove, path)))
    draft = _Draft(path, "x", opener=partial(os.open, mode=0o666 if is_new else 0o600))
    cleanup.enter_context(cleaned_up_by(draft.close))  # Windows removes no open file
    if not is_new:
        _copy_access(target, path)
    return draft


def _remove(draft: Path) -> None:
    with suppress(OSError):  # it is in place, or was never made
        draft.unlink()


def _copy_access(older: Path, draft: Path) -> None:
    """Where the group cannot be kept, its rights do not pass to another."""
    status = older.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)
    with suppress(PermissionError):  # from a file system without permissions
        if draft.stat().st_gid == status.st_gid:
            shutil.copystat(older, draft)
        else:
            draft.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)
