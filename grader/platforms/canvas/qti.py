"""QTI 1.2 as Canvas imports it: a quiz with one pick-one group of variants for each input."""

import hashlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import PurePath

from msgspec import Struct

from grader.answers.bank_inputs import Unfaithful
from grader.maths.exact import show_decimal
from grader.maths.precision import ten_to
from grader.platforms.banks.bank import Bank, Format, Question
from grader.platforms.banks.gaps import Gap, MenuGap, NumberGap, Ticks, Words, shift_for
from grader.platforms.banks.question_html import inline, question_html, rich
from grader.platforms.packing import legal_xml, zipped
from grader.render.embedded import linked, pictures_in
from grader.render.figures import Picture
from grader.render.templates import fill
from grader.submission.sheet import Address

# A number box rounds whatever is typed into it to this many decimal places.
_BOX_DECIMALS = 4
# Canvas replaces a text of over 16,384 characters with an error, after it has lengthened links.
_MAX_TEXT = 16_000


class QtiOption(Struct, frozen=True):
    id: str
    text: str
    right: bool
    feedback: str


class QtiItem(Struct, frozen=True):
    id: str
    title: str
    type: str
    text: str
    solution: str
    ranges: Sequence[tuple[str, str]] = ()
    # The choices, or the wordings of a short answer.
    options: Sequence[QtiOption] = ()


class QtiGroup(Struct, frozen=True):
    id: str
    title: str
    points: str
    items: Sequence[QtiItem]


def _admit(bank: Bank, address: Address, questions: Sequence[Question]) -> None:
    variants = [question.gaps[address] for question in questions]
    if len(set(map(len, variants))) > 1:
        raise Unfaithful("a group needs the same number of entries in every variant")
    for gap in (gap for gaps in variants for gap in gaps):
        if isinstance(gap, Words) and gap.case_sensitive:
            raise Unfaithful("it ignores letter case")
        if (
            isinstance(gap, MenuGap)
            and gap.of_labels
            and any(0 < r.credit < 1 for r in gap.replies)
        ):
            raise Unfaithful("it cannot give this part's partial credit; 'partial: false' would do")
        if isinstance(gap, Ticks) and len({abs(reply.credit) for reply in gap.replies}) > 1:
            raise Unfaithful(
                "a wrong tick costs another share there, unless half of the options are right"
            )
    shift = shift_for([gap for gaps in variants for gap in gaps], -_BOX_DECIMALS)
    for question, gaps in zip(questions, variants, strict=True):
        longest = max(gaps, key=lambda gap: len(gap.label))
        if len(linked(_text(bank, question, address, longest, shift), _address)) > _MAX_TEXT:
            raise Unfaithful(f"with the parts before it, its text is over {_MAX_TEXT:,} characters")


def _differences(gap: Gap) -> Iterator[str]:
    if isinstance(gap, NumberGap | MenuGap | Words):
        answers = gap.bands if isinstance(gap, NumberGap) else gap.replies
        if any(0 < answer.credit < 1 for answer in answers):
            yield "A listed mistake earns nothing, where the course gives it some credit"


CANVAS = Format("Canvas", _admit, _differences)


def qti_zip(bank: Bank) -> bytes:
    id = _ident(bank.course.title, bank.name)
    groups = [
        group for variants in bank.exercises.values() for group in _groups(bank, id, variants)
    ]
    questions = [question for variants in bank.exercises.values() for question in variants]
    images = {_path(at): at.data for question in questions for at in question.view.figures}
    points = show_decimal(sum((Fraction(group.points) for group in groups), Fraction(0)))
    names = {
        f"{id}/{id}.xml": "assessment",
        f"{id}/assessment_meta.xml": "settings",
        "imsmanifest.xml": "manifest",
    }
    values = {"id": id, "bank": bank, "groups": groups, "images": images, "points": points}
    pages = {}
    # The manifest is last, as it lists the images that the others turn out to hold.
    for name, template in names.items():
        page = fill(bank.course.root, f"export/qti-{template}.xml", **values)
        images.update((_path(picture), picture.data) for picture in pictures_in(page))
        pages[name] = legal_xml(linked(page, _address)).encode()
    return zipped(pages | images)


def _ident(*names: object) -> str:
    """The same on every export, so that importing again replaces the quiz."""
    return "g" + hashlib.sha256("\0".join(map(str, names)).encode()).hexdigest()[:32]


def _path(picture: Picture) -> str:
    return f"images/{hashlib.sha256(picture.data).hexdigest()[:20]}{PurePath(picture.name).suffix}"


def _address(picture: Picture) -> str:
    return f"$IMS-CC-FILEBASE$/{_path(picture)}"


def _groups(bank: Bank, quiz: str, variants: Sequence[Question]) -> Iterator[QtiGroup]:
    for address, first in variants[0].gaps.items():
        for entry in range(len(first)):
            gaps = [question.gaps[address][entry] for question in variants]
            id = _ident(quiz, *address, entry)
            title = f"{address[0]}::{'.'.join(address[1:])}"
            title += f" [{entry + 1}]" if len(first) > 1 else ""
            shift = shift_for(gaps, -_BOX_DECIMALS)
            items = [
                _item(bank, question, address, gap, shift, _ident(id, question.student), title)
                for question, gap in zip(variants, gaps, strict=True)
            ]
            yield QtiGroup(id, title, show_decimal(gaps[0].points, 10), items)


def _text(bank: Bank, question: Question, address: Address, gap: Gap, shift: int) -> str:
    if (key := (address, gap.label, shift)) not in question.drafts:
        inputs, shifts = {address: [(gap.label, "")]}, {address: shift}
        question.drafts[key] = question_html(bank, question, inputs, _address, shifts, alone=True)
    return question.drafts[key]


def _item(
    bank: Bank, question: Question, address: Address, gap: Gap, shift: int, id: str, title: str
) -> QtiItem:
    text = _text(bank, question, address, gap, shift)
    title, solution = f"{title} ({question.student})", str(rich(question.view.solution))
    if isinstance(gap, NumberGap):
        # Canvas gives full marks for any range that is written, so mistakes get none.
        ranges = [
            (show_decimal(band.low * ten_to(shift)), show_decimal(band.high * ten_to(shift)))
            for band in gap.bands
            if band.credit == 1
        ]
        return QtiItem(id, title, "numerical_question", text, solution, ranges)
    assert isinstance(gap, MenuGap | Ticks | Words)
    options = [
        QtiOption(
            f"{id}_{number}",
            reply.text if isinstance(gap, Words) else str(inline(reply.text)),
            reply.credit > 0 if isinstance(gap, Ticks) else reply.credit == 1,
            "" if isinstance(gap, Words) else str(rich(bank.feedback(reply.feedback))),
        )
        for number, reply in enumerate(gap.replies)
    ]
    kind = {MenuGap: "multiple_choice", Ticks: "multiple_answers", Words: "short_answer"}[type(gap)]
    return QtiItem(id, title, f"{kind}_question", text, solution, options=options)
