import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from grader.cli import options


def test_a_pipe_gets_utf8_whatever_the_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    environment = {**os.environ, **ascii_only}
    environment.pop("PYTHONIOENCODING", None)
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/ex.yaml").write_text("σ: 1", "utf-8")
    command = [sys.executable, "-m", "grader", "check", "--course", tmp_path]
    run = subprocess.run(command, env=environment, capture_output=True)
    assert "σ".encode() in run.stdout + run.stderr


@pytest.mark.parametrize(
    ("platform", "path", "typed"),
    [
        ("linux", "week 1", "cd 'week 1'"),
        ("win32", r"C:\Mes études\week 1", r'cd "C:\Mes études\week 1"'),
        ("win32", r"..\été-1", r"cd ..\été-1"),
        ("win32", "R&D", 'cd "R&D"'),
    ],
)
def test_a_suggested_command_suits_the_shell(monkeypatch, platform, path, typed):
    monkeypatch.setattr(options, "sys", SimpleNamespace(platform=platform))
    assert options.command_line("cd", path) == typed
