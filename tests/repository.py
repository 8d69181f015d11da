"""Files of this repository that tests read."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def manual(name):
    """The text of docs/NAME.md."""
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def code_blocks(text, language=r"\w+"):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def files_in(text):
    """The code blocks whose first line is a comment with their path, by that path."""
    return dict(re.findall(r"```\w+\n# (\S+/\S+)\n(.*?)```", text, re.S))


def cases_beside(test_file, name):
    """The rows of a JSON Lines file in the test's folder."""
    return [*map(json.loads, Path(test_file).with_name(name).read_bytes().splitlines())]
