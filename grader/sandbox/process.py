"""One student process, as the grader sees it: watched whenever it runs, and never believed."""

import json
import marshal
import os
import time
import weakref
from contextlib import suppress
from typing import Any

import msgspec

from grader.sandbox import usage
from grader.sandbox.launch import Link, SandboxError, Unconfinable

MAX_REPLY_BYTES = 32 << 20
MAX_SCRATCH_BYTES = 16 << 20
MAX_SCRATCH_FILES = 500
_TICK = 0.02
# Wall-clock seconds after which a machine is too busy to judge anything.
_PATIENCE = 300

# Not msgspec's decoder, which refuses NaN.
_decode = json.JSONDecoder().raw_decode


class Reply(msgspec.Struct, frozen=True):
    kind: str
    value: Any = None
    error: str = ""
    builtin: str = ""
    message: str = ""
    frames: tuple[tuple[str, int, str], ...] = ()
    printed: str = ""


class Stopped(Exception):
    """The process broke a limit or died, and cannot be used again."""

    def __init__(self, cause: str, last_words: Reply | None = None) -> None:
        self.cause = cause
        self.last_words = last_words or Reply("stopped")


class Process:
    def __init__(self, link: Link, megabytes: int) -> None:
        self.link = link
        # Runs as soon as the last reference goes, so callers need not close anything.
        self._finalizer = weakref.finalize(self, _close, link, os.getpid())
        # Seconds charged so far: computing or sleeping, but not waiting for a processor.
        self.used = 0.0
        self._cpu = 0.0
        self._checked = time.monotonic()
        self._buffer = bytearray()
        self.send(megabytes << 20)

    def wait_until_ready(self) -> None:
        try:
            greeting = self.receive(_PATIENCE)
        except Stopped:
            raise SandboxError("the process for the code did not start") from None
        if greeting.kind != "ready":
            raise Unconfinable(greeting.message)

    def send(self, message: Any) -> None:
        data = marshal.dumps(message)
        self.link.write(len(data).to_bytes(4, "big") + data)

    def receive(self, limit: float) -> Reply:
        """The next reply, or `Stopped` if `used` passes `limit` first."""
        give_up = time.monotonic() + _PATIENCE + 10 * (limit - self.used)
        while True:
            line, silent = self._next_line(), False
            if line is None:
                silent = not self._fill(_TICK)
                line = self._next_line()
            if (now := time.monotonic()) - self._checked >= _TICK:
                self._inspect(now, silent)
            if self.used > limit:
                raise Stopped("timeout", self._last_words())
            if line is not None:
                return _parse(line)
            if now > give_up:
                raise SandboxError("this machine is too busy")

    def _next_line(self) -> bytearray | None:
        if (end := self._buffer.find(b"\n")) < 0:
            return None
        line = self._buffer[:end]
        del self._buffer[: end + 1]
        return line

    def _fill(self, timeout: float) -> bool:
        data = self.link.read(timeout)
        if data == b"":
            raise Stopped("crash")
        self._buffer += data or b""
        if len(self._buffer) > MAX_REPLY_BYTES:
            raise Stopped("too-large")
        return data is not None

    def _inspect(self, now: float, silent: bool) -> None:
        waited, self._checked = min(now - self._checked, 2 * _TICK), now
        if measured := usage.processor(self.link.pid):
            cpu, threads, awake = measured
            self.used += (cpu - self._cpu) or (waited if silent and not awake else 0)
            self._cpu = cpu
            if threads > usage.MAX_THREADS:
                raise Stopped("threads")
        else:
            # With no /proc there is only the wall clock, so allow for a busy machine.
            self.used += waited / 3
        if (
            usage.deleted_files(self.link.pid, self.link.scratch, MAX_SCRATCH_BYTES)
            > MAX_SCRATCH_BYTES
        ):
            raise Stopped("disk")
        self.files_written()

    def _last_words(self) -> Reply | None:
        self.link.signal("SIGUSR1")
        with suppress(Stopped):
            for _ in range(25):
                while (line := self._next_line()) is not None:
                    if (reply := _parse(line)).kind == "stopped":
                        return reply
                self._fill(_TICK)
        return None

    def files_written(self) -> int:
        """How many entries the scratch folder holds. Raises `Stopped` if it is too full."""
        folders, count, size = [self.link.scratch], 0, 0
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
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


def _parse(line: bytearray) -> Reply:
    try:
        return msgspec.convert(_decode(line.decode())[0], Reply)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise Stopped("crash") from None
