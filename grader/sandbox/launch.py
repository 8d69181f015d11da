"""Starts the fork server, and keeps this process's connection to it."""

import atexit
import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from grader.core.errors import GraderError
from grader.core.files import read_bytes
from grader.sandbox import library
from grader.sandbox.preload import RANDOM, named_in

# `no-landlock` or `none` makes the grader behave as on a machine that offers less.
SWITCH = "GRADER_SANDBOX"
CHUNK = 65536
_MOST_FILES = 10
_PASSED_ON = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_ENVIRONMENT = {
    "HOME": ".",
    # No process can be started, so `n_jobs` must run its jobs in turn.
    "JOBLIB_MULTIPROCESSING": "0",
    # Each fork would otherwise look up the same symbols again.
    "LD_BIND_NOW": "1",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TMPDIR": ".",
    # Windows has no other record of the user or their home, and libraries ask for both.
    "USERNAME": "student",
    "USERPROFILE": ".",
}


class SandboxError(Exception):
    """Code could not be run, through no fault of the student's."""


class Unconfinable(SandboxError):
    """This machine cannot confine code."""


def start_python(module: str, **options: Any) -> "subprocess.Popen[bytes]":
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


class Connection:
    def __init__(self, use_landlock: bool, libraries: tuple[str, ...]) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            folder = tempfile.gettempdir()
            self.process = start_python(
                "server", stdin=theirs, stdout=subprocess.DEVNULL, cwd=folder
            )
        self.control.settimeout(300)
        self.control.send(marshal.dumps((library.roots(), use_landlock, libraries)))
        self.lock = threading.Lock()
        # Why it cannot confine, once it has started up and said.
        self.refusal: str | None = None

    def ask(self, request: Any, *channels: socket.socket) -> Any:
        with self.lock:
            try:
                if self.refusal is None:
                    self.refusal = marshal.loads(self.control.recv(CHUNK))
                if self.refusal:
                    raise Unconfinable(self.refusal)
                descriptors = [channel.fileno() for channel in channels]
                socket.send_fds(self.control, [marshal.dumps(request)], descriptors)
                reply = marshal.loads(self.control.recv(CHUNK))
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
            # It may be loading a library, in a folder that it must still remove.
            self.process.send_signal(signal.SIGINT)
        self.process.wait()


_servers: dict[tuple[str, bool], Connection] = {}
_starting = threading.Lock()


def server_for(libraries: Collection[str] = ()) -> Connection:
    """Returns at once, so a caller with other work to do can start it early."""
    switch = os.environ.get(SWITCH, "")
    if switch not in ("", "no-landlock", "none"):
        raise SandboxError(f"{SWITCH} must be no-landlock or none, or be unset")
    if sys.platform != "linux" or switch == "none":
        raise Unconfinable(f"{SWITCH} is none" if switch == "none" else "only Linux can do so")
    # Large libraries make every fork slower, so code that needs none has a server of its own.
    kind = (switch, any(name != RANDOM for name in libraries))
    with _starting:
        if kind in _servers and _servers[kind].lost:
            _servers.pop(kind).close()
        if kind not in _servers:
            _servers[kind] = Connection(not switch, tuple(libraries))
        return _servers[kind]


def warm_up(code: Iterable[Path]) -> None:
    """Starts the sandbox with the libraries that these files name, and does not wait for it."""
    with suppress(SandboxError, OSError):
        named = set[str]()
        for path in islice(code, _MOST_FILES):
            with suppress(GraderError):
                named |= named_in(read_bytes(path, GraderError).decode(errors="replace"))
        server_for(named)


@atexit.register
def shut_down() -> None:
    while _servers:
        _servers.popitem()[1].close()


def _forget() -> None:
    """A forked worker starts a server of its own."""
    global _starting
    _starting = threading.Lock()
    while _servers:
        inherited = _servers.popitem()[1]
        inherited.control.close()
        inherited.lock = threading.Lock()
        # The process is the parent's child, so this copy of it must not be waited for.
        inherited.process.returncode = 0


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
