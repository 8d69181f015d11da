"""Loads and calls student code, inside its own process.

Student code can tamper with all of this. That gains it nothing: the grader keeps the clock,
treats each reply as untrusted, and makes every verdict itself.
"""

import builtins
import gc
import io
import json
import marshal
import os
import signal
import site
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from types import FrameType, ModuleType
from typing import Any, NoReturn

from grader.sandbox import imports, preload
from grader.sandbox.plain import ValueTooLarge, pack, unpack
from grader.sandbox.printed import output
from grader.sandbox.refusals import is_refusal
from grader.sandbox.steps import CallRequest, run_step
from grader.sandbox.streams import take_standard_streams

if sys.platform != "win32":
    import resource

MAX_FILE_BYTES = 16 << 20


class Runner:
    def __init__(self, reader: int, writer: int) -> None:
        self.reader, self.writer = reader, writer
        self.module = ModuleType("submission")
        self.files: set[str] = set()
        # A scenario's variables, and the objects that a test has handles to.
        self.scope: dict[str, Any] = {}
        self.objects: list[Any] = []
        # Code that draws random numbers names a library. Seeding would slow the rest down.
        self.draws = False
        self.binary = bytearray()
        encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=self.put)
        self.encode = encoder.encode
        # Address space for Python and its libraries, which the student's limit comes on top of.
        self.overhead = 160 << 20
        # Given up when memory runs out, to leave room for saying so.
        self.reserve = bytes(4 << 20)

    def seed(self, number: int) -> None:
        if self.draws:
            preload.seed(number)

    def measure_overhead(self) -> None:
        if sys.platform != "linux":
            return
        with suppress(OSError), open("/proc/self/statm") as file:  # noqa: PTH123
            self.overhead = int(file.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")

    def receive(self) -> Any:
        return marshal.loads(self.read(int.from_bytes(self.read(4), "big")))

    def read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            data += os.read(self.reader, min(size - len(data), 1 << 20)) or os._exit(0)
        return data

    def put(self, data: bytes) -> list[int]:
        """Sets an array's bytes aside, and gives the JSON their place instead."""
        self.binary += data
        return [len(self.binary) - len(data), len(self.binary)]

    def send(self, kind: str, **fields: Any) -> None:
        self.binary = bytearray()
        message = f"{self.encode({'kind': kind, **fields})}\n".encode()
        if self.binary:
            header = b'{"kind":"binary","value":%d}\n' % len(self.binary)
            message = b"".join((header, self.binary, message))
        data = memoryview(message)
        while data:
            data = data[os.write(self.writer, data) :]

    def ask_for_module(self, name: str) -> None:
        self.send("import", value=name)
        self.receive()

    def report(self, kind: str, error: BaseException) -> None:
        if isinstance(error, MemoryError):
            self.reserve = b""
        frames, trace = [], error.__traceback__
        while trace:
            frames.append((trace.tb_frame, trace.tb_lineno))
            trace = trace.tb_next
        message, refused = "", False
        with suppress(BaseException):
            refused = is_refusal(error)
            message = str(error)[:1000]
        builtin = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
        self.send(
            kind,
            error=type(error).__name__,
            builtin=builtin.__name__,
            message=message,
            refused=refused,
            frames=self.student_frames(frames),
            printed=output.take(),
        )

    def student_frames(self, frames: Sequence[tuple[FrameType, int]]) -> list[tuple[str, int, str]]:
        """The innermost frames that lie in the student's files."""
        rows = ((f.f_code.co_filename, line or 0, f.f_code.co_name) for f, line in frames)
        return list(dict.fromkeys(row for row in rows if row[0] in self.files))[-8:]

    def final_report(self, _signal: int, frame: FrameType | None) -> NoReturn:
        """Says where the code was when its time ran out."""
        frames: list[tuple[FrameType, int]] = []
        while frame:
            frames.insert(0, (frame, frame.f_lineno))
            frame = frame.f_back
        self.send("stopped", frames=self.student_frames(frames), printed=output.take())
        os._exit(0)

    def load(self, file: str, statements: Any, siblings: Any, banned: Sequence[str]) -> None:
        name = file.rpartition("/")[2].removesuffix(".py")
        self.module = ModuleType("submission" if name in sys.modules else name)
        self.module.__file__ = file
        sys.modules[self.module.__name__] = self.module
        self.files = {file, *siblings}
        sys.meta_path.append(imports.SiblingFinder(siblings, self.run_statements))
        self.seed(0)
        if banned:
            imports.ban(banned, self.files)
        self.run_statements(self.announced(statements), vars(self.module))
        output.take()
        self.send("loaded")

    def announced(self, statements: Any) -> Iterator[bytes]:
        for index, code, announce in statements:
            if announce:
                self.send("statement", value=index)
            yield code

    def run_statements(self, statements: Iterable[bytes], names: dict[str, Any]) -> None:
        at_exit = dict[str, Any]()
        for code in statements:
            try:
                exec(marshal.loads(code), names)
            except SystemExit:
                # Drafts parked below an exit never ran for the student, so they replace nothing.
                at_exit = at_exit or dict(names)
            except BaseException as error:
                self.report("skipped", error)
        names.update(at_exit)

    def call(self, name: str, requests: Sequence[Any]) -> None:
        for fields in requests:
            try:
                self.answer(name, CallRequest(*fields))
            except ValueTooLarge as error:
                self.send("returned", value={"object": str(error)}, printed=output.take())
            except BaseException as error:
                self.report("raised", error)

    def answer(self, name: str, request: CallRequest) -> None:
        names = vars(self.module)
        if request.seed is not None:
            self.scope, self.objects = {}, []
            self.seed(request.seed)
        for needed in request.needs if request.step else [name]:
            if needed not in names:
                self.send("missing")
                return
            self.scope.setdefault(needed, names[needed])
        keywords, *arguments = unpack(request.packed, self.callback, self.objects)
        if request.step:
            result = run_step(request.step, arguments, self.scope)
        else:
            result = names[name](*arguments, **keywords or {})
        objects = self.objects if request.handles else None
        # An instance stays an object even if it could pass for data, as an iterator could.
        made = not request.step and type(result) is names[name] and not isinstance(result, tuple)
        value = pack(result, objects=objects, as_object=made and request.handles)
        # Only a test's call has keywords.
        watched = [arguments, keywords or {}] if request.handles else arguments
        after = pack(watched) if request.watch else None
        self.send("returned", value=value, after=after, printed=output.take())

    def callback(self, number: int) -> Callable[..., Any]:
        """A function argument. It runs in the grader, so its code never comes here."""

        def function(*arguments: Any, **keywords: Any) -> Any:
            self.send("callback", value=[number, pack([list(arguments), keywords])])
            error, result = self.receive()
            if error:
                raise getattr(builtins, error)(result)
            return unpack(result, self.callback)

        return function


class _Shell:
    """What `get_ipython()` gives. Exported notebooks run their magics through it."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **keywords: None


def _display(*values: Any, **options: Any) -> None:
    print(*values, sep="\n")


def prepare(reader: int, writer: int) -> Runner:
    """Whatever can be done once, before any fork."""
    site.setquit()
    vars(builtins).update(display=_display, get_ipython=_Shell)
    sys.meta_path.insert(0, imports.ThreadpoolFinder())
    sys.stdin = io.StringIO()
    sys.argv = ["submission"]
    output.attach()
    runner = Runner(reader, writer)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, runner.final_report)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
    return runner


def _limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))


def serve(runner: Runner, confine: Callable[[], None], in_chroot: bool) -> NoReturn:
    allowed, libraries = runner.receive()
    runner.draws = bool(libraries)
    if not preload.are_loaded(libraries):
        preload.load(libraries)
        runner.measure_overhead()
    address_space = runner.overhead + allowed
    try:
        if sys.platform == "linux":
            _limit(resource.RLIMIT_AS, address_space)
            _limit(resource.RLIMIT_NOFILE, 32)
        confine()
    except Exception as error:
        runner.send("refused", message=f"entering the sandbox failed ({error})")
        os._exit(1)
    if in_chroot:
        sys.meta_path.insert(0, imports.ChrootFinder(runner.ask_for_module))
    runner.send("ready")
    while True:
        action, *details = runner.receive()
        (runner.load if action == "load" else runner.call)(*details)


def main() -> None:
    """Unconfined, on any system. The standard streams are the channel."""
    runner = prepare(*take_standard_streams())
    preload.load(preload.COMMON)
    runner.measure_overhead()
    gc.enable()
    serve(runner, lambda: None, in_chroot=False)
