"""The standard streams of a process that talks to the grader through them."""

import os


def take_standard_streams() -> tuple[int, int]:
    """Descriptors for reading and writing that `print` and `input` can no longer reach."""
    reader, writer = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    return reader, writer
