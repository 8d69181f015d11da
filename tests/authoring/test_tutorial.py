"""Follows the authoring tutorial from an empty folder, and audits the examples."""

import re
import shlex
from pathlib import Path

from tests.repository import ROOT, manual

EXAMPLE = ROOT / "examples" / "projectiles"
TUTORIAL = manual("authoring")
BLOCK = re.compile(
    r"(?:(Save this as|Add this to the end of) `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.S
)


def sources(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in folder.rglob("*")
        if path.suffix in (".yaml", ".py") and path.parent.name not in ("handout", "key")
    }


def test_the_tutorial_runs_as_printed_and_builds_the_example(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    commands = []
    for verb, name, language, text in BLOCK.findall(TUTORIAL):
        if language != "console":
            assert name, f"No file is named for this block:\n{text}"
            Path(name).parent.mkdir(exist_ok=True)
            with Path(name).open("x" if verb == "Save this as" else "a", encoding="utf-8") as file:
                file.write(text)
            continue
        for command, printed in re.findall(r"^\$ grader (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            result = cli(*shlex.split(command))
            assert result.output.split() == printed.split(), command
            assert result.exit_code == int(printed.startswith("error"))
            commands.append(command.split()[0])
    assert {*commands} == {"check", "render", "grade"}
    assert sources(tmp_path) == sources(EXAMPLE)


def test_the_calculus_example_passes_a_strict_audit(cli):
    result = cli("check", "--course", ROOT / "examples" / "calculus", "--strict", "--variants", 10)
    assert result.exit_code == 0, result.output
    assert "Checked 8 exercises and 2 quizzes" in result.output
