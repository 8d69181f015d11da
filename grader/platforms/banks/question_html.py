"""A question's text as HTML for an LMS, which typesets the LaTeX itself."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from html import escape

from markupsafe import Markup

from grader.platforms.banks.bank import Bank, Question
from grader.platforms.banks.gaps import MenuGap, NumberGap
from grader.render.figures import Picture
from grader.render.markup import html_with, unwrapped
from grader.render.source import LatexPiece
from grader.render.templates import fill
from grader.submission.sheet import Address

# What Moodle would take for the start of a gap.
_GAP = re.compile(r"\{(?=#\d|\d*:[A-Z])")


@lru_cache(maxsize=4096)
def rich(markdown: str) -> Markup:
    return Markup(_GAP.sub("&#123;", html_with(markdown, _delimited)).strip())


def _delimited(formulas: Sequence[LatexPiece]) -> list[str]:
    """Uses the two kinds of delimiter that both Moodle and Canvas look for."""
    written = []
    for formula in formulas:
        latex = escape(formula.on_one_line(), quote=False)
        written.append(f"$${latex}$$" if formula.display else rf"\({latex}\)")
    return written


@lru_cache(maxsize=4096)
def inline(markdown: str) -> Markup:
    return Markup(unwrapped(rich(markdown)))


def question_html(
    bank: Bank,
    question: Question,
    inputs: Mapping[Address, Sequence[tuple[str, str]]],
    source_of: Callable[[Picture], str],
    shifts: Mapping[Address, int],
    *,
    alone: bool = False,
) -> str:
    """The exercise up to the last part in `inputs`, which has each input's label and HTML.

    Earlier parts are always shown, since a later one may speak of them. With `alone`, the input
    comes after the text. A number is multiplied by ten to the power of its box's shift.
    """
    parts = question.view.parts
    last = max(at for at, part in enumerate(parts) if any(part.id == id[1] for id in inputs))
    return fill(
        bank.course.root,
        "export/question.html",
        intro=bank.intro,
        exercise=question.view,
        parts=parts[: last + 1],
        inputs=inputs,
        gaps=question.gaps,
        # The boxes whose inputs show the options themselves.
        unlabelled={
            at
            for at in inputs
            if not any(isinstance(gap, MenuGap) and gap.of_labels for gap in question.gaps[at])
        },
        source_of=source_of,
        alone=alone,
        shifts=shifts,
        numeric={at for at in inputs if isinstance(question.gaps[at][0], NumberGap)},
        rich=rich,
        inline=inline,
    )
