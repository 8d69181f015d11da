"""One student's version of an exercise: its params, its texts and its keys."""

from collections.abc import Callable, Iterator, Mapping, Set
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.base import Form, Setting, work_out
from grader.answers.fields import fault
from grader.core.errors import CourseError
from grader.core.results import as_score
from grader.course import templating
from grader.course.params import draw_param
from grader.course.slots import Plan, Slot
from grader.maths.dice import Dice
from grader.maths.expressions import name_function, names_in, with_floats
from grader.maths.real import Real
from grader.maths.repeats import remembered

MAX_DRAWS = 10_000
_NONE = frozenset[str]()
ValueOf = Callable[[Slot], Any]


class Variant:
    """Nothing is drawn until it is needed, and a broken exercise then raises `CourseError`."""

    def __init__(
        self,
        plan: Plan,
        reference: dict[str, Any],
        dice: Dice,
        scale: Fraction = Fraction(1),
        fixed: Mapping[str, Any] | None = None,
    ) -> None:
        self.plan, self.reference, self.dice = plan, reference, dice
        self.id, self.exercise = plan.id, plan.exercise
        # What the quiz multiplies the exercise's points by.
        self.scale, self._scale = scale, scale.as_integer_ratio()
        self._fixed = fixed or {}
        self._forms: dict[Slot, Form] = {}

    @cached_property
    def _drawn(self) -> tuple[dict[str, Any], dict[str, Any] | CourseError]:
        """The params, with their namespace or with the reason that there is none."""
        specs = self.exercise.params
        for attempt in range(MAX_DRAWS if specs.keys() - self._fixed.keys() else 1):
            params = {
                str(name): self._fixed[name]
                if name in self._fixed
                else draw_param(spec, self.dice.at("param", name, attempt))
                for name, spec in specs.items()
            }
            names = _bind(params, self.reference)
            try:
                if not (unmet := self._derive(names)):
                    return params, names
            except CourseError as error:
                return params, error
        message = f"No draw of the params met this 'require': '{unmet}'. Loosen it."
        return params, Unsatisfied(*fault(unmet, message).problems)

    def _derive(self, names: dict[str, Any]) -> str:
        """Adds the `let` values, and returns the first condition that fails, if any."""
        for step in self.plan.derivation:
            if step.name:
                names[step.name] = work_out(step.source, names)
            elif not remembered(step.holds, names_in(step.source), names):
                return step.source
        return ""

    @property
    def params(self) -> dict[str, Any]:
        return self._drawn[0]

    @cached_property
    def words(self) -> frozenset[str]:
        """The text among the params, which may name reference functions."""
        return _words(self.params)

    @cached_property
    def keys(self) -> "Keys":
        names = self._drawn[1]
        if isinstance(names, CourseError):
            raise names.with_traceback(None)
        return Keys(names, self.dice, self.plan.folder)

    def keys_under(self, reference: dict[str, Any], affects: Set[str] | None = None) -> "Keys":
        """The keys that the same params give with a faulty reference.

        `affects` names the functions that differ. Keys that reach none of them are the true ones.
        """
        names = _define(_bind(self.params, reference), self.exercise.let)
        if affects is None:
            return Keys(names, self.dice, self.plan.folder)
        if not affects.isdisjoint(self.words):
            affects = affects | {name for name, at in self.params.items() if _words(at) & affects}
        return Keys(names, self.dice, self.plan.folder, self.keys, affects)

    def doubts(self, slot: Slot) -> Iterator[str]:
        """What makes this variant of the slot unfair, for the audit to report."""
        setting = replace(
            self.keys.setting(slot), afresh=lambda: self.keys_under(self.reference).setting(slot)
        )
        return slot.part.doubts(self.keys.key(slot), setting)

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the params or the order of options do. It says nothing of any key."""
        params = sorted(f"{name}={templating.show(value)}" for name, value in self.params.items())
        keys = self.keys
        layouts = {
            f"{slot.address[0]}.{slot.address[-1]}={'|'.join(layout)}"
            for slot in self.plan.laid_out
            if (layout := slot.part.layout(keys.keyless(slot)))
        }
        return self.dice.digest("fingerprint", *params, *sorted(layouts))[:5].hex()

    @property
    def points(self) -> float:
        """What the exercise is worth in this quiz."""
        return as_score(self.plan.points * self.scale)

    def worth(self, slot: Slot) -> float:
        """The slot's points in this quiz."""
        (a, b), (c, d) = slot.points.as_integer_ratio(), self._scale
        return a * c / (b * d)

    def form(self, slot: Slot) -> Form:
        form = self._forms.get(slot)
        if form is None:
            part, keys = slot.part, self.keys
            form = self._forms[slot] = (
                part.form_for(keys.key(slot))
                if part.shaped_by_key
                else part.form(keys.setting(slot))
            )
        return form

    def render(self, text: str) -> str:
        """A text field for the student's eyes. Keys are out of its reach."""
        return templating.render(text, self.keys.names)

    def solution(self) -> str:
        return self.render_with_keys(self.exercise.solution)

    def render_with_keys(self, text: str) -> str:
        keys = self.keys
        values = {name: _gather(slots, keys.value) for name, slots in self.plan.parts.items()}
        return templating.render(text, keys.names | values)


