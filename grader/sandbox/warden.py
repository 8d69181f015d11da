"""The warm process that forks, confines and clears away each student process.

Code and cases go straight from the grader to the child. None of it passes through here, so no
child inherits anything of another submission.
"""

import ctypes
import gc
import marshal
import os
import random
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NoReturn

from grader.sandbox import runner

_PRELOADED = ("numpy", "numpy.typing", "__future__", "collections.abc", "math", "typing")
_SAMPLE = """
import numpy as np

def f(x):
    e = np.exp(np.asarray(x, dtype=float) - np.max(x))
    values = [e / e.sum(), np.tanh(x), np.maximum(0, x), np.where(e > 0, x, 0.1 * -e)]
    return [1 / (1 + np.log(np.sum(e))) ** 2, *values]
"""
_CHANNEL = 3
_PR_SET_PDEATHSIG = 1
# os.fork also runs hooks that repair threads, of which there are none here. They double its cost.
_fork = ctypes.PyDLL(None).fork


class Warden:
    def __init__(self, roots: tuple[str, ...], use_landlock: bool) -> None:
        # These load the kernel bindings, which this machine may lack.
        from grader.sandbox import confine, syscalls

        self.roots = roots
        self.prctl = syscalls.prctl
        self.filter = syscalls.Filter()
        self.new_cell = confine.best_cell(use_landlock)
        self.free: list[confine.Cell] = []
        self.held: dict[int, confine.Cell] = {}
        self.pid = os.getpid()
        self.runner = runner.prepare(_CHANNEL, _CHANNEL)

    def start(self, channel: int, hidden: tuple[str, ...]) -> tuple[int, str, str]:
        cell = next((cell for cell in self.free if cell.hidden == hidden), None)
        if cell is None:
            self.free.append(cell := self.new_cell(self.roots, hidden))
        # Refreshes the import system's listings if a package has been installed since.
        PathFinder.find_spec("_")
        if (pid := _fork()) < 0:
            raise OSError("no process can be started just now")
        if pid == 0:
            self._become_student(cell, channel)
        self.free.remove(cell)
        self.held[pid] = cell
        return pid, cell.scratch, cell.jail

    def _become_student(self, cell: Any, channel: int) -> NoReturn:
        def confine() -> None:
            cell.enter()
            # After `enter`, because a change of user clears it.
            self.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() != self.pid:
                os._exit(1)
            # One by one: on an old kernel, closing a range needs /proc, which a jail lacks.
            os.dup2(1, 0)
            os.close(channel)
            for each in (*self.free, *self.held.values()):
                each.close()
            self.filter.enforce()

        try:
            os.dup2(channel, _CHANNEL)
            runner.serve(self.runner, confine, bool(cell.jail))
        finally:
            os._exit(1)

    def stop(self, pid: int) -> None:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        cell = self.held.pop(pid)
        with suppress(OSError):
            if not os.listdir(cell.scratch):  # noqa: PTH208
                self.free.append(cell)
                return
        cell.remove()

    def close(self) -> None:
        for pid in list(self.held):
            self.stop(pid)
        for cell in self.free:
            cell.remove()


def main() -> None:
    control = socket.socket(fileno=0)
    # Keeps the number free for each child's channel.
    os.dup2(1, _CHANNEL)
    os.umask(0o022)
    try:
        warden = Warden(*marshal.loads(control.recv(65536)))
    except Exception as error:
        control.send(marshal.dumps(str(error)))
        return
    with suppress(ImportError):
        _warm_up()
    with suppress(OSError):
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        warden.runner.overhead = pages * os.sysconf("SC_PAGE_SIZE")
    random.seed(0)
    # The collector would otherwise write to, and so copy, every page in every child.
    gc.freeze()
    # Python 3.13 waits longer, which would charge the same code for more memory.
    gc.set_threshold(700)
    gc.enable()
    try:
        control.send(marshal.dumps(""))
        _obey(warden, control)
    finally:
        warden.close()
        os._exit(0)


def _warm_up() -> None:
    """Marks a sample. Each first use of anything fills caches, which children then share."""
    for module in _PRELOADED:
        import_module(module)
    sample = runner.Runner(reader=_CHANNEL, writer=_CHANNEL)
    code = marshal.dumps(compile(_SAMPLE, "sample.py", "exec"))
    for _ in range(8):
        sample.load("sample.py", [(0, code, True)], {}, ())
        sample.call("f", [[None, x] for x in (1.0, -1, [1.0, 2.0])])
        sys.meta_path.remove(sample)
        del sys.modules[sample.module.__name__]


def _obey(warden: Warden, control: socket.socket) -> None:
    """Until the grader closes its end, which the kernel does for it if it is killed."""
    while True:
        message, channels, _, _ = socket.recv_fds(control, 65536, 1)
        if not message:
            return
        match marshal.loads(message):
            case "start", hidden:
                try:
                    control.send(marshal.dumps(warden.start(channels[0], hidden)))
                except OSError as error:
                    control.send(marshal.dumps(str(error)))
                os.close(channels[0])
            case "stop", pid, confirm:
                warden.stop(pid)
                if confirm:
                    control.send(marshal.dumps(None))
            case _:
                control.send(marshal.dumps(None))
