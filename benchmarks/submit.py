"""A cold `grader submit` of the core quiz to `grader host` on loopback."""

import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.commands import SAMPLE, SYMPY
from benchmarks.figures import GRADER, ROOT, Figure, time_once
from benchmarks.server import serving
from grader.web.hosted.accounts.people import add_person, issue_token
from grader.web.hosted.classroom import Classroom

RUNS = 15


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        root, sheet = Path(folder, "course"), Path(folder, "work", "answers.yaml")
        for name in ("exercises", "reference"):
            shutil.copytree(ROOT / name, root / name)
        with (root / "exercises" / "activations.quiz.yaml").open("a") as quiz:
            quiz.write("opens: 2020-01-01 09:00 UTC\n")
        classroom = Classroom(root, None).prepare()
        with closing(classroom), classroom.database.write() as db:
            people = [add_person(db, f"s{n}", "student") for n in range(RUNS + 1)]
            tokens = [issue_token(db, each, time.time()) for each in people]
        # Without its student and fingerprints, the sheet is anybody's, and mostly wrong.
        text = (SAMPLE / "answers.yaml").read_text("utf-8").partition("\nfingerprints:")[0]
        sheet.parent.mkdir()
        sheet.write_text(re.sub(r"(?m)^student:.*", "", text), "utf-8")
        with serving(root) as server:
            submit: list[str | Path] = [GRADER, "submit", sheet, "--yes", "--server"]
            submit.append(f"http://{server.host}")
            # In turn, so that a busy machine slows all three alike. The first round warms up.
            rounds = [
                (
                    time_once(submit, GRADER_TOKEN=token, GRADER_SERVER=""),
                    time_once(submit, GRADER_TOKEN=token, GRADER_SERVER=""),
                    time_once([sys.executable, "-c", SYMPY]),
                )
                for token in tokens
            ]
    first, again, sympy = map(median, zip(*rounds[1:], strict=True))
    yield Figure(
        "`submit`, starting and using a try of each exercise", first, "ms", SYMPY, sympy, "1"
    )
    yield Figure("`submit`, with nothing changed", again, "ms", SYMPY, sympy, "1")
