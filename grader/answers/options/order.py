"""`order`: put the options in sequence."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from itertools import combinations, permutations
from typing import Any, ClassVar

from grader.answers.bank_inputs import BankInput
from grader.answers.base import Form, Reading, Setting
from grader.answers.fields import Text, course_error
from grader.answers.options import Options, OptionsForm, listed, position_of
from grader.answers.options.choice import OptionsPart, Picks, menu_of_lists
from grader.core.errors import Problem, Unreadable
from grader.core.results import Verdict, status_for


class OrderForm(OptionsForm, frozen=True, tag="order"):
    sheet_hint: ClassVar[str] = "Type their labels, with commas between."
    listed: ClassVar[bool] = True

    def read(self, text: str) -> Reading:
        order = self.find_all(text)
        if sorted(order) != list(range(len(self.options))):
            raise Unreadable(f"List each of {', '.join(self.labels())} exactly once.")
        return Reading(order, self.show(order))


class Order(OptionsPart, frozen=True, tag="order"):
    # The options' ids in the right order. Without `options`, the options themselves.
    answer: tuple[Text, ...] | Text = ""
    partial: bool = True

    def faults(self, known: Set[str]) -> Iterator[Problem | str]:
        if not self.options and not self.shuffle:
            yield "Unshuffled, the answer gives itself away. List 'options' in the order to show."
        yield from super().faults(known)

    def offered(self) -> Options:
        return self.options or tuple(self.named())

    def mistaken(self, answer: str) -> "Order":
        return Order(options=self.offered(), answer=answer, shuffle=self.shuffle, partial=False)

    def form(self, setting: Setting) -> Form:
        options = tuple(option.text for option in self.shown(setting))
        return OrderForm(instruction="Put all the options in order.", options=options)

    def key(self, setting: Setting) -> Picks:
        options = self.shown(setting)
        source = self.answer if isinstance(self.answer, str) else self.answer[0]
        right = [position_of(name, options, source) for name in listed(self.answer, setting)]
        if sorted(right) != list(range(len(options))):
            raise course_error(source, "The answer should list every option exactly once.")
        return Picks(options, right)

    def compare(self, value: Sequence[int], key: Picks) -> Sequence[Verdict]:
        given, right = ([key.options[at].text for at in order] for order in (value, key.right))
        if given == right:
            return (Verdict("correct"),)
        if given[::-1] == right:
            return (Verdict("incorrect", "The order is reversed.", "reversed", recognised=True),)
        pairs = list(combinations(map(key.right.index, value), 2))
        swapped = sum(first > second for first, second in pairs)
        # A random order has half of its pairs right, so credit starts there.
        credit = Fraction(max(len(pairs) - 2 * swapped, 0) if self.partial else 0, len(pairs))
        misplaced = (at for at, wanted in zip(value, key.right, strict=True) if at != wanted)
        advice = next(filter(None, (key.options[at].feedback for at in misplaced)), "")
        feedback = f"{swapped} of the {len(pairs)} pairs {'is' if swapped == 1 else 'are'} "
        feedback += f"the wrong way round. {advice}"
        return (Verdict(status_for(credit), feedback.strip(), "wrong-order", credit, markup=True),)

    def carry(self, key: Picks, value: Sequence[int] | None = None) -> Any:
        return [str(key.options[at].id) for at in value or key.right]

    def bank_inputs(self, key: Picks, setting: Setting) -> Sequence[BankInput]:
        return [menu_of_lists(key, permutations(range(len(key.options))))]
