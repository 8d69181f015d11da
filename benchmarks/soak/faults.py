"""Runs `grader host`, breaks it, and starts it again at once, as a service manager would."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

from tests.web.hosted.postgres import Postgres


class Process(NamedTuple):
    """With its start time, since an id is used again once its process has gone."""

    pid: int
    started: str

    def is_alive(self) -> bool:
        return _process(self.pid) == self

    def children(self) -> list["Process"]:
        with suppress(OSError):
            lists = Path(f"/proc/{self.pid}/task").glob("*/children")
            pids = [int(pid) for each in lists for pid in each.read_text().split()]
            return [child for child in map(_process, pids) if child]
        return []

    def descendants(self) -> list["Process"]:
        return [each for child in self.children() for each in (child, *child.descendants())]


def _process(pid: int) -> Process | None:
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return None if fields[0] == "Z" else Process(pid, fields[19])
    return None


def _kill(processes: Iterable[Process]) -> None:
    for each in filter(Process.is_alive, processes):
        with suppress(ProcessLookupError):
            os.kill(each.pid, signal.SIGKILL)


class Supervisor:
    """Each of `faults` returns a name for what it did."""

    def __init__(
        self, root: Path, database: str | None, port: int, postgres: Postgres | None
    ) -> None:
        self._command = [sys.executable, "-m", "grader", "host", "--course", str(root)]
        self._command += ["--port", str(port), "--workers", "2"]
        self._command += ["--database", database] if database else []
        self._postgres, self._dice = postgres, Random(1)
        self._log, self._seen, self._failed_starts = root / "log.txt", set[Process](), 0
        self.faults: list[Callable[[], str]] = [self._worker, self._master, self._everything]
        self.faults += [self._worker, self._job, self._job, self._student_code, self._student_code]
        self.faults += [self._database] * 2 if postgres else []
        self._start()

    def _start(self) -> None:
        while True:
            with self._log.open("ab") as log:
                self._server = subprocess.Popen(self._command, stdout=log, stderr=log)
            self._top = _process(self._server.pid)
            while self._server.poll() is None:
                if len(self._top.children()) >= 2:
                    return
                time.sleep(0.1)
            self._failed_starts += 1
            if self._failed_starts > 20:
                raise RuntimeError(f"The server does not start. See {self._log}.")

    def _all(self) -> list[Process]:
        found = [self._top, *self._top.descendants()]
        self._seen.update(found)
        return found

    def _one_of(self, find: Callable[[], list[Process]], name: str) -> str:
        end = time.monotonic() + 10
        while not (found := find()):
            if time.monotonic() > end:
                return "faults that found nothing to kill"
            time.sleep(0.03)
        self._all()
        _kill([self._dice.choice(found)])
        return f"{name} killed"

    def _helpers(self) -> list[Process]:
        return [each for worker in self._top.children() for each in worker.children()]

    def _worker(self) -> str:
        return self._one_of(self._top.children, "workers")

    def _job(self) -> str:
        """A sandbox's server or a runner of tests, while it has work."""
        return self._one_of(lambda: [h for h in self._helpers() if _code(h)], "job processes")

    def _student_code(self) -> str:
        return self._one_of(lambda: [c for h in self._helpers() for c in _code(h)], "runs of code")

    def _master(self) -> str:
        self._restart(self._all()[:1])
        return "masters killed"

    def _everything(self) -> str:
        self._restart(self._all())
        return "whole servers killed"

    def _restart(self, killed: list[Process]) -> None:
        _kill(killed)
        self._server.wait()
        self._start()

    def _database(self) -> str:
        self._postgres.stop(self._dice.choice(["fast", "immediate"]))
        time.sleep(self._dice.uniform(0, 5))
        self._postgres.start()
        return "database restarts"

    def close(self) -> None:
        self._all()
        self._server.terminate()
        self._server.wait()
        time.sleep(5)
        self._left = [each for each in self._seen if each.is_alive()]
        _kill(self._left)

    def amiss(self) -> list[str]:
        counts = {
            "processes were left behind": len(self._left),
            "starts failed": self._failed_starts,
            "tracebacks were logged": self._log.read_text().count("\nTraceback"),
        }
        return [f"{count} {what}." for what, count in counts.items() if count]


def _code(helper: Process) -> list[Process]:
    """The students' processes below a helper. A fork of the sandbox's server has its command."""
    with suppress(OSError):
        return [
            child
            for parent in (helper, *helper.children())
            for child in parent.children()
            if _command(child) == _command(parent)
        ]
    return []


def _command(process: Process) -> bytes:
    return Path(f"/proc/{process.pid}/cmdline").read_bytes()
