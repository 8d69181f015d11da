"""The activation functions and their slopes. All stay finite for very large inputs."""

import math
from collections.abc import Sequence


def sigmoid(z: float) -> float:
    """Squash z into (0, 1)."""
    # Exponentiating only non-positive numbers cannot overflow.
    small = math.exp(-abs(z))
    return 1 / (1 + small) if z >= 0 else small / (1 + small)


def tanh(z: float) -> float:
    """Squash z into (-1, 1)."""
    return math.tanh(z)


def relu(z: float) -> float:
    """Pass positive z through, and give 0 otherwise."""
    return z if z > 0 else 0.0


def leaky_relu(z: float, alpha: float = 0.01) -> float:
    """Pass positive z through, and scale the rest by the fixed alpha."""
    return z if z > 0 else alpha * z


def prelu(z: float, a: float = 0.25) -> float:
    """Pass positive z through, and scale the rest by the learned a."""
    return z if z > 0 else a * z


def softmax(scores: Sequence[float]) -> list[float]:
    """Turn scores into probabilities that sum to 1."""
    # Shifting every score by the same amount changes nothing, and avoids overflow.
    top = max(scores)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


def sigmoid_slope(z: float) -> float:
    """The slope of sigmoid at z."""
    # The same as s(1 - s), without the cancellation in 1 - s for large z.
    return sigmoid(z) * sigmoid(-z)


def tanh_slope(z: float) -> float:
    """The slope of tanh at z."""
    # The same as 1 - tanh(z)^2, without the cancellation for large z.
    small = math.exp(-2 * abs(z))
    return 4 * small / (1 + small) ** 2


def relu_slope(z: float) -> float:
    """The slope of ReLU at z. There is none at exactly 0, where this gives 0 by convention."""
    return 1.0 if z > 0 else 0.0


def leaky_relu_slope(z: float, alpha: float = 0.01) -> float:
    """The slope of Leaky ReLU at z."""
    return 1.0 if z > 0 else alpha


def prelu_slope(z: float, a: float = 0.25) -> float:
    """The slope of PReLU with respect to z."""
    return 1.0 if z > 0 else a


def prelu_slope_in_a(z: float) -> float:
    """The slope of PReLU with respect to its parameter a."""
    return 0.0 if z > 0 else z


def softmax_jacobian(scores: Sequence[float]) -> list[list[float]]:
    """Row i, column j: how probability i changes with score j."""
    s = softmax(scores)
    return [[s[i] * ((i == j) - s[j]) for j in range(len(s))] for i in range(len(s))]
