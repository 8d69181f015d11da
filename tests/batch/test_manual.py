"""Runs the examples in docs/grading-a-class.md and docs/marking-by-hand.md."""

import re
import shlex
import shutil
from pathlib import Path

from tests.repository import ROOT, code_blocks, manual


def blocks(language, name="grading-a-class"):
    return code_blocks(manual(name), language)


def test_the_examples(room, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("exercises", "reference"):
        shutil.copytree(ROOT / name, name)
    deadline, overrides = blocks("yaml")
    with Path("exercises/activations.quiz.yaml").open("a") as quiz:
        quiz.write(deadline)
    Path("roster.csv").write_text(blocks("csv")[0])
    for line in "".join(blocks("sh") + blocks("sh", "marking-by-hand")).splitlines():
        for marks in re.findall(r"--marks (\S+)", line):
            shutil.copy("graded/review.csv", marks)
        # test_review.py covers the command that serves until it is stopped.
        if line.startswith("grader") and " review " not in line:
            assert room.cli(*shlex.split(line)[1:]).exit_code == 0
        for shard in re.findall(r"(shard-\d)/\.", line):
            shutil.copytree(shard, "graded", dirs_exist_ok=True)
        if " render " in line:
            shutil.copytree("handouts", "submissions")
    room.out = tmp_path / "graded"
    digest = room.row("sample-1")["submission"]
    Path("graded/overrides.yaml").write_text(overrides.replace("s-0123456789abcdef", digest))
    assert room.cli(*shlex.split(blocks("sh")[0].splitlines()[1])[1:]).exit_code == 0
    assert room.scores() == {"sample-1": "1.5", "sample-2": "0"}
