"""The working folder, which a reference changes to read its data files.

Linux can give a thread a folder of its own. Other systems, and containers that forbid `unshare`,
have one for the whole process. So whatever depends on the folder holds `lock`.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

# From <sched.h>: the working folder, the root and the umask.
_CLONE_FS = 0x200

lock = threading.RLock()


def held_for(path: str | os.PathLike[str]) -> AbstractContextManager[object]:
    """Keeps other threads from changing what `path` means."""
    return nullcontext() if Path(path).is_absolute() else lock


def detach() -> bool:
    """Whether this thread can now change its folder without changing another's."""
    if threading.active_count() == 1:
        return True
    import ctypes

    # This cannot be undone, but `working_in` takes the thread back to the folder that it shared.
    return sys.platform == "linux" and not ctypes.CDLL(None).unshare(_CLONE_FS)


@contextmanager
def working_in(folder: str) -> Iterator[None]:
    with lock:
        home = Path.cwd()
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(home)


def _new_lock() -> None:
    """A forked child lacks the thread that may have held the lock."""
    global lock
    lock = threading.RLock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_new_lock)
