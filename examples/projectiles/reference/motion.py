"""A ball thrown over level ground, without air. Angles are in degrees."""

import math

G = 9.81


def upward(speed: float, angle: float) -> float:
    """The vertical component of the launch velocity."""
    return speed * math.sin(math.radians(angle))


def forward(speed: float, angle: float) -> float:
    """The horizontal component of the launch velocity."""
    return speed * math.cos(math.radians(angle))


def flight_time(rise: float) -> float:
    """How long a ball stays up when its vertical velocity starts at `rise`."""
    return 2 * rise / G


def height_at(x: float, speed: float, angle: float) -> float:
    """The ball's height once it has gone x metres forward."""
    time = x / forward(speed, angle)
    return upward(speed, angle) * time - G * time**2 / 2
