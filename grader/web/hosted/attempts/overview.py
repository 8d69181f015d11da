"""One person's list of quizzes."""

from typing import Literal

from msgspec import Struct
from sqlalchemy import select

from grader.core.results import as_score
from grader.web.hosted.accounts.people import Person
from grader.web.hosted.attempts.reading import is_closed_for_all
from grader.web.hosted.attempts.upkeep import current_progress
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.course.windows import Allowance, QuizRules, Switch, Window, window_of
from grader.web.hosted.storage.tables.core import allowances, attempts, grades, quiz_states

Status = Literal["not started", "running", "ended"]


class QuizLine(Struct, frozen=True):
    name: str
    title: str
    rules: QuizRules
    window: Window
    status: Status
    # None where there is none yet, or `reveal` hides it.
    score: float | None
    max_score: float | None
    provisional: bool
    allowance: Allowance
    attempts: int


def list_quizzes(classroom: Classroom, person: Person) -> list[QuizLine]:
    """By due date. Only an instructor's list has the hidden ones."""
    now, published = classroom.clock(), classroom.courses.current()
    own = select(*attempts.c["quiz", "number", "generation", "closes", "ended"])
    own = own.order_by(attempts.c.number)
    own = own.where(attempts.c.person == person.key, attempts.c.trial == (person.role != "student"))
    with classroom.database.read() as db:
        states = {row.quiz: row for row in db.execute(select(quiz_states))}
        latest = {row.quiz: row for row in db.execute(own) if row.quiz in published.rules}
    running = {quiz: row.ended is None for quiz, row in latest.items()}
    for quiz, row in latest.items():
        behind = quiz in states and row.generation < states[quiz].generation
        if behind or (row.closes is not None and row.closes <= now):
            running[quiz] = current_progress(classroom, person, quiz).running
    lines = []
    with classroom.database.read() as db:
        theirs = select(*allowances.c["quiz", "due", "extra_seconds", "extra_tries"])
        granted = {
            quiz: Allowance(due, seconds, tries)
            for quiz, due, seconds, tries in db.execute(
                theirs.where(allowances.c.person == person.key)
            )
        }
        scores = select(*grades.c["quiz", "standing", "score_so_far", "max_score"])
        graded = {row.quiz: row for row in db.execute(scores.where(grades.c.person == person.key))}
        for quiz, rules in published.rules.items():
            switch = Switch(states[quiz].state, states[quiz].since) if quiz in states else Switch()
            allowance = granted.get(quiz, Allowance())
            window = window_of(rules, switch, allowance.due, now)
            if window.state == "hidden" and person.role != "instructor":
                continue
            reveal = rules.settings.reveal
            if rules.settings.reveal_after_due and is_closed_for_all(db, rules, switch, now):
                reveal = rules.settings.reveal_after_due
            grade = graded.get(quiz) if reveal != "nothing" else None
            score = grade.score_so_far if grade else None
            status: Status = "running" if running.get(quiz) else "ended"
            line = QuizLine(
                rules.name,
                rules.title,
                rules,
                window,
                status if quiz in running else "not started",
                None if score is None else as_score(score),
                as_score(grade.max_score) if grade else None,
                bool(grade and grade.standing == "review"),
                allowance,
                latest[quiz].number if quiz in latest else 0,
            )
            lines.append(line)
    return sorted(lines, key=lambda line: (line.window.due is None, line.window.due, line.name))
