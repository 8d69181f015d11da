"""A hosted class on a loopback port, and a student who reaches it from a terminal."""

import json
import re
from contextlib import ExitStack

import pytest

from grader.remote import logins
from grader.web.hosted.workers.worker import QueueWorker
from tests.servers import listening
from tests.web.hosted.calls import state


class Student:
    def __init__(self, hosted, url, cli, folder):
        self.hosted, self.url, self.cli, self.folder = hosted, url, cli, folder
        self.token, self.browser = hosted.token("s1"), hosted.client("s1")
        self.sheet = folder / "answers.yaml"

    def fetch(self, *options):
        return self.cli("fetch", self.url, "week", "--out", self.folder, *options)

    def fill(self, **answers):
        text = self.sheet.read_text()
        for name, answer in answers.items():
            text, count = re.subn(rf"(?m)^(    +{name}):.*", rf"\1: {answer}", text, count=1)
            assert count, name
        self.sheet.write_text(text)

    def submit(self, *options):
        return self.cli("submit", self.folder, "--server", self.url, *options)

    def marks(self, *options):
        return json.loads(self.submit("--json", "--yes", *options).stdout)

    @property
    def saved(self):
        return state(self.browser)


@pytest.fixture
def database():
    return None


@pytest.fixture
def student(host, cli, tmp_path, monkeypatch):
    """student(files, tries=2) has GRADER_TOKEN set, and has fetched the quiz unless told not to."""
    monkeypatch.setattr(logins, "folder", lambda: tmp_path / "logins")
    for name in ("GRADER_SERVER", "CI", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    with ExitStack() as stack:

        def make(files=(), fetched=True, **quiz):
            hosted = host(files, **quiz)
            if files:
                worker = QueueWorker(hosted.classroom)
                worker.start()
                stack.callback(worker.stop)
            url = stack.enter_context(listening(hosted.app))
            made = Student(hosted, url, cli, tmp_path / "work")
            monkeypatch.setenv("GRADER_TOKEN", made.token)
            assert not fetched or made.fetch("--format=md").exit_code == 0
            return made

        yield make
