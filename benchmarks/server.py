"""A real `grader host` for benchmarks to call. Linux only."""

import json
import os
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from grader.web.hosted.classroom import Classroom
from grader.web.hosted.course.publishing import publish


class Server:
    def __init__(self, pid: int, host: str) -> None:
        self.pid, self.host = pid, host

    def connect(self) -> "closing[HTTPConnection]":
        return closing(HTTPConnection(self.host))

    def _processes(self) -> list[Path]:
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        return [Path(f"/proc/{pid}") for pid in (self.pid, *children)]

    def cpu_seconds(self) -> float:
        times = ((each / "stat").read_text().split()[13:15] for each in self._processes())
        return sum(int(ticks) for pair in times for ticks in pair) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, kind: str) -> float:
        texts = ((each / "smaps_rollup").read_text() for each in self._processes())
        return sum(int(re.findall(rf"^{kind}: +(\d+)", text, re.M)[0]) for text in texts) / 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def send(link: HTTPConnection, token: str, path: str, body: Any = None) -> bytes:
    method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
    link.request(method, path, data, {"Authorization": f"Bearer {token}"})
    reply = link.getresponse()
    content = reply.read()
    assert reply.status < 400, (path, reply.status, content[:300])
    return content


@contextmanager
def serving(root: Path, database: str | None = None) -> Iterator[Server]:
    # Published beforehand, so that a new class's audit is not part of the figures.
    with closing(Classroom(root, database).prepare()) as classroom:
        publish(classroom, None, despite_audit=True)
    command = [sys.executable, "-m", "grader", "host", "--port", "0", "--course", str(root)]
    variables = os.environ | {"GRADER_DATABASE": database or ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
        try:
            lines = (re.match(r"Serving at http://(\S+)/", line) for line in process.stdout or ())
            yield Server(process.pid, next(found[1] for found in lines if found))
        finally:
            process.terminate()
