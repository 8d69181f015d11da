"""A submitted file whose functions can be called in the sandbox."""

import ast
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from grader.core.errors import Unreadable
from grader.sandbox import callbacks, library, preload
from grader.sandbox.calls import Call, Job, Outcome, outcome_of
from grader.sandbox.launch import SandboxError, Unconfinable
from grader.sandbox.links import Confined, Link, Unconfined
from grader.sandbox.process import Process, ProcessReply, Stopped
from grader.sandbox.source import source_of, statements_of

# For all of a file's top-level code. Importing a large library can take much of it.
LOADING_SECONDS = 20
_TRIAL_SECONDS = 0.1
_RESTARTS = 3
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Program:
    """Keeps its processes between calls, and ends them when it is no longer referred to.

    Nothing is shown from a process that has seen a hidden case, which it could store and print.
    """

    def __init__(
        self, job: Job, around_callbacks: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> None:
        """Raises `Unreadable` if the file is not text that Python can read."""
        self.job, self._around_callbacks = job, around_callbacks
        self.statements = statements_of(job.file, job.text)
        self.siblings, texts = _compiled(job.siblings)
        named = set(job.libraries).union(*map(preload.named_in, (job.text, *texts)))
        self.libraries = tuple(sorted(named - set(job.banned)))
        self.unreadable = library.hidden_among(job.private)
        # Top-level statements that failed, each with its first line.
        self.load_faults: dict[int, Outcome] = {}
        # How many calls have failed on something that the sandbox refuses.
        self.refusals = 0
        self._left_out: set[int] = set()
        self._restarts = 0
        self._hidden_files = False
        # By whether it has seen a hidden case.
        self._processes: dict[bool, Process] = {}

    def call(self, function: str, calls: Sequence[Call], hidden: bool = False) -> list[Outcome]:
        """One outcome for each call. Raises `SandboxError` when the student is not to blame."""
        if hidden and calls and True not in self._processes and False in self._processes:
            self._processes[True] = self._processes.pop(False)
        if not hidden and calls and self._hidden_files and True in self._processes:
            # Landlock does not hide the sizes of files, which could spell out a hidden case.
            self._processes.pop(True).close()
        return self._run(function, calls, hidden, self.job.seconds)

    def try_hidden_process(self, function: str, calls: Sequence[Call]) -> list[Outcome] | None:
        """Tries calls briefly where hidden ones have run, if that may save starting a process.

        The outcomes could hold hidden cases, so repeat with `call` any that are to be shown.
        """
        if False in self._processes or True not in self._processes:
            return None
        outcomes = self._run(function, calls, True, min(self.job.seconds, _TRIAL_SECONDS))
        return None if any(outcome.stopped for outcome in outcomes) else outcomes

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].close()

    def _run(
        self, function: str, calls: Sequence[Call], hidden: bool, seconds: float
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        if not calls:
            return outcomes
        functions: list[Callable[..., Any]] = []
        packed = [call.request(functions) for call in calls]
        process = self._processes.pop(hidden, None)
        try:
            process = process or self._start()
            process.send(("call", function, packed))
            process.resume()
            for _ in calls:
                limit = process.used + seconds
                # A function may import a sibling file, whose failed statements are passed over.
                while (reply := self._receive(process, limit, functions)).kind == "skipped":
                    pass
                outcomes.append(outcome_of(reply))
                self.refusals += reply.refused
            process.pause()
            written = process.files_written()
        except Stopped as stop:
            if process:
                process.close()
            outcomes[len(calls) - 1 :] = []
            outcomes.append(Outcome(stop.cause, report=stop.final_report))
            return outcomes + [Outcome("not-run")] * (len(calls) - len(outcomes))
        except OSError as error:
            raise SandboxError(str(error)) from error
        self._processes[hidden] = process
        self._hidden_files = bool(written) if hidden else self._hidden_files
        return outcomes

    def _start(self) -> Process:
        """A process with the file loaded, less any top-level statements that would stop it."""
        while self._restarts <= _RESTARTS:
            process = self._launch()
            try:
                self._watch_loading(process)
                return process
            except Stopped:
                process.close()
                self._restarts += 1
        raise Stopped("not-loaded")

    def _launch(self) -> Process:
        """A process that has begun to load the file."""
        wanted = [
            (index, statement.code, not _is_inert(statement.node))
            for index, statement in enumerate(self.statements)
            if index not in self._left_out
        ]

        def ready(link: Link) -> Process:
            process = Process(link, self.job.megabytes, self.libraries)
            # These are imported already, but they go on to open files of their own.
            for name in self.libraries if link.chroot else ():
                self._provide(link, name.partition(".")[0])
            # It reads this only once it is confined, and then need not wait for the grader.
            process.send(("load", self.job.file, wanted, self.siblings, self.job.banned))
            process.wait_until_ready()
            return process

        try:
            return ready(Confined(self.unreadable, self.job.data, self.libraries))
        except Unconfinable:
            if not self.job.trusted:
                raise
        return ready(Unconfined(self.job.data))

    def _provide(self, link: Link, module: str) -> None:
        from grader.sandbox.chroot import provide

        provide(link.chroot, module, self.unreadable)

    def _watch_loading(self, process: Process) -> None:
        faults = self.load_faults
        nodes = [statement.node for statement in self.statements]
        current, end = 0, process.used + LOADING_SECONDS
        limit = process.used + self.job.seconds
        try:
            while (reply := self._receive(process, min(limit, end), [])).kind != "loaded":
                if reply.kind == "skipped" and nodes:
                    self._note_fault(reply, nodes[current].lineno)
                elif type(reply.value) is int and current <= reply.value < len(nodes):
                    current = reply.value
                    importing = isinstance(nodes[current], ast.Import | ast.ImportFrom)
                    limit = end if importing else process.used + self.job.seconds
                else:
                    raise Stopped("crash")
            process.files_written()
        except Stopped as stop:
            if nodes:
                faults[nodes[current].lineno] = Outcome(stop.cause, report=stop.final_report)
            self._leave_out(current, nodes)
            raise

    def _note_fault(self, reply: ProcessReply, line: int) -> None:
        if len(self.load_faults) < 100:
            own = reply.frames and reply.frames[0][0] == self.job.file
            self.load_faults[reply.frames[0][1] if own else line] = Outcome("raised", report=reply)

    def _leave_out(self, culprit: int, nodes: Sequence[ast.stmt]) -> None:
        """Drops the statement, and if it is not the first, all else that is no definition."""
        if self._left_out:
            later = range(culprit, len(nodes))
            self._left_out |= {index for index in later if not _defines(nodes[index])}
        self._left_out.add(culprit)

    def _receive(
        self, process: Process, limit: float, functions: Sequence[Callable[..., Any]]
    ) -> ProcessReply:
        """The next reply that is not a request for something."""
        while True:
            reply = process.receive(limit)
            started = time.thread_time()
            if reply.builtin == "MemoryError":
                raise Stopped("memory", reply)
            if reply.kind == "callback":
                with self._around_callbacks():
                    answer = callbacks.answer(reply, functions, self.job.arrays)
                process.send(answer)
                process.used += time.thread_time() - started
            elif reply.kind == "import" and process.link.chroot:
                self._provide(process.link, str(reply.value)[:100])
                process.send(None)
                process.used += min(time.thread_time() - started, 0.01)
            else:
                return reply


def _is_inert(node: ast.stmt) -> bool:
    """Whether running this statement certainly runs none of the student's code."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return False
    defaults = (*node.args.defaults, *node.args.kw_defaults)
    return all(isinstance(default, ast.Constant | None) for default in defaults)


def _defines(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(inner, ast.Call) for inner in ast.walk(node))
    return isinstance(node, _DEFINITIONS)


def _compiled(siblings: Sequence[tuple[str, bytes]]) -> tuple[dict[str, list[bytes]], list[str]]:
    """The statements of each file, and the files' texts."""
    compiled, texts = {}, []
    for name, data in siblings:
        try:
            texts.append(source_of(name, data))
            statements = statements_of(name, texts[-1])
        except Unreadable as error:
            statements = statements_of(name, f"raise SyntaxError({str(error)!r})")
        compiled[name] = [statement.code for statement in statements]
    return compiled, texts
