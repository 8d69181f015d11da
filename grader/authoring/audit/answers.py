"""Faults in marking, found by handing in answers as a student would."""

from collections.abc import Iterator, Sequence

from grader.answers.base import Example, Workspace
from grader.answers.fields import place_of, strings_in
from grader.authoring.audit.findings import Finding, from_problems
from grader.core.errors import CourseError, Place
from grader.core.results import Verdict
from grader.course.slots import Slot
from grader.course.variant import Variant
from grader.marking.judge import Judge
from grader.marking.marks import combined_status
from grader.submission.reading import read_answer
from grader.submission.sheet import Answer


def place_of_slot(variant: Variant, slot: Slot) -> Place:
    sources = strings_in(slot.part.key_source)
    name = next(name for name in variant.exercise.parts if name == slot.address[0])
    return place_of(next(sources, name))


def hand_in(
    variant: Variant, slot: Slot, text: str, judge: Judge | None = None
) -> Sequence[Verdict]:
    """The verdicts on one answer: alone, or after those that `judge` has seen."""
    form = variant.form(slot)
    judge = judge or new_judge(variant)
    # The course is trusted, so its model solutions run wherever the audit does.
    judge.workspace.files = {form.file(): text.encode()} if form.file() else {}
    read = read_answer(form, Answer(text.strip()), judge.workspace.files)
    if read.verdict:
        return [read.verdict]
    return judge.judge(slot, read.reading and read.reading.value)


def new_judge(variant: Variant, explains: bool = True) -> Judge:
    return Judge(variant, (), Workspace({}, trust_code=True, private=()), explains)


def answer_findings(variant: Variant) -> Iterator[Finding]:
    judge = new_judge(variant)
    # A column's mistake may be harmless in some rows, as a lost sign is for 0.
    passes: dict[Place, list[str]] = {}
    for slot in variant.plan.slots():
        try:
            written = variant.keys.written(slot)
            if slot.given:
                continue
            yield from _model_answer(variant, slot, written, judge)
            for place, text in _mistakes(variant, slot):
                accepted = combined_status(hand_in(variant, slot, text)) == "correct"
                passes.setdefault(place, []).append(text if accepted else "")
            for example in slot.part.examples:
                if not example.params:
                    yield from example_findings(variant, slot, example)
        except CourseError as error:
            yield from from_problems(error.problems)
        except Exception as error:
            message = f"Marking this part raised {type(error).__name__}: {error}."
            yield Finding(place_of_slot(variant, slot), message)
    for place, texts in passes.items():
        if all(texts):
            advice = "Add a 'require' that keeps it apart from the key, or ask for more digits."
            message = f"This mistake gives '{texts[0]}', which is marked correct. {advice}"
            yield Finding(place, message, misjudges=True)


def _model_answer(variant: Variant, slot: Slot, written: str, judge: Judge) -> Iterator[Finding]:
    for doubt in variant.doubts(slot):
        yield Finding(place_of_slot(variant, slot), doubt, misjudges=True)
    by_hand = slot.part.marked == "hand"
    if by_hand and not written:
        return
    for verdict in hand_in(variant, slot, written, judge):
        if verdict.status != ("review" if by_hand else "correct"):
            shown = "" if slot.part.in_file else f" '{written}'"
            reason = " ".join(filter(None, [verdict.feedback, verdict.detail, verdict.spoiler]))
            message = f"The model answer{shown}, typed back in, is {verdict.status}: {reason}"
            yield Finding(
                place_of_slot(variant, slot), message, misjudges=verdict.status != "review"
            )
            return


def _mistakes(variant: Variant, slot: Slot) -> Iterator[tuple[Place, str]]:
    for mistake in slot.part.mistakes:
        wrong = slot.part.mistaken(mistake.answer)
        if mistake.credit < 1 and not mistake.partly:
            yield place_of(mistake.answer), wrong.write(wrong.key(variant.keys.setting(slot)))


def example_findings(variant: Variant, slot: Slot, example: Example) -> Iterator[Finding]:
    if example.row and example.row not in slot.address[1:2]:
        return
    text = variant.keys.keyless(slot).render(example.answer)
    verdicts = hand_in(variant, slot, text)
    if (status := combined_status(verdicts)) != example.status:
        reason = next(filter(None, (verdict.feedback for verdict in verdicts)), "")
        message = f"The example '{text}' is {status}, not {example.status}. {reason}"
        yield Finding(place_of(example.answer), message.strip(), misjudges=status != "review")
