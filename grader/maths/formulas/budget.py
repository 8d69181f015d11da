"""Limits on work, counted in operations so that no verdict depends on the machine."""


class Exhausted(Exception):
    """The work allowed is used up."""


class Budget:
    """One unit is about one arithmetic operation at the starting precision."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise Exhausted
