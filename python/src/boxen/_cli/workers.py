"""What --threads means for work that is not the library's."""

import os


def worker_count(threads: int) -> int:
    """0 is all cores."""
    return threads or os.cpu_count() or 1
