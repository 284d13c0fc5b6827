"""What IFC and STEP share: the clear text of ISO 10303-21."""

import io
from codecs import BOM_UTF8
from typing import BinaryIO

from ..errors import FormatError

_END_BYTES = 1 << 16


def whole_tail(stream: BinaryIO, kind: str) -> bytes:
    """The last of the file, which must not be cut off. Leaves the stream after any byte order mark."""
    if b"ISO-10303-21" not in (head := stream.read(_END_BYTES)):
        raise FormatError(f"it is not {kind}: it does not begin with ISO-10303-21")
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - _END_BYTES))
    if b"END-ISO-10303-21" not in (tail := stream.read()):
        raise FormatError("it is cut off: it does not end with END-ISO-10303-21")
    stream.seek(len(BOM_UTF8) if head.startswith(BOM_UTF8) else 0)
    return tail
