"""A network with one hidden layer and a sigmoid output."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .activations import sigmoid


class Trace(NamedTuple):
    """Every value of one forward pass."""

    hidden_z: list[float]
    hidden_a: list[float]
    output_z: float
    p: float


def neuron(weights: Sequence[float], inputs: Sequence[float], bias: float) -> float:
    """The pre-activation: a weighted sum of the inputs, plus the bias."""
    return sum(weight * x for weight, x in zip(weights, inputs, strict=True)) + bias


def probability(z: float) -> float:
    """What a binary classifier's output neuron reports for the pre-activation z."""
    return sigmoid(z)


def forward(
    activation: Callable[[float], float],
    inputs: Sequence[float],
    hidden_weights: Sequence[Sequence[float]],
    hidden_biases: Sequence[float],
    output_weights: Sequence[float],
    output_bias: float,
) -> Trace:
    """Run the network with the given hidden activation."""
    hidden_z = [
        neuron(weights, inputs, bias)
        for weights, bias in zip(hidden_weights, hidden_biases, strict=True)
    ]
    hidden_a = [activation(z) for z in hidden_z]
    output_z = neuron(output_weights, hidden_a, output_bias)
    return Trace(hidden_z, hidden_a, output_z, probability(output_z))