class Unsatisfied(CourseError):
    """No draw met the exercise's `require`."""


class _Namespace(Struct, frozen=True):
    """The params and `let`, and in a table what the row binds."""

    names: dict[str, Any]

    def render(self, text: str) -> str:
        return templating.render(text, self.names)


class _PartDice(dict[tuple[str, ...], Dice]):
    """By part and column. A column's cells share dice, so that its options are lettered alike."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice

    def __missing__(self, column: tuple[str, ...]) -> Dice:
        return self.setdefault(column, self._dice.at("part", *column))


class Keys:
    """Works out each slot's key, from the true earlier values or from a student's.

    It does not point back at its variant, so that a paper is freed without the garbage collector.
    """

    def __init__(
        self,
        names: dict[str, Any],
        dice: Dice,
        folder: Path,
        true: "Keys | None" = None,
        affects: Set[str] = frozenset(),
    ) -> None:
        """With `true`, a key that reaches no name in `affects` is taken from there."""
        self.names, self._folder = names, folder
        self._dice: _PartDice = true._dice if true else _PartDice(dice)
        self._true, self._affects = true, affects
        self._keys: dict[Slot, Any] = {}
        self._settings: dict[Slot, Setting] = {}
        self._rows: dict[tuple[str, ...], _Namespace] = {}

    def keyless(self, slot: Slot) -> Setting:
        """The slot's setting without any earlier answer."""
        row = self._row(slot)
        return self._setting(slot, row, row.names)

    def setting(self, slot: Slot, value_of: ValueOf | None = None) -> Setting:
        """With the true earlier values, or with those that `value_of` gives."""
        if value_of is None:
            setting = self._settings.get(slot)
            if setting is None:
                setting = self._settings[slot] = self.setting(slot, self.value)
            return setting
        row = self._row(slot)
        names = row.names.copy()
        for name, slots in slot.earlier.items():
            names[name] = _gather(slots, value_of)
        if slot.late_bindings:
            _define(names, slot.late_bindings)
        for name, cell in slot.beside.items():
            names[name] = value_of(cell)
        return self._setting(slot, row, names)

    def _setting(self, slot: Slot, row: _Namespace, names: dict[str, Any]) -> Setting:
        # A student's code is compared with the reference on plain floats.
        names = with_floats(names) if slot.part.runs_code else names
        return Setting(names, row.render, self._dice[slot.address[::2]], self._folder)

    def _row(self, slot: Slot) -> _Namespace:
        at = slot.address[:2] if slot.bindings else ()
        row = self._rows.get(at)
        if row is None:
            row = self._rows[at] = _Namespace(_define(self.names.copy(), slot.bindings))
        return row

    def key(self, slot: Slot) -> Any:
        key = self._keys.get(slot)
        if key is None:
            if self._true and self._affects.isdisjoint(slot.reach):
                return self._true.key(slot)
            key = self._keys[slot] = slot.part.key(self.setting(slot))
        return key

    def value(self, slot: Slot) -> Any:
        return slot.part.carry(self.key(slot))

    def written(self, slot: Slot) -> str:
        """The model answer, as a student would type it."""
        return slot.part.write(self.key(slot))


def _words(value: Any) -> frozenset[str]:
    if isinstance(value, dict | list):
        entries = value.values() if isinstance(value, dict) else value
        return _NONE.union(*[_words(entry) for entry in entries if type(entry) is not Real])
    return frozenset([value]) if isinstance(value, str) else _NONE


def _define(names: dict[str, Any], sources: Mapping[str, str]) -> dict[str, Any]:
    """Adds each expression's value to `names`, in order."""
    for name, source in sources.items():
        names[name] = work_out(source, names)
    return names


def _gather(slots: tuple[Slot, ...], value_of: ValueOf) -> Any:
    return value_of(slots[0]) if len(slots[0].address) == 1 else _Cells(slots, value_of, 1)


class _Cells:
    """A table or a row, read as t.row.column or t["row"]["column"].

    Cells are fetched as they are read, so follow-through rests on those that were used.
    """

    def __init__(self, slots: tuple[Slot, ...], value_of: ValueOf, depth: int) -> None:
        self._slots, self._value_of, self._depth = slots, value_of, depth

    def __getitem__(self, name: object) -> Any:
        slots = tuple(slot for slot in self._slots if slot.address[self._depth] == str(name))
        if not slots:
            raise KeyError(name)
        return _Cells(slots, self._value_of, 2) if self._depth == 1 else self._value_of(slots[0])

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"the table has no row or column '{name}'") from None

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(slot.address[self._depth] for slot in self._slots))


def _bind(params: dict[str, Any], reference: dict[str, Any]) -> dict[str, Any]:
    """A namespace with the params in front of the reference."""
    names = reference | params
    for name, value in params.items():
        if type(value) is not Real:
            names[name] = _linked(value, reference["__builtins__"])
    return names


def _linked(value: Any, functions: Mapping[str, Any]) -> Any:
    """A copy of a param, in which the name of a function can be called."""
    if type(value) is Real:
        return value
    if isinstance(value, list):
        return type(value)([_linked(entry, functions) for entry in value])
    if isinstance(value, dict):
        return {name: _linked(entry, functions) for name, entry in value.items()}
    if isinstance(value, str) and callable(functions.get(value)):
        return name_function(value, functions)
    return value
