"""Takes jobs from the queue, in threads beside a server's own."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from grader.web.hosted.classroom import Classroom
from grader.web.hosted.workers.jobs import sweep
from grader.web.hosted.workers.slow_code import make_room

# Student code runs in processes of its own, so a thread mostly waits for one.
JOBS_AT_ONCE = 8
_POLL_SECONDS = 0.05
_SWEEP_SECONDS = 1
_OUTAGE_SECONDS = 2
_log = logging.getLogger("grader.host")


class QueueWorker:
    """huey's own consumer takes over the process's signals, which here are gunicorn's."""

    def __init__(self, classroom: Classroom) -> None:
        self._classroom, self._huey = classroom, classroom.queue.huey
        self._stopped = threading.Event()
        self._free = threading.Semaphore(JOBS_AT_ONCE)

    def start(self) -> None:
        for step in (self._take, self._sweep):
            threading.Thread(target=self._repeat, args=(step,), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _repeat(self, step: Callable[[], float]) -> None:
        """`step` returns how long to pause."""
        pause = 0.0
        while not self._stopped.wait(pause):
            try:
                pause = step()
            except Exception as error:
                _log.error("The queue is held up: %s", error.__cause__ or error)
                pause = _OUTAGE_SECONDS

    def _take(self) -> float:
        self._free.acquire()
        job = None
        try:
            job = self._huey.dequeue()
        finally:
            if job is None:
                self._free.release()
        if job is None:
            return _POLL_SECONDS
        threading.Thread(target=self._run, args=(job,), daemon=True).start()
        return 0

    def _run(self, job: Any) -> None:
        with ExitStack() as place:
            place.callback(self._free.release)
            make_room.set(place.close)
            try:
                self._huey.execute(job)
            except Exception as error:
                # huey catches what the job raises, so this is from its own storage.
                _log.error("The queue is held up: %s", error)

    def _sweep(self) -> float:
        sweep(self._classroom)
        for retry in self._huey.read_schedule():
            self._huey.enqueue(retry)
        return _SWEEP_SECONDS
