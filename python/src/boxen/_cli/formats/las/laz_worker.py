"""Unpacks blocks of a LAZ file to standard output. It runs as a script, and starts quickly as it needs only LASzip.

Arguments: the file; the layers to unpack; the size and count of its points; and the first point of the first block,
the points in a block, and the step from one block to the next.
"""

import sys

import laszip


def main(path: str, layers: int, size: int, count: int, first: int, length: int, step: int) -> None:
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        unzipper = laszip.LasUnZipper(file, layers)
        if unzipper.header.point_data_record_length != size:
            sys.exit(1)
        for start in range(first, count, step):
            if start and step != length:
                unzipper.seek(start)
            records = bytearray(min(length, count - start) * size)
            unzipper.decompress_into(records)
            sys.stdout.buffer.write(records)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
