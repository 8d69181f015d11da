"""One student process, as the grader sees it: its use is measured and its replies validated."""

import json
import marshal
import os
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

import msgspec

from grader.sandbox import usage
from grader.sandbox.launch import SandboxError, Unconfinable
from grader.sandbox.links import Link

MAX_REPLY_BYTES = 32 << 20
MAX_BINARY_BYTES = 64 << 20
MAX_SCRATCH_BYTES = 16 << 20
MAX_SCRATCH_FILES = 500
_TICK = 0.02
# Wall-clock seconds after which a machine is too busy to judge anything.
_LONGEST_WAIT = 300

# Not msgspec's decoder, which refuses NaN.
_decode = json.JSONDecoder().raw_decode
# Told the seconds that a process has used, at each tick. It may raise `Interrupted`.
on_running: ContextVar[Callable[[float], None] | None] = ContextVar("on_running", default=None)


class Interrupted(BaseException):
    """Abandons a marking. No `Exception`, since marking would turn that into a verdict."""


class ProcessReply(msgspec.Struct, frozen=True):
    kind: str
    value: Any = None
    error: str = ""
    builtin: str = ""
    message: str = ""
    frames: tuple[tuple[str, int, str], ...] = ()
    printed: str = ""
    # The arguments after the call, if they were asked for.
    after: Any = None
    # The bytes of the arrays in `value` and `after`, which are sent just ahead of the JSON.
    binary: bytes = b""
    # The sandbox caused the error. Student code can claim so, so this must never earn marks.
    refused: bool = False


class Stopped(Exception):
    """The process broke a limit or died, and cannot be used again."""

    def __init__(self, cause: str, final_report: ProcessReply | None = None) -> None:
        self.cause = cause
        self.final_report = final_report or ProcessReply("stopped")


class Process:
    def __init__(self, link: Link, megabytes: int, libraries: tuple[str, ...]) -> None:
        self.link = link
        # Runs as soon as the last reference goes, so callers need not close anything.
        self._finalizer = weakref.finalize(self, _close, link, os.getpid())
        # Seconds charged so far: computing or sleeping, but not waiting for a processor.
        self.used = 0.0
        self._cpu = 0.0
        self._checked = time.monotonic()
        self._buffer = bytearray()
        self._binary, self._awaited = b"", 0
        self.send((megabytes << 20, libraries))

    def wait_until_ready(self) -> None:
        try:
            greeting = self.receive(_LONGEST_WAIT)
        except Stopped:
            raise SandboxError("the process for the code did not start") from None
        if greeting.kind != "ready":
            raise Unconfinable(greeting.message)

    def send(self, message: Any) -> None:
        data = marshal.dumps(message)
        self.link.write(len(data).to_bytes(4, "big") + data)

    def receive(self, limit: float) -> ProcessReply:
        """The next reply, or `Stopped` if `used` passes `limit` first."""
        give_up = time.monotonic() + _LONGEST_WAIT + 10 * (limit - self.used)
        while True:
            reply, silent = self._next_reply(), False
            if reply is None:
                silent = not self._fill(_TICK)
                reply = self._next_reply()
            if (now := time.monotonic()) - self._checked >= _TICK:
                self._inspect(now, silent)
                self._report_use()
            if self.used > limit:
                raise Stopped("timeout", self._final_report())
            if reply is not None:
                return reply
            if now > give_up:
                raise SandboxError("this machine is too busy")

    def _report_use(self) -> None:
        try:
            if watch := on_running.get():
                watch(self.used)
        except Interrupted:
            self.close()
            raise

    def _next_reply(self) -> ProcessReply | None:
        if self._awaited:
            if len(self._buffer) < self._awaited:
                return None
            self._binary, self._awaited = self._take(self._awaited), 0
        if (end := self._buffer.find(b"\n")) < 0:
            return None
        reply = _parse(self._take(end + 1))
        if reply.kind != "binary":
            binary, self._binary = self._binary, b""
            return msgspec.structs.replace(reply, binary=binary) if binary else reply
        if type(reply.value) is not int or reply.value < 1 or self._binary:
            raise Stopped("crash")
        if reply.value > MAX_BINARY_BYTES:
            raise Stopped("too-large")
        self._awaited = reply.value
        return self._next_reply()

    def _take(self, size: int) -> bytes:
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def _fill(self, timeout: float) -> bool:
        data = self.link.read(timeout)
        if data == b"":
            raise Stopped("crash")
        self._buffer += data or b""
        if len(self._buffer) > MAX_REPLY_BYTES + self._awaited:
            raise Stopped("too-large")
        return data is not None

    def _inspect(self, now: float, silent: bool) -> None:
        waited, self._checked = min(now - self._checked, 2 * _TICK), now
        if measured := usage.processor(self.link.pid):
            slept = waited if silent and not measured.awake else 0
            self.used += (measured.seconds - self._cpu) or slept
            self._cpu = measured.seconds
            if measured.threads > usage.MAX_THREADS:
                raise Stopped("threads")
        else:
            # With no /proc there is only the wall clock, so allow for a busy machine.
            self.used += waited / 3
        held = usage.deleted_files(self.link.pid, self.link.scratch, MAX_SCRATCH_BYTES)
        if held > MAX_SCRATCH_BYTES:
            raise Stopped("disk")
        self.files_written()

    def _final_report(self) -> ProcessReply | None:
        self.link.signal("SIGUSR1")
        with suppress(Stopped):
            for _ in range(25):
                while (reply := self._next_reply()) is not None:
                    if reply.kind == "stopped":
                        return reply
                self._fill(_TICK)
        return None

    def files_written(self) -> int:
        """How many entries the scratch folder holds. Raises `Stopped` if it is too full."""
        # A link to a data file counts once it is gone, since that too is a change.
        folders, count, size = [self.link.scratch], len(self.link.linked), 0
        while folders:
            try:
                with os.scandir(folder := folders.pop()) as entries:
                    for entry in entries:
                        if folder == self.link.scratch:
                            if entry.name in self.link.copied:
                                continue
                            if entry.name in self.link.linked and entry.is_symlink():
                                count -= 1
                                continue
                        count += 1
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
                        else:
                            size += entry.stat(follow_symlinks=False).st_size
                        if count > MAX_SCRATCH_FILES or size > MAX_SCRATCH_BYTES:
                            raise Stopped("disk")
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                raise Stopped("disk") from None
        return count

    def pause(self) -> None:
        self.link.signal("SIGSTOP")

    def resume(self) -> None:
        self.link.signal("SIGCONT")

    def close(self) -> None:
        if self._finalizer.detach():
            self.link.close(wait=True)


def _close(link: Link, owner: int) -> None:
    if os.getpid() == owner:
        link.close()


def _parse(line: bytes) -> ProcessReply:
    try:
        return msgspec.convert(_decode(line.decode())[0], ProcessReply)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise Stopped("crash") from None
