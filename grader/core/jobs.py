"""How many processes share a long task."""

import os
import sys
from contextlib import suppress

# A process that marks takes about 100 MB, and all of them together are to stay under 500.
MOST_JOBS = 4
# The rest is for what they grow by between two measurements.
_BUDGET_BYTES = 440_000_000
# A fork has everything loaded already, but only Linux's libraries put up with one.
FORKS = sys.platform == "linux"


def default_jobs() -> int:
    """One for each core that this process may use, up to `MOST_JOBS`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)


def jobs_that_fit(bytes_each: int) -> int:
    """How many workers of this size fit beside this process. At least one."""
    import psutil

    room = _BUDGET_BYTES - psutil.Process().memory_info().rss
    return max(1, int(room) // max(1, bytes_each))


def memory_of(process_id: int) -> int:
    """The resident bytes of a process and all its descendants. Shared pages count in each."""
    import psutil

    size = 0
    with suppress(psutil.Error):
        top = psutil.Process(process_id)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                size += process.memory_info().rss
    return size
