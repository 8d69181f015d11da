"""Starts student processes: forked and confined by the warden, or unconfined."""

import atexit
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
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.sandbox import library

# `no-landlock` or `none` makes the grader behave as on a machine that offers less.
SWITCH = "GRADER_SANDBOX"
_CHUNK = 65536
_PASSED_ON = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_ENVIRONMENT = {
    "HOME": ".",
    # Each fork would otherwise look up the same symbols again.
    "LD_BIND_NOW": "1",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TMPDIR": ".",
}


class SandboxError(Exception):
    """Code could not be run, through no fault of the student's."""


class Unconfinable(SandboxError):
    """This machine cannot confine code."""


def _start(module: str, **options: Any) -> "subprocess.Popen[bytes]":
    """A fresh interpreter with none of the grader's environment, paths or start-up hooks."""
    boot = str(Path(__file__).with_name("boot.py"))
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-S", boot, module, *library.import_path()],
        env=environment | _ENVIRONMENT,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **options,
    )


class Link:
    """The grader's end of a student process."""

    pid: int
    scratch: str
    jail = ""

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
            while chunk := os.read(self.stdout.fileno(), _CHUNK):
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
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        self.scratch = self.folder.name
        pipe = subprocess.PIPE
        super().__init__(_start("runner", stdin=pipe, stdout=pipe, cwd=self.scratch))
        self.pid = self.process.pid

    def close(self, wait: bool = False) -> None:
        super().close()
        self.folder.cleanup()


class Confined(Link):
    def __init__(self, hidden: Sequence[str]) -> None:
        self.warden = warden()
        self.channel, theirs = socket.socketpair()
        try:
            with theirs:
                self.pid, self.scratch, self.jail = self.warden.ask(("start", hidden), theirs)
        except SandboxError:
            self.channel.close()
            raise
        self.channel.setblocking(False)
        self.unsent = b""
        self.poll = select.poll()

    def write(self, data: bytes) -> None:
        # Never blocks: the process may have stopped reading on purpose.
        self.unsent += data
        with suppress(OSError):
            self.unsent = self.unsent[self.channel.send(self.unsent, socket.MSG_NOSIGNAL) :]

    def read(self, timeout: float) -> bytes | None:
        self.poll.register(self.channel, select.POLLIN | (select.POLLOUT if self.unsent else 0))
        self.poll.poll(timeout * 1000)
        if self.unsent:
            self.write(b"")
        try:
            data = self.channel.recv(_CHUNK)
        except BlockingIOError:
            return None
        except ConnectionError:
            data = b""
        if not data:
            # If the warden was killed, the process went with it, and the student is not to blame.
            self.warden.ask(("ping",))
        return data

    def close(self, wait: bool = False) -> None:
        self.channel.close()
        with suppress(OSError, SandboxError):
            if wait:
                self.warden.ask(("stop", self.pid, True))
            else:
                # Takes no lock, since the garbage collector may call this at any point.
                self.warden.control.send(marshal.dumps(("stop", self.pid, False)))


class Warden:
    """This process's connection to its warden."""

    def __init__(self, use_landlock: bool) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            folder = tempfile.gettempdir()
            self.process = _start("warden", stdin=theirs, stdout=subprocess.DEVNULL, cwd=folder)
        self.control.settimeout(300)
        self.control.send(marshal.dumps((library.roots(), use_landlock)))
        self.lock = threading.Lock()
        # Why it cannot confine, once it has started up and said.
        self.refusal: str | None = None

    def ask(self, request: Any, *channels: socket.socket) -> Any:
        with self.lock:
            try:
                if self.refusal is None:
                    self.refusal = marshal.loads(self.control.recv(_CHUNK))
                if self.refusal:
                    raise Unconfinable(self.refusal)
                descriptors = [channel.fileno() for channel in channels]
                socket.send_fds(self.control, [marshal.dumps(request)], descriptors)
                reply = marshal.loads(self.control.recv(_CHUNK))
            except Unconfinable:
                raise
            except BaseException as error:
                # A late reply would be taken for the next one.
                self.control.close()
                if isinstance(error, OSError | EOFError):
                    raise SandboxError("the sandbox process stopped") from error
                raise
        if isinstance(reply, str):
            raise SandboxError(reply)
        return reply

    @property
    def lost(self) -> bool:
        if self.refusal is None or self.refusal:
            return self.control.fileno() < 0
        return self.control.fileno() < 0 or self.process.poll() is not None

    def close(self) -> None:
        self.control.close()
        if self.refusal is None:
            self.process.kill()
        self.process.wait()


_wardens: dict[str, Warden] = {}
_starting = threading.Lock()


def warden() -> Warden:
    """Returns at once, so a caller with other work to do can start it early."""
    switch = os.environ.get(SWITCH, "")
    if switch not in ("", "no-landlock", "none"):
        raise SandboxError(f"{SWITCH} must be no-landlock or none, or be unset")
    if sys.platform != "linux" or switch == "none":
        raise Unconfinable(f"{SWITCH} is none" if switch == "none" else "only Linux can do so")
    with _starting:
        if switch in _wardens and _wardens[switch].lost:
            _wardens.pop(switch).close()
        if switch not in _wardens:
            _wardens[switch] = Warden(use_landlock=not switch)
        return _wardens[switch]


def warm_up() -> None:
    """Lets the sandbox start while the caller gets on with loading a course."""
    with suppress(SandboxError, OSError):
        warden()


@atexit.register
def shut_down() -> None:
    while _wardens:
        _wardens.popitem()[1].close()


def _forget() -> None:
    """A forked worker starts a warden of its own."""
    global _starting
    _starting = threading.Lock()
    while _wardens:
        inherited = _wardens.popitem()[1]
        inherited.control.close()
        inherited.lock = threading.Lock()
        inherited.process.returncode = 0


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
