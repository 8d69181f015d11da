"""The fork server: the warm process that forks, confines and clears away each student process.

Code and cases go straight from the grader to the child. None of it passes through here, so no
child inherits anything of another submission.
"""

import ctypes
import gc
import marshal
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NoReturn

from grader.sandbox import preload, runner
from grader.sandbox.library import DataFile
from grader.sandbox.printed import output

_SAMPLE = """
import numpy as np

def f(x):
    e = np.exp(np.asarray(x, dtype=float) - np.max(x))
    values = [e / e.sum(), np.tanh(x), np.maximum(0, x), np.where(e > 0, x, 0.1 * -e)]
    return [1 / (1 + np.log(np.sum(e))) ** 2, *values]
"""
_CHANNEL = 3
_PR_SET_PDEATHSIG = 1
# os.fork also runs hooks, which add a tenth to a small submission's cost. With only NumPy loaded
# they repair threads, of which there are none, and reseed `random`, which the runner does itself.
_fork_without_hooks: Callable[[], int] = ctypes.PyDLL(None).fork


class ForkServer:
    def __init__(self, roots: tuple[str, ...], use_landlock: bool) -> None:
        # These load the kernel bindings, which this machine may lack.
        from grader.sandbox import confine, syscalls

        self.roots = roots
        self.prctl = syscalls.prctl
        self.filter = syscalls.Filter()
        self.new_workdir = confine.strongest_kind(use_landlock)
        self.free: list[confine.Workdir] = []
        self.held: dict[int, confine.Workdir] = {}
        self.opened_by_libraries: set[int] = set()
        self.listed: list[int] = []
        self.fork = _fork_without_hooks
        self.pid = os.getpid()
        self.runner = runner.prepare(_CHANNEL, _CHANNEL)

    def load(self, libraries: tuple[str, ...]) -> None:
        if preload.are_loaded(libraries):
            return
        before, home = _descriptors(), Path.cwd()
        # Libraries read settings from the working folder, and anyone can write to the shared one.
        with tempfile.TemporaryDirectory(prefix="grader-", dir=home) as private:
            os.chdir(private)
            try:
                preload.load(libraries)
            finally:
                os.chdir(home)
        if set(libraries) != {preload.RANDOM}:
            self.fork = os.fork
        # A library may have had the temporary folder remembered. Each child has its own.
        tempfile.tempdir = None
        output.take()
        self.opened_by_libraries |= _descriptors() - before
        self.runner.measure_overhead()
        gc.freeze()

    def start(
        self, channel: int, hidden: tuple[str, ...], data: tuple[DataFile, ...]
    ) -> tuple[int, str, str]:
        alike = (each for each in self.free if each.hidden == hidden and each.data == data)
        if (workdir := next(alike, None)) is None:
            self.free.append(workdir := self.new_workdir(self.roots, hidden, data))
        self._refresh_listings()
        if (pid := self.fork()) < 0:
            raise OSError("no process can be started just now")
        if pid == 0:
            self._run_child(workdir, channel)
        self.free.remove(workdir)
        self.held[pid] = workdir
        return pid, workdir.scratch, workdir.chroot

    def _refresh_listings(self) -> None:
        """A child may be unable to list a folder of packages, so it inherits a current listing."""
        # Cheaper than searching every time, since each page touched after a fork has to be copied.
        stamps = [os.stat(folder).st_mtime_ns for folder in sys.path]  # noqa: PTH116
        if stamps != self.listed:
            PathFinder.find_spec("_")
            self.listed = stamps

    def _run_child(self, workdir: Any, channel: int) -> NoReturn:
        def confine() -> None:
            workdir.enter()
            # After `enter`, because a change of user clears it.
            self.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() != self.pid:
                os._exit(1)
            # One by one: on an old kernel, closing a range needs /proc, which a chroot lacks.
            os.dup2(1, 0)
            for descriptor in (channel, *self.opened_by_libraries):
                os.close(descriptor)
            for each in (*self.free, *self.held.values()):
                each.close()
            self.filter.enforce()

        try:
            os.dup2(channel, _CHANNEL)
            runner.serve(self.runner, confine, bool(workdir.chroot))
        finally:
            os._exit(1)

    def stop(self, pid: int) -> None:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        workdir = self.held.pop(pid)
        if workdir.is_unused():
            self.free.append(workdir)
        else:
            workdir.remove()

    def close(self) -> None:
        for pid in list(self.held):
            self.stop(pid)
        for workdir in self.free:
            workdir.remove()


def _descriptors() -> set[int]:
    listed = [*Path("/proc/self/fd").glob("*")]
    return {int(entry.name) for entry in listed if entry.exists()}


def main() -> None:
    control = socket.socket(fileno=0)
    # Keeps the number free for each child's channel.
    os.dup2(1, _CHANNEL)
    os.umask(0o022)
    roots, use_landlock, libraries = marshal.loads(control.recv(65536))
    try:
        server = ForkServer(roots, use_landlock)
    except Exception as error:
        control.send(marshal.dumps(str(error)))
        return
    preload.load(preload.COMMON)
    _warm_up()
    server.runner.measure_overhead()
    # The collector would otherwise write to, and so copy, every page in every child.
    gc.freeze()
    # Python 3.13 waits longer, which would charge the same code for more memory.
    gc.set_threshold(700)
    gc.enable()
    try:
        # Ahead of the first request, which reports a failure.
        with suppress(OSError):
            server.load(libraries)
        control.send(marshal.dumps(""))
        _serve_requests(server, control)
    finally:
        server.close()
        os._exit(0)


def _warm_up() -> None:
    """Marks a sample. Each first use of anything fills caches, which children then share."""
    sample = runner.Runner(reader=_CHANNEL, writer=_CHANNEL)
    code = marshal.dumps(compile(_SAMPLE, "sample.py", "exec"))
    for _ in range(8):
        sample.load("sample.py", [(0, code, True)], {}, ())
        sample.call("f", [([None, x],) for x in (1.0, -1, [1.0, 2.0])])
        sys.meta_path.pop()
        del sys.modules[sample.module.__name__]


def _serve_requests(server: ForkServer, control: socket.socket) -> None:
    """Until the grader closes its end, which the kernel does for it if it is killed."""
    while True:
        message, channels, _, _ = socket.recv_fds(control, 65536, 1)
        if not message:
            return
        match marshal.loads(message):
            case "start", hidden, data, libraries:
                try:
                    server.load(libraries)
                    data = tuple(DataFile(*file) for file in data)
                    control.send(marshal.dumps(server.start(channels[0], hidden, data)))
                except OSError as error:
                    control.send(marshal.dumps(str(error)))
                os.close(channels[0])
            case "stop", pid, confirm:
                server.stop(pid)
                if confirm:
                    control.send(marshal.dumps(None))
            case "killed", pid:
                control.send(marshal.dumps(_was_killed(pid)))


def _was_killed(pid: int) -> bool | None:
    """None until it has ended. It is left for `stop` to reap."""
    end = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    return end and (end.si_code, end.si_status) == (os.CLD_KILLED, signal.SIGKILL)
