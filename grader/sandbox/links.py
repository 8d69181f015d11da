"""The grader's end of a student process, confined or not."""

import marshal
import os
import queue
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.sandbox.launch import CHUNK, SandboxError, server_for, start_python
from grader.sandbox.library import DataFile, copy_data


class Link:
    """The grader's end of a student process."""

    pid: int
    scratch: str
    chroot = ""
    # Data files in the scratch folder, as copies or as links, which the student did not write.
    copied = frozenset[str]()
    linked = frozenset[str]()

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    def read(self, timeout: float) -> bytes | None:
        """None if nothing came in time, and no bytes once the process has gone."""
        raise NotImplementedError

    def close(self, wait: bool = False) -> None:
        raise NotImplementedError

    def signal(self, name: str) -> None:
        if hasattr(signal, name):
            with suppress(OSError):
                os.kill(self.pid, getattr(signal, name))


class Pipes:
    """A process's standard streams, read with a timeout on any system."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.process, self.stdin, self.stdout = process, process.stdin, process.stdout
        self.chunks = queue.SimpleQueue[bytes]()
        threading.Thread(target=self._pump, daemon=True).start()

    def _pump(self) -> None:
        with self.stdout:
            while chunk := os.read(self.stdout.fileno(), CHUNK):
                self.chunks.put(chunk)
        self.chunks.put(b"")

    def write(self, data: bytes) -> None:
        with suppress(OSError):
            self.stdin.write(data)
            self.stdin.flush()

    def read(self, timeout: float) -> bytes | None:
        with suppress(queue.Empty):
            return self.chunks.get(timeout=timeout)
        return None

    def close(self, wait: bool = False) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.stdin.close()


class Unconfined(Pipes, Link):
    def __init__(self, data: Sequence[DataFile]) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        self.scratch = self.folder.name
        copy_data(data, Path(self.scratch))
        self.copied = frozenset(file.top for file in data)
        pipe = subprocess.PIPE
        super().__init__(start_python("runner", stdin=pipe, stdout=pipe, cwd=self.scratch))
        self.pid = self.process.pid

    def close(self, wait: bool = False) -> None:
        super().close()
        self.folder.cleanup()


class Confined(Link):
    def __init__(
        self, hidden: Sequence[str], data: Sequence[DataFile], libraries: Sequence[str]
    ) -> None:
        self.server = server_for(libraries)
        self.linked = frozenset(file.top for file in data)
        request = ("start", hidden, tuple(map(tuple, data)), libraries)
        self.channel, theirs = socket.socketpair()
        try:
            with theirs:
                self.pid, self.scratch, self.chroot = self.server.ask(request, theirs)
        except SandboxError:
            self.channel.close()
            raise
        self.channel.setblocking(False)
        self.unsent = bytearray()
        self.poll = select.poll()

    def write(self, data: bytes) -> None:
        # Never blocks: the process may have stopped reading on purpose.
        self.unsent += data
        with suppress(OSError):
            del self.unsent[: self.channel.send(self.unsent, socket.MSG_NOSIGNAL)]

    def read(self, timeout: float) -> bytes | None:
        self.poll.register(self.channel, select.POLLIN | (select.POLLOUT if self.unsent else 0))
        self.poll.poll(timeout * 1000)
        if self.unsent:
            self.write(b"")
        try:
            data = self.channel.recv(CHUNK)
        except BlockingIOError:
            return None
        except ConnectionError:
            data = b""
        if not data and self._was_killed():
            raise SandboxError("its process was killed, perhaps for want of memory")
        return data

    def _was_killed(self) -> bool:
        """Confined code can send no signal, so the student is not to blame for that.

        Raises `SandboxError` if the server was killed, since the process went with it.
        """
        # Its channel closes a moment before it ends.
        for pause in (0.001, 0.005, 0.025, 0.1, 0.4):
            if (killed := self.server.ask(("killed", self.pid))) is not None:
                return bool(killed)
            time.sleep(pause)
        return False

    def close(self, wait: bool = False) -> None:
        self.channel.close()
        with suppress(OSError, SandboxError):
            if wait:
                self.server.ask(("stop", self.pid, True))
            else:
                # Takes no lock, since the garbage collector may call this at any point.
                self.server.control.send(marshal.dumps(("stop", self.pid, False)))
