"""`match`: pair each numbered item with an option, with credit for each pair."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from string import ascii_lowercase
from typing import Any, ClassVar, NamedTuple

from msgspec.structs import replace

from grader.answers.bank_inputs import BankInput, MenuInput, Offer
from grader.answers.base import Form, Part, Reading, Setting
from grader.answers.fields import Text
from grader.answers.options import (
    MAX_LENGTH,
    Option,
    OptionsForm,
    Shown,
    arrange,
    as_option,
    by_id,
    coinciding,
    count_faults,
    in_order,
    plain,
)
from grader.core.errors import Problem, Unreadable
from grader.core.results import Verdict

_PAIR = re.compile(r"(\d{1,3})[\s\"':=.)>→–-]*([a-z])(?![a-z])", re.I | re.ASCII)


class Pairing(NamedTuple):
    options: Sequence[Shown]
    right: Sequence[int]
    # For each item, what to say when it is paired wrongly.
    feedback: Sequence[str]


class MatchForm(OptionsForm, frozen=True, tag="match"):
    items: tuple[str, ...]

    sheet_hint: ClassVar[str] = "Type each pair as its two labels, with commas between pairs."
    listed: ClassVar[bool] = True

    def with_markdown(self, change: Callable[[str], str]) -> Form:
        return replace(super().with_markdown(change), items=tuple(map(change, self.items)))

    def entry_label(self, number: int) -> str:
        return f"Item {number}"

    def labels(self) -> Sequence[str]:
        # The numbers are taken by the items.
        return list(ascii_lowercase[: len(self.options)])

    def legend(self) -> Sequence[tuple[str, str]]:
        numbered = [(str(number), item) for number, item in enumerate(self.items, 1)]
        return [*numbered, *super().legend()]

    def read(self, text: str) -> Reading:
        count = len(self.items)
        chosen: list[int | None] = [None] * count
        for number, option in self._pairs(text) if len(text) <= MAX_LENGTH else ():
            if not 1 <= number <= count:
                raise Unreadable(f"There is no item {number}. They run from 1 to {count}.")
            if chosen[number - 1] is not None:
                raise Unreadable(f"Item {number} is paired twice.")
            chosen[number - 1] = self.find(option)
        if chosen == [None] * count:
            chosen = [*self.find_all(text)]
            if len(chosen) != count:
                raise Unreadable(f"Pair each of the {count} items with a letter, as in 1c, 2a.")
        return Reading(chosen, _write(chosen))

    def _pairs(self, text: str) -> list[tuple[int, str]]:
        """From "1c, 2a" or from "item: option, item: option", or none."""
        if not re.search(r"\w", _PAIR.sub("", text)):
            return [(int(number), label) for number, label in _PAIR.findall(text)]
        numbers = {str(number): number for number in range(1, len(self.items) + 1)}
        numbers |= {plain(item): number for number, item in enumerate(self.items, 1)}
        pieces = re.split(";" if ";" in text else ",", text.strip("{} ;,"))
        pairs = [re.split(r":|=|->|→| - ", piece, maxsplit=1) for piece in pieces]
        if all(len(pair) == 2 and plain(pair[0]) in numbers for pair in pairs):
            return [(numbers[plain(item)], option) for item, option in pairs]
        return []


class Match(Part, frozen=True, tag="match"):
    pairs: dict[Text, Text | Option] = {}
    # Options that match nothing.
    extra: tuple[Text | Option, ...] = ()

    key_field: ClassVar[str] = "pairs"
    column: ClassVar[bool] = False

    def faults(self, known: Set[str]) -> Iterator[Problem | str]:
        if self.mistakes:
            yield "A match takes no 'mistakes'. Give a pair or an extra option its own 'feedback'."
        if self.pairs:
            yield from count_faults((*self._targets(), *self.extra))

    def _targets(self) -> dict[str, Option]:
        return {text: Option(text) for text in by_id(tuple(self.pairs.values()))}

    def form(self, setting: Setting) -> Form:
        return MatchForm(
            instruction="Pair each number with a letter.",
            options=tuple(option.text for option in self.key(setting).options),
            items=tuple(map(setting.render, self.pairs)),
        )

    def layout(self, setting: Setting) -> Sequence[str]:
        return [*self.pairs, *in_order(self._targets() | by_id(self.extra), setting)]

    def key(self, setting: Setting) -> Pairing:
        options = arrange(self._targets() | by_id(self.extra), setting)
        ids = [option.id for option in options]
        targets = list(map(as_option, self.pairs.values()))
        right = [ids.index(target.text) for target in targets]
        return Pairing(options, right, [setting.render(target.feedback) for target in targets])

    def doubts(self, key: Pairing, setting: Setting) -> Iterator[str]:
        return coinciding(key.options)

    def compare(self, value: Sequence[int | None], key: Pairing) -> Sequence[Verdict]:
        verdicts = []
        for chosen, right, feedback in zip(value, key.right, key.feedback, strict=True):
            if chosen is None:
                verdicts.append(Verdict("blank", "This item is not paired."))
            elif key.options[chosen].text == key.options[right].text:
                verdicts.append(Verdict("correct"))
            else:
                reason = key.options[chosen].feedback or feedback or "These two do not match."
                verdicts.append(Verdict("incorrect", reason, "mismatch", markup=True))
        return verdicts

    def write(self, key: Pairing) -> str:
        return _write(key.right)

    def carry(self, key: Pairing, value: Sequence[int | None] | None = None) -> Any:
        pairs = zip(value or key.right, key.right, strict=True)
        return [key.options[right if chosen is None else chosen].text for chosen, right in pairs]

    def bank_inputs(self, key: Pairing, setting: Setting) -> Sequence[BankInput]:
        size = len(self.pairs)
        offers = [Offer(option.text, [at] * size) for at, option in enumerate(key.options)]
        return [
            MenuInput(offers, entry, label=setting.render(item), instruction="")
            for entry, item in enumerate(self.pairs)
        ]


def _write(chosen: Sequence[int | None]) -> str:
    pairs = enumerate(chosen, 1)
    return ", ".join(f"{number}{ascii_lowercase[at]}" for number, at in pairs if at is not None)
