"""Work that a request does not do itself, through huey.

huey forgets a job whose worker dies. So work that must happen is also recorded in the class's
tables, where a sweep finds it and sends it again, and every task is safe to run twice.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from huey import Huey
from huey.storage import PostgresStorage, SqliteStorage

from grader.web.hosted.refusals import Unavailable

if TYPE_CHECKING:
    from grader.web.hosted.classroom import Classroom

# A stored job names its module, so change this when one moves. The sweep sends what was waiting.
_NAME = "class-2"
_log = logging.getLogger("grader.host")


class Queue:
    def __init__(self, classroom: "Classroom") -> None:
        self._classroom = classroom

    @cached_property
    def huey(self) -> Any:
        url = self._classroom.database.url
        if self._classroom.database.is_sqlite:
            file = self._classroom.folder / "queue.db"
            return Huey(_NAME, results=False, storage_class=SqliteStorage, filename=str(file))
        address = url.set(drivername="postgresql").render_as_string(hide_password=False)
        options = {"dsn": address, "connect_timeout": 5, "blocking": False}
        return Huey(_NAME, results=False, storage_class=PostgresStorage, **options)

    @cached_property
    def _job(self) -> Any:
        def run(module: str, name: str, *arguments: object) -> None:
            try:
                getattr(import_module(module), name)(self._classroom, *arguments)
            except Unavailable as error:
                _log.error("Storage failed in %s: %s", name, error.__cause__ or error)

        return self.huey.task(name="run")(run)

    def prepare(self) -> None:
        """Creates huey's tables, and tells it how to run a job."""
        _ = self._job

    def put(
        self, task: Callable[..., object], *arguments: object, retries: int = 0, priority: int = 0
    ) -> None:
        """Has a worker call `task(classroom, *arguments)`. `task` is a module's own function.

        Call it after the transaction that it depends on. Arguments are stored, so pass no secret.
        """
        with _refusing():
            options = {"retries": retries, "retry_delay": 30, "priority": priority}
            self._job(task.__module__, task.__name__, *arguments, **options)

    def keep_note(self, name: str, value: object) -> None:
        """Notes pass values between requests and workers. No backup has them."""
        with _refusing():
            self.huey.put(name, value)

    def note(self, name: str) -> Any:
        with _refusing():
            return self.huey.get(name, peek=True)

    def drop_note(self, name: str) -> None:
        with _refusing():
            self.huey.delete(name)

    def close(self) -> None:
        if "huey" in vars(self):
            self.huey.storage.close()


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # huey passes on the errors of whichever driver it uses.
        _log.warning("The queue cannot be used: %s", error)
        raise Unavailable.because(error) from error
