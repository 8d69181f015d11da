"""Runs the examples in the two pages on exports."""

import re
import shlex
from fractions import Fraction

import pytest

from grader.answers.number import Number
from grader.platforms.banks.gaps import accepted
from tests.repository import code_blocks, manual


@pytest.mark.parametrize(
    ("page", "written"),
    [
        ("ci-and-platforms", ["class.xml", "marks.xml", "autograder.zip"]),
        ("question-banks", ["bank.xml", "bank.zip"]),
    ],
)
def test_the_commands(cli, bundled, tmp_path, monkeypatch, page, written):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    course = ["--course", bundled.root] if page == "question-banks" else []
    blocks = code_blocks(manual(page), "sh")
    for line in "".join(blocks).splitlines():
        done = cli(*shlex.split(line)[1:], *course)
        assert done.exit_code == 0, done.output
    assert all((tmp_path / name).stat().st_size for name in written)


def test_the_table_of_tolerances():
    page = manual("question-banks")
    rows = re.findall(r"^\| (-?[\d.]+) \| (.*) \| (\S+) to (\S+) \|$", page, re.M)
    assert len(rows) == 3
    for key, options, *ends in rows:
        pairs = re.findall(r"`(\w+): (.*?)`", options)
        part = Number(**{name: int(text) if text.isdigit() else text for name, text in pairs})
        assert accepted(Fraction(key), part.precision)[:2] == tuple(map(Fraction, ends))
