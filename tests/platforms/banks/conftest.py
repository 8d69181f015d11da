"""Runs `grader export`."""

import io
import re
import zipfile
from xml.etree import ElementTree

import pytest


@pytest.fixture
def export(cli, tmp_path):
    """export(course, format) gives what was printed, and the questions or the groups."""

    def run(course, format, quiz="ex", count=3):
        out = tmp_path / format
        done = cli("export", format, quiz, "--course", course.root, "--out", out, "-n", count)
        assert done.exit_code == 0, done.output
        if format == "moodle":
            return done.output, ElementTree.parse(out).findall("question[@type='cloze']")
        archive = zipfile.ZipFile(io.BytesIO(out.read_bytes()))
        name = next(name for name in archive.namelist() if re.fullmatch(r"(\w+)/\1.xml", name))
        groups = ElementTree.fromstring(archive.read(name)).findall(".//{*}section/{*}section")
        return done.output, [group.findall("{*}item") for group in groups]

    return run
