"""Read-only views of an attempt or a try, for its student and for staff."""

from collections.abc import Mapping

from msgspec import Struct

from grader.core.results import Result
from grader.course.paper import Paper
from grader.render.marked import view_marked
from grader.render.view import PaperView
from grader.submission.sheet import Address
from grader.web.hosted.attempts.progress import AttemptRecord, Progress
from grader.web.hosted.attempts.scoring import Scored, best_of, marks_of, score_tries
from grader.web.hosted.attempts.shown import shown_marks
from grader.web.hosted.attempts.work import TryTexts
from grader.web.hosted.classroom import Classroom


class MarkedAttempt(Struct, frozen=True):
    view: PaperView
    # Each exercise's best try, in the paper's order. Empty under `reveal: nothing`.
    best: list[Scored]
    # Whether code waits to be run.
    pending: bool


def marked_attempt(
    classroom: Classroom, progress: Progress, attempt: AttemptRecord
) -> MarkedAttempt:
    """What the student sees afterwards: each exercise's best try, within `reveal`."""
    paper = classroom.courses.paper(attempt)
    texts, marks, best = saved_texts(paper, attempt), {}, []
    for variant in paper.variants if progress.level != "nothing" else ():
        best.append(best_of(score_tries(progress, attempt, paper, variant)))
        marks[variant.id] = marks_of(variant, best[-1].made)
        if made := best[-1].made:
            texts[variant.id] = made.texts
    view = view_with(progress, paper, shown_marks(progress, paper, marks), texts)
    pending = bool(best) and any(made.marks is None for made in attempt.tries)
    return MarkedAttempt(view, best, pending)


def saved_texts(paper: Paper, attempt: AttemptRecord) -> dict[str, TryTexts]:
    return {variant.id: attempt.work.texts(paper, variant) for variant in paper.variants}


def view_with(
    progress: Progress, paper: Paper, result: Result, texts: Mapping[str, TryTexts]
) -> PaperView:
    """`texts` are by exercise."""
    answers: dict[Address, str] = {}
    files: dict[str, bytes] = {}
    for variant in paper.variants:
        own = texts.get(variant.id, TryTexts())
        answers |= own.by_address(variant)
        for name, text in own.files.items():
            # Exercises that share a file may have been tried with different versions of it.
            if files.setdefault(name, text.encode()) != text.encode():
                files[f"{variant.id}/{name}"] = text.encode()
    return view_marked(progress.published.course, paper, result, files, answers=answers)
