"""The helper process that runs an author's tests, and the fixtures that it gives them."""

import importlib
import marshal
import os
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from textwrap import indent
from types import ModuleType
from typing import Any

import pytest
from msgspec import json
from msgspec.structs import replace

from grader.answers.code.changes import has_changed
from grader.answers.code.handles import Caller, StudentCode
from grader.answers.code.reference import as_data, beside
from grader.answers.code.tests import Response, RunRequest
from grader.answers.code.verdict import Tested
from grader.answers.code.wording import describe
from grader.sandbox.arrays import as_lists
from grader.sandbox.callbacks import builtin_error
from grader.sandbox.calls import Call, Outcome
from grader.sandbox.launch import SandboxError, Unconfinable
from grader.sandbox.plain import unpack
from grader.sandbox.process import on_running
from grader.sandbox.program import Program
from grader.sandbox.source import printable
from grader.sandbox.streams import take_standard_streams


class Session:
    """A pytest plugin for one run of the tests on one file."""

    def __init__(self, program: Program, request: RunRequest) -> None:
        self.program, self.request = program, request
        self.results: dict[str, Tested] = {}
        self.broken = ""
        self.sandbox_error: SandboxError | None = None
        self.last_call = ""
        # Set when the current test met a limit or broke a rule. It then fails, whatever it catches.
        self.halted = False
        self.missing = self.started = self.refused = False
        self.stopped: set[tuple[str, bool]] = set()

    def call(self, name: str, call: Call, hidden: bool, spelt: str) -> Outcome:
        """Returns only if the call did."""
        outcome = Outcome("not-run")
        # Each test starts from the same seed, and with no objects.
        call, self.started = call._replace(seed=None if self.started else 0, handles=True), True
        call = call._replace(watch=self.request.mutation != "allowed")
        if (name, hidden) not in self.stopped:
            try:
                (outcome,) = self.program.call(name, [call], hidden)
            except SandboxError as error:
                self.sandbox_error = error
                pytest.exit(str(error))
        self.last_call = printable(describe(spelt, outcome, self.program.job))
        self.refused |= outcome.report.refused
        if outcome.kind == "returned":
            if self.request.mutation == "forbidden":
                self._forbid_changes(call, outcome)
            return outcome
        if outcome.kind == "raised":
            # Built without its constructor, since some built-in ones demand several arguments.
            kind = builtin_error(outcome.report.builtin)
            raise kind.__new__(kind, outcome.report.message)
        self.halted, self.missing = True, outcome.kind == "missing"
        if not self.missing:
            self.stopped.add((name, hidden))
        pytest.fail("")

    def _forbid_changes(self, call: Call, outcome: Outcome) -> None:
        sent = as_data([call.arguments, call.keywords])
        if has_changed(sent, outcome.after):
            self.halted = True
            pytest.fail("The call changed one of its arguments.")

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest) -> Iterator[StudentCode]:
        caller = Caller(
            self.call,
            _is_hidden(request.node),
            self.program.job.arrays,
            self.request.mutation == "checked",
        )
        self.started = False
        yield StudentCode(caller)
        caller.finished = True

    @pytest.fixture
    def params(self) -> Any:
        return as_lists(unpack(marshal.loads(self.request.params)))

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "hidden: students learn only how many of these fail")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            cause = report.longreprtext.strip().splitlines()[-1].removeprefix("E").strip()
            self.broken = f"The tests cannot be loaded ({cause[:200]})."

    def pytest_runtest_logstart(self) -> None:
        self.last_call, self.halted, self.missing, self.refused = "", False, False, False

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed or (self.halted and call.when == "call"):
            self.results[item.nodeid] = self._explain(item, call)
        elif report.passed and call.when == "call":
            self.results[item.nodeid] = Tested(True, _is_hidden(item))
        return report

    def _explain(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Tested:
        """Parameter ids and assertions hold expected values, so they go in the spoiler."""
        purpose = (getattr(getattr(item, "function", None), "__doc__", "") or "").strip()
        message = spoiler = ""
        if error := call.excinfo:
            spoiler = f"{item.name}: {error.exconly()}"[:1000]
            by_author = Path(error.traceback[-1].path).is_relative_to(item.path.parent)
            if error.errisinstance(pytest.fail.Exception) or (
                by_author and error.errisinstance(AssertionError)
            ):
                message = f"\n{error.value}".partition("\nassert ")[0].strip()[:500]
        lines = filter(None, [purpose.partition("\n")[0], message, self.last_call])
        name = item.name.partition("[")[0]
        detail = "\n".join([f"{name} failed", *(indent(line, "  ") for line in lines)])
        return Tested(
            False,
            _is_hidden(item),
            printable(detail),
            printable(spoiler),
            self.missing,
            refused=self.refused,
        )


def _is_hidden(item: pytest.Item) -> bool:
    return item.get_closest_marker("hidden") is not None


def _bind_reference(folder: Path) -> None:
    """Without an __init__.py, the course's folder would lose to any package of the same name."""
    if not (folder / "__init__.py").exists():
        package = sys.modules["reference"] = ModuleType("reference")
        package.__path__ = [str(folder)]


def _run(request: RunRequest, text: str) -> Session:
    """Raises `SandboxError`."""
    session = Session(Program(replace(request.job, text=text)), request)
    exercises = Path(request.course, "exercises")
    folders = (exercises, Path(request.course, "reference"))
    options = ["-c", os.devnull, f"--rootdir={request.course}", f"--confcutdir={exercises}"]
    options += ["--import-mode=importlib", "--tb=line", "-s", "-q"]
    options += [f"-pno:{name}" for name in ("cacheprovider", "faulthandler", "junitxml", "doctest")]
    path = list(sys.path)
    sys.path[:0] = [
        request.course,
        *{str(Path(t.partition("::")[0]).parent) for t in request.tests},
    ]
    sys.path.append(str(Path(request.course, "reference")))
    importlib.invalidate_caches()
    try:
        _bind_reference(Path(request.course, "reference"))
        with beside(request.job.data):
            status = pytest.main([*options, *request.tests], plugins=[session])
    finally:
        sys.path[:] = path
        session.program.close()
        # The next run may be for another course, or follow an edit of this one.
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__file__", None) or ""
            own = file.startswith(tuple(f"{folder}{os.sep}" for folder in folders))
            if own or name.partition(".")[0] in ("exercises", "reference"):
                del sys.modules[name]
    if session.sandbox_error:
        raise session.sandbox_error
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) or not session.results:
        session.broken = session.broken or "The tests cannot be loaded, or hold no test."
    return session


def answer(request: RunRequest) -> Response:
    try:
        session = _run(request, request.job.text)
        if not session.broken and all(test.passed for test in session.results.values()):
            return Response(tuple(session.results.values()))
        # A failure is the student's only if the model solution passes the same test.
        model = _run(replace(request, job=replace(request.job, siblings=())), request.model)
    except SandboxError as error:
        return Response(sandbox=str(error), unconfinable=isinstance(error, Unconfinable))
    for test in model.results.values():
        if not test.passed:
            return Response(broken=f"On the model solution too, {test.detail}\n{test.spoiler}")
    if broken := session.broken or model.broken:
        return Response(broken=broken)
    return Response(tuple(session.results.values()))


def main() -> None:
    reader, writer = take_standard_streams()
    requests, responses = os.fdopen(reader, "rb"), os.fdopen(writer, "wb")

    def send(message: Response | float) -> None:
        responses.write(json.encode(message) + b"\n")
        responses.flush()

    on_running.set(send)
    for line in requests:
        send(answer(json.decode(line, type=RunRequest)))


if __name__ == "__main__":
    main()
