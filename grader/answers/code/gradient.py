"""Checks a student's backward pass against nudges of their own forward pass."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.answers.code.compare import is_single, shape_of
from grader.answers.code.reference import as_data
from grader.answers.code.scenarios import Gradient, Run
from grader.answers.code.verdict import Tested
from grader.answers.code.wording import describe, show_step
from grader.answers.fields import course_error
from grader.sandbox.arrays import PackedArray, array_of, as_lists, as_ndarray
from grader.sandbox.calls import Call, Outcome
from grader.sandbox.program import Program
from grader.sandbox.source import printable

# Of a larger input, this many entries are nudged, evenly spread.
_MOST_ENTRIES = 64
_FLAT = "The forward pass gives the same result whatever its inputs are."


class _Failed(Exception):
    def __init__(self, detail: str, code: str = "gradient") -> None:
        self.detail, self.code = detail, code


def check_gradients(runs: Sequence[Run], program: Program, single: bool) -> Iterator[Tested]:
    checks = [_GradientCheck(run, program, single) for run in runs]
    results = [check.result() for check in checks]
    # Slopes of 0 are true of a constant function, which would otherwise pass.
    flat = all(result.passed for result in results) and not any(each.moved for each in checks)
    for result in results:
        yield Tested(False, result.hidden, _FLAT, code="gradient") if flat else result


class _GradientCheck:
    def __init__(self, run: Run, program: Program, single: bool) -> None:
        assert run.scenario.gradient
        self.run, self.program, self.single = run, program, single
        self.gradient: Gradient = run.scenario.gradient
        assigning = (at for at, c in enumerate(run.calls) if self.gradient.of in c.step.assigns)
        # How many steps the forward pass takes.
        self.length = max(assigning) + 1
        self.moved = False

    def result(self) -> Tested:
        hidden = self.run.scenario.hidden
        try:
            self._compare()
        except _Failed as failed:
            detail, missing = printable(failed.detail), failed.code == "missing"
            return Tested(False, hidden, detail, missing=missing, code=failed.code)
        return Tested(True, hidden)

    def _calls(self, changed: Mapping[str, Any]) -> list[Call]:
        """The steps, with the forward pass's result read as soon as it is there."""
        steps = self.run.with_inputs(changed) if changed else self.run.calls
        calls = [
            Call(each.arguments, step=each.step.code, needs=each.step.needs, seed=None if at else 0)
            for at, each in enumerate(steps)
        ]
        calls.insert(self.length, Call([], step=str(self.gradient.of), seed=None))
        return calls[: self.length + 1] if changed else calls

    def _outcomes(self, calls: list[Call]) -> list[Outcome]:
        outcomes = self.program.call(str(self.run.name), calls, self.run.scenario.hidden)
        for call, outcome in zip(calls, outcomes, strict=True):
            if outcome.kind != "returned":
                spelt = show_step(call.step, call.arguments, "")
                raise _Failed(describe(spelt, outcome, self.program.job), outcome.kind)
        return outcomes

    def _compare(self) -> None:
        gradient, outcomes = self.gradient, self._outcomes(self._calls({}))
        result = outcomes[self.length].value
        self.single = self.single or is_single([result, as_data([*self.run.variables.values()])])
        weights = self._input(gradient.upstream) if gradient.upstream else None
        output = _numbers(result, gradient.of, None if weights is None else weights.shape)
        weights = np.ones_like(output) if weights is None else weights
        claims = outcomes[-len(gradient.wrt) :]
        for (name, spelt), claim in zip(gradient.wrt.items(), claims, strict=True):
            claimed = _numbers(claim.value, spelt, self._input(name).shape)
            self._compare_one(name, claimed, output, weights)

    def _input(self, name: str) -> Any:
        try:
            return _numbers(as_data(self.run.variables[name]), name, None)
        except _Failed:
            raise course_error(name, "This must be a number, or an array of numbers.") from None

    def _compare_one(self, name: str, claimed: Any, output: Any, weights: Any) -> None:
        """Any slope between those on the two sides is right, which allows for a kink."""
        nudge, rounding = (3e-3, 1e-6) if self.single else (1e-5, 1e-14)
        point = self._input(name)
        places = np.linspace(0, point.size - 1, min(point.size, _MOST_ENTRIES)).round().astype(int)
        indices = [np.unravel_index(place, point.shape) for place in places]
        moves = [(at, sign * nudge * max(1, abs(point[at]))) for at in indices for sign in (-1, 1)]
        calls = []
        for at, move in moves:
            moved = point.copy()
            moved[at] += move
            calls += self._calls({name: _like(self.run.variables[name], moved)})
        results = self._outcomes(calls)[self.length :: self.length + 1]
        changes = [
            _numbers(each.value, self.gradient.of, output.shape) - output for each in results
        ]
        pairs = zip(changes, moves, strict=True)
        slopes = [float((change * weights).sum() / move) for change, (_, move) in pairs]
        self.moved = self.moved or any(slopes)
        noise = rounding * float(abs(output * weights).sum()) / nudge
        for at, left, right in zip(indices, slopes[::2], slopes[1::2], strict=True):
            slack = noise + nudge * max(abs(left), abs(right), 1e-3)
            if not min(left, right) - slack <= claimed[at] <= max(left, right) + slack:
                entry = f"[{', '.join(map(str, at))}]" if at else ""
                found = f"{self.gradient.wrt[name]}{entry} is {claimed[at]:.6g}"
                slope = f"gives a slope of {(left + right) / 2:.6g}"
                raise _Failed(f"{found}, but nudging {name}{entry} in the forward pass {slope}")


def _numbers(value: Any, name: str, shape: tuple[int, ...] | None) -> Any:
    """A value from the sandbox as an array of finite floats."""
    if type(value) is list and shape_of(value) is None:
        value = [item.tolist() if type(item) is PackedArray else item for item in value]
    if (found := shape_of(value)) is None:
        raise _Failed(f"{name} is not a number, or an array of numbers", "type")
    if shape is not None and found != shape:
        raise _Failed(f"{name} has shape {found}, expected {shape}", "shape")
    array = value.to_numpy() if type(value) is PackedArray else np.array(as_lists(value))
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise _Failed(f"{name} holds something that is not a finite real number", "nan")
    return array.astype(float)


def _like(original: Any, numbers: Any) -> Any:
    """`numbers` as the kind of value that `original` is."""
    if (found := as_ndarray(original)) is None:
        return numbers.tolist()
    array, library = found
    typed = numbers.astype(array.dtype) if array.dtype.kind == "f" else numbers
    return array_of(typed, library).rebuilt()
