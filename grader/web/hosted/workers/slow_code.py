"""Keeps code that runs for long, as an endless loop does, from holding up code that is quick."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from typing import TypeVar

from grader.sandbox.process import Interrupted, on_running

T = TypeVar("T")
# Right answers to most exercises take a few hundredths of a second.
QUICK_SECONDS = 0.15
SLOW_AT_ONCE = 4
_slow = threading.Semaphore(SLOW_AT_ONCE)
# Set by a worker: lets it take another job while this one goes on.
make_room: ContextVar[Callable[[], None]] = ContextVar("make_room", default=lambda: None)


def run_fairly(marking: Callable[[], T]) -> T:
    """Code that turns out slow goes on among the few slow ones, or starts again in its turn.

    It is ended rather than paused, so that waiting code holds no memory.
    """
    with ExitStack() as held:

        def watch(seconds: float) -> None:
            if seconds > QUICK_SECONDS:
                on_running.set(None)
                make_room.get()()
                if not _slow.acquire(blocking=False):
                    raise Interrupted
                held.callback(_slow.release)

        held.callback(on_running.reset, on_running.set(watch))
        with suppress(Interrupted):
            return marking()
    with _slow:
        return marking()
