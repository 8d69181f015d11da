"""A submitted file whose functions can be called in the sandbox."""

import ast
import builtins
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from grader.sandbox import library
from grader.sandbox.launch import Confined, Link, SandboxError, Unconfinable, Unconfined
from grader.sandbox.plain import Opaque, TooLarge, pack, unpack
from grader.sandbox.process import Process, Reply, Stopped
from grader.sandbox.source import statements_of

# For all of a file's top-level code. Importing a large library can take much of it.
LOADING_SECONDS = 20
_REHEARSAL_SECONDS = 0.1
_RESTARTS = 3
_ANSWERS = ("returned", "raised", "missing")
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Call(NamedTuple):
    arguments: Sequence[Any]
    keywords: Mapping[str, Any] = {}


class Outcome(Struct, frozen=True):
    """What became of one call."""

    # returned, raised or missing; or why the process was stopped: timeout, memory, crash, disk,
    # threads or too-large; or not-run, because an earlier call was.
    kind: str
    value: Any = None
    report: Reply = Reply("")

    @property
    def stopped(self) -> bool:
        return self.kind not in _ANSWERS


class Job(Struct, frozen=True):
    """A file to run, and on what terms."""

    file: str
    text: str
    # For each call.
    seconds: float = 2
    megabytes: int = 512
    banned: tuple[str, ...] = ()
    # The submission's other Python files, which it may import.
    siblings: tuple[tuple[str, bytes], ...] = ()
    # Folders to keep unreadable even if they lie among the installed packages.
    private: tuple[str, ...] = ()
    # Run unconfined if there is no other way.
    trusted: bool = False


class Program:
    """Keeps its processes between calls, and ends them when it is no longer referred to.

    Nothing is shown from a process that has seen a hidden case, which it could store and print.
    """

    def __init__(self, job: Job) -> None:
        """Raises `Unreadable` if the file does not compile."""
        self.job = job
        self.statements = statements_of(job.file, job.text)
        self.siblings = dict(job.siblings)
        self.unreadable = library.hidden_among(job.private)
        # Top-level statements that failed, each with its first line.
        self.load_faults: dict[int, Outcome] = {}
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

    def rehearse(self, function: str, calls: Sequence[Call]) -> list[Outcome] | None:
        """Tries calls briefly where hidden ones have run, if that may save starting a process.

        The outcomes could hold hidden cases, so repeat with `call` any that are to be shown.
        """
        if False in self._processes or True not in self._processes:
            return None
        outcomes = self._run(function, calls, True, min(self.job.seconds, _REHEARSAL_SECONDS))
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
        packed = [pack([dict(keywords) or None, *args], functions) for args, keywords in calls]
        process = self._processes.pop(hidden, None)
        try:
            process = process or self._start()
            process.send(("call", function, packed))
            process.resume()
            for _ in calls:
                outcomes.append(_outcome(self._receive(process, process.used + seconds, functions)))
            process.pause()
            written = process.files_written()
        except Stopped as stop:
            if process:
                process.close()
            outcomes[len(calls) - 1 :] = []
            outcomes.append(Outcome(stop.cause, report=stop.last_words))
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
                self._load(process)
                return process
            except Stopped:
                process.close()
                self._restarts += 1
        raise Stopped("not-loaded")

    def _launch(self) -> Process:
        def ready(link: Link) -> Process:
            process = Process(link, self.job.megabytes)
            process.wait_until_ready()
            return process

        try:
            return ready(Confined(self.unreadable))
        except Unconfinable:
            if not self.job.trusted:
                raise
        return ready(Unconfined())

    def _load(self, process: Process) -> None:
        faults = self.load_faults
        nodes = [statement.node for statement in self.statements]
        wanted = [
            (index, statement.code, not _is_inert(statement.node))
            for index, statement in enumerate(self.statements)
            if index not in self._left_out
        ]
        process.send(("load", self.job.file, wanted, self.siblings, self.job.banned))
        current, end = 0, process.used + LOADING_SECONDS
        limit = process.used + self.job.seconds
        try:
            while (reply := self._receive(process, min(limit, end), [])).kind != "loaded":
                if reply.kind == "skipped" and nodes:
                    line = reply.frames[0][1] if reply.frames else nodes[current].lineno
                    if len(faults) < 100:
                        faults[line] = Outcome("raised", report=reply)
                elif type(reply.value) is int and current <= reply.value < len(nodes):
                    current = reply.value
                    importing = isinstance(nodes[current], ast.Import | ast.ImportFrom)
                    limit = end if importing else process.used + self.job.seconds
                else:
                    raise Stopped("crash")
            process.files_written()
        except Stopped as stop:
            if nodes:
                faults[nodes[current].lineno] = Outcome(stop.cause, report=stop.last_words)
            self._leave_out(current, nodes)
            raise

    def _leave_out(self, culprit: int, nodes: Sequence[ast.stmt]) -> None:
        """Drops the statement, and if it is not the first, all else that is no definition."""
        if self._left_out:
            later = range(culprit, len(nodes))
            self._left_out |= {index for index in later if not _defines(nodes[index])}
        self._left_out.add(culprit)

    def _receive(
        self, process: Process, limit: float, functions: Sequence[Callable[..., Any]]
    ) -> Reply:
        """The next reply that is not a request for something."""
        while True:
            reply = process.receive(limit)
            started = time.thread_time()
            if reply.builtin == "MemoryError":
                raise Stopped("memory", reply)
            if reply.kind == "callback":
                process.send(_answer(reply.value, functions))
                process.used += time.thread_time() - started
            elif reply.kind == "import" and process.link.jail:
                from grader.sandbox.jail import provide

                provide(process.link.jail, str(reply.value)[:100], self.unreadable)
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


def _outcome(reply: Reply) -> Outcome:
    if reply.kind not in _ANSWERS:
        raise Stopped("crash")
    try:
        return Outcome(reply.kind, unpack(reply.value), reply)
    except TooLarge as error:
        return Outcome(reply.kind, Opaque(str(error)), reply)
    except (ValueError, TypeError, OverflowError):
        raise Stopped("crash") from None


def builtin_error(name: str) -> type[Exception]:
    """The built-in exception of that name, else the plainest one."""
    found = getattr(builtins, name, None)
    return found if isinstance(found, type) and issubclass(found, Exception) else Exception


def _answer(request: Any, functions: Sequence[Callable[..., Any]]) -> tuple[str, Any]:
    """Runs a function that was passed as an argument, on the student's plain data."""
    try:
        number, packed = request
        arguments, keywords = unpack(_tamed(packed))
        return "", pack(functions[number](*arguments, **keywords))
    except Exception as error:
        # The message could quote the course's code, so only the kind of error goes back.
        kind = builtin_error(type(error).__name__).__name__
        return kind, "the function that was passed in cannot take these arguments"


def _tamed(data: Any) -> Any:
    """Large ints become floats, so that `x ** x` in a course overflows rather than hangs."""
    if type(data) is list:
        return [_tamed(item) for item in data]
    if type(data) is dict:
        return {tag: _tamed(content) for tag, content in data.items()}
    return float(data) if type(data) is int and abs(data) > 10_000 else data
