"""The bundled course, solved without its keys and got wrong in the ways that students do."""

from math import exp, log, tanh
from types import SimpleNamespace

import pytest

from tests.bundled.solutions import (
    SOLUTIONS,
    dot,
    dsig,
    forward_pass,
    network,
    nudged_pass,
    shares,
    sig,
    stepped,
)


def typed(value):
    if isinstance(value, dict):
        return {name: typed(item) for name, item in value.items()}
    if isinstance(value, list):
        return ("; " if isinstance(value[0], list) else ", ").join(map(typed, value))
    return value if isinstance(value, str) else f"{value:.10g}"


@pytest.fixture
def attempt(bundled, mark):
    """attempt(id, params -> answers) gives the marks of the parts that were answered."""

    def run(id, solve, student="sample-1"):
        params = bundled.draw(id, student).variants[0].params
        answers = typed(solve(SimpleNamespace(**params)))
        marks = mark(bundled, answers, id, student)
        return [marks[name] for name in answers]

    return run


@pytest.mark.parametrize("student", ["sample-1", "sample-2", "sample-3"])
@pytest.mark.parametrize("id", SOLUTIONS)
def test_an_independent_solution_earns_full_marks(attempt, id, student):
    assert {mark.status for mark in attempt(id, SOLUTIONS[id], student)} == {"correct"}


def leaky(p, factor):
    return {"leaky": [z if z > 0 else factor * z for z in p.zs]}


@pytest.mark.parametrize(
    ("id", "slip", "told"),
    [
        ("sigmoid-value", lambda p: {"value": 1 / (1 + exp(p.z))}, "where sigmoid has"),
        ("tanh-value", lambda p: {"value": sig(p.z)}, "sigmoid's value"),
        ("slope-from-output", lambda p: {"sigmoid_neuron": p.s}, "height of the curve"),
        ("shrinking-nudge", lambda p: {"limit": tanh(p.z)}, "height of the curve"),
        ("nudge-slope", lambda p: {"slope": sig(p.z + p.h) - sig(p.z)}, "divide by the nudge"),
        ("nudge-slope", lambda p: {"slope": dsig(p.z)}, "exact derivative"),
        ("relu-family", lambda p: {"plain": [abs(z) for z in p.zs]}, "ReLU is not"),
        ("relu-family", lambda p: leaky(p, 0.1), "ten times too large"),
        ("relu-family", lambda p: leaky(p, -0.01), "keeps its sign"),
        ("one-neuron", lambda p: {"z": dot(p.w, p.x)}, "left out the bias"),
        ("one-neuron", lambda p: {"p": dot(p.w, p.x) + p.b}, "through the sigmoid"),
        ("softmax", lambda p: {"probabilities": shares(p.scores)}, "exponentiates"),
        ("softmax-two-classes", lambda p: {"p": p.cat / (p.cat + p.dog)}, "exponentiates"),
        ("chain-of-slopes", lambda p: {"overall": sum(p.slopes)}, "added the slopes"),
        ("vanishing-gradient", lambda p: {"best": p.depth / 4}, "added the slopes"),
        ("chain-rule-neuron", lambda p: {"derivative": "s - s^2"}, "what is inside"),
        ("prelu-slope-in-a", lambda p: {"slope": 0.25}, "with respect to"),
        ("forward-to-the-loss", lambda p: {"loss": forward_pass(p)["loss"] / log(10)}, "base-10"),
        ("output-gradients", lambda p: {"bias": p.y - p.p}, "prediction minus the label"),
        ("hidden-errors", lambda p: {"sums": [p.error * p.v1, p.error * p.v2]}, "the activation"),
        ("descent-step", lambda p: {"updated": stepped(p, -p.rate)}, "Descent subtracts"),
        ("descent-step", lambda p: {"updated": stepped(p, 1)}, "learning rate"),
        ("check-by-nudging", lambda p: {"estimate": nudged_pass(p)["exact"]}, "exact derivative"),
        ("layer-in-matrix-form", lambda p: {"weights": "x δ^T"}, "transpose"),
        ("network-in-matrix-form", lambda p: {"output": "(p - y)a"}, "regulariser"),
        ("batch-gradient", lambda p: {"gradient": "A^T(p - y)"}, "1/n"),
    ],
)
def test_a_common_mistake_is_named(attempt, id, slip, told):
    [mark] = attempt(id, slip)
    assert mark.status in ("incorrect", "partial")
    assert told in mark.feedback


def test_one_early_slip_costs_its_cell_and_the_rest_follows_through(attempt):
    def solve(p):
        rows = {"tanh": tanh, "relu": lambda z: max(z, 0), "prelu": lambda z: max(z, z / 4)}
        rows["leaky-relu"] = lambda z: max(z, z / 100)
        rows["sigmoid"] = lambda z: sig(-abs(z))
        return {"table": {name: network(p, f) for name, f in rows.items()}}

    [mark] = attempt("five-activations", solve)
    # Each of the 20 cells is worth 0.25. One is lost, and the two after it earn half.
    assert mark.score == 4.5
    assert "where sigmoid has" in mark.feedback


def test_a_layers_gradients_follow_through_from_its_errors(attempt):
    answers = {"sums": "g", "weights": "g x^T", "inputs": "W^T g"}
    assert [mark.score for mark in attempt("layer-in-matrix-form", lambda p: answers)] == [
        0,
        0.5,
        0.5,
    ]


@pytest.mark.parametrize("id", ["name-the-curves", "name-the-slope-curves"])
def test_the_curves_are_keyed_as_they_are_drawn(bundled, mark, id):
    variant = bundled.draw(id, "sample").variants[0]
    options = [text.lower() for text in variant.form(variant.plan.slots()[0]).options]
    letters = [
        next(letter for letter, text in zip("abcde", options, strict=True) if text.startswith(name))
        for name in variant.params["fs"]
    ]
    assert mark(bundled, {"curves": ", ".join(letters)}, id)["curves"].status == "correct"


def test_the_feedback_on_dying_neurons_is_true_of_a_small_leak(bundled, mark):
    id = "ranges-and-uses"
    variant = bundled.draw(id, "sample").variants[0]
    slot = next(at for at in variant.plan.slots() if at.address[1:] == ("leaky-relu", "use"))
    part, rescue = slot.address[0], variant.keys.written(slot)
    table = {row: {"use": rescue} for row in ("relu", "leaky-relu")}
    cells = {cell.cell: cell for cell in mark(bundled, {part: table}, id)[part].cells}
    assert cells["leaky-relu", "use"].status == "correct"
    assert "never exactly 0" in cells["relu", "use"].feedback
    assert "away from 0" not in cells["relu", "use"].feedback
