"""Outside programs that some tests need."""

import os
import shutil

import pytest


def required(name, found):
    """`found`, which is where the program is. Without it the test is skipped, or in CI fails."""
    if not found:
        stop = pytest.fail if os.environ.get("GRADER_TESTS_NEED_TOOLS") == "1" else pytest.skip
        stop(f"{name} is not installed.")
    return found


def on_path(*names):
    """The first of these names for one program that is on the PATH."""
    return required(names[0], next(filter(None, map(shutil.which, names)), None))
