"""Runs an author's pytest tests, in a helper process that is kept warm.

pytest cannot be entered from a thread or from inside another pytest run, and marking may be in
either. The helper is trusted, like the course; it reaches student code only through the sandbox.
"""

import atexit
import marshal
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, json

from grader.answers.base import Setting
from grader.answers.code.verdict import Tested
from grader.answers.fields import course_error
from grader.sandbox.calls import Job
from grader.sandbox.launch import SWITCH, SandboxError, Unconfinable
from grader.sandbox.links import Pipes
from grader.sandbox.plain import pack
from grader.sandbox.process import on_running

_LONGEST_WAIT = 120
# pytest keeps a little of every run.
_RUNS_PER_HELPER = 200


class RunRequest(Struct, frozen=True):
    tests: list[str]
    course: str
    job: Job
    model: str
    # Packed, then marshalled, since JSON would not keep the bytes of an array.
    params: bytes
    mutation: str


class Response(Struct, frozen=True):
    tests: tuple[Tested, ...] = ()
    # What is wrong with the tests themselves.
    broken: str = ""
    # Why no code could be run.
    sandbox: str = ""
    unconfinable: bool = False


# Ahead of its response, the helper keeps sending the seconds that the student's code has used.
_MESSAGE = json.Decoder(Response | float)


class _Helper(Pipes):
    def __init__(self) -> None:
        self.switch, self.runs = os.environ.get(SWITCH), 0
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        process = subprocess.Popen(
            [sys.executable, "-B", "-m", "grader.answers.code.pytest_process"],
            # The working folder joins the import path, so it must never be a submission.
            cwd=Path(__file__).parents[3],
            env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        super().__init__(process)

    def ask(self, request: RunRequest) -> Response | None:
        """None if the tests crash or take too long."""
        self.runs += 1
        self.write(json.encode(request) + b"\n")
        for line in self._lines(time.monotonic() + _LONGEST_WAIT):
            message: Response | float = _MESSAGE.decode(line)
            if isinstance(message, Response):
                return message
            if watch := on_running.get():
                watch(message)
        return None

    def _lines(self, end: float) -> Iterator[bytes]:
        rest = b""
        while chunk := self.read(max(0, end - time.monotonic())):
            *lines, rest = (rest + chunk).split(b"\n")
            yield from lines
        if chunk == b"" and sys.platform != "win32" and self.process.wait() == -signal.SIGKILL:
            raise SandboxError("the process for its tests was killed, perhaps for want of memory")

    def stop(self) -> None:
        """Lets it clear away its own sandbox first."""
        with suppress(OSError, subprocess.TimeoutExpired):
            self.stdin.close()
            self.process.wait(2)
        self.close()


_idle: list[_Helper] = []


def _take() -> _Helper:
    with suppress(IndexError):
        while True:
            helper = _idle.pop()
            usable = helper.runs < _RUNS_PER_HELPER and helper.switch == os.environ.get(SWITCH)
            if usable and helper.process.poll() is None:
                return helper
            helper.stop()
    return _Helper()


def run_tests(
    tests: Sequence[str], job: Job, model: str, setting: Setting, mutation: str
) -> tuple[Tested, ...]:
    """Raises `CourseError` if the tests are broken, and `SandboxError` if nothing can be run."""
    folder = setting.folder.resolve()
    for test in tests:
        if not (folder / test.partition("::")[0]).is_file():
            raise course_error(test, "There is no such file beside this exercise.")
    course = next((p.parent for p in (folder, *folder.parents) if p.name == "exercises"), folder)
    params = {k: v for k, v in setting.names.items() if k[:2] != "__" and not callable(v)}
    paths = [f"{folder}{os.sep}{test}" for test in tests]
    packed = marshal.dumps(pack({str(name): value for name, value in params.items()}))
    helper, response = _take(), None
    try:
        response = helper.ask(
            RunRequest(paths, str(course), job, str(model), packed, str(mutation))
        )
    finally:
        if response:
            _idle.append(helper)
        else:
            helper.close()
    if response is None:
        raise course_error(tests[0], f"The tests crashed, or ran for more than {_LONGEST_WAIT} s.")
    if response.sandbox:
        raise (Unconfinable if response.unconfinable else SandboxError)(response.sandbox)
    if response.broken:
        raise course_error(tests[0], response.broken)
    return response.tests


@atexit.register
def stop_helpers() -> None:
    while _idle:
        _idle.pop().stop()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)
