"""Feeds damaged files to the command's readers. A file may be refused, but only with a message of the command's own.

Usage: fuzz_readers.py SAMPLES CORPUS [LIBFUZZER_OPTIONS...]

An input is one byte that picks the suffix, and then the file. The small files under SAMPLES seed the corpus.
"""

import contextlib
import hashlib
import importlib
import io
import pkgutil
import resource
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["boxen"]):
    from boxen._cli import formats
    from boxen._cli.commands import bounds
    from boxen._cli.errors import CommandError
    from boxen._cli.options import parse_options

    for module in pkgutil.walk_packages(formats.__path__, f"{formats.__name__}."):
        if not module.name.endswith(("ifc", "step")):  # other projects read those
            importlib.import_module(module.name)

SUFFIXES = (".obj", ".stl", ".ply", ".off", ".gltf", ".glb", ".3mf", ".las", ".xyz", ".csv", ".npy")
LARGEST_SAMPLE = 4096
MOST_MEMORY = 4 << 30


def seed(samples, corpus):
    corpus.mkdir(parents=True, exist_ok=True)
    for path in samples.rglob("*"):
        if path.suffix in SUFFIXES and path.is_file() and path.stat().st_size <= LARGEST_SAMPLE:
            data = bytes([SUFFIXES.index(path.suffix)]) + path.read_bytes()
            (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)


def main():
    samples, corpus, *settings = sys.argv[1:]
    seed(Path(samples), Path(corpus))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    with tempfile.TemporaryDirectory() as folder:
        runs = [parse_options(["bounds", f"{folder}/file{suffix}", "--threads", "1"]) for suffix in SUFFIXES]

        def read(data):
            options = runs[sum(data[:1]) % len(runs)]
            options.file.write_bytes(data[1:])
            with contextlib.suppress(CommandError), contextlib.redirect_stderr(io.StringIO()):
                bounds.run(options).write("json", io.StringIO())

        atheris.Setup([sys.argv[0], corpus, f"-max_len={LARGEST_SAMPLE + 1}", *settings], read)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
