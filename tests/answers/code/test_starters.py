"""Starter code, model solutions, and what counts as untouched."""

import math

import msgspec
import pytest

from grader.answers.code.part import Code
from tests.answers.code.observing import RELU, setting, verdict


@pytest.mark.parametrize(
    ("starter", "text", "status"),
    [
        ("", "def relu(z):\n    raise NotImplementedError  # later", "blank"),
        ("", "def relu(z):\n    '''Soon.'''\n    pass", "blank"),
        ("", "def rleu(z):\n    return max(z, 0)", "blank"),
        ("def relu(z):\n    return z", "def relu(z):\n    # Hmm.\n    return (z)", "blank"),
        ("def relu(z):\n    return z", "def relu(z):\n    return -z", "incorrect"),
        ("", "def relu(z): ...\nrelu = lambda z: max(z, 0)", "correct"),
        ("", "def relu(z): ...\ndef relu(z): return max(z, 0)", "correct"),
    ],
)
def test_an_untouched_function_is_blank(starter, text, status):
    assert verdict(RELU | {"starter": starter}, text).status == status


@pytest.mark.parametrize(
    "options",
    [
        {"function": "sigmoid_slope", "cases": ["[1]"]},
        {"function": "softmax_jacobian", "cases": ["[[1, 2]]"]},
        {"function": "forward", "cases": ["[relu, [1], [[2]], [0], [1], 0]"]},
        {"function": "squash", "answer": "probability", "cases": ["[1]"]},
        {"function": "f", "answer": "lambda x: z * sigmoid(x) + exp(x)", "cases": ["[1]"]},
        {"function": "log1p", "cases": ["[1]"]},
    ],
    ids=lambda options: options["function"],
)
def test_the_model_passes_by_itself_and_the_starter_is_blank(options):
    part, where = msgspec.convert(options, Code), setting(z=math.pi)
    assert verdict(options, part.write(part.key(where)), where).status == "correct"
    assert verdict(options, part.form(where).starter, where).status == "blank"


def test_the_starter_gives_only_the_signature():
    form = Code(function="leaky_relu").form(setting())
    assert form.starter.splitlines()[0] == "def leaky_relu(z, alpha=0.01):"
    assert len(form.starter.splitlines()) == 2
