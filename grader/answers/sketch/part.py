"""The `sketch` type: its options, its axes and its key."""

import math
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from grader.answers.axes import USUAL_RANGE, Axis, Function, Scale, function_of, sample, scale_of
from grader.answers.bank_inputs import Unfaithful
from grader.answers.base import Part, Setting, Workspace, problem
from grader.answers.fields import Expr, course_error
from grader.answers.sketch.curve import curve_of, simplified
from grader.answers.sketch.form import GUESSES, Drawing, SketchForm, written
from grader.answers.sketch.scheme import Scheme, scheme_of
from grader.answers.sketch.trace import Trace
from grader.core.errors import Problem
from grader.core.results import Verdict
from grader.maths.expressions import names_in, names_of

# Past these, a hand cannot show the curve's features.
_LEAST_HEIGHT, _MOST_TURNS = 0.2, 8


class SketchKey(NamedTuple):
    function: Function
    x: Scale
    y: Scale
    scheme: Scheme


class Sketch(Part, frozen=True, tag="sketch"):
    # A function of one number, as in a plot.
    answer: Expr = ""
    x: Axis = Axis()
    y: Axis = Axis()

    key_is_python = True
    column = False
    guesses = tuple(GUESSES)

    def faults(self, known: Set[str]) -> Iterator[Problem | str]:
        if "x" in names_in(self.answer) - known:
            yield problem(self.answer, f"Give a function, as in 'lambda x: {self.answer}'.")

    def uses(self) -> Set[str]:
        return names_in(self.answer)

    def form(self, setting: Setting) -> SketchForm:
        x, y = self._axes(setting)
        instruction = (
            f"Sketch the curve on axes that run from {x.low:g} to {x.high:g} across, "
            f"and from {y.low:g} to {y.high:g} up."
        )
        return SketchForm(instruction=instruction, x=x, y=y)

    def _axes(self, setting: Setting) -> tuple[Scale, Scale]:
        def scale(axis: Axis, values: Sequence[float]) -> Scale:
            label = " ".join(setting.render(axis.label).split())
            return scale_of(label, axis, values, setting.names)

        x = scale(self.x, USUAL_RANGE)
        fitted = self.y.min is None or self.y.max is None
        return x, scale(self.y, self._room(setting, x) if fitted else ())

    def _room(self, setting: Setting, x: Scale) -> tuple[float, float]:
        """Heights beyond the curve's own, so that the ends of the axis do not show its limits."""
        if not self.uses() <= names_of(setting.names):
            raise course_error(
                self.answer, "This uses an earlier part, so give 'y' a 'min' and a 'max'."
            )
        samples = sample(self.answer, function_of(self.answer, setting.names), x)
        heights = [0, *(up for _, up in samples if math.isfinite(up))]
        margin = (max(heights) - min(heights)) / 5
        return min(heights) - margin, max(heights) + margin

    def key(self, setting: Setting) -> SketchKey:
        x, y = self._axes(setting)
        function = function_of(self.answer, setting.names)
        curve = curve_of(self.answer, function, x, y)
        if not curve.visible:
            raise course_error(self.answer, f"'{self.answer}' lies outside the axes. Widen 'y'.")
        return SketchKey(function, x, y, scheme_of(curve))

    def doubts(self, key: SketchKey, setting: Setting) -> Iterator[str]:
        if 1e-6 < key.scheme.height < _LEAST_HEIGHT:
            yield "The curve is too shallow on these axes for its shape to be marked. Narrow 'y'."
        if key.scheme.turns > _MOST_TURNS:
            yield "The curve turns too often to be sketched by hand. Narrow 'x'."

    def observe(
        self, value: Drawing, key: SketchKey, workspace: Workspace
    ) -> tuple[Drawing, Trace]:
        x, y = value.x, value.y
        strokes = [[(x.share(a), y.share(b)) for a, b in stroke] for stroke in value.strokes]
        return value, Trace(strokes)

    def mistaken(self, answer: str) -> "Sketch":
        return _MistakenSketch(answer=answer, x=self.x, y=self.y)

    def compare(self, value: tuple[Drawing, Trace], key: SketchKey) -> Sequence[Verdict]:
        drawing, ink = value
        if (drawing.x, drawing.y) == (key.x, key.y):
            return [self._mark(key.scheme, ink)]
        # A mistake's fitted axes are not the ones that were drawn on.
        curve = curve_of(self.answer, key.function, drawing.x, drawing.y)
        return [self._mark(scheme_of(curve), ink) if curve.visible else Verdict("incorrect")]

    def _mark(self, scheme: Scheme, ink: Trace) -> Verdict:
        return scheme.mark(ink)

    def write(self, key: SketchKey) -> str:
        return written(map(simplified, key.scheme.curve.visible), key.x, key.y)

    def carry(self, key: SketchKey, value: Drawing | None = None) -> Function:
        """A drawing is too rough to calculate with, so later parts get the key's function."""
        return key.function

    def check_bankable(self) -> None:
        raise Unfaithful("it cannot mark a drawing")


class _MistakenSketch(Sketch, frozen=True, tag="mistaken sketch"):
    """A wrong curve as a key, which a drawing either matches in full or does not."""

    def _mark(self, scheme: Scheme, ink: Trace) -> Verdict:
        return Verdict("correct" if scheme.fits(ink) else "incorrect")
